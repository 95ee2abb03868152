/* The page as a whole: what each key and each button does. */
import { showDiagram } from "./diagram.js";
import { closeDialog, onBack, openDialog } from "./dialogs.js";
import { byId, fill } from "./dom.js";
import { showLog } from "./log.js";
import { unpackedText } from "./packing.js";
import { showParty } from "./party.js";
import { hintAtMore, keepBarFrom, showStep } from "./step.js";
import { Table } from "./table.js";
import { flow } from "./words.js";

/* Longer than the gap within a double tap, and shorter than it takes to read a step. */
const SETTLING_MS = 400;
/* Longer than the gap before an Enter that is pressed by habit. */
const HABIT_MS = 2000;
/** @type {Record<string, string>} */
const KEYS = { u: "undo", r: "restart", l: "log", m: "map", c: "party", n: "notes" };

const table = new Table(flow, () => {
  showStep(table);
  fill(byId("character"), [table.name]);
  byId("undo").toggleAttribute("disabled", !table.canUndo);
  byId("passage").focus({ preventScroll: true });
});

/** @type {Record<string, (table: Table) => void>} */
const ACTIONS = { undo: () => table.undo(), restart: () => table.restart(), close: closeDialog, log: showLog, party: showParty };
FULL: if (flow.diagram) ACTIONS.map = showDiagram;

/* An action that has a dialog of its name opens that first. */
function act(/** @type {string} */ name) {
  if (byId(name) instanceof HTMLDialogElement) openDialog(name);
  ACTIONS[name]?.(table);
}

/* One gesture is one action: after a tap on a button or a link, nothing can be tapped until the screen has settled. */
function onClick(/** @type {MouseEvent} */ event) {
  const pressed = /** @type {Element} */ (event.target).closest("button, .link");
  if (pressed instanceof HTMLButtonElement && pressed.value) act(pressed.value);
  if (!pressed || !event.detail || pressed.matches(".repeats")) return;
  if (!pressed.closest("nav")) keepBarFrom(event.y);
  document.body.classList.add("settling");
  setTimeout(() => document.body.classList.remove("settling"), SETTLING_MS);
}

/* A number and then Enter is one answer. Two digits are a roll typed too early, so what they chose is taken back. */
let [digitAt, digits, chosen] = [-HABIT_MS, 0, 0];

function onDigit(/** @type {KeyboardEvent} */ { key, timeStamp }) {
  const choice = /** @type {HTMLElement | undefined} */ (byId("controls").querySelectorAll(".choice")[+key - 1]);
  if (timeStamp - digitAt > 2 * SETTLING_MS) digits = chosen = 0;
  [digitAt, digits, chosen] = [timeStamp, digits + 1, chosen + +!!choice];
  choice?.click();
}

function onEnter(/** @type {KeyboardEvent} */ { timeStamp }) {
  if (timeStamp - digitAt > HABIT_MS) /** @type {HTMLElement | null} */ (byId("controls").querySelector(".usual"))?.click();
  else if (digits === 2) while (chosen--) table.undo();
  digitAt = -HABIT_MS;
}

function onKey(/** @type {KeyboardEvent} */ event) {
  const { key } = event;
  const target = /** @type {Element} */ (event.target);
  if (event.repeat && key === "Enter") return event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || target.closest("input, dialog")) return;
  if (Object.hasOwn(KEYS, key)) (act(KEYS[key]), (digitAt = -HABIT_MS));
  else if (key === "Enter" && !target.closest("button, a, summary")) onEnter(event);
  else if (/^[-\d]$/.test(key) && byId("answer")) return byId("answer").focus();
  else if (/^\d$/.test(key)) onDigit(event);
  else return;
  event.preventDefault();
}

/* Only a save in format 1 must wait for the rules that it was played under. */
async function start() {
  const { shelf } = table;
  FULL: if (flow.former && shelf.names().some((name) => shelf.text(name)?.startsWith('{"version":1'))) shelf.editions = JSON.parse(await unpackedText(flow.former));
  document.onclick = onClick;
  document.onkeydown = onKey;
  addEventListener("scroll", hintAtMore, true);
  onresize = hintAtMore;
  onpopstate = onBack;
  table.open();
}

start();
