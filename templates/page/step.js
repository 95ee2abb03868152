/*
 * The step on screen. It leads with the last answer and what came of it,
 * and folds older text away if it is of another passage, or room is short.
 */
/** @import { Choice } from "../engine/types.js" */
/** @import { Table } from "./table.js" */
import { controlsFor } from "./controls.js";
import { byId, element, fill } from "./dom.js";
import { blocksOf, setBlock, visible } from "./prose.js";
import { statusLine } from "./status.js";
import { say } from "./words.js";

/* In pixels: the margin under the last control, which is no reason to scroll. */
const SLACK = 16;
const MOST_ROWS_TO_WRAP = 3;

const boxOf = (/** @type {Element} */ part) => part.getBoundingClientRect();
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
  const controls = fill(byId("controls"), controlsFor(walk, (move) => table.take(move), table.recalled));
  const choices = [...controls.querySelectorAll(".choice")];
  // A CSS counter would number these too, but the browser then walks the whole gamebook at every step.
  choices.slice(0, 9).forEach((choice, index) => (choice.ariaKeyShortcuts = `${index + 1}`));
  (controls.querySelector(":scope > .usual, form, .end") ?? choices[0])?.classList.add("lead");
  FULL: byId("text").querySelectorAll("table").forEach(wrapIfWide);
  fold.open = older.includes(heading) && main.scrollHeight <= main.clientHeight && main.clientHeight < innerHeight;
  bringIntoView(all.find(isAnswer) ?? main);
  hintAtMore();
}

/** A table of a few long rows is turned into columns, which wrap as words do. */
function wrapIfWide(/** @type {HTMLTableElement} */ table) {
  const rows = [...table.rows].map((row) => [...row.cells]);
  if (table.offsetWidth <= (table.parentElement?.clientWidth ?? 0) || rows.length > MOST_ROWS_TO_WRAP || rows.some((row) => row.length !== rows[0].length)) return;
  fill(table, rows[0].map((_, at) => element("tr", {}, rows.map((row) => row[at])))).className = "wrapped";
}

/** Where the bars scroll with the step, as much of it shows as can, but `first` never goes out of sight. */
function bringIntoView(/** @type {Element} */ first) {
  const [app, main] = [byId("app"), byId("step")];
  app.scrollTop = main.scrollTop = 0;
  app.scrollTop = Math.min(boxOf(main).bottom - innerHeight, boxOf(first).top - SLACK / 2);
}

/** Where the bar scrolls with the step, a shorter step would bring Undo and Restart up under the finger. */
export function keepBarFrom(/** @type {number} */ tapped) {
  const [main, { top, bottom }] = [byId("step"), boxOf(byId("bar"))];
  if (tapped > top - SLACK && tapped < bottom + SLACK) main.style.setProperty("--least", `${main.clientHeight + tapped - top + 2 * SLACK}px`);
}

/** Says so where the step goes on below, or behind the control that stays in view. */
export function hintAtMore() {
  const [lead, main] = [document.querySelector(".lead"), byId("step")];
  const above = lead?.previousElementSibling ?? byId("text");
  const isCovering = lead?.classList.toggle("more", boxOf(above).bottom > boxOf(lead).top + 1);
  const hidden = boxOf(byId("controls").lastElementChild ?? main).bottom - Math.min(boxOf(main).bottom, innerHeight);
  byId("bar").classList.toggle("more", !isCovering && hidden > SLACK / 2);
}
