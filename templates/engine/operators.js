/* Expressions. flowrun/program/operators.py names the operators; those that are not here are JavaScript's own. */
/** @import { Context, Expr, Operator, Value } from "./types.js" */
import { STORY_OPERATORS } from "./dialects.js";
import { LIST_OPERATORS, ownMethod } from "./lists.js";
import { bounded, Fault, flattened, isCollection, isNothing, numberOf, primitive, printed, shown } from "./values.js";

/* What is a fault, as Rigour has it in flowrun/engine/evaluation.py. */
export const NOTHING = 0;
export const INFINITY = 1;
export const NO_VALUE = 2;

/** @type {Operator} */
const add = (left, right) => {
  const [first, second] = [primitive(left), primitive(right)];
  return typeof first === "string" || typeof second === "string" ? bounded("", [String(first), String(second)]) : first + second;
};

/** @type {Operator} */
// eslint-disable-next-line eqeqeq -- This is the flow's own loose equality.
const equal = (a, b) => (isCollection(a) && isCollection(b) ? a === b : isNothing(a) || isNothing(b) ? a == b : primitive(a) == primitive(b));
/** @type {(compare: Operator) => Operator} */
const ordering = (compare) => (a, b) => compare(primitive(a), primitive(b));
/** @type {Operator} */
const visits = (counts, ...names) => flattened(...names).map((name) => counts.get(shown(name)) ?? 0).sort((a, b) => a - b)[0] ?? 0;

/** @type {Record<string, Operator>} */
const OPERATORS = {
  "+": add,
  "++": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "Math.pow": (a, b) => (Number.isNaN(a) ? a : a ** b),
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
  "in dice": (value) => (/^(?!666?$)[a-z\d]+$/i.test(shown(value)) ? shown(value) : `(${shown(value)})`),
  "one chosen": (at, ...options) => flattened(...options)[at],
  "times visited": visits,
  "has visited": (...given) => visits(...given) > 0,
};

function operatorNamed(/** @type {string} */ name) {
  STORY: if (name in STORY_OPERATORS) return STORY_OPERATORS[name];
  FULL: if (name in LIST_OPERATORS || name[0] === ".") return LIST_OPERATORS[name] ?? ownMethod(name);
  return OPERATORS[name] ?? /** @type {Operator} */ (Reflect.get(Math, name.slice("Math.".length)));
}

/** @type {(name: string, context: Context) => Value} */
const read = (name, { values, rigour, dialect }) => {
  if (name[0] === "#") return values.get(name) ?? (name === "#visits" ? new Map() : "");
  if ((rigour === NO_VALUE || dialect?.insists(name)) && !values.has(name) && !name.includes("#")) {
    throw new Fault("unset-variable", `${name.replace(/^(?![_$])/, "$")} is read before it has a value.`);
  }
  return values.get(name);
};

/** @type {(expr: Expr, context: Context) => Value} */
export const evaluate = (expr, context) => {
  if (!Array.isArray(expr)) return expr;
  const [name, ...operands] = expr;
  if (name === "$") return read(String(operands[0]), context);
  const takes = context.takes[name];
  const needsValues = takes === "numbers" || takes === "ordered" || name === "as text";
  const value = (/** @type {number} */ at) => {
    const operand = operands[at];
    const mayBeUnset = !at && (name === "is defined" || name === "??") && Array.isArray(operand) && operand[0] === "$";
    return (needsValues ? present : evaluate)(operand, mayBeUnset ? { ...context, rigour: NOTHING, dialect: undefined } : context);
  };
  STORY: {
    const own = context.dialect?.applies(name, takes, operatorNamed(name));
    if (own) return sound(own(...operands.map((_, at) => value(at))), name, false, context);
    if (name === "?" && context.dialect?.condition) return value(context.dialect.condition(value(0)) ? 1 : 2);
  }
  if (name === "&&") return value(0) && value(1);
  if (name === "||") return value(0) || value(1);
  if (name === "??") return value(0) ?? value(1);
  if (name === "?") return value(value(0) ? 1 : 2);
  const all = operands.map((_, at) => value(at));
  const given = takes === "numbers" ? all.map((each) => numberOf(each) + 0) : all;
  return sound(operatorNamed(name)(...given), name, (name === "/" || name === "%") && given[1] === 0, context);
};

/** @type {(result: Value, name: string, byZero: boolean, context: Context) => Value} */
const sound = (result, name, byZero, context) => {
  if (typeof result !== "number" || !(context.takes[name] === "numbers" || name === "+")) return result;
  if (context.rigour >= (Number.isNaN(result) && !byZero ? NO_VALUE : INFINITY) && !(Math.abs(result) < 2 ** 53)) {
    throw new Fault("arithmetic", byZero ? "A calculation divides by zero." : "A calculation gives no usable number.");
  }
  return result + 0; // Adding 0 turns -0 into 0.
};

/**
 * For where a value is needed. A member that is missing may only be tested or passed on.
 * @type {typeof evaluate}
 */
export const present = (expr, context) => {
  const value = evaluate(expr, context);
  if (value === undefined && context.rigour === NO_VALUE) throw new Fault("unset-variable", "An item or a member that is needed is not there.");
  return value;
};
