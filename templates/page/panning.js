/* Panning and zooming an SVG, by finger, mouse or arrow keys. */

const [LEAST_ZOOM, MOST_ZOOM] = [0.25, 4];
/* In pixels: how far a finger may stray and still be tapping, and how far an arrow key moves. */
const [TAP, STRIDE] = [8, 60];

export class Viewport {
  /** The point of the picture that is in the middle. */
  x = 0;
  y = 0;
  zoom = 1.4;

  /**
   * @param {SVGSVGElement} svg
   * @param {(x: number, y: number) => void} onTap Takes a point of the picture.
   */
  constructor(svg, onTap) {
    this.svg = svg;
    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    let strayed = 0;
    const spread = () => {
      const [first, second] = pointers.values();
      return second ? Math.hypot(first.x - second.x, first.y - second.y) : 1;
    };
    svg.onpointerdown = (event) => {
      strayed = pointers.size * TAP;
      pointers.set(event.pointerId, event);
      svg.setPointerCapture(event.pointerId);
    };
    svg.onpointermove = (event) => {
      const [last, before] = [pointers.get(event.pointerId), spread()];
      if (!last) return;
      pointers.set(event.pointerId, event);
      strayed += Math.hypot(event.x - last.x, event.y - last.y);
      if (pointers.size > 1) this.scale(spread() / before);
      else this.pan(event.x - last.x, event.y - last.y);
    };
    svg.onpointerup = svg.onpointercancel = (event) => {
      const { x, y } = new DOMPoint(event.x, event.y).matrixTransform(svg.getScreenCTM()?.inverse());
      if (pointers.delete(event.pointerId) && strayed < TAP) onTap(x, y);
    };
    svg.onwheel = (event) => (event.preventDefault(), this.scale(0.998 ** event.deltaY));
    svg.onkeydown = ({ key }) => this.pan(STRIDE * (+(key === "ArrowLeft") - +(key === "ArrowRight")), STRIDE * (+(key === "ArrowUp") - +(key === "ArrowDown")));
  }

  get width() {
    return this.svg.getBoundingClientRect().width / this.zoom;
  }

  get height() {
    return this.svg.getBoundingClientRect().height / this.zoom;
  }

  scale(/** @type {number} */ factor) {
    this.zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, this.zoom * factor));
    this.centre(this.x, this.y);
  }

  pan(/** @type {number} */ across, /** @type {number} */ down) {
    this.centre(this.x - across / this.zoom, this.y - down / this.zoom);
  }

  centre(/** @type {number} */ x, /** @type {number} */ y) {
    const { width, height } = this;
    [this.x, this.y] = [x, y];
    this.svg.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
  }
}
