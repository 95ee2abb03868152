/* The second engine. Tests hold it to flowrun/engine by playing the same generated programs through both. */
const PASSAGES = new Map(FLOW.passages.map(([name, ending, body]) => [name, { ending, body }]));
const [WIDGETS, HEADINGS, COUNTED] = [new Map(FLOW.widgets), new Map(FLOW.headings), new Set(FLOW.counted)];
const [NOTICE, SKIPPED] = [64, ["wrong-type", "unsupported"]];
/* What a node inherits from the blocks around it, as Scope has it in flowrun/engine/lowering.py. */
const TOP = { muted: false, depth: 0, captured: [], again: false, many: false };

const headingOf = (name) => HEADINGS.get(name) ?? name;
const capturing = (scope, names) => ({ ...scope, captured: [...new Set([...scope.captured, ...names])] });

class Leave {}

/* One play. `run` is a generator that yields each prompt, and is resumed with its answer.
   A node is run by the method named for it, which may return a Skip for the loop that it is in. */
class Play {
  passage = "";
  values = new Map();
  given = new Map();
  choices = [];
  visits = [];
  path = [];
  scenes = [{ passage: "", pieces: [] }];
  jump = undefined;
  spent = { hops: 0, rounds: 0 };
  rigour = FLOW.rigour;
  isStatus = false;

  value(expr) {
    return evaluate(expr, this.values, this.rigour);
  }

  store(name, value) {
    if (value === undefined) this.values.delete(name);
    else this.values.set(name, value);
  }

  hop(name) {
    if (name !== undefined && !PASSAGES.has(name)) throw new Fault("broken-link", `There is no passage "${name}".`);
    if (++this.spent.hops > FLOW.limits.hops) throw new Fault("endless", "Play loops for ever without waiting for you.");
  }

  show(scope, ...pieces) {
    if (!scope.muted) this.scenes.at(-1).pieces.push(...pieces);
  }

  mark(scope, text) {
    this.show(scope, { text: " ", style: 0 }, { text, style: NOTICE }, { text: " ", style: 0 });
  }

  *run() {
    this.given = new Map(FLOW.given);
    this.values = new Map(FLOW.given.map(([name, value]) => [name, cloned(value)]));
    yield* this.untilLeft(this.body(FLOW.opening, TOP));
    this.given.clear();
    for (let running = this.enter(FLOW.start); ; running = this.jump === undefined ? this.menu() : this.leave()) {
      yield* this.untilLeft(running);
    }
  }

  /* A jump at once, or the game master's, leaves whatever is running. A fault waits for the game master too. */
  *untilLeft(running) {
    try {
      yield* running;
    } catch (stop) {
      if (stop instanceof Fault) yield* this.untilLeft(this.wait({ fault: stop.message, code: stop.code }));
      else if (!(stop instanceof Leave)) throw stop;
    }
  }

  *wait(prompt) {
    if (!prompt.fault) this.refuseOversize();
    const answer = yield prompt;
    this.spent = { hops: 0, rounds: 0 };
    if (answer.jump === undefined) return answer;
    /* The game master's jump passes over questions whose answers play may go on to read. */
    this.passage = this.jump = answer.jump;
    for (const name of new Map(FLOW.skipped).get(answer.jump) ?? []) yield* this.Question(FLOW.questions[name]);
    throw new Leave();
  }

  refuseOversize() {
    for (const [name, value] of this.values) if (name[0] !== "#") measure(value);
  }

  *leave() {
    this.hop(this.jump);
    yield* this.enter(this.jump);
  }

  /* SugarCube copies each variable by itself on leaving a passage, after which no two share anything. */
  copyOfValues() {
    return new Map([...this.values].map(([name, value]) => [name, name[0] === "#" ? value : cloned(value)]));
  }

  *enter(name, counts = true) {
    for (const key of this.values.keys()) if (key[0] === "_") this.values.delete(key);
    this.refuseOversize();
    this.values = this.copyOfValues();
    if (name !== this.passage) this.values.set("#previous", this.passage).set("#passage", name);
    if (counts && COUNTED.has(name)) {
      const visits = new Map(this.values.get("#visits"));
      this.values.set("#visits", visits.set(name, (visits.get(name) ?? 0) + 1));
    }
    Object.assign(this, { passage: name, choices: [], jump: undefined });
    this.visits.push([name, this.copyOfValues()]);
    this.path.push(name);
    this.scenes.push({ passage: name, pieces: [] });
    yield* this.body([...FLOW.before, ...PASSAGES.get(name).body, ...FLOW.after], TOP);
  }

  *menu() {
    const ending = !this.choices.length || !!PASSAGES.get(this.passage).ending;
    const choice = yield* this.wait({ choices: this.choices, ending });
    const { link, target, kept, many } = choice;
    this.jump = target;
    this.choices = this.choices.filter((each) => each !== choice || link.action !== "once");
    if (target === undefined && link.action === "back" && this.visits.length > 1) {
      [[this.passage, this.values]] = this.visits.splice(-2);
      return yield* this.enter(this.passage, false);
    }
    const captured = [...kept.keys()];
    const restore = this.setAside(captured);
    for (const [name, value] of kept) this.store(name, value);
    yield* this.body(link.body ?? [], { ...TOP, captured, again: target === undefined, many });
    for (const name of captured) kept.set(name, this.values.get(name));
    return restore();
  }

  setAside(names) {
    const earlier = names.map((name) => [name, this.values.get(name)]);
    return () => {
      for (const [name, value] of earlier) this.store(name, value);
    };
  }

