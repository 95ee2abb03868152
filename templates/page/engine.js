/* The second evaluator. Tests hold it to flowrun/engine by replaying the same walks through both. */
const FLOW = JSON.parse(document.getElementById("flow").textContent);
const PASSAGES = new Map(FLOW.passages.map(([name, ending, body]) => [name, { ending, body }]));

class Fault extends Error {}
class Leave {}

function attempt(action) {
  try {
    return action();
  } catch {}
}

const divided = (round) => (a, b) => round(a / b);
const ARITHMETIC = {
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "%": (a, b) => a % b, neg: (a) => -a,
  floor: divided(Math.floor), ceil: divided(Math.ceil), trunc: divided(Math.trunc),
  abs: Math.abs, min: Math.min, max: Math.max, clamp: (a, low, high) => Math.min(Math.max(a, low), high),
};
const ORDERINGS = { lt: (a, b) => a < b, lte: (a, b) => a <= b, gt: (a, b) => a > b, gte: (a, b) => a >= b, eq: (a, b) => a === b };
const numberOf = (value) => (typeof value === "string" && !/^\s*([-+]?\d{1,15}\s*)?$/.test(value) ? NaN : +value);

function evaluate(expr, values, strict) {
  if (!Array.isArray(expr)) return expr;
  const [operator, ...operands] = expr;
  const value = (index) => evaluate(operands[index], values, strict);
  switch (operator) {
    case "$": {
      const [name] = operands;
      if (strict && !values.has(name)) throw new Fault(`$${name} is read before it has a value.`);
      return values.get(name);
    }
    case "def": return values.has(operands[0][1]);
    case "and": return value(0) && value(1);
    case "or": return value(0) || value(1);
    case "not": return !value(0);
    case "?": return value(value(0) ? 1 : 2);
    case "choose": return value((value(0) ?? 0) + 1);
    case "is": return value(0) === value(1);
    case "isnot": return value(0) !== value(1);
    case "neq": return !evaluate(["eq", ...operands], values, strict);
    case "in": return operands.some((_, index) => index && value(0) === value(index));
  }
  const given = operands.map((_, index) => value(index));
  if (operator === "join" || (operator === "+" && given.some((each) => typeof each === "string"))) {
    const text = given.map(String).join("");
    if (text.length > FLOW.limits.text) throw new Fault("A text grew too long.");
    return text;
  }
  const numbers = given.map(numberOf);
  if (operator in ORDERINGS) {
    const alike = typeof given[0] === typeof given[1] && given[0] !== undefined;
    return ORDERINGS[operator](...(alike ? given : numbers));
  }
  if (numbers.some(Number.isNaN) && !strict) return undefined;
  const result = ARITHMETIC[operator](...numbers);
  if (!(Math.abs(result) <= 2 ** 53)) throw new Fault("A calculation divides by zero, or gives no whole number.");
  return result + 0;
}

/* One play. `run` is a generator that yields each prompt, and is resumed with its answer. */
class Play {
  passage = "";
  values = new Map();
  choices = [];
  visits = [];
  path = [];
  scenes = [{ passage: "", pieces: [] }];
  hops = 0;
  strict = FLOW.strict;
  unset = null;

  value(expr) {
    return evaluate(expr, this.values, this.strict);
  }

  hop(name) {
    if (!PASSAGES.has(name)) throw new Fault(`There is no passage "${name}".`);
    if (++this.hops > FLOW.limits.hops) throw new Fault("Play loops for ever without waiting for you.");
    return PASSAGES.get(name);
  }

  *run() {
    this.values = new Map((this.given = new Map(FLOW.given)));
    yield* this.untilLeft(this.body(FLOW.opening));
    [this.jump, this.given] = [FLOW.start];
    for (;;) yield* this.untilLeft(this.jump === undefined ? this.menu() : this.enter(this.jump));
  }

  /* A jump at once, or the game master's, leaves whatever is running. A fault waits for the game master too. */
  *untilLeft(running) {
    try {
      yield* running;
    } catch (stop) {
      if (stop instanceof Fault) yield* this.untilLeft(this.wait({ fault: stop.message }));
      else if (!(stop instanceof Leave)) throw stop;
    }
  }

  *wait(prompt) {
    const answer = yield prompt;
    this.hops = 0;
    if (answer.jump === undefined) return answer;
    /* The game master's jump passes over questions whose answers play may go on to read. */
    this.passage = this.jump = answer.jump;
    for (const name of new Map(FLOW.skipped).get(answer.jump) ?? []) yield* this.question(FLOW.questions[name]);
    throw new Leave();
  }

