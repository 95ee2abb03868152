/* The second engine. Tests hold it to flowrun/engine by playing the same generated programs through both. */
/** @import { Rules } from "./rules.js" */
/** @import { Answer, Body, Choice, Dialect, Expr, Piece, Prompt, Ran, Runners, Running, Scene, Scope, Value, Values } from "./types.js" */
import { dialectNamed } from "./dialects.js";
import { Leave, RUNNERS } from "./nodes.js";
import { evaluate, INFINITY, NOTHING } from "./operators.js";
import { Page } from "./revision.js";
import { attempt, cloned, Fault, measure, NESTING } from "./values.js";

const NOTICE = 64;
const SKIPPED = ["wrong-type", "unsupported", "format-error"];
/** @type {Scope} */
const TOP = { muted: false, depth: 0, captured: [], again: false };

/** One play. `run` is a generator that yields each prompt, and is resumed with its answer. */
export class Play {
  passage = "";
  /** @type {Values} */
  values = new Map();
  /** @type {Values} What was fixed from outside, which the opening cannot change. */
  given = new Map();
  /** @type {Choice[]} */
  choices = [];
  /** @type {[string, Values][]} Each passage as it was entered, for links that go back in time. */
  visits = [];
  /** @type {string[]} */
  path = [];
  /** @type {Scene[]} */
  scenes = [{ passage: "", pieces: [] }];
  /** @type {string | undefined} */
  jump;
  spent = { hops: 0, rounds: 0 };
  isStatus = false;
  /** @type {Page | undefined} The passage as it stands, in a flow where that can change. */
  page;
  /** @type {Dialect | undefined} */
  dialect;
  /** @type {[string, Value][]} What was fixed from outside, for a restart. */
  firstGiven = [];

  constructor(/** @type {Rules} */ rules) {
    this.rules = rules;
    this.program = rules.program;
    this.rigour = rules.program.rigour;
    this.takes = rules.program.takes;
    STORY: this.dialect = dialectNamed(rules.program.dialect);
  }

  value(/** @type {Expr} */ expr) {
    return evaluate(expr, this);
  }

  store(/** @type {string} */ name, /** @type {Value} */ value) {
    if (value === undefined) this.values.delete(name);
    else this.values.set(name, value);
  }

  hop(/** @type {string | undefined} */ name) {
    if (name !== undefined && !this.rules.passages.has(name)) throw new Fault("broken-link", `There is no passage "${name}".`);
    if (++this.spent.hops > this.program.limits.hops) throw new Fault("endless", "Play loops for ever without waiting for you.");
  }

  /**
   * @param {Scope} scope
   * @param {string} [name] The passage that is brought in, if it is not a widget.
   */
  deeper(scope, name) {
    this.hop(name);
    if (scope.depth >= NESTING) throw new Fault("endless", "A passage or a widget brings itself in for ever.");
    return { ...scope, depth: scope.depth + 1 };
  }

  show(/** @type {Scope} */ scope, /** @type {Piece[]} */ ...pieces) {
    if (scope.muted) return;
    this.scenes.at(-1)?.pieces.push(...pieces);
    this.page?.add(...pieces);
  }

  mark(/** @type {Scope} */ scope, /** @type {string} */ text) {
    this.show(scope, { text: " ", style: 0 }, { text, style: NOTICE }, { text: " ", style: 0 });
  }

  /**
   * @param {[string, Value][]} given
   * @returns {Running<never>}
   */
  *run(given = []) {
    yield* this.open(given);
    return yield* this.onFrom(this.enter(this.program.start));
  }

  /** @returns {Running} */
  *open(/** @type {[string, Value][]} */ given) {
    [this.passage, this.visits, this.firstGiven, this.given] = ["", [], given, new Map(given)];
    this.turnPage();
    this.values = new Map(given.map(([name, value]) => [name, cloned(value)]));
    yield* this.untilLeft(this.body(this.program.opening, TOP));
    this.given.clear();
  }

  turnPage() {
    STORY: if (this.program.inPlace) this.page = new Page();
  }

  /**
   * @param {Ran} running What is left of a passage.
   * @returns {Running<never>}
   */
  *onFrom(running) {
    for (; ; running = this.jump === undefined ? this.menu() : this.leave(this.jump)) yield* this.untilLeft(running);
  }

  /**
   * A jump at once, or the game master's, leaves whatever is running. A fault waits for the game master too.
   * @param {Running<unknown>} running
   * @returns {Running}
   */
  *untilLeft(running) {
    try {
      yield* running;
    } catch (stop) {
      if (stop instanceof Fault) yield* this.untilLeft(this.wait({ fault: stop.message, code: stop.code }));
      else if (!(stop instanceof Leave)) throw stop;
    }
  }

