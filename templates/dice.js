/* Dice, as flowrun/program/dice reads them. That package says why; tests/page/test_dice.py holds the two together. */

/**
 * @typedef {object} Dice
 * @property {string} text
 * @property {boolean} faces Whether a result is the kept dice, highest first, in place of their total.
 * @property {string} words
 * @property {string} asks
 * @property {boolean} several Whether a player may have more than one face to type.
 * @property {number} low
 * @property {number} high
 * @property {() => number | number[]} roll
 * @property {(result: unknown) => boolean} allows
 * @property {(typed: string) => number | number[] | undefined} read
 */
/** @typedef {Record<"characters" | "nesting" | "dice" | "sides" | "number" | "spread" | "faces" | "ranked" | "rolls" | "pairs" | "cutOff", number>} DiceLimits */

/**
 * Null if the text is not dice, or is past a limit.
 * @param {unknown} written
 * @param {boolean} faces
 * @param {DiceLimits} limits
 * @returns {Dice | null}
 */
function readDice(written, faces, limits) {
  /**
   * @typedef {object} Term
   * @property {number} low
   * @property {number} high
   * @property {string[]} told What to roll, and then each thing to do with it.
   * @property {(thrown: number[][]) => number} total From the faces that count, for each die of the whole roll.
   * @property {(bits: bigint, scale: number) => bigint} possible Adds itself to a set of totals, held as bits.
   * @property {string} [asks]
   * @property {boolean} [fixed] Whether it is a bare number.
   * @property {[Term, number]} [scaled]
   * @property {{ kept: number, values: number[], of: (thrown: number[][]) => number[] }} [hand]
   */
  /** @typedef {{ met: (face: number) => boolean, number: number, words: string }} Test */
  /** @typedef {{ number: number, sign: number }} Keep The sign is 1 for the highest, and -1 for the lowest. */
  /** @typedef {{ least: number, most: number, pieces: number, top: number, throws: number, reroll?: Test, once: boolean }} Die */

  const text = String(written).trim();
  let rest = text.toLowerCase().replace(/[\s\x1c-\x1f\x85]/g, "").replace(/[−–]/g, "-").replace(/×/g, "*").replace(/≥/g, ">=").replace(/≤/g, "<=");
  const used = { nesting: 0, dice: 0, faces: 0, ranked: 0 };
  const refusal = new Error();
  /** @type {Die[]} */
  const dice = [];

  const must = (/** @type {unknown} */ holds) => {
    if (!holds) throw refusal;
  };
  const spend = (/** @type {keyof used} */ limit, /** @type {number} */ amount) => must((used[limit] += amount) <= limits[limit]);
  const take = (/** @type {RegExp} */ pattern) => {
    const taken = pattern.exec(rest)?.[0] ?? "";
    rest = rest.slice(taken.length);
    return taken;
  };
  const add = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a + b, 0);
  const ascending = (/** @type {number[]} */ numbers) => [...new Set(numbers)].sort((a, b) => a - b);
  /** @type {(numbers: number[], keep: Keep) => number[]} */
  const best = (numbers, keep) => numbers.sort((a, b) => keep.sign * (b - a)).slice(0, keep.number);

  /* Sets of totals */

  /** @type {(bits: bigint, values: number[], scale: number, times?: number) => bigint} */
  const plus = (bits, values, scale, times = 1) => {
    const order = scale < 0 ? [...values].reverse() : values;
    const shifts = ascending(order.map((value) => (value - order[0]) * scale));
    for (; times--; ) {
      const before = bits;
      for (let first = 0, end; first < shifts.length; first = end) {
        const step = shifts[first + 1] - shifts[first];
        for (end = first + 1; shifts[end] - shifts[end - 1] === step; ) end++;
        let run = before << BigInt(shifts[first]);
        for (let covered = 1; covered < end - first; covered *= 2) run |= run << BigInt(Math.min(covered, end - first - covered) * step);
        bits |= run;
      }
    }
    return bits;
  };
  /** @type {(bits: bigint, low: number) => number[]} */
  const members = (bits, low) => [...bits.toString(2)].reverse().flatMap((bit, at) => (+bit ? low + at : []));
  const totals = (/** @type {Term} */ term) => members(term.possible(1n, 1), term.low);
  /** @type {(rolls: number[][], wanted: number, kept?: number[][], floor?: number) => number[]} */
  const keptTotals = ([roll, ...others], wanted, kept = [], floor = -Infinity) => {
    if (roll) return [...(wanted ? keptTotals(others, wanted - 1, [...kept, roll], floor) : []), ...keptTotals(others, wanted, kept, Math.max(floor, roll[0]))];
    const parts = kept.map((each) => each.filter((total) => total >= floor));
    if (wanted || parts.some((part) => !part.length)) return [];
    return members(parts.reduce((bits, part) => plus(bits, part, 1), 1n), add(parts.map((part) => part[0])));
  };

  /* Words */

  const spelled = (/** @type {number} */ number) => "no one two three four five six seven eight nine ten".split(" ")[number] ?? number;
  const joined = (/** @type {string[]} */ parts) => (parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts[parts.length - 1]}` : parts[0]);
  const named = (/** @type {Term} */ { told: [what, ...steps] }) => (steps.length ? `${what} (${joined(steps)})` : what);
  /** @type {(keep: Keep, size: number) => string[]} */
  const keeping = ({ number, sign }, size) => {
    if (number === size || !number) return number ? [] : ["keep none"];
    const dropping = size - number < number;
    const count = dropping ? size - number : number;
    const which = `${dropping ? "drop" : "keep"} the ${sign > 0 === dropping ? "low" : "high"}${size === 2 ? "er" : "est"}`;
    return [count > 1 ? `${which} ${spelled(count)}` : which];
  };

  /* The notation */

  const bounded = (/** @type {Term} */ term) => {
    must(Math.max(-term.low, term.high) <= limits.number && term.high - term.low <= limits.spread);
    return term;
  };
  const fixed = (/** @type {number} */ number) => bounded({ fixed: true, low: number, high: number, told: [`${number}`], total: () => number, possible: (bits) => bits });
  const constant = (/** @type {Term} */ term) => (must(term.fixed), term.low);

  /** @type {(left: Term, right: Term) => Term} */
  const times = (left, right) => {
    if (left.fixed) return right.fixed ? fixed(left.low * right.low) : times(right, left);
    if (right.fixed && left.scaled) return times(left.scaled[0], fixed(left.scaled[1] * right.low));
    if (right.fixed && right.low === 1) return left;
    must(right.fixed || (left.high - left.low + 1) * (right.high - right.low + 1) <= limits.pairs);
    const products = (/** @type {number[]} */ some, /** @type {number[]} */ others) => ascending(some.flatMap((a) => others.map((b) => a * b)));
    const corners = products([left.low, left.high], [right.low, right.high]);
    return bounded({
      low: corners[0],
      high: Math.max(...corners),
      told: [...left.told, `multiply by ${named(right)}`],
      scaled: right.fixed ? [left, right.low] : undefined,
      total: (thrown) => left.total(thrown) * right.total(thrown),
      possible: (bits, scale) => (left.low === left.high && right.fixed ? bits : right.fixed ? left.possible(bits, scale * right.low) : plus(bits, products(totals(left), totals(right)), scale)),
    });
  };

  /** @returns {Term} */
  function sum() {
    const parts = [];
    do {
      let product = signed();
      while (take(/^[*x]/)) product = times(product, signed());
      parts.push(product);
    } while (/^[-+]/.test(rest));
    const terms = parts.filter((part) => !part.fixed);
    const bonus = add(parts.map((part) => (part.fixed ? part.low : 0)));
    if (!terms.length) return fixed(bonus);
    if (terms.length === 1 && !bonus) return terms[0];
    const minus = terms.map((term) => term.scaled && term.scaled[1] < 0);
    const told = terms.flatMap((term, at) => {
      const unsigned = minus[at] ? times(term, fixed(-1)) : term;
      return at ? `${minus[at] ? "subtract" : "add"} ${named(unsigned)}` : [...unsigned.told, ...(minus[0] ? [`subtract it from ${bonus}`] : [])];
    });
    if (bonus && !minus[0]) told.push(`${bonus > 0 ? "add" : "subtract"} ${Math.abs(bonus)}`);
    return bounded({
      low: add(terms.map((term) => term.low)) + bonus,
      high: add(terms.map((term) => term.high)) + bonus,
      told,
      total: (thrown) => add(terms.map((term) => term.total(thrown))) + bonus,
      possible: (start, scale) => terms.reduce((bits, term) => term.possible(bits, scale), start),
    });
  }

  function signed() {
    const sign = fixed(take(/^[-+]+/).split("-").length % 2 ? 1 : -1);
    if (take(/^{/)) return times(group(), sign);
    const first = rest[0] === "d" ? fixed(1) : operand();
    return times(take(/^d/) ? pool(constant(first)) : first, sign);
  }

  function operand() {
    const digits = take(/^\d+/);
    if (digits) return fixed(+digits);
    must(take(/^\(/));
    const term = inner();
    must(take(/^\)/));
    return term;
  }

  function inner() {
    spend("nesting", 1);
    const term = sum();
    spend("nesting", -1);
    return term;
  }

  /** @returns {Keep} */
  function keepOf(/** @type {number} */ size) {
    const word = take(/^(k[hl]?|d[hl])/);
    const number = /^[(\d]/.test(rest) ? constant(operand()) : 1;
    must(word && number >= 0 && number <= size);
    return { number: word[0] === "k" ? number : size - number, sign: word === "kl" || word === "dh" ? -1 : 1 };
  }

  /** @returns {Test} */
  function testOf() {
    const relation = take(/^([<>]=?|=)/) || "=";
    const number = (take(/^-/) ? -1 : 1) * constant(operand());
    const end = relation[0] === "<" ? "less" : "more";
    const words = relation === "=" ? `${number}` : relation[1] ? `${number} or ${end}` : `${end} than ${number}`;
    return { number, words, met: (face) => relation.includes(face < number ? "<" : face > number ? ">" : "=") };
  }

  function group() {
    const rolls = [inner()];
    while (take(/^,/)) rolls.push(inner());
    must(take(/^}/) && rolls.length > 1 && rolls.length <= limits.rolls);
    const keep = keepOf(rolls.length);
    const lows = rolls.map((roll) => roll.low);
    const highs = rolls.map((roll) => roll.high);
    spend("ranked", rolls.length * (Math.max(...highs) - Math.min(...lows) + 1));
    const ranked = (/** @type {number[]} */ numbers) => ascending(numbers.map((number) => keep.sign * number));
    return bounded({
      low: add(best(lows, keep)),
      high: add(best(highs, keep)),
      told: [joined(rolls.map(named)), ...keeping(keep, rolls.length)],
      asks: keep.number === 1 ? "the total kept" : undefined,
      total: (thrown) => add(best(rolls.map((roll) => roll.total(thrown)), keep)),
      possible: (bits, scale) => plus(bits, ranked(keptTotals(rolls.map((roll) => ranked(totals(roll))), keep.number)), scale),
    });
  }

  /** @returns {Term} */
  function pool(/** @type {number} */ size) {
    spend("dice", size || 1);
    const fudge = take(/^f/);
    const digits = fudge ? "" : take(/^666?(?!\d)/);
    const top = fudge ? 1 : +digits || (take(/^%/) ? 100 : constant(operand()));
    must(size >= 0 && top > 0 && top <= limits.sides);
    /** @type {Die} */
    const die = { least: fudge ? -1 : 1, most: digits ? 6 : top, pieces: digits.length || 1, top, throws: 1, once: false };
    let explodes = false;
    /** @type {Keep | undefined} */
    let chosen;
    /** @type {Test | undefined} */
    let test;
    for (;;) {
      if (!explodes && take(/^!/)) explodes = true;
      else if (!die.reroll && take(/^r/)) Object.assign(die, { once: !!take(/^o/), reroll: testOf() });
      else if (!chosen && /^[kd]/.test(rest)) chosen = keepOf(size);
      else if (!test && (take(/^cs/) || /^[<>=]/.test(rest))) test = testOf();
      else break;
    }
    const keep = chosen ?? { number: size, sign: 1 };
    const choosy = keep.number < size;

    const all = Array.from({ length: top - die.least + 1 }, (_, at) => die.least + at).filter((face) => !digits || (face > top / 10 && !/[07-9]/.test(`${face}`)));
    const standing = all.filter((face) => !die.reroll?.met(face));
    const showing = die.once ? all : standing;
    must(showing.length);
    if (choosy || explodes) spend("faces", size * all.length);
    if (explodes) {
      must(showing.length > 1 && showing.includes(top) && !(test && (choosy || test.number > top)));
      const again = BigInt(die.once ? all.length - standing.length + (standing.includes(top) ? all.length : 0) : 1);
      const ways = BigInt(die.once ? all.length ** 2 : standing.length);
      while (again ** BigInt(die.throws) * 10n ** BigInt(limits.cutOff) >= ways ** BigInt(die.throws)) die.throws++;
      if (choosy) spend("ranked", size * top * die.throws);
    }
    const score = (/** @type {number} */ face) => (test ? +test.met(face) : face);
    const values = ascending(Array.from({ length: die.throws }, (_, explosions) => showing.flatMap((face) => (face === top && explosions < die.throws - 1 ? [] : explosions * score(top) + score(face)))).flat());
    const first = dice.length;
    dice.push(...Array(size).fill(die));
    const of = (/** @type {number[][]} */ thrown) => thrown.slice(first, first + size).sort((a, b) => keep.sign * (add(b) - add(a))).slice(0, keep.number).map((each) => add(each.map(score)));

    let name = fudge ? `Fudge ${size === 1 ? "die" : "dice"}` : `d${top}`;
    if (digits) name += top > 66 ? " (three d6, as hundreds, tens and units)" : " (two d6, as tens and units)";
    else if (top === 66 || top === 666) name = `${top}-sided ${name}`;
    const told = [`${size === 1 ? "a" : spelled(size)} ${name}`];
    if (die.reroll) told.push(`reroll any ${die.reroll.words} ${die.once ? "once" : "until none is left"}`);
    if (explodes) told.push(`${test ? "roll another for" : "add another roll to"} every ${top}`);
    told.push(...keeping(keep, size), ...(test ? [`count those that show ${test.words}`] : []));
    return {
      low: keep.number * values[0],
      high: keep.number * values[values.length - 1],
      told: size ? told : ["no dice"],
      asks: test ? "how many" : keep.number !== 1 ? undefined : choosy ? `the ${explodes ? "total" : "number"} kept` : explodes ? undefined : "the number rolled",
      hand: test ? undefined : { kept: keep.number, values, of },
      total: (thrown) => add(of(thrown)),
      possible: (bits, scale) => plus(bits, values, scale, keep.number),
    };
  }

  /**
   * Runs what may refuse.
   * @template T
   * @param {() => T} work
   */
  function attempt(work) {
    try {
      return work();
    } catch (error) {
      if (error !== refusal) throw error;
      return undefined;
    }
  }

  const term = attempt(() => (must(rest.length <= limits.characters), sum()));
  if (!term || rest || (term.fixed && /x/i.test(text)) || (faces && !term.hand)) return null;
  const hand = faces && term.hand;

  /* Throwing */

  /** @type {(mark: (die: Die) => number, rerolled?: boolean) => number | number[]} */
  const resultOf = (mark, rerolled = false) => {
    const thrown = dice.map(() => /** @type {number[]} */ ([]));
    const waiting = dice.map((_, at) => ({ at, again: rerolled }));
    for (const { at, again } of waiting) {
      const die = dice[at];
      const face = +Array.from({ length: die.pieces }, () => mark(die)).join("");
      if (die.reroll?.met(face) && !(die.once && again)) waiting.push({ at, again: true });
      else if (thrown[at].push(face) < die.throws && face === die.top) waiting.push({ at, again: false });
    }
    return hand ? hand.of(thrown).sort((a, b) => b - a) : term.total(thrown) + 0; // Adding 0 turns -0 into 0.
  };

  let possible = 0n;
  const allows = (/** @type {unknown} */ result) => {
    if (hand) return Array.isArray(result) && result.length === hand.kept && result.every((face, at) => hand.values.includes(face) && !(face > result[at - 1]));
    if (typeof result !== "number" || !Number.isInteger(result) || result < term.low || result > term.high) return false;
    return !!(((possible ||= term.possible(1n, 1)) >> BigInt(result - term.low)) & 1n);
  };

  /* Every script's digits run from 0 to 9, in blocks of ten. */
  const digitOf = (/** @type {string} */ digit) => {
    let value = 0;
    while (/\p{Nd}/u.test(String.fromCodePoint(Number(digit.codePointAt(0)) - value - 1))) value++;
    return `${value % 10}`;
  };
  const numberIn = (/** @type {string} */ word) => (/^[-+]?\p{Nd}{1,15}$/u.test(word) ? +word.replace(/\p{Nd}/gu, digitOf) + 0 : NaN);

  const read = (/** @type {string} */ typed) => {
    /** @type {string[]} */
    let words = typed.normalize("NFKC").replace(/[−–]/g, "-").match(/[^\s,、،[\]]+/g) ?? [];
    const marks = words.join("");
    if (marks.length === dice.filter((die) => die.least < 0).length && /^[-+0]+$/.test(marks)) words = [...marks];
    const numbers = words.map(numberIn).sort((a, b) => b - a);
    if (hand && allows(numbers)) return numbers;
    if (!hand && numbers.length === 1 && !isNaN(numbers[0])) return allows(numbers[0]) ? numbers[0] : undefined;
    const next = (/** @type {Die} */ die) => {
      const word = words.shift() ?? "";
      const mark = numberIn(die.least < 0 && /^[-+]$/.test(word) ? `${word}1` : word);
      if (mark === 0 && die.top === 10) return 10;
      must(mark >= die.least && mark <= die.most);
      return mark;
    };
    const result = attempt(() => resultOf(next, words.length === add(dice.map((die) => die.pieces))));
    return words.length ? undefined : result;
  };

  return {
    text,
    faces: !!faces,
    words: joined([`${term.fixed ? "Take" : "Roll"} ${term.told[0]}`, ...term.told.slice(1)]),
    asks: faces ? "each face" : (term.asks ?? "the total"),
    several: dice.length > 1 || dice.some((die) => die.pieces * die.throws > 1),
    low: term.low + 0,
    high: term.high + 0,
    roll: () => resultOf((die) => die.least + Math.floor(Math.random() * (die.most - die.least + 1))),
    allows,
    read,
  };
}
