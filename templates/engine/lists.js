/* Lists and records, as flowrun/program/lists.py has them. */
/** @import { Operator, Value } from "./types.js" */
import { bounded, cloned, Fault, flattened, isCollection, isNothing, joined, measure, numberOf, recordOf, shown, withRoom } from "./values.js";

const POSITION = /^(0|[1-9]\d{0,8})$/;

/** @type {(owner: Value) => Value[]} */
const listIn = (owner) => {
  if (!Array.isArray(owner)) throw new Fault("wrong-type", "A list is needed here.");
  return owner;
};

/** @type {Operator} */
const member = (owner, key) => {
  if (isNothing(owner)) throw new Fault("wrong-type", `There is no list or record to find "${shown(key)}" in.`);
  return Object.hasOwn(Object(owner), shown(key)) ? owner[shown(key)] : undefined;
};

/** @type {Operator} */
const put = (owner, given, value) => {
  if (!isCollection(owner)) throw new Fault("wrong-type", `There is no list or record to set "${shown(given)}" in.`);
  const key = shown(given);
  if (!Array.isArray(owner)) {
    withRoom(Object.keys(owner).length + Number(!(key in owner)));
    owner[key] = value;
    return;
  }
  const position = key === "length" ? shown(value) : key;
  if (!POSITION.test(position)) throw new Fault("unsupported", `A list cannot keep "${key}".`);
  withRoom(Number(position) + 1);
  while (owner.length <= Number(position)) owner.push(undefined);
  Reflect.set(owner, key, value);
};

/** @type {Operator} */
const remove = (owner, key) => {
  if (isCollection(owner) && !Array.isArray(owner)) delete owner[shown(key)];
  else if (POSITION.test(shown(key)) && Number(shown(key)) < listIn(owner).length) owner[shown(key)] = undefined;
};

/** @type {(method: "push" | "unshift", owner: Value, more: Value[]) => number} */
const grown = (method, owner, more) => {
  withRoom(listIn(owner).length + more.length);
  return owner[method](...more);
};

/** @type {(items: Value[], places: number[]) => Value[]} */
const takenOut = (items, places) => {
  const taken = places.map((place) => items[place]);
  for (const place of [...places].sort((a, b) => b - a)) items.splice(place, 1);
  return taken;
};

/** @type {Operator} */
const deleteAll = (owner, ...unwanted) => {
  const [items, needles] = [listIn(owner), flattened(...unwanted)];
  return takenOut(items, [...items.keys()].filter((place) => needles.includes(items[place])));
};

/** @type {Operator} */
const deleteFirst = (owner, ...unwanted) => {
  const items = listIn(owner);
  /** @type {number[]} */
  const places = [];
  for (const needle of flattened(...unwanted)) {
    const place = items.findIndex((item, at) => [item].includes(needle) && !places.includes(at));
    if (place >= 0) places.push(place);
  }
  return takenOut(items, places.sort((a, b) => a - b));
};

/** @type {Operator} */
const deleteAt = (owner, ...positions) => {
  const places = positions.map((each) => Math.trunc(numberOf(each)) || 0).map((at) => (at < 0 ? Math.max(0, listIn(owner).length + at) : at));
  return listIn(owner).length ? takenOut(owner, [...new Set(places)]) : [];
};

/** @type {Operator} */
const fixed = (value, places = 0) => {
  const count = Math.trunc(numberOf(places)) || 0;
  if (typeof value !== "number" || count < 0 || count > 100) throw new Fault("wrong-type", "A number and its places are needed here.");
  return value.toFixed(count);
};

/** @type {(owner: Value, wanted: Value[]) => Value[]} */
const sought = (owner, wanted) => (listIn(owner), wanted.length === 1 ? flattened(...wanted) : wanted);
/** @type {Operator} */
const end = (owner, at) => (typeof owner === "string" ? ([...owner].at(at) ?? "") : listIn(owner).at(at));

/** @type {Record<string, Operator>} */
export const LIST_OPERATORS = {
  "a list": (...items) => items,
  "a record": (...parts) => recordOf(parts.flatMap((part, at) => (at % 2 ? [] : [[part, parts[at + 1]]]))),
  "a member": member,
  clone: (value) => cloned(measure(value)),
  "Object.keys": (owner) => Object.keys(isCollection(owner) ? owner : listIn(owner)),
  "Object.values": (owner) => Object.values(isCollection(owner) ? owner : listIn(owner)),
  Number: (value) => numberOf(value) + 0,
  parseInt: (value) => Number.parseInt(shown(value)) + 0,
  ".toUpperFirst": (owner) => ownMethod(".replace")(owner, /^./su, (/** @type {string} */ first) => first.toUpperCase()),
  ".includesAny": (owner, ...wanted) => sought(owner, wanted).some((each) => owner.includes(each)),
  ".includesAll": (owner, ...wanted) => sought(owner, wanted).every((each) => owner.includes(each)),
  ".count": (owner, wanted) =>
    typeof owner === "string" ? shown(wanted).length && owner.split(shown(wanted)).length - 1 : listIn(owner).filter((item) => item === wanted).length,
  ".first": (owner) => end(owner, 0),
  ".last": (owner) => end(owner, -1),
  ".join": (owner, joint = ",") => joined(listIn(owner), shown(joint)),
  ".concat": (owner, ...more) => (typeof owner === "string" ? bounded("", [owner, ...more.map(shown)]) : flattened(listIn(owner), ...more)),
  ".toFixed": fixed,
  "set member": put,
  "unset member": remove,
  "take out": (owner, at) => listIn(owner).splice(at, 1)[0],
  ".push": (owner, ...more) => grown("push", owner, more),
  ".unshift": (owner, ...more) => grown("unshift", owner, more),
  ".pushUnique": (owner, ...more) => more.map((item) => grown("push", owner, listIn(owner).indexOf(item) < 0 ? [item] : [])).at(-1),
  ".delete": deleteAll,
  ".deleteAll": deleteAll,
  ".deleteFirst": deleteFirst,
  ".deleteAt": deleteAt,
  "last position": (items) => Math.max(0, listIn(items).length - 1),
  "all items": flattened,
};

/**
 * A method that is not above is JavaScript's own.
 * @type {(name: string) => Operator}
 */
export const ownMethod = (name) => (owner, ...rest) => {
  const method = owner?.[name.slice(1)];
  if (typeof method !== "function") throw new Fault("wrong-type", `${name}() cannot be used on this kind of value.`);
  return method.apply(owner, rest);
};
