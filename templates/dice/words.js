/* A roll as an instruction to a player. */
/** @import { Die, Keep, Modifiers, Term } from "./types.js" */

const spelled = (/** @type {number} */ number) => "no one two three four five six seven eight nine ten".split(" ")[number] ?? number;

export const listed = (/** @type {string[]} */ parts) => (parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : parts[0]);

export const named = (/** @type {Term} */ { told: [what, ...steps] }) => (steps.length ? `${what} (${listed(steps)})` : what);

/** @type {(keep: Keep, size: number) => string[]} */
export const keeping = ({ number, sign }, size) => {
  if (number === size || !number) return number ? [] : ["keep none"];
  const dropping = size - number < number;
  const count = dropping ? size - number : number;
  const which = `${dropping ? "drop" : "keep"} the ${sign > 0 === dropping ? "low" : "high"}${size === 2 ? "er" : "est"}`;
  return [count > 1 ? `${which} ${spelled(count)}` : which];
};

/** @type {(die: Die, size: number) => string} */
const nameOf = ({ least, pieces, top }, size) => {
  FULL: if (least < 0) return `Fudge ${size === 1 ? "die" : "dice"}`;
  if (pieces > 1) return `d${top} (${pieces > 2 ? "three d6, as hundreds," : "two d6, as"} tens and units)`;
  return top === 66 || top === 666 ? `${top}-sided d${top}` : `d${top}`;
};

/** @type {(die: Die, size: number, keep: Keep, modifiers: Modifiers) => string[]} */
export const poolInWords = (die, size, keep, { explodes, test }) => {
  if (!size) return ["no dice"];
  const told = [`${size === 1 ? "a" : spelled(size)} ${nameOf(die, size)}`];
  FULL: {
    if (die.reroll) told.push(`reroll any ${die.reroll.words} ${die.once ? "once" : "until none is left"}`);
    if (explodes) told.push(`${test ? "roll another for" : "add another roll to"} every ${die.top}`);
    told.push(...keeping(keep, size), ...(test ? [`count those that show ${test.words}`] : []));
  }
  return told;
};
