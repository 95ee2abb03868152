/* Every character's status and next step, and renaming, removing and moving them. */
/** @import { Table } from "./table.js" */
import { attempt } from "../engine/values.js";
import { closeDialog } from "./dialogs.js";
import { button, byId, element, fill, small } from "./dom.js";
import { saved } from "./saves/positions.js";
import { statusLine } from "./status.js";
import { say } from "./words.js";

export function showParty(/** @type {Table} */ table) {
  const [name, file] = /** @type {HTMLInputElement[]} */ ([byId("name"), byId("file")]);
  fill(byId("cast"), [...new Set([...table.shelf.names(), table.name])].map((each) => rowFor(table, each)));
  fill(byId("refusal"), []);
  byId("add").onsubmit = (event) => {
    event.preventDefault();
    if (!name.value.trim()) return fill(byId("refusal"), [say`Type a name first.`]);
    closeDialog();
    table.add(name.value.trim());
    name.value = "";
  };
  byId("import").onclick = () => file.click();
  file.onchange = async () => {
    const text = (await file.files?.[0]?.text()) ?? "";
    const theirs = table.shelf.walksIn(text)?.length && attempt(() => JSON.parse(text).name.trim());
    file.value = "";
    if (!theirs) return fill(byId("refusal"), [say`That file is not a character of this flow.`]);
    closeDialog();
    table.add(theirs, text);
  };
}

/** @type {(table: Table, name: string) => HTMLElement} */
const rowFor = (table, name) => {
  const { shelf, rules } = table;
  const isInPlay = name === table.name;
  const walks = isInPlay ? [...table.earlier, saved(table.walk)] : shelf.walksIn(shelf.text(name));
  const state = walks?.at(-1)?.state;
  const next = !state ? say`Cannot be read` : state.choices?.length === 0 ? say`The end` : (state.prompt ?? (rules.headingOf(state.passage) || state.passage));

  const play = () => (closeDialog(), isInPlay || table.open(name));
  const rename = () => {
    const wanted = prompt(say`New name`, name)?.trim();
    if (wanted && wanted !== name) table.rename(name, wanted);
    showParty(table);
  };
  const download = () => {
    const href = URL.createObjectURL(new Blob([walks ? shelf.textOf(name, walks) : (shelf.text(name) ?? "")]));
    element("a", { href, download: `${name}.json` }).click();
  };
  const remove = () => confirm(say`Remove ${name}? This cannot be undone.`) && (table.remove(name), showParty(table));

  const actions = element("div", { hidden: true }, button(say`Rename`, rename), button(say`Save file`, download), button(say`Remove`, remove));
  const edit = button("⋯", () => (edit.ariaExpanded = `${!(actions.hidden = !actions.hidden)}`));
  const words = [element("b", {}, name), " ", small(next), element("div", {}, statusLine(state?.status ?? ""))];
  return element("li", { ariaCurrent: `${isInPlay}` }, button(words, play), Object.assign(edit, { ariaLabel: say`Edit ${name}` }), actions);
};
