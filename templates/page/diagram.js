/* The flowchart, with the path taken and the present step lit. The game master can jump from it. */
/** @import { Table } from "./table.js" */
/** @import { Diagram, Frame, Sheet, Spot } from "./types.js" */
import { Chart, outline, shape } from "./chart.js";
import { closeDialog } from "./dialogs.js";
import { byId, element, fill } from "./dom.js";
import { found } from "./finding.js";
import { Viewport } from "./panning.js";
import { say } from "./words.js";

/* In points: how far a finger may miss a connector, and the room that is left beside a box. */
const [REACH, MARGIN] = [5, 12];

/** @type {Chart | undefined} */
let opened;

export function showDiagram(/** @type {Table} */ table) {
  const { walk, rules } = table;
  const chart = (opened ??= new Chart(/** @type {Diagram} */ (table.shelf.flow.diagram), rules));
  const path = [...walk.log.slice(0, walk.past).map((entry) => entry.passage), ...walk.play.path, walk.play.passage].filter((name) => chart.places.has(name));
  const visited = new Set(path);
  const steps = new Set(path.map((name, at) => `${path[at - 1]}\n${name}`));
  const came = (/** @type {Spot} */ { name, after }) => (after === undefined ? visited.has(name) : steps.has(`${after}\n${name}`));
  const last = path.at(-1) ?? rules.program.start;
  const [first, here] = chart.locate(last, path.findLast((name) => name !== last));
  const field = /** @type {HTMLInputElement} */ (byId("find"));
  let sheet = first;

  /** @type {(spot?: Spot, message?: string) => void} */
  const choose = (spot, message) => {
    const arrows = sheet.arrows.filter(([from, to]) => steps.has(`${from}\n${to}`)).map(([, , d]) => shape("path", { d, class: "came" }));
    const lit = new Map(sheet.spots.filter(came).map(({ name, frame }) => [`${frame}`, outline(frame, "came", name)]));
    const present = sheet.spots.find((each) => (sheet.isStep ? each.name === last : each === here));
    fill(byId("drawing"), [...arrows, ...lit.values(), present && outline(present.frame, "here", last), spot && outline(spot.frame, "chosen")]);
    fill(byId("found"), [spot ? say`Jump to ${spot.name}` : message]);
    byId("jump").toggleAttribute("disabled", !spot);
    byId("jump").onclick = () => (closeDialog(), table.take({ jump: spot?.name }));
  };

  /** @type {(wanted: Sheet, frame: Frame) => void} */
  const turnTo = (wanted, [x, y, width, height]) => {
    sheet = wanted;
    wanted.picture().then((picture) => sheet === wanted && fill(byId("picture"), [picture]));
    view.zoom = Math.min(view.zoom, (view.width * view.zoom) / (width + 2 * MARGIN));
    // A step's own sheet goes on below it, and a tall box is read from its top.
    const below = sheet.isStep ? view.height / 4 : Math.min(height / 2, view.height / 2 - MARGIN);
    view.centre(x + width / 2, y + below);
  };

  /** @type {(name: string, before?: string) => void} */
  const goTo = (name, before) => {
    const [wanted, spot] = chart.locate(name, before);
    turnTo(wanted, spot.frame);
    choose(spot);
  };

  const view = new Viewport(byId("diagram"), (across, down) => {
    const isUnder = (/** @type {Frame} */ [x, y, width, height], reach = 0) => across >= x - reach && across <= x + width + reach && down >= y - reach && down <= y + height + reach;
    const [, home] = sheet.connectors.find(([frame]) => isUnder(frame)) ?? sheet.connectors.find(([frame]) => isUnder(frame, REACH)) ?? [];
    if (home) turnTo(chart.sheets[home[0]], home[1]);
    const under = sheet.spots.filter(({ frame }) => (home ? `${frame}` === `${home[1]}` : isUnder(frame)));
    const [spot] = under.sort((a, b) => a.frame[3] - b.frame[3]);
    field.value = spot?.name ?? "";
    if (spot && sheet.isStep) goTo(spot.name, spot.after ?? path[path.lastIndexOf(spot.name) - 1]);
    else choose(spot);
  });

  field.oninput = () => {
    const names = found(field.value, [...chart.places], rules);
    fill(byId("names"), names.map((value) => element("option", { value })));
    if (names.length) goTo(names[0]);
    else choose(undefined, field.value.trim() && say`Nothing matches.`);
  };
  byId("closer").onclick = () => view.scale(1.4);
  byId("further").onclick = () => view.scale(1 / 1.4);
  field.value = "";
  turnTo(first, here.frame);
  choose();
}
