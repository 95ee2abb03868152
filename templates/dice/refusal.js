/* Giving up on a text, from however deep in it. */
/** @import { Roll } from "./types.js" */

const REFUSAL = new Error();

/** @param {unknown} holds */
export function must(holds) {
  if (!holds) throw REFUSAL;
}

/** @type {(roll: Roll, limit: keyof Roll["spent"], amount: number) => void} */
export const spend = (roll, limit, amount) => must((roll.spent[limit] += amount) <= roll.limits[limit]);

/** @type {<T>(work: () => T) => T | undefined} */
export const unlessRefused = (work) => {
  try {
    return work();
  } catch (error) {
    if (error !== REFUSAL) throw error;
    return undefined;
  }
};
