/* Harlowe's and Chapbook's ways with values, as flowrun/program/typed.py and dialects.py have them. */
/** @import { Dialect, Operator, Value } from "./types.js" */
import { bounded, cloned, Fault, flattened, joined, measure, numberOf, recordOf, shown, withRoom } from "./values.js";

const kindOf = (/** @type {Value} */ value) => (Array.isArray(value) ? "array" : typeof value);
const unsupported = () => new Fault("unsupported", "flowrun does not run this.");

const unfit = () => {
  throw new Fault("wrong-type", "This is given a value that it cannot use.");
};

/** @type {(value: Value, ...kinds: string[]) => Value} */
const checked = (value, ...kinds) => (kinds.includes(kindOf(value)) ? value : unfit());

/** @type {(kind: string, apply: Operator) => Operator} */
const only = (kind, apply) => (...given) => apply(...given.map((value) => checked(value, kind)));

/** @type {Operator} */
const alike = (a, b) => {
  if (typeof a !== "object" || kindOf(a) !== kindOf(b)) return a === b;
  return Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((key) => alike(a[key], b[key]));
};

/** @type {Operator} */
const contains = (owner, wanted) => {
  if (Array.isArray(checked(owner, "string", "array", "object"))) return [...owner].some((item) => alike(item, wanted));
  return typeof owner === "string" ? owner.includes(checked(wanted, "string")) : ["string", "number"].includes(typeof wanted) && wanted in owner;
};

/** @type {Operator} */
const single = (key) => {
  if (Array.isArray(key)) throw unsupported();
  return key;
};

/** @type {(items: Value[], key: Value, beyond: string) => number} */
const indexIn = (items, key, beyond) => {
  const place = typeof key === "string" && key && /^(?:(\d{1,9})(?:st|nd|rd|th))?(last)?$/i.exec(key);
  const position = place ? Number(place[1] ?? 1) * (place[2] ? -1 : 1) : single(key);
  if (!Number.isSafeInteger(position) || !position) throw new Fault("wrong-type", `"${shown(key)}" is no place.`);
  if (Math.abs(position) > items.length) throw new Fault(beyond, `There is no place ${position}.`);
  return position > 0 ? position - 1 : items.length + position;
};

/** @type {(owner: Value) => Value[]} */
const spread = (owner) => [...checked(owner, "string", "array")];
const natural = (/** @type {string} */ text) => text.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, "0"));

/** @type {(items: Value[]) => Value[]} */
const inOrder = (items) => {
  if (items.every((item) => typeof item === "number")) return [...items].sort((a, b) => a - b);
  if (!items.every((item) => typeof item === "string" && /^\p{ASCII}*$/u.test(item))) throw unsupported();
  return [...items].sort((a, b) => Number(natural(a) > natural(b)) - Number(natural(a) < natural(b)));
};

/** @type {(owner: Value) => string[]} */
const names = (owner) => {
  if (Object.keys(checked(owner, "object")).some((key) => !Number.isNaN(Number(key)))) throw unsupported();
  return inOrder(Object.keys(owner));
};

/** @type {(value: Value) => string} */
const printed = (value) => {
  if (kindOf(measure(value)) === "object") return bounded("\n", Object.entries(value).map(([key, item]) => `${key} ${printed(item)}`));
  return Array.isArray(value) ? joined(value.map(printed), ",") : shown(value);
};

