/* The exported page, in a frame. It carries its own walk over an edit, through the storage that both pages share. */
/** @import { Save } from "../page/types.js" */
import { attempt } from "../engine/values.js";
import { byId, element } from "../page/dom.js";
import { keyOf, lastKeyOf } from "../page/saves/keys.js";

/* The page's own type is for a phone at arm's length. */
const SMALLER = "<style>html{font-size:87.5%}</style>";

export class Player {
  html = "";
  shelf = "";

  /** @param {(path: string[]) => void} onMove Is told the passages that the walk has been through. */
  constructor(onMove) {
    this.onMove = onMove;
    addEventListener("storage", () => this.report());
  }

  /** The old frame stays until the new one is ready, and the new one takes the focus only from the old. */
  show(html = this.html, shelf = this.shelf) {
    [this.html, this.shelf] = [html, shelf];
    // The root is what must be inert: a page in an inert frame can still take the focus.
    const root = document.activeElement instanceof HTMLIFrameElement ? "<html" : "<html inert";
    const frame = element("iframe", { srcdoc: html.replace("<html", root).replace("</head>", `${SMALLER}</head>`), title: "The flow, to play" });
    frame.style.visibility = "hidden";
    frame.onload = () => {
      while (frame.previousSibling) frame.previousSibling.remove();
      frame.style.visibility = "";
      frame.contentDocument?.documentElement.removeAttribute("inert");
      this.report();
    };
    byId("play").append(frame);
  }

  /** It becomes a character of its own, beside the designer's. */
  open(/** @type {Save} */ save) {
    localStorage[keyOf(this.shelf, save.name)] = JSON.stringify(save);
    sessionStorage[lastKeyOf(this.shelf)] = save.name;
    this.show();
    byId("play").scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  report() {
    /** @type {Save | undefined} */
    const save = attempt(() => JSON.parse(localStorage[keyOf(this.shelf, sessionStorage[lastKeyOf(this.shelf)])]));
    const walk = save?.walks.at(-1);
    const path = walk ? [...walk.log.map((entry) => entry.passage), walk.state.passage] : [];
    this.onMove(path.filter((name, at) => name !== path[at - 1]));
  }
}
