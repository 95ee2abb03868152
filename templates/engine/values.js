/* Values, and the limits on them, as flowrun/program/values.py has them. */
/** @import { Body, Value } from "./types.js" */

/* These are the same for every flow. tests/page/test_parity.py holds them to flowrun/limits.py. */
export const ITEMS = 10_000;
export const NESTING = 40;
export const TEXT_LENGTH = 100_000;

/** The style of a link's words. */
export const CHOICE = 32;

/** The rules broke down. */
export class Fault extends Error {
  /**
   * @param {string} code The finding that a check would report.
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
    /** @type {string | undefined} The markup at fault, where that is less than the whole node. */
    this.source = undefined;
    /** @type {Body | undefined} What runs if play goes on past it. */
    this.rest = undefined;
  }
}

/** @type {<T>(action: () => T) => T | undefined} */
export const attempt = (action) => {
  try {
    return action();
  } catch {
    return undefined;
  }
};

/* A record inherits no members, so no key of a flow's can mean anything to the browser. */
const RECORD = Object.create(null, { [Symbol.toPrimitive]: { value: () => "[object Object]" } });

/** @type {(entries: Value[][]) => Value} */
export const recordOf = (entries) => Object.assign(Object.create(RECORD), Object.fromEntries(entries));
export const isCollection = (/** @type {Value} */ value) => typeof value === "object" && value !== null;
export const isNothing = (/** @type {Value} */ value) => value === undefined || value === null;

export function withRoom(/** @type {number} */ size) {
  if (size > ITEMS) throw new Fault("arithmetic", "A list or a record grew too large.");
}

/** @type {<T>(value: T) => T} */
export const measure = (value) => {
  FULL: {
    /** @type {Value[]} */
    let level = [value].filter(isCollection);
    for (let depth = 0, size = 0; level.length; depth++) {
      if (depth === NESTING) throw new Fault("arithmetic", "Lists or records are nested too deeply.");
      for (const each of level) withRoom((size += Object.keys(each).length));
      level = level.flatMap((each) => Object.values(each).filter(isCollection));
    }
  }
  return value;
};

/** @type {(joint: string, pieces: string[]) => string} */
export const bounded = (joint, pieces) => {
  const length = pieces.reduce((sum, piece) => sum + piece.length + joint.length, -joint.length);
  if (length > TEXT_LENGTH) throw new Fault("arithmetic", "A text grew too long.");
  return pieces.join(joint);
};

/** @type {(items: Value[], joint: string) => string} */
export const joined = (items, joint) => bounded(joint, measure(items).map((item) => (isNothing(item) ? "" : shown(item))));
/** @type {(value: Value) => string} */
export const shown = (value) => {
  FULL: if (Array.isArray(value)) return joined(value, ",");
  return String(value);
};
export const primitive = (/** @type {Value} */ value) => (isCollection(value) ? shown(value) : value);
export const numberOf = (/** @type {Value} */ value) => Number(primitive(value));

/** @type {(...given: Value[]) => Value[]} */
export const flattened = (...given) => {
  const items = given.flat();
  withRoom(items.length);
  return items;
};

/**
 * A value as SugarCube shows it in a passage.
 * @type {(value: Value) => string}
 */
export const printed = (value) => {
  FULL: if (Array.isArray(value)) return bounded(", ", measure(value).map(printed));
  return Number.isNaN(value) ? "[number NaN]" : isNothing(value) ? `[${value}]` : shown(value);
};

/** @type {(value: Value) => Value} */
export const cloned = (value) => {
  FULL: if (isCollection(value)) return Array.isArray(value) ? value.map(cloned) : recordOf(Object.entries(value).map(([key, item]) => [key, cloned(item)]));
  return value;
};