  *body(nodes, scope) {
    for (const node of nodes) {
      if (node === 0) this.show(scope, { layout: "break" });
      else if (typeof node === "string") this.show(scope, { text: node, style: 0 });
      else if (!node.is) this.show(scope, node);
      else {
        try {
          const skip = yield* this[node.is](node, scope) ?? [];
          if (skip) return skip;
        } catch (error) {
          if (this.rigour !== NOTHING || !SKIPPED.includes(error.code)) throw error;
          this.mark(scope, `[not run: ${error.source ?? node.source}]`);
        }
      }
    }
    return undefined;
  }

  Print({ expr, style, written }, scope) {
    const standIn = this.isStatus ? "–" : written;
    let text = standIn;
    try {
      const value = present(expr, this.values, this.rigour);
      if (!standIn || !(isNothing(value) || (this.isStatus && Number.isNaN(value)))) text = printed(value);
    } catch (error) {
      if (!this.isStatus && !(standIn && error.code === "wrong-type" && this.rigour < NO_VALUE)) throw error;
    }
    this.show(scope, { text, style });
  }

  Set({ variable, expr }) {
    if (this.given.has(variable)) return;
    const value = this.value(expr);
    if (variable) this.store(variable, value);
  }

  Change(node) {
    this.Set(node);
  }

  Assert({ test, source }) {
    if (!this.isStatus && !this.value(test)) throw new Fault("assertion", `${source} does not hold.`);
  }

  If({ arms, kind }, scope) {
    const applies = ({ test, source }) => {
      try {
        return test !== undefined && this.value(test);
      } catch (error) {
        throw Object.assign(error, { source });
      }
    };
    const tested = kind === "first" ? [arms.find(applies)].filter(Boolean) : arms.filter(applies);
    const chosen = tested.length ? tested : arms.filter((arm) => arm.test === undefined);
    if (kind !== "first" && chosen.length !== 1) {
      const what = kind === "oneof" ? "rules apply here" : `${kind}s of the table fit`;
      throw new Fault(chosen.length ? "overlap" : "gap", `${chosen.length || "No"} ${what}, where exactly one must.`);
    }
    return this.body(chosen[0]?.body ?? [], scope);
  }

  *Question({ kind, variable, arguments: exprs, prompt, once, faces, guard }) {
    if (this.isStatus || (once && this.values.has(variable))) return;
    const idle = guard !== undefined && !this.value(guard);
    const takes = idle ? { low: 0, high: 0 } : answersTo(kind, exprs.map((expr) => this.value(expr)), faces);
    const { value } = yield* this.wait({ kind, variable, prompt, ...takes });
    this.values.set(variable, cloned(value));
  }

  Link(link, { muted, captured, again, many }) {
    if (muted) return;
    const target = link.target === undefined ? undefined : shown(this.value(link.target));
    const label = shown(this.value(link.label)) || target || "Continue";
    const kept = new Map((link.body ? captured : []).map((name) => [name, this.values.get(name)]));
    const choice = { label, target, usual: !!this.value(link.usual), link, kept, many };
    const twin = again ? this.choices.findIndex((old) => old.link === link && old.target === target && (old.label === label || !many)) : -1;
    this.choices[twin < 0 ? this.choices.length : twin] = choice;
  }

  Goto({ target, now }) {
    this.jump = shown(this.value(target));
    if (now) throw new Leave();
  }

  deeper(scope, name) {
    this.hop(name);
    if (scope.depth >= FLOW.limits.depth) throw new Fault("endless", "A passage or a widget brings itself in for ever.");
    return { ...scope, depth: scope.depth + 1 };
  }

  Include({ target }, scope) {
    const name = shown(this.value(target));
    const inside = this.deeper(scope, name);
    return this.body(PASSAGES.get(name).body, inside);
  }

  Group({ body, muted }, scope) {
    return this.body(body, { ...scope, muted: muted ?? scope.muted });
  }

  Table({ body }, scope) {
    return this.body(body, scope);
  }

  Widget() {}

  Unsupported({ notice, body }, scope) {
    if (!this.isStatus) this.mark(scope, notice);
    return this.body(body ?? [], scope);
  }

  /* The status line shows a dash for a value that is not set yet, and never faults. */
  status() {
    const caption = Object.assign(new Play(), { values: attempt(() => this.copyOfValues()) ?? new Map(), rigour: INFINITY, isStatus: true });
    caption.untilLeft(caption.body(FLOW.caption, TOP)).next();
    return caption.scenes[0].pieces.map((piece) => piece.text ?? " ").join("").replace(/\s+/g, " ").trim();
  }
}

/* What a question can be answered with, once its arguments are worked out. */
function answersTo(kind, given, faces) {
  if (kind === "yesno") return { options: [true, false] };
  if (kind === "write") return { options: [shown(given[0])] };
  if (kind === "pick") {
    const options = [...new Set(given.flat())];
    if (options.length && !options.some((each) => isNothing(each) || isCollection(each))) return { options };
    throw new Fault("wrong-type", "There are no words to pick from.");
  }
  if (kind === "roll") {
    const dice = readDice(shown(given[0]), !!faces, FLOW.limits.dice);
    if (dice) return { dice, low: dice.low, high: dice.high };
    throw new Fault("arithmetic", `"${shown(given[0])}" cannot be rolled.`);
  }
  const [low, high] = given.map(numberOf);
  const usable = kind === "ask" ? [low, high].every(Number.isSafeInteger) && low <= high : Math.max(Math.abs(low), Math.abs(high)) < 2 ** 53;
  if (usable) return { low: Math.trunc(Math.min(low, high)) + 0, high: Math.trunc(Math.max(low, high)) + 0 };
  throw new Fault("arithmetic", `No range of whole numbers runs from ${shown(given[0])} up to ${shown(given[1])}.`);
}
