/* The flowchart, with the path taken and the present step lit. The game master can jump from it. */
/** @import { Table } from "./table.js" */
/** @import { Diagram } from "./types.js" */
import { closeDialog } from "./dialogs.js";
import { byId, element, fill } from "./dom.js";
import { found } from "./finding.js";
import { Viewport } from "./panning.js";
import { say } from "./words.js";

/** @typedef {{ name: string, x: number, y: number, width: number, height: number, after?: string }} Spot */

const LONGEST_NAME = 18;
/* On a grid, how far out of view a box is still drawn, and the longest arrow that is drawn unasked. */
const MARGIN = 130;

/** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => Element} */
const shape = (tag, attributes, text) => {
  const made = fill(document.createElementNS(byId("diagram").namespaceURI, tag), [text]);
  for (const name in attributes) made.setAttribute(name, `${attributes[name]}`);
  return made;
};

/** @type {(spot: Spot, className: string) => Element} */
const outline = ({ name, x, y, width, height }, className) => shape("rect", { x, y, width, height, rx: 4, class: className, "data-name": name });

async function unpack(/** @type {string} */ picture) {
  const packed = new Blob([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))]);
  byId("picture").innerHTML = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

export function showDiagram(/** @type {Table} */ table) {
  const { walk, rules } = table;
  const { picture, ...diagram } = /** @type {Diagram} */ (table.shelf.flow.diagram);
  const nameOf = (/** @type {number} */ passage) => rules.program.passages[passage]?.[0];
  /** @type {Spot[]} */
  const spots = diagram.spots.map(([passage, x, y, width, height, after = -1]) => ({ name: nameOf(passage), x, y, width, height, after: nameOf(after) }));
  const byName = new Map(spots.map((spot) => [spot.name, spot]));
  const path = [...walk.log.slice(0, walk.past).map((entry) => entry.passage), ...walk.play.path, walk.play.passage].filter((name) => byName.has(name));
  const visited = new Set(path);
  const steps = new Set(path.map((name, at) => `${path[at - 1]}\n${name}`));
  const came = (/** @type {Spot} */ { name, after }) => (after === undefined ? visited.has(name) : steps.has(`${after}\n${name}`));
  const [last, previous] = [path.at(-1) ?? "", path.findLast((name) => name !== path.at(-1))];
  const here = spots.find(({ name, after }) => name === last && after === previous) ?? byName.get(last) ?? spots[0];
  const field = /** @type {HTMLInputElement} */ (byId("find"));
  /** @type {Spot | undefined} */
  let chosen;

  /** @type {(spot: Spot) => Element[]} */
  const gridBox = (spot) => {
    const { name, x, y, width } = spot;
    return [outline(spot, "cell"), shape("text", { x: x + width / 2, y: y + 14 }, name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name)];
  };

  /* Of a grid only what is in view is drawn, so that its size does not matter. */
  function draw() {
    const [across, down] = [view.width / 2 + MARGIN, view.height / 2 + MARGIN];
    const near = picture ? spots : spots.filter(({ x, y }) => Math.abs(x - view.x) < across && Math.abs(y - view.y) < down);
    const nearby = new Set(near.map((spot) => spot.name));
    const arrows = diagram.arrows.flatMap(([source, target, course]) => {
      if (!nearby.has(nameOf(source)) && !nearby.has(nameOf(target))) return [];
      const [from, to] = /** @type {Spot[]} */ ([byName.get(nameOf(source)), byName.get(nameOf(target))]);
      const isTaken = steps.has(`${from.name}\n${to.name}`);
      if (!isTaken && (course || (from !== chosen && Math.abs(to.y - from.y) > MARGIN))) return [];
      const d = course ?? `M${from.x + from.width / 2},${from.y + from.height} ${to.x + to.width / 2},${to.y}`;
      return shape("path", { d, class: isTaken ? "came" : "way" });
    });
    const lit = new Map(near.filter(came).map((spot) => [`${spot.x} ${spot.y}`, outline(spot, "came")]));
    fill(byId("drawing"), [...arrows, ...(picture ? [] : near.flatMap(gridBox)), ...lit.values(), outline(here, "here"), chosen && outline(chosen, "chosen")]);
  }

  /** @type {(spot: Spot | undefined, message?: string) => void} */
  const choose = (spot, message = spot && say`Jump to ${spot.name}`) => {
    chosen = spot;
    byId("jump").toggleAttribute("disabled", !spot);
    fill(byId("found"), [message]);
    draw();
  };
  const centre = (/** @type {Spot} */ { x, y, width, height }) => view.centre(x + width / 2, y + height / 2);
  const view = new Viewport(byId("diagram"), draw, (x, y) => {
    const under = spots.filter((spot) => x >= spot.x && x <= spot.x + spot.width && y >= spot.y && y <= spot.y + spot.height);
    const spot = under.sort((a, b) => a.height - b.height)[0];
    field.value = spot?.name ?? "";
    choose(spot);
  });

  field.oninput = () => {
    const names = found(field.value, [...byName.keys()], rules);
    const spot = byName.get(names[0]);
    fill(byId("names"), names.map((value) => element("option", { value })));
    choose(spot, spot || !field.value.trim() ? undefined : say`Nothing matches.`);
    if (spot) centre(spot);
  };
  byId("jump").onclick = () => (closeDialog(), table.take({ jump: chosen?.name }));
  byId("closer").onclick = () => view.scale(1.4);
  byId("further").onclick = () => view.scale(1 / 1.4);
  if (picture && !byId("picture").firstChild) unpack(picture);
  field.value = "";
  choose(undefined);
  view.zoom = Math.min(view.zoom, (view.width * view.zoom) / (here.width + 24));
  centre(here);
}