  /** @returns {Running<Answer>} */
  *wait(/** @type {Prompt} */ prompt) {
    if (!("fault" in prompt)) this.refuseOversize();
    STORY: if (this.page?.stale && !("kind" in prompt && prompt.kind === "draw")) {
      this.scenes.splice(-1, 1, { passage: this.passage, pieces: this.page.pieces(), whole: true });
    }
    const answer = yield prompt;
    this.spent = { hops: 0, rounds: 0 };
    if (answer.jump === undefined) return answer;
    /* The game master's jump passes over passages that set what play may go on to read. */
    this.passage = this.jump = answer.jump;
    yield* this.body(this.rules.leadIns.get(answer.jump) ?? [], TOP);
    throw new Leave();
  }

  refuseOversize() {
    FULL: for (const [name, value] of this.values) if (name[0] !== "#") measure(value);
  }

  *leave(/** @type {string} */ name) {
    this.hop(name);
    yield* this.enter(name);
  }

  /** SugarCube copies each variable by itself on leaving a passage, after which no two share anything. */
  copyOfValues() {
    return new Map([...this.values].map(([name, value]) => [name, name[0] === "#" ? value : cloned(value)]));
  }

  /** @returns {Running} */
  *enter(/** @type {string} */ name, counts = true) {
    for (const key of this.values.keys()) if (key[0] === "_") this.values.delete(key);
    this.refuseOversize();
    this.values = this.copyOfValues();
    if (name !== this.passage) this.values.set("#previous", this.passage).set("#passage", name);
    STORY: if (counts) {
      if (this.program.trail.includes("#history")) this.values.set("#history", this.passage ? [...(this.values.get("#history") ?? []), this.passage] : []);
      this.values.set("#last", this.passage);
    }
    if (counts && this.rules.counted.has(name)) {
      const visits = new Map(this.values.get("#visits"));
      this.values.set("#visits", visits.set(name, (visits.get(name) ?? 0) + 1));
    }
    [this.passage, this.choices, this.jump] = [name, [], undefined];
    this.visits.push([name, this.copyOfValues()]);
    this.path.push(name);
    this.turnPage();
    this.scenes.push({ passage: name, pieces: [] });
    yield* this.body([...this.program.before, ...this.rules.bodyOf(name), ...this.program.after], TOP);
  }

  /** @returns {Running} */
  *menu() {
    const choices = this.page?.choices() ?? this.choices;
    const ending = choices.every((each) => each.link.action === "restart" || each.link.amends) || !!this.rules.passages.get(this.passage)?.ending;
    const due = choices.find((each) => each.link.action === "soon");
    if (due) this.hop(undefined);
    const choice = due ?? /** @type {Choice} */ ((yield* this.wait({ choices, ending })).choice);
    const { link, target, kept } = choice;
    STORY: if (link.action === "restart") {
      yield* this.open(this.firstGiven);
      return yield* this.enter(this.program.start);
    }
    if (link.action === "back") {
      const index = this.visits.slice(0, -1).findLastIndex(([name]) => (target === undefined ? this.dialect || name !== this.passage : name === target));
      if (index < 0) return undefined;
      [[this.passage, this.values]] = this.visits.splice(index);
      return yield* this.enter(this.passage, false);
    }
    this.jump = target;
    if (target === undefined) this.page?.take(choice);
    const captured = [...kept.keys()];
    const restore = this.setAside(captured);
    for (const [name, value] of kept) this.store(name, value);
    yield* this.body(link.body ?? [], { ...TOP, captured, again: target === undefined });
    for (const name of captured) kept.set(name, this.values.get(name));
    if (target === undefined) this.page?.close();
    return restore();
  }

  setAside(/** @type {string[]} */ names) {
    const earlier = new Map(names.map((name) => [name, this.values.get(name)]));
    return () => earlier.forEach((value, name) => this.store(name, value));
  }

  /** @returns {Ran} */
  *body(/** @type {Body} */ nodes, /** @type {Scope} */ scope) {
    for (const node of nodes) {
      if (node === 0) this.show(scope, { layout: "break" });
      else if (typeof node === "string") this.show(scope, { text: node, style: 0 });
      else if (!("is" in node)) this.show(scope, { ...node });
      else {
        try {
          const running = /** @type {Runners} */ (RUNNERS)[node.is](this, /** @type {never} */ (node), scope);
          const skip = running && (yield* running);
          if (skip) return skip;
        } catch (error) {
          if (this.rigour !== NOTHING || !(error instanceof Fault && (this.dialect?.skips ?? SKIPPED).includes(error.code))) throw error;
          this.mark(scope, `[not run: ${error.source ?? node.source}]`);
          STORY: yield* this.body(error.rest ?? [], scope);
        }
      }
    }
    return undefined;
  }

  /** The status line shows a dash for a value that is not set yet, and never faults. */
  status() {
    const caption = new Play(this.rules);
    [caption.values, caption.rigour, caption.isStatus] = [attempt(() => this.copyOfValues()) ?? new Map(), INFINITY, true];
    caption.untilLeft(caption.body(this.program.caption, TOP)).next();
    return caption.scenes[0].pieces.map((piece) => ("text" in piece ? piece.text : " ")).join("").replace(/\s+/g, " ").trim();
  }
}
