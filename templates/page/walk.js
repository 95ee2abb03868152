/* A walk is its list of moves: ["choose", label, target, index], ["answer", variable, value], ["draw", variable, value]
   or ["jump", passage]. Undo and resuming replay the list. */
const accepts = (prompt, value) =>
  prompt.kind === "write" || (prompt.dice ? prompt.dice.allows(value) : prompt.options ? prompt.options.includes(value) : Number.isInteger(value) && value >= prompt.low && value <= prompt.high);

const worded = (prompt, value) => (prompt.kind === "yesno" ? (value ? "Yes" : "No") : Array.isArray(value) ? value.join(", ") : String(value));

class Walk {
  moves = [];
  log = [];

  /* Follows the moves for as long as they still hold. */
  constructor(moves = []) {
    this.play = new Play();
    this.running = this.play.run();
    this.settings = new Map(FLOW.settings);
    this.resume();
    this.whole = moves.every((move) => this.apply(move));
    this.drawAll();
  }

  /* The index of the player's last move, or -1. */
  get last() {
    return this.moves.findLastIndex(([verb]) => verb !== "draw");
  }

  take(move) {
    return this.apply(move) && this.drawAll();
  }

  apply(move) {
    const { prompt, play } = this;
    const [verb, subject, value] = Array.isArray(move) ? move : [];
    const answer =
      verb === "jump" ? PASSAGES.has(subject) && { jump: subject }
      : verb === "choose" ? prompt.choices && this.choiceFor(move)
      : verb === "draw" ? prompt.kind === "draw" && this.drawFor(value)
      : prompt.kind && prompt.variable === subject && accepts(prompt, value) && { value };
    if (!answer) return false;
    this.moves.push(move);
    if (verb === "answer") this.note(value);
    else if (verb !== "draw") {
      this.log.push([play.passage, verb === "jump" ? `Jumped to ${subject}` : answer.label]);
      // A choice that stays in the passage adds to its text. Any other starts a fresh screen.
      if (verb === "jump" || answer.target !== undefined) play.scenes = [{ passage: "", pieces: [] }];
      else play.scenes = [{ ...play.scenes.at(-1), stale: true }];
    }
    this.resume(answer);
    return true;
  }

  /* A hidden roll that can only fall one way decided nothing, whatever was saved for it. */
  drawFor(value) {
    const { low, high } = this.prompt;
    return low === high ? { value: low } : accepts(this.prompt, value) && { value };
  }

  /* The same choice if it is still there, or the only one that leads to the same place. */
  choiceFor([, label, target, index]) {
    const { choices } = this.prompt;
    const alike = choices.filter((choice) => (choice.target ?? null) === target);
    const same = alike.filter((choice) => choice.label === label);
    const reworded = alike.length === 1 && !choices.some((choice) => choice.label === label);
    return same.includes(choices[index]) ? choices[index] : (same[0] ?? (reworded && alike[0]));
  }

  note(value) {
    const { prompt, dice } = this.prompt;
    const asked = dice ? `${prompt} (${dice.text})` : prompt;
    const told = `${asked}: ${worded(this.prompt, value)}`;
    this.log.push([this.play.passage, told]);
    this.play.scenes.at(-1).pieces.push({ layout: "answer" }, { text: told, style: 0 }, { layout: "paragraph" });
  }

  resume(answer) {
    this.prompt = this.running.next(answer).value;
    const { variable } = this.prompt;
    const setting = this.settings.get(variable);
    const value = this.prompt.dice?.read(String(setting)) ?? setting;
    if (this.settings.delete(variable) && accepts(this.prompt, value)) {
      this.note(value);
      this.resume({ value });
    }
  }

  drawAll() {
    for (let count = 0; this.prompt.kind === "draw"; count++) {
      const { variable, low, high } = this.prompt;
      if (count === FLOW.limits.rolls) this.prompt = { fault: "Play loops for ever without waiting for you.", code: "endless" };
      else this.apply(["draw", variable, low + Math.floor(Math.random() * (high - low + 1))]);
    }
    return true;
  }
}
