/* Where the browser's storage holds a flow's characters, and the name of the one that was played last. */

export const keyOf = (/** @type {string} */ id, name = "") => `flowrun:${id}:${name}`;
export const lastKeyOf = (/** @type {string} */ id) => `flowrun-last:${id}`;
