/* Some dice of one kind, which may be rerolled, explode, be kept or be counted. */
/** @import { Die, Keep, Modifiers, Roll, Term, Thrown } from "./types.js" */
import { must, spend } from "./refusal.js";
import { add, ascending, plus } from "./totals.js";
import { poolInWords } from "./words.js";

/** @type {(die: Die) => number[]} */
const facesOf = ({ least, top, pieces }) =>
  Array.from({ length: top - least + 1 }, (_, at) => least + at).filter((face) => pieces === 1 || (face > top / 10 && !/[07-9]/.test(`${face}`)));

/**
 * How often an exploding die is thrown before the chance of going on is too small to count.
 * @type {(die: Die, all: number[], standing: number[], cutOff: number) => number}
 */
const throwsOf = ({ once, top }, all, standing, cutOff) => {
  const again = BigInt(once ? all.length - standing.length + (standing.includes(top) ? all.length : 0) : 1);
  const ways = BigInt(once ? all.length ** 2 : standing.length);
  let throws = 1n;
  while (again ** throws * 10n ** BigInt(cutOff) >= ways ** throws) throws++;
  return Number(throws);
};

/** @type {(keep: Keep, choosy: boolean, modifiers: Modifiers) => string | undefined} */
const askedFor = (keep, choosy, { test, explodes }) => {
  FULL: if (test) return "how many";
  FULL: if (choosy && keep.number === 1) return `the ${explodes ? "total" : "number"} kept`;
  return explodes || keep.number !== 1 ? undefined : "the number rolled";
};

/** @type {(roll: Roll, die: Die, size: number, modifiers: Modifiers) => Term} */
export const pool = (roll, die, size, modifiers) => {
  const { explodes, test, keep = { number: size, sign: 1 } } = modifiers;
  const { top } = die;
  const choosy = keep.number < size;
  const all = facesOf(die);
  const standing = all.filter((face) => !die.reroll?.met(face));
  const showing = die.once ? all : standing;
  must(showing.length);
  FULL: if (choosy || explodes) spend(roll, "faces", size * all.length);
  FULL: if (explodes) {
    must(showing.length > 1 && showing.includes(top) && !(test && (choosy || test.number > top)));
    die.throws = throwsOf(die, all, standing, roll.limits.cutOff);
    if (choosy) spend(roll, "ranked", size * top * die.throws);
  }

  const score = (/** @type {number} */ face) => (test ? +test.met(face) : face);
  const after = (/** @type {number} */ explosions) =>
    showing.flatMap((face) => (face === top && explosions < die.throws - 1 ? [] : explosions * score(top) + score(face)));
  const values = ascending([...Array(die.throws).keys()].flatMap(after));
  const first = roll.dice.length;
  roll.dice.push(...Array(size).fill(die));
  const of = (/** @type {Thrown} */ thrown) =>
    thrown
      .slice(first, first + size)
      .sort((a, b) => keep.sign * (add(b) - add(a)))
      .slice(0, keep.number)
      .map((each) => add(each.map(score)));
  return {
    low: keep.number * values[0],
    high: keep.number * values[values.length - 1],
    told: poolInWords(die, size, keep, modifiers),
    asks: askedFor(keep, choosy, modifiers),
    hand: test ? undefined : { kept: keep.number, values, of },
    total: (thrown) => add(of(thrown)),
    possible: (bits, scale) => plus(bits, values, scale, keep.number),
  };
};
