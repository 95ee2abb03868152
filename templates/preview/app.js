/* The preview as a whole: it tells the server how its controls are set, and shows each part as that arrives. */
/** @import { Parts, Request, View } from "./types.js" */
import { byId, element, fill } from "../page/dom.js";
import { Desk } from "./chart.js";
import { showInputs, showModules } from "./controls.js";
import { offerDownloads } from "./downloads.js";
import { Player } from "./player.js";

const RETRY_MS = 1000;
/** The element that shows each part. It is busy while it shows what is out of date. */
const PANELS = { play: "play", findings: "found", odds: "outcomes" };

/** @type {View} */
const view = { modules: JSON.parse(document.body.dataset.modules ?? ""), paper: "", orientation: "", theme: "", inputs: {}, reach: false };
/** @type {Set<string>} The parts that are still to come. */
const awaited = new Set();
/** @type {WebSocket} */
let socket;
let isBroken = false;
/** How many views are on their way to the server. What it says meanwhile is of an earlier one. */
let unheard = 0;

const send = (/** @type {Request} */ request) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(request));
const desk = new Desk(pick);
const player = new Player((path) => ((desk.path = path), desk.draw()));

/** @type {{ [Part in keyof Parts]: (message: Parts[Part]) => void }} */
const SHOW = {
  heard({ stale }) {
    unheard -= 1;
    expect(...stale.filter((part) => part !== "reach"));
  },
  begun({ modules }) {
    showModules(view, modules, changed);
    expect("chart", ...Object.keys(PANELS));
  },
  loaded({ title }) {
    fill(byId("title"), [title]);
    document.title = `${title} · preview`;
  },
  error({ of, html }) {
    isBroken = true;
    awaited.delete(of);
    byId("error").innerHTML = html;
  },
  chart(chart) {
    if (chart.caption) awaited.delete("chart");
    else mended();
    desk.show(chart);
  },
  play: ({ html, shelf }) => player.show(html, shelf),
  findings({ html, marks }) {
    byId("found").innerHTML = html;
    findings().forEach((button, index) => (button.onclick = () => pick(index)));
    [desk.marks, desk.picked] = [marks, -1];
    desk.draw();
  },
  odds({ html, inputs }) {
    showInputs(view, inputs, changed);
    byId("outcomes").innerHTML = html;
  },
  reach({ chances }) {
    if (view.reach) desk.chances = new Map(Object.entries(chances));
    desk.draw();
  },
  witness: ({ save }) => player.open(save),
};

function mended() {
  isBroken = false;
  fill(byId("error"), []);
}

const findings = () => [...byId("found").querySelectorAll("button")];

function pick(/** @type {number} */ index) {
  findings().forEach((button, each) => (button.ariaCurrent = `${each === index}`));
  findings()[index].scrollIntoView({ block: "nearest" });
  desk.pick(index);
  if (desk.marks[index].playable) send({ witness: index });
}

/** The chances on the chart go as soon as the odds are out of date. */
function expect(/** @type {string[]} */ ...parts) {
  for (const part of parts) awaited.add(part);
  if (parts.includes("odds")) desk.chances.clear();
  if (view.reach) awaited.add("reach");
  desk.draw();
  showState();
}

function showState() {
  const isLive = socket.readyState === WebSocket.OPEN;
  const [words, kind] = !isLive ? ["Not connected", "error"] : isBroken ? ["Stopped by an error", "error"] : unheard || awaited.size ? ["Working", "warning"] : ["Up to date", ""];
  fill(byId("state"), [words]).className = kind;
  for (const [part, id] of Object.entries(PANELS)) byId(id).ariaBusy = `${awaited.has(part)}`;
}

function changed() {
  send({ view });
  unheard += 1;
  showState();
}

function connect() {
  socket = new WebSocket(`ws://${location.host}/live`);
  socket.onopen = () => ((unheard = 0), changed());
  socket.onclose = () => (showState(), setTimeout(connect, RETRY_MS));
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.part !== "chart") awaited.delete(message.part);
    SHOW[/** @type {keyof Parts} */ (message.part)](message);
    showState();
  };
}

for (const name of /** @type {const} */ (["paper", "orientation", "theme"])) {
  const list = /** @type {HTMLSelectElement} */ (byId(name));
  view[name] = list.value;
  list.onchange = () => ((view[name] = list.value), changed());
}
const reach = /** @type {HTMLInputElement} */ (byId("reach"));
view.reach = reach.checked;
reach.onchange = () => {
  view.reach = reach.checked;
  awaited.delete("reach");
  desk.chances.clear();
  changed();
};
offerDownloads(view, (words) => byId("notes").append(element("li", { role: "alert", className: "bad" }, words)));
connect();
