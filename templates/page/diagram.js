// @ts-nocheck
import { byId, element } from "./dom.js";

export function showDiagram(table) {
  /* The diagram. Only what is in view is drawn, so that its size does not matter. */
  const MOST_DRAWN = 700;

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS(byId("diagram").namespaceURI, tag);
    for (const name in attributes) made.setAttribute(name, attributes[name]);
    made.append(...children);
    return made;
  }

  const diagram = {
    boxes: table.shelf.flow.diagram.boxes.map(([passage, x, y, width, height, lines]) => {
      const [name, ending] = table.shelf.flow.passages[passage];
      return { name, ending, x, y, width, height, lines: lines ?? [name.length > 18 ? `${name.slice(0, 17)}…` : name] };
    }),
    pointers: new Map(),

    open(path) {
      byId("find").value = "";
      this.path = path;
      this.zoom = 1.4;
      this.select(path.at(-1), true);
    },

    select(name, centre) {
      const box = this.boxes.find((each) => each.name === name);
      if (centre) {
        const { x, y, width, height } = box ?? this.boxes[0];
        [this.x, this.y] = [x + width / 2, y + height / 2];
      }
      this.selected = box?.name;
      byId("jump").disabled = !box;
      this.draw();
    },

    scale(factor) {
      this.zoom = Math.min(4, Math.max(0.25, this.zoom * factor));
      this.draw();
    },

    pan(across, down) {
      this.x -= across / this.zoom;
      this.y -= down / this.zoom;
      this.draw();
    },

    draw() {
      const svg = byId("diagram");
      const [width, height] = [svg.clientWidth / this.zoom, svg.clientHeight / this.zoom];
      const inView = (box) => Math.abs(box.x - this.x) < width / 2 + 120 && Math.abs(box.y - this.y) < height / 2 + 120;
      const few = this.boxes.length <= MOST_DRAWN;
      const drawn = new Set(few ? this.boxes : this.boxes.filter(inView));
      const walked = new Set(this.path.map((name, index) => `${this.path[index - 1]}\n${name}`));
      const visited = new Set(this.path);
      const arrows = table.shelf.flow.diagram.arrows.flatMap(([source, target, curve]) => {
        const [from, to] = [this.boxes[source], this.boxes[target]];
        if (!drawn.has(from) && !drawn.has(to)) return [];
        const came = walked.has(`${from.name}\n${to.name}`);
        if (!curve && !came && from.name !== this.selected && Math.abs(to.y - from.y) > 130) return [];
        const d = curve ?? `M${from.x + from.width / 2},${from.y + from.height}L${to.x + to.width / 2},${to.y}`;
        return shape("path", { d, class: came ? "came" : "" });
      });
      const boxes = [...drawn].map(({ name, ending, x, y, width, height, lines }) => {
        const marks = [visited.has(name) && "came", name === this.path.at(-1) && "here", ending && "ending", name === this.selected && "selected"];
        const words = lines.map((line, index) => shape("text", { x: x + width / 2, y: y + 14 + 12 * index }, line));
        return shape("g", { class: marks.filter(Boolean).join(" "), "data-name": name }, shape("rect", { x, y, width, height, rx: 4 }), ...words);
      });
      svg.setAttribute("viewBox", [this.x - width / 2, this.y - height / 2, width, height].join(" "));
      byId("drawing").replaceChildren(...arrows, ...boxes);
    },

    listen() {
      const svg = byId("diagram");
      const spread = () => {
        const [first, second] = this.pointers.values();
        return second ? Math.hypot(first.x - second.x, first.y - second.y) : 1;
      };
      svg.onpointerdown = (event) => {
        this.pointers.set(event.pointerId, event);
        this.tapped = { name: event.target.closest("[data-name]")?.dataset.name, x: event.x, y: event.y };
        svg.setPointerCapture(event.pointerId);
      };
      svg.onpointermove = (event) => {
        const [earlier, before] = [this.pointers.get(event.pointerId), spread()];
        if (!earlier) return;
        this.pointers.set(event.pointerId, event);
        if (this.pointers.size > 1) this.scale(spread() / before);
        else this.pan(event.x - earlier.x, event.y - earlier.y);
      };
      svg.onpointerup = svg.onpointercancel = (event) => {
        const { name, x, y } = this.tapped ?? {};
        this.pointers.delete(event.pointerId);
        if (name !== undefined && Math.hypot(event.x - x, event.y - y) < 8) this.select((byId("find").value = name));
      };
      svg.addEventListener("wheel", (event) => (event.preventDefault(), this.scale(0.998 ** event.deltaY)), { passive: false });
      svg.onkeydown = (event) => {
        const [across, down] = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key] ?? [0, 0];
        this.pan(across, down);
      };
      byId("jump").onclick = () => (byId("map").close(), table.take({ jump: this.selected }));
      byId("closer").onclick = () => this.scale(1.4);
      byId("further").onclick = () => this.scale(1 / 1.4);
      byId("find").oninput = ({ target }) => {
        const wanted = target.value.toLowerCase();
        const found = this.boxes.filter((box) => box.name.toLowerCase().includes(wanted)).slice(0, 50);
        byId("names").replaceChildren(...found.map((box) => element("option", { value: box.name })));
        const best = found.find((box) => box.name.toLowerCase() === wanted) ?? found[0];
        this.select(best?.name, !!best);
      };
    },
  };

  diagram.listen();
  diagram.open(table.walk.play.path);
}
