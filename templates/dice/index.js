/* Dice, as flowrun/program/dice reads them. That package says why; tests/page/test_dice.py holds the two together. */
/** @import { Dice, Limits, Roll, Thrown } from "./types.js" */
import { parse } from "./notation.js";
import { unlessRefused } from "./refusal.js";
import { asTyped, byChance, numberIn, wordsIn } from "./throwing.js";
import { listed } from "./words.js";

/**
 * Null if the text is not dice, or is past a limit.
 * @param {unknown} written
 * @param {boolean} faces
 * @param {Limits} limits
 * @returns {Dice | null}
 */
export function readDice(written, faces, limits) {
  const text = String(written).trim();
  /** @type {Roll} */
  const roll = { limits, dice: [], spent: { nesting: 0, dice: 0, faces: 0, ranked: 0 } };
  const term = unlessRefused(() => parse(text, roll));
  if (!term || (faces && !term.hand)) return null;
  const { dice } = roll;
  const hand = faces && term.hand;
  let possible = 0n;

  // Adding 0 turns -0 into 0.
  const resultOf = (/** @type {Thrown} */ thrown) => (hand ? hand.of(thrown).sort((a, b) => b - a) : term.total(thrown) + 0);

  const allows = (/** @type {unknown} */ result) => {
    FULL: if (hand) return Array.isArray(result) && result.length === hand.kept && result.every((face, at) => hand.values.includes(face) && !(face > result[at - 1]));
    if (typeof result !== "number" || !Number.isInteger(result) || result < term.low || result > term.high) return false;
    return !!(((possible ||= term.possible(1n, 1)) >> BigInt(result - term.low)) & 1n);
  };

  const read = (/** @type {string} */ typed) => {
    const words = wordsIn(typed, dice);
    const numbers = words.map(numberIn).sort((a, b) => b - a);
    FULL: if (hand && allows(numbers)) return numbers;
    if (!hand && numbers.length === 1 && !isNaN(numbers[0])) return allows(numbers[0]) ? numbers[0] : undefined;
    return unlessRefused(() => resultOf(asTyped(dice, words)));
  };

  return {
    text,
    faces,
    words: listed([`${term.fixed ? "Take" : "Roll"} ${term.told[0]}`, ...term.told.slice(1)]),
    asks: faces ? "each face" : (term.asks ?? "the total"),
    several: dice.length > 1 || dice.some((die) => die.pieces * die.throws > 1),
    low: term.low + 0,
    high: term.high + 0,
    roll: () => resultOf(byChance(dice)),
    allows,
    read,
  };
}
