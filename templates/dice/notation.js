/* The parser. It takes exactly the texts that flowrun/program/dice/notation.py takes. */
/** @import { Die, Keep, Modifiers, Roll, Term, Test } from "./types.js" */
import { pool } from "./pool.js";
import { must, spend } from "./refusal.js";
import { fixed, group, sum, times } from "./terms.js";

/**
 * Adds the text's dice to the roll, and gives what they come to.
 * @param {string} text
 * @param {Roll} roll
 */
export function parse(text, roll) {
  let rest = text.toLowerCase().replace(/[\s\x1c-\x1f\x85]/g, "");
  FULL: rest = rest.replace(/[−–]/g, "-").replace(/×/g, "*").replace(/≥/g, ">=").replace(/≤/g, "<=");

  function take(/** @type {RegExp} */ pattern) {
    const taken = pattern.exec(rest)?.[0] ?? "";
    rest = rest.slice(taken.length);
    return taken;
  }

  function constant(term = operand()) {
    must(term.fixed);
    return term.low;
  }

  /** @returns {Term} */
  function expression() {
    const parts = [];
    do {
      let product = signed();
      FULL: while (take(/^[*x]/)) product = times(roll, product, signed());
      parts.push(product);
    } while (/^[-+]/.test(rest));
    return sum(roll, parts);
  }

  function signed() {
    const sign = fixed(roll, take(/^[-+]+/).split("-").length % 2 ? 1 : -1);
    FULL: if (take(/^{/)) return times(roll, braced(), sign);
    const first = rest[0] === "d" ? fixed(roll, 1) : operand();
    return times(roll, take(/^d/) ? dice(constant(first)) : first, sign);
  }

  function operand() {
    FULL: if (take(/^\(/)) {
      const term = nested();
      must(take(/^\)/));
      return term;
    }
    const digits = take(/^\d+/);
    must(digits);
    return fixed(roll, +digits);
  }

  function nested() {
    spend(roll, "nesting", 1);
    const term = expression();
    spend(roll, "nesting", -1);
    return term;
  }

  function braced() {
    const members = [nested()];
    while (take(/^,/)) members.push(nested());
    must(take(/^}/) && members.length > 1 && members.length <= roll.limits.rolls);
    return group(roll, members, keep(members.length));
  }

  /** @returns {Term} */
  function dice(/** @type {number} */ size) {
    spend(roll, "dice", size || 1);
    const fudge = take(/^f/);
    const digits = fudge ? "" : take(/^666?(?!\d)/);
    const top = fudge ? 1 : +digits || (take(/^%/) ? 100 : constant());
    must(size >= 0 && top > 0 && top <= roll.limits.sides);
    /** @type {Die} */
    const die = { least: fudge ? -1 : 1, most: digits ? 6 : top, pieces: digits.length || 1, top, throws: 1 };
    /** @type {Modifiers} */
    const modifiers = {};
    FULL: for (;;) {
      if (!modifiers.explodes && take(/^!/)) modifiers.explodes = true;
      else if (!die.reroll && take(/^r/)) [die.once, die.reroll] = [!!take(/^o/), test()];
      else if (!modifiers.keep && /^[kd]/.test(rest)) modifiers.keep = keep(size);
      else if (!modifiers.test && (take(/^cs/) || /^[<>=]/.test(rest))) modifiers.test = test();
      else break;
    }
    return pool(roll, die, size, modifiers);
  }

  /** @returns {Keep} */
  function keep(/** @type {number} */ size) {
    const word = take(/^(k[hl]?|d[hl])/);
    const number = /^[(\d]/.test(rest) ? constant() : 1;
    must(word && number >= 0 && number <= size);
    return { number: word[0] === "k" ? number : size - number, sign: word === "kl" || word === "dh" ? -1 : 1 };
  }

  /** @returns {Test} */
  function test() {
    const relation = take(/^([<>]=?|=)/) || "=";
    const number = (take(/^-/) ? -1 : 1) * constant();
    const end = relation[0] === "<" ? "less" : "more";
    const words = relation === "=" ? `${number}` : relation[1] ? `${number} or ${end}` : `${end} than ${number}`;
    return { number, words, met: (face) => relation.includes(face < number ? "<" : face > number ? ">" : "=") };
  }

  must(rest.length <= roll.limits.characters);
  const whole = expression();
  must(!rest && !(whole.fixed && /x/i.test(text)));
  return whole;
}
