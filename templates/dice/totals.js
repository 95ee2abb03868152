/* Which totals a roll can come to. A set of totals is held as the bits of a number. */
/** @import { Term } from "./types.js" */

export const add = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a + b, 0);
export const ascending = (/** @type {number[]} */ numbers) => [...new Set(numbers)].sort((a, b) => a - b);

/**
 * The set after one of the values, scaled, is added to it so many times. Evenly spaced values are added by doubling.
 * @type {(bits: bigint, values: number[], scale: number, times?: number) => bigint}
 */
export const plus = (bits, values, scale, times = 1) => {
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

export const totals = (/** @type {Term} */ term) => members(term.possible(1n, 1), term.low);

/**
 * The totals of the highest `wanted` of some rolls. A roll that is kept must reach the least of each that is not.
 * @type {(rolls: number[][], wanted: number, kept?: number[][], floor?: number) => number[]}
 */
export const keptTotals = ([roll, ...others], wanted, kept = [], floor = -Infinity) => {
  if (roll) {
    const keeping = wanted ? keptTotals(others, wanted - 1, [...kept, roll], floor) : [];
    return [...keeping, ...keptTotals(others, wanted, kept, Math.max(floor, roll[0]))];
  }
  const parts = kept.map((each) => each.filter((total) => total >= floor));
  if (wanted || parts.some((part) => !part.length)) return [];
  return members(parts.reduce((bits, part) => plus(bits, part, 1), 1n), add(parts.map((part) => part[0])));
};
