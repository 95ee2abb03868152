/* A play in progress, with its moves and its log. */
/** @import { Answer, Choice, Menu, Prompt, Query, Running, Value } from "../engine/types.js" */
/** @import { Edition, Entry, Move, Packed, Position } from "./types.js" */
import { Play } from "../engine/play.js";
import { say } from "./words.js";

/** @type {(query: Query, value: Value) => boolean} */
export const accepts = ({ kind, dice, options, low, high }, value) =>
  kind === "write" ? typeof value === "string" : (dice?.allows(value) ?? options?.includes(value) ?? (Number.isInteger(value) && value >= low && value <= high));

/** @type {(query: Query, value: Value) => string} */
export const worded = ({ kind }, value) => (kind === "yesno" ? (value ? say`Yes` : say`No`) : [value].flat().join(", "));

export class Walk {
  /** @type {Position | null} The state that it was carried over an edit with. The moves start there. */
  origin = null;
  /** Why it could not go on from there. */
  obstacle = "";
  /** @type {Move[]} */
  moves = [];
  /** @type {Entry[]} */
  log = [];
  /** How much of the log came before the moves. */
  past = 0;
  /** @type {Move[] | null} The moves since the passage was entered, or null while a jump asks what it skipped. */
  since = null;
  /** Whether the player has rolled since the last choice. */
  hasRolled = false;

  /**
   * @param {Edition} rules
   * @param {Packed} settings Each answers the first question about its variable.
   * @param {(play: Play) => Running<never>} [begin] In place of the flow's own opening, and with no settings to spend.
   */
  constructor(rules, settings, begin) {
    const given = Object.entries(settings);
    this.rules = rules;
    this.settings = settings;
    this.unspent = new Map(begin ? [] : given);
    this.play = new Play(rules);
    this.running = begin?.(this.play) ?? this.play.run(given.filter(([name]) => rules.program.early.includes(name)));
    /** @type {Prompt} */
    this.prompt = { choices: [], ending: true };
    this.resume({});
  }

  get menu() {
    return "choices" in this.prompt ? this.prompt : undefined;
  }

  get query() {
    return "kind" in this.prompt ? this.prompt : undefined;
  }

  get status() {
    return this.play.passage || !this.origin ? this.play.status() : this.origin.status;
  }

  /** The index of the player's last move, or -1. */
  get last() {
    return this.moves.findLastIndex((move) => !("draw" in move || move.led));
  }

  /** The player's move, and what follows by itself: hidden rolls, and the link that a roll has decided. */
  take(/** @type {Move} */ move) {
    if (!this.follow(move)) return false;
    this.drawAll();
    const [only, other] = this.menu?.choices ?? [];
    const isVerdict = only?.target && !other && "verdict" in only.link && !this.menu?.ending;
    if (isVerdict && this.hasRolled) this.take({ ...this.choosing(0), led: true });
    return true;
  }

  /** @returns {Move} */
  choosing(/** @type {number} */ index) {
    const choice = this.menu?.choices[index];
    return { choose: choice?.label, to: choice?.target ?? null, index };
  }

  /** Takes the move, if it is one that the walk waits for. */
  follow(/** @type {Move} */ move) {
    const { menu, query } = this;
    const { jump } = move;
    const choice = menu && choiceFor(menu, move);
    if (jump !== undefined) {
      if (!this.rules.passages.has(jump)) return false;
      this.leave(move, say`Jumped to ${jump}`, { jump });
    } else if (choice) {
      this.leave(move, choice.label, { choice });
    } else if (query?.kind === "draw" && "draw" in move) {
      // A hidden roll that can only fall one way decided nothing, whatever was saved for it.
      const value = query.low === query.high ? query.low : move.draw;
      if (!accepts(query, value)) return false;
      this.resume({ value }, move);
    } else if (query && query.variable === move.answer && accepts(query, move.value)) this.answer(query, move, "answer");
    else return false;
    this.moves.push(move);
    return true;
  }

  note(/** @type {string} */ words) {
    this.log.push({ passage: this.play.passage, words, status: this.status || undefined });
  }

  /** @type {(move: Move, words: string, answer: Answer) => void} */
  leave(move, words, answer) {
    const { play } = this;
    this.note(words);
    this.hasRolled = false;
    if (answer.jump !== undefined) this.since = null;
    // A roll's verdict keeps its text. Any other choice starts afresh: a passage that changes in place is shown whole.
    if (!move.led) play.scenes = [{ passage: "", pieces: [] }];
    this.resume(answer, move);
  }

  /** @type {(query: Query, move: Move, layout: "answer" | "setting") => void} */
  answer(query, move, layout) {
    const { prompt, dice } = query;
    const asked = dice ? `${prompt} (${dice.text})` : prompt;
    const words = `${asked}${/[?:!.…？：！。؟]$/.test(asked) ? "" : ":"} ${worded(query, move.value)}`;
    this.note(words);
    this.play.scenes.at(-1)?.pieces.push({ layout }, { text: words, style: 0 }, { layout: "paragraph" });
    this.hasRolled ||= !!dice;
    this.resume({ value: move.value }, move);
  }

  /** @type {(answer: Answer, move?: Move) => void} */
  resume(answer, move) {
    const { play } = this;
    const entered = play.path.length;
    this.prompt = this.running.next(answer).value;
    if (play.path.length > entered) {
      this.since = [];
      const outcome = move && this.menu?.ending && (this.status || play.passage);
      if (outcome) this.log.push({ passage: play.passage, words: this.menu?.choices.length ? outcome : say`The end: ${outcome}` });
    } else if (move) this.since?.push(move);
    this.spendSetting();
  }

  spendSetting() {
    const { query } = this;
    if (!query) return;
    const setting = this.unspent.get(query.variable);
    const value = query.dice?.read(String(setting)) ?? setting;
    if (this.unspent.delete(query.variable) && accepts(query, value)) this.answer(query, { answer: query.variable, value }, "setting");
  }

  drawAll() {
    for (let count = 0; this.query?.kind === "draw"; count++) {
      const { low, high } = this.query;
      if (count === this.rules.program.limits.rolls) this.prompt = { fault: "Play loops for ever without waiting for you.", code: "endless" };
      else this.follow({ draw: low + Math.floor(Math.random() * (high - low + 1)) });
    }
    return this;
  }
}

/** @type {(menu: Menu, move: Move) => Choice | undefined} */
const choiceFor = ({ choices }, { choose, to, index = 0 }) =>
  [choices[index], ...choices].find((choice) => choice && choice.label === choose && (choice.target ?? null) === to);
