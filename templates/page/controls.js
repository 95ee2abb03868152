/* What answers the step on screen. Nothing here can undo, restart or remove. */
/** @import { Menu, Query, Value } from "../engine/types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Take } from "./types.js" */
/** @import { Walk } from "./walk.js" */
import { button, element, paragraph, small } from "./dom.js";
import { visible } from "./prose.js";
import { accepts, worded } from "./walk.js";
import { flow, say } from "./words.js";

const MOST_KEYS = 20;

/** Saves know a choice by its label, so flowrun's own is put into a theme's words only to be shown. */
export const labelled = (/** @type {string} */ label) => visible(label === "Continue" ? say`Continue` : label);

/** @type {(walk: Walk, take: Take, recalled?: Value) => Child[]} */
export const controlsFor = (walk, take, recalled) => {
  const { prompt } = walk;
  if ("choices" in prompt) return choiceControls(prompt, (index) => take(walk.choosing(index)));
  if ("fault" in prompt) return [paragraph("problem", say`The rules break down here. ${prompt.fault}`)];
  const answer = (/** @type {Value} */ value) => take({ answer: prompt.variable, value });
  if (prompt.kind === "write" || !prompt.options) return typingControls(prompt, answer, recalled);
  const earlier = walk.play.values.get(prompt.variable) ?? recalled;
  const options = prompt.options.map((option) => button(worded(prompt, option), () => answer(option), option === earlier ? "choice usual" : "choice"));
  return [paragraph("prompt", prompt.prompt), ...options];
};

/** @type {(menu: Menu, choose: (index: number) => void) => Child[]} */
const choiceControls = ({ choices, ending }, choose) => {
  if (!choices.length) return [paragraph("end", say`The end`)];
  const usual = !ending && (choices.find((choice) => choice.usual) ?? (choices.length === 1 && choices[0]));
  return choices.map((choice, index) => button(labelled(choice.label), () => choose(index), choice === usual ? "choice usual" : "choice"));
};

/** @type {(query: Query, answer: (value: Value) => boolean, recalled: Value) => Child[]} */
const typingControls = (query, answer, recalled) => {
  const { low, high, dice, options } = query;
  const asks = dice && say([dice.asks]);
  const field = element("input", { id: "answer", autocomplete: "off", inputMode: options ? "text" : "numeric", value: recalled ?? options?.[0] ?? "", placeholder: say`Type it` });
  const problem = element("p", { className: "problem", role: "alert" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const typed = field.value.normalize("NFKC").trim();
    const whole = /^[-+−]?\d+$/.test(typed) ? +typed.replace("−", "-") : NaN;
    if (options ? answer(typed) : typed && answer(dice ? dice.read(typed) : whole)) return;
    problem.textContent =
      dice && !typed ? say`Type ${asks}, or tap Roll.`
      : dice && (dice.faces || (whole > low && whole < high)) ? say`That is not a result of ${dice.text}. Give ${asks}.`
      : say`Give a whole number from ${low} to ${high}.`;
  };
  // A phone's number pad has no minus sign, and nothing to part one face from the next.
  const extraKey = (/** @type {string} */ mark, /** @type {string} */ ariaLabel, /** @type {(typed: string) => string} */ edit) =>
    Object.assign(button(mark, () => ((field.value = edit(field.value)), field.focus()), "repeats"), { ariaLabel });
  const extras = [low < 0 && extraKey("±", say`Change sign`, (typed) => typed.replace(/-?\d*$/, (last) => `-${last}`.replace("--", "")))];
  FULL: if (dice?.faces) {
    extras.push(extraKey(",", say`Next die`, (typed) => typed.replace(/(?<=\d)$/, ", ")));
    field.style.minWidth = "40%";
  }
  const roll = dice && button(/^\d*d\d+$/.test(dice.text) ? say`Roll ${dice.text}` : say`Roll for me`, () => answer(dice.roll()), "usual");
  // Dice are spelled out only in English.
  const hint = options ? "" : dice ? say`${flow.words["Roll {}"] ? say`Roll ${dice.text}` : dice.words}. Give ${asks}.` : say`${low} to ${high}`;
  const label = element("label", { htmlFor: "answer", className: "prompt" }, query.prompt, " ", small(hint));
  const few = Array.from({ length: high - low < MOST_KEYS ? high - low + 1 : 0 }, (_, index) => low + index);
  const keys = few.filter((value) => accepts(query, value)).map((value) => button(`${value}`, () => answer(value)));
  // With large text, the keys can push the label out of sight.
  if (keys.length && !dice) field.placeholder = query.prompt;
  const form = element("form", { onsubmit }, !keys.length && label, problem, extras, field, element("button", {}, say`OK`), roll);
  return keys.length ? [label, element("div", { className: "keys" }, keys), form] : [form];
};
