/* The log of the walk in play, under those that restarts left behind. */
/** @import { Table } from "./table.js" */
/** @import { Entry } from "./types.js" */
import { labelled } from "./controls.js";
import { closeDialog } from "./dialogs.js";
import { button, byId, element, fill, small } from "./dom.js";
import { visible } from "./prose.js";
import { say } from "./words.js";

export function showLog(/** @type {Table} */ table) {
  /** @type {(log: Entry[], last: string) => HTMLElement[]} */
  const rows = (log, last) =>
    log.map(({ passage, words, status }, at) => {
      const place = table.rules.headingOf(passage) || passage;
      const row = element("li", {}, !words.startsWith(place) && small(place), labelled(words));
      FULL: {
        const result = log[at + 1] ? log[at + 1].status : last;
        if (status && result && result !== status) row.append(element("b", {}, ` → ${visible(result)}`));
      }
      return row;
    });
  const earlier = table.earlier.map((walk, index) => {
    const entries = element("ol");
    const summary = element("summary", {}, say`Walk ${index + 1}: ${walk.state.status || walk.state.passage}`);
    const goBack = button(say`Go back to this walk`, () => (closeDialog(), table.goBackTo(walk)));
    return element("details", { ontoggle: () => fill(entries, rows(walk.log, walk.state.status)) }, summary, entries, goBack);
  });
  fill(byId("walks"), earlier);
  fill(byId("entries"), rows(table.walk.log, table.walk.status)).lastElementChild?.scrollIntoView();
}
