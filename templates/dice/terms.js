/* Numbers, products, sums and groups of rolls. */
/** @import { Keep, Roll, Term } from "./types.js" */
import { must, spend } from "./refusal.js";
import { add, ascending, keptTotals, plus, totals } from "./totals.js";
import { keeping, listed, named } from "./words.js";

/** @type {(roll: Roll, term: Term) => Term} */
const bounded = ({ limits }, term) => {
  must(Math.max(-term.low, term.high) <= limits.number && term.high - term.low <= limits.spread);
  return term;
};

/** @type {(roll: Roll, number: number) => Term} */
export const fixed = (roll, number) =>
  bounded(roll, { fixed: true, low: number, high: number, told: [`${number}`], total: () => number, possible: (bits) => bits });

/** @type {(some: number[], others: number[]) => number[]} */
const products = (some, others) => ascending(some.flatMap((a) => others.map((b) => a * b)));

/** @type {(roll: Roll, left: Term, right: Term) => Term} */
export const times = (roll, left, right) => {
  if (left.fixed) return right.fixed ? fixed(roll, left.low * right.low) : times(roll, right, left);
  if (right.fixed && left.scaled) return times(roll, left.scaled[0], fixed(roll, left.scaled[1] * right.low));
  if (right.fixed && right.low === 1) return left;
  FULL: must(right.fixed || (left.high - left.low + 1) * (right.high - right.low + 1) <= roll.limits.pairs);
  const corners = products([left.low, left.high], [right.low, right.high]);
  return bounded(roll, {
    low: corners[0],
    high: Math.max(...corners),
    told: [...left.told, `multiply by ${named(right)}`],
    scaled: right.fixed ? [left, right.low] : undefined,
    total: (thrown) => left.total(thrown) * right.total(thrown),
    possible(bits, scale) {
      FULL: if (!right.fixed) return plus(bits, products(totals(left), totals(right)), scale);
      return left.low === left.high ? bits : left.possible(bits, scale * right.low);
    },
  });
};

/** @type {(roll: Roll, parts: Term[]) => Term} */
export const sum = (roll, parts) => {
  const terms = parts.filter((part) => !part.fixed);
  const bonus = add(parts.map((part) => (part.fixed ? part.low : 0)));
  if (!terms.length) return fixed(roll, bonus);
  if (terms.length === 1 && !bonus) return terms[0];
  const minus = terms.map((term) => term.scaled && term.scaled[1] < 0);
  const told = terms.flatMap((term, at) => {
    const unsigned = minus[at] ? times(roll, term, fixed(roll, -1)) : term;
    return at ? `${minus[at] ? "subtract" : "add"} ${named(unsigned)}` : [...unsigned.told, ...(minus[0] ? [`subtract it from ${bonus}`] : [])];
  });
  if (bonus && !minus[0]) told.push(`${bonus > 0 ? "add" : "subtract"} ${Math.abs(bonus)}`);
  return bounded(roll, {
    low: add(terms.map((term) => term.low)) + bonus,
    high: add(terms.map((term) => term.high)) + bonus,
    told,
    total: (thrown) => add(terms.map((term) => term.total(thrown))) + bonus,
    possible: (start, scale) => terms.reduce((bits, term) => term.possible(bits, scale), start),
  });
};

/** @type {(roll: Roll, members: Term[], keep: Keep) => Term} */
export const group = (roll, members, keep) => {
  const lows = members.map((member) => member.low);
  const highs = members.map((member) => member.high);
  spend(roll, "ranked", members.length * (Math.max(...highs) - Math.min(...lows) + 1));
  const ranked = (/** @type {number[]} */ numbers) => ascending(numbers.map((number) => keep.sign * number));
  const best = (/** @type {number[]} */ numbers) => add(numbers.sort((a, b) => keep.sign * (b - a)).slice(0, keep.number));
  return bounded(roll, {
    low: best(lows),
    high: best(highs),
    told: [listed(members.map(named)), ...keeping(keep, members.length)],
    asks: keep.number === 1 ? "the total kept" : undefined,
    total: (thrown) => best(members.map((member) => member.total(thrown))),
    possible: (bits, scale) => plus(bits, ranked(keptTotals(members.map((member) => ranked(totals(member))), keep.number)), scale),
  });
};
