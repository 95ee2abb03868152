/* <<ask>>, <<pick>>, <<yesno>> and <<roll>>. */

/** @typedef {(value: unknown) => void} Give */
/** @typedef {{ prompt: string, controls: (give: Give) => (JQuery | string)[], shown?: (value: unknown) => string }} Question */

const button = (/** @type {string} */ words, /** @type {() => void} */ click) => jQuery('<button type="button">').text(words).on("click", click);
const labelled = (/** @type {string} */ words, /** @type {JQuery} */ field) => jQuery("<label>").text(`${words} `).append(field);

/** @type {(low: number, high: number) => JQuery<HTMLInputElement>} */
const numberField = (low, high) => field({ type: "number", step: 1, min: low, max: high }).css("width", "5em");

function field(/** @type {Record<string, string | number>} */ attributes) {
  return jQuery(document.createElement("input")).attr({ autocomplete: "off", ...attributes }).css({ minWidth: 0, width: "8em" });
}

/**
 * The OK button of some fields. It takes the one that was typed in last, as Enter does.
 * @param {JQuery<HTMLInputElement>[]} fields
 * @param {(typed: string) => unknown} read Gives undefined for what is no answer.
 * @param {string} advice
 * @param {Give} give
 */
function okButton(fields, read, advice, give) {
  let [[used]] = fields;
  const submit = () => {
    const value = read(used.value);
    if (value !== undefined) return give(value);
    used.setCustomValidity(advice);
    used.reportValidity();
  };
  for (const each of fields) {
    each.on("input", () => (used = each[0]).setCustomValidity(""));
    each.on("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // Or the same key would go on to press a button of the next question.
      submit();
    });
  }
  return button("OK", submit);
}

/** @type {(low: number, high: number, prompt: string) => Question} */
function ask(low, high, prompt) {
  if (!(Number.isInteger(low) && Number.isInteger(high) && low <= high)) throw new Error(`no range of whole numbers runs from ${low} up to ${high}`);
  const read = (/** @type {string} */ typed) => (typed && Number.isInteger(+typed) && +typed >= low && +typed <= high ? +typed : undefined);
  const number = numberField(low, high);
  return {
    prompt,
    controls: (give) => [labelled(`${prompt} (${low} to ${high})`, number), okButton([number], read, `Give a whole number from ${low} to ${high}.`, give)],
  };
}

/** @type {(prompt: string, ...words: unknown[]) => Question} */
function pick(prompt, ...words) {
  const options = [...new Set(words.flat())];
  if (!options.length) throw new Error("there is nothing to pick from");
  return { prompt, controls: (give) => [prompt, ...options.map((option) => button(String(option), () => give(option)))] };
}

/** @type {(prompt: string) => Question} */
const yesno = (prompt) => ({
  prompt,
  controls: (give) => [prompt, button("Yes", () => give(true)), button("No", () => give(false))],
  shown: (value) => (value ? "Yes" : "No"),
});

/** @type {(written: unknown, prompt: string, faces: boolean) => Question} */
function roll(written, prompt, faces) {
  const text = withValues(String(written), State.getVar);
  const dice = readDice(text, faces, DICE_LIMITS);
  if (!dice) throw new Error(`"${text}" is not dice${faces ? " with faces" : ""}, or is past a limit`);
  const number = numberField(dice.low, dice.high);
  const each = field({ type: "text" });
  const range = text.includes("!") ? "" : ` (${dice.low} to ${dice.high})`;
  const fields = faces ? [each] : dice.several ? [number, each] : [number];
  const labels = [`Type ${dice.asks}${faces ? "" : range}`, "or each face"];
  return {
    prompt,
    controls: (give) => [
      `${prompt}: ${dice.words}.`,
      jQuery("<br>"),
      ...fields.map((input, index) => labelled(labels[index], input).css({ display: "inline-block", margin: "0.25em 0" })),
      okButton(fields, dice.read, `${text} cannot give that. Put spaces between faces, and give every throw.`, give),
      button(`Roll ${text}`, () => give(dice.roll())),
    ],
    shown: (value) => [value].flat().join(", "),
  };
}

const QUESTIONS = { ask: asking(ask), pick: asking(pick), yesno: asking(yesno), roll: asking(roll, ["once", "faces"]) };

/**
 * @param {(...details: any[]) => Question} make
 * @param {string[]} known The bare words that may end its arguments.
 * @returns {MacroDefinition}
 */
function asking(make, known = ["once"]) {
  return {
    handler() {
      const [variable, ...details] = this.args;
      const words = this.args.raw.trim().split(/\s+/);
      const flags = [];
      while (known.includes(words.pop() ?? "")) flags.push(details.pop());
      if (flags.includes("once") && State.getVar(variable) !== undefined) return;
      const { prompt, controls, shown = String } = known.includes("faces") ? make(...details, flags.includes("faces")) : make(...details);
      const answer = answerTo(this.source, (give) => {
        const place = jQuery('<span class="flowrun-question">').appendTo(this.output);
        for (const control of controls(give)) place.append(typeof control === "string" ? document.createTextNode(control) : control, " ");
        return place;
      });
      if (!answer) return;
      jQuery("<em>").text(`${prompt}${prompt.endsWith("?") ? "" : ":"} ${shown(answer.value)}. `).appendTo(this.output);
      if (!State.setVar(variable, answer.value)) this.error(`cannot set ${variable}`);
    },
  };
}
