/* The step on screen. It leads with the last answer and what came of it, and folds older text away if room is short. */
/** @import { Choice } from "../engine/types.js" */
/** @import { Table } from "./table.js" */
import { controlsFor } from "./controls.js";
import { byId, element, fill } from "./dom.js";
import { blocksOf, setBlock, visible } from "./prose.js";
import { statusLine } from "./status.js";
import { say } from "./words.js";

/* In pixels: the margin under the last control, which is no reason to scroll. */
const SLACK = 16;

const isAnswer = (/** @type {Element} */ block) => block.className === "answer";

export function showStep(/** @type {Table} */ table) {
  const { walk, rules } = table;
  const { scenes, passage } = walk.play;
  const main = byId("step");
  const heading = element("h2", { id: "passage", tabIndex: -1, className: rules.headingOf(passage) ? "" : "unseen" }, visible(rules.headingOf(passage) || passage || say`Saved`));
  const taker = (/** @type {Choice} */ choice) => {
    const index = walk.menu?.choices.indexOf(choice) ?? -1;
    return index < 0 ? undefined : () => table.take(walk.choosing(index));
  };
  const texts = scenes.map((scene) => blocksOf(scene.pieces).map((block) => setBlock(block, taker)));
  const [own, passed] = [texts.pop() ?? [], texts.flat()];
  const all = [...passed, heading, ...own];
  const older = all.splice(0, all.findLastIndex(isAnswer));
  const folded = older.filter((block) => block !== heading);
  const fold = element("details", { open: true }, element("summary", {}, say`Before this`), folded);

  main.style.cssText = "";
  fill(byId("status"), statusLine(walk.status));
  fill(byId("notice"), [table.notice]);
  fill(byId("text"), [older.includes(heading) && heading, folded.length > 0 && fold, ...all]);
  fill(byId("result"), [all.map((block) => block.textContent).join(" ")]);
  const controls = fill(byId("controls"), controlsFor(walk, (move) => table.take(move)));
  const choices = [...controls.querySelectorAll(".choice")];
  // A CSS counter would number these too, but the browser then walks the whole gamebook at every step.
  choices.slice(0, 9).forEach((choice, index) => (choice.ariaKeyShortcuts = `${index + 1}`));
  (controls.querySelector(":scope > .usual, form") ?? choices[0])?.classList.add("lead");
  fold.open = main.scrollHeight <= main.clientHeight && main.clientHeight < innerHeight;
  main.scrollTop = 0;
  if (main.clientHeight > innerHeight) (all.find(isAnswer) ?? main).scrollIntoView();
  hintAtMore();
}

/** Where the bar scrolls with the step, a shorter step would bring Undo and Restart up under the finger. */
export function keepBarFrom(/** @type {number} */ tapped) {
  const [main, { top, bottom }] = [byId("step"), byId("bar").getBoundingClientRect()];
  if (tapped > top - SLACK && tapped < bottom + SLACK) main.style.setProperty("--least", `${main.clientHeight + tapped - top + 2 * SLACK}px`);
}

/** Says so where the step goes on below, or behind the control that stays in view. */
export function hintAtMore() {
  const [lead, main] = [document.querySelector(".lead"), byId("step")];
  const above = lead?.previousElementSibling ?? byId("text");
  const isCovering = lead?.classList.toggle("more", above.getBoundingClientRect().bottom > lead.getBoundingClientRect().top + 1);
  byId("bar").classList.toggle("more", !isCovering && main.scrollHeight - main.scrollTop - main.clientHeight > SLACK);
}
