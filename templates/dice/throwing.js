/* Throwing the dice, by chance or from the faces that a player types. */
/** @import { Die, Thrown } from "./types.js" */
import { must } from "./refusal.js";
import { add } from "./totals.js";

/**
 * Each die in turn, and then each that must be thrown again. `rerolled` marks have had their one reroll already.
 * @type {(dice: Die[], mark: (die: Die) => number, rerolled?: boolean) => Thrown}
 */
const thrownBy = (dice, mark, rerolled = false) => {
  /** @type {Thrown} */
  const thrown = dice.map(() => []);
  const waiting = dice.map((_, at) => ({ at, again: rerolled }));
  for (const { at, again } of waiting) {
    const die = dice[at];
    const face = +Array.from({ length: die.pieces }, () => mark(die)).join("");
    if (die.reroll?.met(face) && !(die.once && again)) waiting.push({ at, again: true });
    else if (thrown[at].push(face) < die.throws && face === die.top) waiting.push({ at, again: false });
  }
  return thrown;
};

export const byChance = (/** @type {Die[]} */ dice) => thrownBy(dice, ({ least, most }) => least + Math.floor(Math.random() * (most - least + 1)));

/* Every script's digits run from 0 to 9, in blocks of ten. */
function digitOf(/** @type {string} */ digit) {
  let value = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(Number(digit.codePointAt(0)) - value - 1))) value++;
  return `${value % 10}`;
}

/** A whole number in any script, or NaN. */
export const numberIn = (/** @type {string} */ word) => (/^[-+]?\p{Nd}{1,15}$/u.test(word) ? +word.replace(/\p{Nd}/gu, digitOf) + 0 : NaN);

/**
 * Fudge dice may be typed with no spaces, as "+-0+".
 * @type {(typed: string, dice: Die[]) => string[]}
 */
export const wordsIn = (typed, dice) => {
  const words = typed.normalize("NFKC").replace(/[−–]/g, "-").match(/[^\s,、،[\]]+/g) ?? [];
  FULL: {
    const marks = words.join("");
    if (marks.length === dice.filter((die) => die.least < 0).length && /^[-+0]+$/.test(marks)) return [...marks];
  }
  return words;
};

/** @type {(dice: Die[], words: string[]) => Thrown} */
export const asTyped = (dice, [...words]) => {
  const next = (/** @type {Die} */ die) => {
    const word = words.shift() ?? "";
    const mark = numberIn(die.least < 0 && /^[-+]$/.test(word) ? `${word}1` : word);
    if (mark === 0 && die.top === 10) return 10;
    must(mark >= die.least && mark <= die.most);
    return mark;
  };
  const thrown = thrownBy(dice, next, words.length === add(dice.map((die) => die.pieces)));
  must(!words.length);
  return thrown;
};
