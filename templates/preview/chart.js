/* The flowchart, and what is drawn over it: the walk, the findings and the chances. */
/** @import { Frame } from "../page/types.js" */
/** @import { Chart, Mark } from "./types.js" */
import { byId, element, fill } from "../page/dom.js";

const [LEAST_ZOOM, MOST_ZOOM] = [0.5, 8];
/* In points. */
const [BADGE, LETTER, CLEARANCE] = [7.5, 5.4, 2];

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  return fill(made, children);
}

/**
 * A ring stands clear of its box, and so suits one of any shape.
 * @type {(frame: Frame, kind: string, gap?: number) => SVGElement}
 */
const outline = ([x, y, width, height], kind, gap = CLEARANCE) =>
  shape("rect", { x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap, rx: 3 + 2 * gap, class: kind });

export class Desk {
  /** @type {Chart | undefined} */
  chart;
  /** @type {Mark[]} */
  marks = [];
  /** The index of the mark that was last clicked. */
  picked = -1;
  /** @type {string[]} The passages that the walk has been through, and last the one where it stands. */
  path = [];
  /** @type {Map<string, string>} */
  chances = new Map();
  zoom = 1;
  overlay = byId("overlay");

  /** @param {(index: number) => void} onMark */
  constructor(onMark) {
    this.onMark = onMark;
    byId("closer").onclick = () => this.zoomTo(this.zoom * 1.4);
    byId("further").onclick = () => this.zoomTo(this.zoom / 1.4);
    byId("fit").onclick = () => this.zoomTo(1);
    byId("chart").onclick = ({ target }) => {
      const to = /** @type {Element} */ (target).closest(".jump")?.getAttribute("data-to");
      if (to) byId(to).scrollIntoView({ block: "center", inline: "center", behavior: "smooth" });
    };
  }

  /** Only the pages that have changed are replaced. */
  show(/** @type {Chart} */ chart) {
    const [holder, old] = [byId("sheets"), this.chart];
    const [width, height] = chart.size;
    this.chart = chart;
    if (chart.fonts !== old?.fonts) fill(byId("fonts"), [chart.fonts]);
    while (holder.children[chart.sheets.length]) holder.lastChild?.remove();
    chart.sheets.forEach((svg, index) => {
      if (svg === old?.sheets[index]) return;
      const sheet = holder.children[index] ?? holder.appendChild(element("div"));
      sheet.innerHTML = svg;
      sheet.querySelector("title")?.remove();
    });
    byId("chart").style.setProperty("--shape", `${width / height}`);
    this.overlay.setAttribute("viewBox", `0 0 ${width} ${height * chart.sheets.length}`);
    fill(byId("caption"), [chart.caption || "A sketch"]);
    fill(byId("notes"), chart.notes.map((note) => element("li", {}, note)));
    this.draw();
  }

  /** What is in the middle stays there. */
  zoomTo(/** @type {number} */ zoom) {
    const scroller = byId("scroller");
    const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = scroller;
    this.zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, zoom));
    byId("chart").style.setProperty("--zoom", `${this.zoom}`);
    scroller.scrollLeft = ((scrollLeft + clientWidth / 2) * scroller.scrollWidth) / scrollWidth - clientWidth / 2;
    scroller.scrollTop = ((scrollTop + clientHeight / 2) * scroller.scrollHeight) / scrollHeight - clientHeight / 2;
  }

  pick(/** @type {number} */ index) {
    this.picked = index;
    this.draw();
    this.overlay.querySelector(".picked")?.scrollIntoView({ block: "center", inline: "center", behavior: "smooth" });
  }

  draw() {
    const { chart } = this;
    if (!chart) return;
    const [outlines, badges] = this.faults(chart);
    fill(this.overlay, [...this.walk(chart), ...outlines, ...this.reach(chart), ...badges]);
  }

  walk(/** @type {Chart} */ { spots }) {
    const { path } = this;
    const steps = new Set(path.flatMap((name, at) => [name, `${path[at - 1]}\n${name}`]));
    const came = spots.filter(([name, , after]) => steps.has(after === undefined ? name : `${after}\n${name}`));
    const here = came.find(([name, , after]) => name === path.at(-1) && (after ?? path.at(-2)) === path.at(-2));
    const frames = new Map(came.map(([, frame]) => [`${frame}`, frame]));
    return path.length > 1 ? [...frames].map(([key, frame]) => outline(frame, key === `${here?.[1]}` ? "here" : "came")) : [];
  }

  reach(/** @type {Chart} */ { heads }) {
    return heads.flatMap(([name, frame]) => {
      const words = this.chances.get(name);
      if (!words) return [];
      const [x, y, width] = [frame[0] + frame[2] - 6, frame[1], LETTER * words.length + 10];
      const pill = shape("rect", { x: x - width, y: y - 9, width, height: 13, rx: 6.5 });
      const label = shape("g", { class: "chance", "data-passage": name }, pill, shape("text", { x: x - width / 2, y: y + 1 }, words));
      return words === "0%" ? [outline(frame, "veil", 0), label] : [label];
    });
  }

  faults(/** @type {Chart} */ { spots }) {
    /** @type {Map<string, number>} How many badges each frame has so far. */
    const counts = new Map();
    const drawn = this.marks.flatMap(({ severity, passages }, index) => {
      const passage = passages.find((wanted) => spots.some(([name]) => name === wanted));
      const frames = new Map(spots.filter(([name]) => name === passage).map(([, frame]) => [`${frame}`, frame]));
      const looks = ["fault", severity, passage !== passages[0] && "near", index === this.picked && "picked"].filter(Boolean).join(" ");
      return [...frames].map(([key, frame]) => {
        const before = counts.get(key) ?? 0;
        counts.set(key, before + 1);
        const [x, y] = [frame[0] + 2.1 * BADGE * before, frame[1]];
        const badge = shape("g", { class: `badge ${severity}` }, shape("circle", { cx: x, cy: y, r: BADGE }), shape("text", { x, y: y + 3.4 }, `${index + 1}`));
        badge.onclick = () => this.onMark(index);
        return [outline(frame, looks), badge];
      });
    });
    // The worst are first in the list, and so last to be drawn.
    return [drawn.map(([fault]) => fault).reverse(), drawn.map(([, badge]) => badge)];
  }
}