  *enter(name) {
    const { body } = this.hop(name);
    for (const key of this.values.keys()) if (key[0] === "_") this.values.delete(key);
    if (name !== this.passage) this.values.set("#previous", this.passage).set("#passage", name);
    Object.assign(this, { passage: name, choices: [], jump: undefined });
    this.visits.push([name, new Map(this.values)]);
    this.path.push(name);
    this.scenes.push({ passage: name, pieces: [] });
    yield* this.body([...FLOW.before, ...body, ...FLOW.after]);
  }

  *menu() {
    const ending = !this.choices.length || !!PASSAGES.get(this.passage).ending;
    const choice = yield* this.wait({ choices: this.choices, ending });
    const [, , , body = [], , action] = choice.link;
    this.jump = choice.target;
    if (choice.target === undefined && action === "once") this.choices = this.choices.filter((each) => each !== choice);
    if (choice.target === undefined && action === "back" && this.visits.length > 1) {
      const [[name, values]] = this.visits.splice(-2);
      Object.assign(this, { passage: name, jump: name, values });
    }
    yield* this.body(body);
    const same = (one) => (other) => one.link === other.link && one.target === other.target;
    if (this.jump === undefined) this.choices = this.choices.filter((each, index, all) => all.findIndex(same(each)) === index);
  }

  *body(nodes, muted = false, depth = 0) {
    const show = (piece) => muted || this.scenes.at(-1).pieces.push(piece);
    for (const node of nodes) {
      const [kind, first, second, third] = node === 0 ? ["layout", "break"] : typeof node === "string" ? ["text", node, 0] : node;
      if (this.unset && (kind === "question" || kind === "assert")) continue;
      if (kind === "text") show({ text: first, style: second, href: third });
      else if (kind === "layout") show({ layout: first });
      else if (kind === "print") {
        const unset = this.unset ?? (first[0] === "$" ? first[1].replace(/^(?![_$])/, "$") : "");
        show({ text: String((this.unset ? attempt(() => this.value(first)) : this.value(first)) ?? unset), style: second });
      } else if (kind === "set") {
        const value = this.given?.get(first) ?? this.value(second) ?? null;
        value === null ? this.values.delete(first) : this.values.set(first, value);
      } else if (kind === "if") {
        const applies = ([test]) => this.value(test);
        const arms = second ? first.filter(applies) : [first.find(applies) ?? [true, []]];
        if (arms.length !== 1) throw new Fault(`${arms.length || "No"} rules apply here, where exactly one must.`);
        yield* this.body(arms[0][1], muted, depth);
      } else if (kind === "assert") {
        if (!this.value(first)) throw new Fault(`${second} does not hold.`);
      } else if (kind === "question") yield* this.question(node);
      else if (kind === "link" && !muted) {
        const target = second === null ? undefined : String(this.value(second));
        this.choices.push({ label: String(this.value(first)) || target || "Continue", target, usual: !!this.value(node[4]), link: node });
      } else if (kind === "goto") {
        this.jump = String(this.value(first));
        if (second) throw new Leave();
      } else if (kind === "include") {
        const { body } = this.hop(String(this.value(first)));
        if (depth >= FLOW.limits.depth) throw new Fault("A passage includes itself for ever.");
        yield* this.body(body, muted, depth + 1);
      } else if (kind === "group") yield* this.body(first, muted || second, depth);
    }
  }

  *question([, kind, variable, exprs, prompt, once]) {
    if (once && this.values.has(variable)) return;
    const given = exprs.map((expr) => this.value(expr));
    const [low, high] = given.map(numberOf);
    let takes = { options: [...new Set(given)] };
    if (kind === "roll") takes = readDice(given[0], false, FLOW.limits.dice);
    if (kind === "ask" || kind === "draw") takes = (low <= high || (kind === "draw" && low > high)) && { low: Math.min(low, high), high: Math.max(low, high) };
    if (!takes) throw new Fault(`"${prompt}" has no possible answer.`);
    const { value } = yield* this.wait({ kind, variable, prompt, dice: kind === "roll" && given[0], ...takes });
    this.values.set(variable, value);
  }

  /* The status line shows a dash for a value that is not set yet, and never faults. */
  status() {
    const caption = Object.assign(new Play(), { values: new Map(this.values), strict: false, unset: "–" });
    caption.untilLeft(caption.body(FLOW.caption)).next();
    return caption.scenes[0].pieces.map((piece) => (piece.style & 64 ? "" : (piece.text ?? " "))).join("").replace(/\s+/g, " ").trim();
  }
}
