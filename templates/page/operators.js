/* Expressions. flowrun/program/operators.py names the operators; those that are not here are JavaScript's own. */
const [NOTHING, INFINITY, NO_VALUE] = [0, 1, 2]; // What is a fault, as Rigour has it in flowrun/engine/evaluation.py.

function flattened(...given) {
  const items = given.flat();
  withRoom(items.length);
  return items;
}

function add(left, right) {
  const [first, second] = [primitive(left), primitive(right)];
  return typeof first === "string" || typeof second === "string" ? bounded("", [String(first), String(second)]) : first + second;
}

// eslint-disable-next-line eqeqeq -- This is the flow's own loose equality.
const equal = (a, b) => (isCollection(a) && isCollection(b) ? a === b : isNothing(a) || isNothing(b) ? a == b : primitive(a) == primitive(b));
const ordering = (compare) => (a, b) => compare(primitive(a), primitive(b));
const visits = (counts, ...names) => flattened(...names).map((name) => counts.get(shown(name)) ?? 0).sort((a, b) => a - b)[0] ?? 0;

const OPERATORS = {
  "+": add,
  "++": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "minus sign": (a) => -a,
  "Math.clamp": (...numbers) => (numbers.some(Number.isNaN) ? NaN : numbers.sort((a, b) => (a < b ? -1 : 1))[1]),
  "===": (a, b) => a === b,
  "!==": (a, b) => a !== b,
  "==": equal,
  "!=": (a, b) => !equal(a, b),
  "<": ordering((a, b) => a < b),
  "<=": ordering((a, b) => a <= b),
  ">": ordering((a, b) => a > b),
  ">=": ordering((a, b) => a >= b),
  "!": (value) => !value,
  "is called": (value, words) => [shown(value).toLowerCase(), value === true && "yes", value === false && "no"].includes(words.toLowerCase()),
  "is among": (value, ...cases) => cases.indexOf(value) >= 0,
  "is defined": (value) => value !== undefined,
  "no value": () => undefined,
  "as text": (...pieces) => bounded("", pieces.map(printed)),
  "one chosen": (at, ...options) => flattened(...options)[at],
  "times visited": visits,
  "has visited": (...given) => visits(given[0], ...given.slice(1)) > 0,
};

function read(name, values, rigour) {
  if (name[0] === "#") return values.get(name) ?? (name === "#visits" ? new Map() : "");
  if (rigour === NO_VALUE && !values.has(name) && !name.includes("#")) {
    throw new Fault("unset-variable", `${name.replace(/^(?![_$])/, "$")} is read before it has a value.`);
  }
  return values.get(name);
}

function evaluate(expr, values, rigour) {
  if (!Array.isArray(expr)) return expr;
  const [name, ...operands] = expr;
  if (name === "$") return read(operands[0], values, rigour);
  const takes = FLOW.takes[name];
  const needsValues = takes === "numbers" || takes === "ordered" || name === "as text";
  const value = (at) => {
    const mayBeUnset = !at && (name === "is defined" || name === "??") && operands[0]?.[0] === "$";
    return (needsValues ? present : evaluate)(operands[at], values, mayBeUnset ? NOTHING : rigour);
  };
  if (name === "&&") return value(0) && value(1);
  if (name === "||") return value(0) || value(1);
  if (name === "??") return value(0) ?? value(1);
  if (name === "?") return value(value(0) ? 1 : 2);
  const all = operands.map((_, at) => value(at));
  const given = takes === "numbers" ? all.map((each) => numberOf(each) + 0) : all;
  const result = name[0] === "." ? callMethod(name, given) : (OPERATORS[name] ?? Math[name.slice("Math.".length)])(...given);
  if (typeof result !== "number" || !(takes === "numbers" || name === "+")) return result;
  const byZero = (name === "/" || name === "%") && given[1] === 0;
  if (rigour >= (Number.isNaN(result) && !byZero ? NO_VALUE : INFINITY) && !(Math.abs(result) < 2 ** 53)) {
    throw new Fault("arithmetic", byZero ? "A calculation divides by zero." : "A calculation gives no usable number.");
  }
  return result + 0; // Adding 0 turns -0 into 0.
}

/* For where a value is needed. A member that is missing may only be tested or passed on. */
function present(expr, values, rigour) {
  const value = evaluate(expr, values, rigour);
  if (value === undefined && rigour === NO_VALUE) throw new Fault("unset-variable", "An item or a member that is needed is not there.");
  return value;
}