/** @type {Record<string, Operator>} */
const TYPED = {
  "+"(left, right) {
    checked(right, kindOf(left));
    if (kindOf(left) === "object") return recordOf([left, right].flatMap(Object.entries));
    return Array.isArray(left) ? flattened(left, right) : typeof left === "string" ? bounded("", [left, right]) : left + right;
  },
  "-"(left, right) {
    checked(right, kindOf(checked(left, "number", "string", "array")));
    return Array.isArray(left) ? left.filter((item) => !contains(right, item)) : typeof left === "string" ? left.replaceAll(right, "") : left - right;
  },
  "===": alike,
  "!==": (a, b) => !alike(a, b),
  "!": (value) => !checked(value, "boolean"),
  "&&": (a, b) => only("boolean", () => a && b)(a, b),
  "||": (a, b) => only("boolean", () => a || b)(a, b),
  "as text": (...pieces) => bounded("", pieces.map(printed)),
  Number: (text) => (Number.isNaN(numberOf(checked(text, "string"))) ? unfit() : numberOf(text) + 0),
  "a record"(...parts) {
    const entries = parts.flatMap((part, at) => (at % 2 ? [] : [[String(checked(part, "string", "number")), parts[at + 1]]]));
    return new Set(entries.map(([key]) => key)).size < entries.length ? unfit() : recordOf(entries);
  },
  "a member"(owner, key) {
    if (kindOf(owner) === "object") return contains(owner, single(key)) ? owner[key] : unfit();
    const items = spread(owner);
    return key === "length" ? items.length : items[indexIn(items, key, "wrong-type")];
  },
  "set member"(owner, key, value) {
    if (typeof checked(owner, "string", "array", "object") === "string") throw unsupported();
    owner[Array.isArray(owner) ? indexIn(owner, key, "unsupported") : checked(single(key), "string", "number")] = cloned(measure(value));
  },
  ".includes": contains,
  ".includesAny": (owner, items) => spread(items).some((item) => contains(owner, item)),
  ".includesAll": (owner, items) => spread(items).every((item) => contains(owner, item)),
  ".count": (owner, wanted) =>
    typeof owner === "string" ? checked(wanted, "string").length && owner.split(wanted).length - 1 : spread(owner).filter((item) => alike(item, wanted)).length,
  "Object.keys": names,
  "Object.values": (owner) => names(owner).map((name) => owner[name]),
};

/** @type {Record<string, Operator>} */
export const STORY_OPERATORS = {
  "is true or false": (value) => typeof value === "boolean",
  "without markup": (value) =>
    typeof value === "string" ? value.replace(/<(?:br|\/?(?:p|div|li))\b[^<>]*>/gi, "\n").replace(/<\/?(?:[biusa]|em|strong|span|font|[uo]l)\b[^<>]*>|''|(?<!:)\/\//gi, "") : value,
  "only a list"(items) {
    if (kindOf(items) === "object" && items) throw unsupported();
    return checked(items, "array");
  },
  "each item": spread,
  "whole numbers"(first, last) {
    if (![first, last].every(Number.isSafeInteger)) unfit();
    withRoom(Math.abs(last - first) + 1);
    return Array.from({ length: Math.abs(last - first) + 1 }, (_, at) => Math.min(first, last) + at);
  },
  "in order": inOrder,
  "in reverse": (items) => [...items].reverse(),
};

/** @type {Dialect["applies"]} */
const typed = (name, takes, plain) => {
  if (name in TYPED) return TYPED[name];
  if (name.startsWith(".to")) return only("string", plain);
  if (takes !== "numbers" && takes !== "ordered") return undefined;
  return only("number", (...given) => {
    if ((name === "/" || name === "%") && !given[1]) throw new Fault("arithmetic", "A calculation divides by zero.");
    return plain(...given);
  });
};

/** @type {(name: string) => Dialect | undefined} */
export const dialectNamed = (name) => {
  const skips = ["wrong-type", "unsupported", "format-error"];
  if (name === "chapbook") {
    const text = (/** @type {Value[]} */ ...pieces) => bounded("", pieces.map(shown));
    return { applies: (operator) => (operator === "as text" ? text : undefined), printed: shown, insists: () => true, skips };
  }
  if (name !== "harlowe") return undefined;
  const condition = (/** @type {Value} */ value) => checked(value, "boolean");
  return { applies: typed, printed, insists: (variable) => variable[0] === "_", condition, skips: [...skips, "arithmetic", "unset-variable"] };
};
