/* Values, and the limits on them, as flowrun/program/values.py has them. */
const FLOW = JSON.parse(document.getElementById("flow").textContent);

/* The rules broke down. `code` is the finding that a check would report. */
class Fault extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/* A record inherits no members, so no key of a flow's can mean anything to the browser. */
const RECORD = Object.create(null, { [Symbol.toPrimitive]: { value: () => "[object Object]" } });
const recordOf = (entries) => Object.assign(Object.create(RECORD), Object.fromEntries(entries));
const isCollection = (value) => typeof value === "object" && value !== null;
const isNothing = (value) => value === undefined || value === null;

function withRoom(size) {
  if (size > FLOW.limits.items) throw new Fault("arithmetic", "A list or a record grew too large.");
}

function measure(value) {
  let [level, size] = [[value].filter(isCollection), 0];
  for (let depth = 0; level.length; depth++) {
    if (depth === FLOW.limits.depth) throw new Fault("arithmetic", "Lists or records are nested too deeply.");
    for (const each of level) withRoom((size += Object.keys(each).length));
    level = level.flatMap((each) => Object.values(each).filter(isCollection));
  }
  return value;
}

function bounded(joint, pieces) {
  const length = pieces.reduce((sum, piece) => sum + piece.length + joint.length, -joint.length);
  if (length > FLOW.limits.text) throw new Fault("arithmetic", "A text grew too long.");
  return pieces.join(joint);
}

const joined = (items, joint) => bounded(joint, measure(items).map((item) => (isNothing(item) ? "" : shown(item))));
const shown = (value) => (Array.isArray(value) ? joined(value, ",") : String(value));
const primitive = (value) => (isCollection(value) ? shown(value) : value);
const numberOf = (value) => Number(primitive(value));

/* A value as SugarCube shows it in a passage. */
function printed(value) {
  if (Array.isArray(value)) return bounded(", ", measure(value).map(printed));
  return Number.isNaN(value) ? "[number NaN]" : isNothing(value) ? `[${value}]` : shown(value);
}

function cloned(value) {
  if (!isCollection(value)) return value;
  return Array.isArray(value) ? value.map(cloned) : recordOf(Object.entries(value).map(([key, item]) => [key, cloned(item)]));
}
