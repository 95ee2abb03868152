import { Play } from "../engine/play.js";
import { Rules } from "../engine/rules.js";
import { attempt } from "../engine/values.js";
import { blocksOf, byId, element, setBlock, styled } from "./prose.js";

const FLOW = JSON.parse(byId("flow").textContent);
const RULES = new Rules(FLOW);
const headingOf = (name) => RULES.headingOf(name);

/* A walk is its list of moves: ["choose", label, target, index], ["answer", variable, value], ["draw", variable, value]
   or ["jump", passage]. Undo and resuming replay the list. */
const accepts = (prompt, value) =>
  prompt.kind === "write" || (prompt.dice ? prompt.dice.allows(value) : prompt.options ? prompt.options.includes(value) : Number.isInteger(value) && value >= prompt.low && value <= prompt.high);

const worded = (prompt, value) => (prompt.kind === "yesno" ? (value ? "Yes" : "No") : Array.isArray(value) ? value.join(", ") : String(value));

class Walk {
  moves = [];
  log = [];

  /* Follows the moves for as long as they still hold. */
  constructor(moves = []) {
    this.play = new Play(RULES);
    this.running = this.play.run(FLOW.given);
    this.settings = new Map(FLOW.settings);
    this.resume();
    this.whole = moves.every((move) => this.apply(move));
    this.drawAll();
  }

  /* The index of the player's last move, or -1. */
  get last() {
    return this.moves.findLastIndex(([verb]) => verb !== "draw");
  }

  take(move) {
    return this.apply(move) && this.drawAll();
  }

  apply(move) {
    const { prompt, play } = this;
    const [verb, subject, value] = Array.isArray(move) ? move : [];
    const answer =
      verb === "jump" ? RULES.passages.has(subject) && { jump: subject }
      : verb === "choose" ? prompt.choices && this.choiceFor(move)
      : verb === "draw" ? prompt.kind === "draw" && this.drawFor(value)
      : prompt.kind && prompt.variable === subject && accepts(prompt, value) && { value };
    if (!answer) return false;
    this.moves.push(move);
    if (verb === "answer") this.note(value);
    else if (verb !== "draw") {
      this.log.push([play.passage, verb === "jump" ? `Jumped to ${subject}` : answer.label]);
      // A choice that stays in the passage adds to its text. Any other starts a fresh screen.
      if (verb === "jump" || answer.target !== undefined) play.scenes = [{ passage: "", pieces: [] }];
      else play.scenes = [{ ...play.scenes.at(-1), pieces: [] }];
    }
    this.resume(verb === "choose" ? { choice: answer } : answer);
    return true;
  }

  /* A hidden roll that can only fall one way decided nothing, whatever was saved for it. */
  drawFor(value) {
    const { low, high } = this.prompt;
    return low === high ? { value: low } : accepts(this.prompt, value) && { value };
  }

  /* The same choice if it is still there, or the only one that leads to the same place. */
  choiceFor([, label, target, index]) {
    const { choices } = this.prompt;
    const alike = choices.filter((choice) => (choice.target ?? null) === target);
    const same = alike.filter((choice) => choice.label === label);
    const reworded = alike.length === 1 && !choices.some((choice) => choice.label === label);
    return same.includes(choices[index]) ? choices[index] : (same[0] ?? (reworded && alike[0]));
  }

  note(value) {
    const { prompt, dice } = this.prompt;
    const asked = dice ? `${prompt} (${dice.text})` : prompt;
    const told = `${asked}: ${worded(this.prompt, value)}`;
    this.log.push([this.play.passage, told]);
    this.play.scenes.at(-1).pieces.push({ layout: "answer" }, { text: told, style: 0 }, { layout: "paragraph" });
  }

  resume(answer) {
    this.prompt = this.running.next(answer).value;
    const { variable } = this.prompt;
    const setting = this.settings.get(variable);
    const value = this.prompt.dice?.read(String(setting)) ?? setting;
    if (this.settings.delete(variable) && accepts(this.prompt, value)) {
      this.note(value);
      this.resume({ value });
    }
  }

  drawAll() {
    for (let count = 0; this.prompt.kind === "draw"; count++) {
      const { variable, low, high } = this.prompt;
      if (count === FLOW.limits.rolls) this.prompt = { fault: "Play loops for ever without waiting for you.", code: "endless" };
      else this.apply(["draw", variable, low + Math.floor(Math.random() * (high - low + 1))]);
    }
    return true;
  }
}

/* Saved walks, one key for each character of each flow. Where storage is blocked they last as long as the page. */
const SAVE_VERSION = 1;
const PREFIX = `flowrun:${FLOW.id}:`;
const FIRST_NAME = "Character 1";
const memory = new Map();

const store = {
  /* What this tab last read or wrote: if the store holds something else, another tab has been playing. */
  seen: null,

  text: (name) => memory.get(name) ?? attempt(() => localStorage.getItem(PREFIX + name)) ?? null,

  names() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const names = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    return [...new Set([...names, ...memory.keys()])].sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
  },

  peek(name) {
    const save = attempt(() => JSON.parse(this.text(name)));
    return save?.version === SAVE_VERSION && Array.isArray(save.moves) ? save : null;
  },

  open(name) {
    this.seen = this.text(name);
    for (const storage of ["sessionStorage", "localStorage"]) attempt(() => window[storage].setItem(`flowrun-last:${FLOW.id}`, name));
    return this.peek(name);
  },

  last() {
    const key = `flowrun-last:${FLOW.id}`;
    return attempt(() => sessionStorage.getItem(key) ?? localStorage.getItem(key)) ?? FIRST_NAME;
  },

  /* Whether the text will outlast the page. */
  put(name, text) {
    memory.set(name, text);
    return attempt(() => (localStorage.setItem(PREFIX + name, text), memory.delete(name)));
  },

  write(name, moves, summary) {
    this.seen = JSON.stringify({ version: SAVE_VERSION, edition: FLOW.edition, summary, moves });
    return this.put(name, this.seen);
  },

  remove(name) {
    memory.delete(name);
    attempt(() => localStorage.removeItem(PREFIX + name));
  },

  freeName(name) {
    let number = 2;
    while (this.text(`${name} (${number})`) !== null) number++;
    return `${name} (${number})`;
  },
};

/* The step on screen: its text, and the controls that answer it. */
const MOST_KEYS = 20;
const button = (words, onclick, className = "") => element("button", { type: "button", onclick, className }, words);

function showText({ scenes, passage }) {
  const shown = scenes.map((scene) => [scene, blocksOf(scene.pieces).map(setBlock)]);
  const earlier = shown.slice(0, -1).flatMap(([, blocks]) => blocks);
  byId("earlier").replaceChildren(...earlier);
  byId("passage").textContent = styled({ text: headingOf(passage) || passage });
  byId("passage").className = headingOf(passage) ? "" : "unseen";
  byId("text").replaceChildren(...(shown.at(-1)?.[1] ?? []));
}

function choiceControls({ choices, ending }, move, restart) {
  const usual = ending ? null : (choices.find((choice) => choice.usual) ?? (choices.length === 1 && choices[0]));
  const buttons = choices.map((choice, index) => {
    // The second half of a double tap on Roll would land on the result, before it has been read.
    const take = ({ detail }) => (detail > 1 && byId("result").textContent) || move(["choose", choice.label, choice.target ?? null, index]);
    return button(styled({ text: choice.label }), take, choice === usual ? "choice usual" : "choice");
  });
  return ending ? [element("p", { className: "end" }, "The end"), ...buttons, button("Start again", restart)] : buttons;
}

function questionControls(prompt, earlier, move) {
  const { kind, variable, low, high, dice, options } = prompt;
  const answer = (value) => move(["answer", variable, value]);
  const key = (value, className) => button(worded(prompt, value), () => answer(value), value === earlier && !dice ? `${className} usual` : className);
  if (kind === "pick" || kind === "yesno") return [element("p", { className: "prompt" }, prompt.prompt), ...options.map((option) => key(option, "choice"))];
  const free = kind === "write";
  const usual = free ? options[0] : !dice && accepts(prompt, earlier) ? earlier : "";
  const field = element("input", { id: "answer", autocomplete: "off", inputMode: free || dice?.faces ? "text" : "numeric", placeholder: usual === "" ? (dice?.faces ? "Each face" : "Type it") : usual });
  const problem = element("p", { className: "problem", role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = field.value.normalize("NFKC").trim() || String(dice ? dice.roll() : usual);
    const whole = /^[-+−]?\d+$/.test(typed) ? Number(typed.replace("−", "-")) : undefined;
    if (answer(free ? typed : dice ? dice.read(typed) : whole)) return;
    const gappy = dice && (dice.faces || (whole > low && whole < high));
    problem.textContent = gappy ? `That is not a result of ${dice.text}. Give ${dice.asks}.` : `Give a whole number from ${low} to ${high}.`;
  };
  // A phone's number pad has no minus sign.
  const negate = () => ((field.value = `-${field.value}`.replace("--", "")), field.focus());
  const hint = free ? "" : dice ? ` ${dice.words}. Give ${dice.asks}.` : ` ${low} to ${high}`;
  const few = high - low < MOST_KEYS ? Array.from({ length: high - low + 1 }, (_, index) => low + index) : [];
  const keys = few.filter((value) => accepts(prompt, value)).map((value) => key(value, "key"));
  return [
    element("label", { htmlFor: "answer", className: "prompt" }, prompt.prompt, element("small", {}, hint)),
    keys.length && element("div", { className: "keys" }, keys),
    problem,
    element("form", { onsubmit }, low < 0 && Object.assign(button("±", negate), { ariaLabel: "Change sign" }), field, element("button", {}, "OK"), dice && button(/^\d*d\d+$/.test(dice.text) ? `Roll ${dice.text}` : "Roll for me", () => answer(dice.roll()), "usual")),
  ].filter(Boolean);
}

function showStep(walk, move, restart) {
  const { prompt, play } = walk;
  showText(play);
  byId("status").textContent = play.status();
  let controls = [element("p", { className: "problem" }, `The rules break down here. ${prompt.fault}`), button("Start again", restart)];
  if (prompt.choices) controls = choiceControls(prompt, move, restart);
  if (prompt.kind) controls = questionControls(prompt, play.values.get(prompt.variable), move);
  byId("controls").replaceChildren();
  for (const control of controls) byId("controls").append(control);
  // A CSS counter would number these too, but the browser then walks the whole gamebook at every step.
  controls.filter((control) => control.matches(".choice")).slice(0, 9).forEach((control, index) => (control.ariaKeyShortcuts = index + 1));
}

/* The page as a whole: characters, undo, keys and dialogs. */
let walk, character, beforeRestart;
let undone = [];
let historyDepth = history.state?.depth ?? 0;
let warnedOfStorage = false;

const tell = (message) => (byId("notice").textContent = message);

function show(focus = true) {
  showStep(walk, move, restart);
  byId("character").textContent = character;
  byId("undo").disabled = walk.last < 0 && !beforeRestart;
  if (focus) byId("passage").focus({ preventScroll: true });
  const results = byId("text").querySelectorAll(".answer");
  const newest = results[results.length - 1];
  byId("result").textContent = newest ? `${newest.textContent} ${newest.nextSibling?.textContent ?? ""}` : "";
  byId("step").scrollTop = 0;
  if (newest) newest.scrollIntoView();
}

function save() {
  if (store.text(character) !== store.seen) {
    const taken = character;
    store.open((character = store.freeName(character)));
    tell(`Another tab is playing ${taken}, so this one goes on as ${character}.`);
  }
  const lasts = store.write(character, walk.moves, walk.play.status() || headingOf(walk.play.passage) || walk.play.passage);
  if (!lasts && !warnedOfStorage) tell("This browser does not let the page save, so a reload will start afresh.");
  warnedOfStorage ||= !lasts;
}

function changed() {
  tell("");
  save();
  show();
}

function move(made) {
  if (!walk.take(made)) return false;
  undone = [];
  attempt(() => history.pushState({ depth: ++historyDepth }, ""));
  changed();
  return true;
}

function undo() {
  if (walk.last < 0 && !beforeRestart) return;
  undone.push(walk.moves);
  const moves = walk.last < 0 ? beforeRestart : walk.moves.slice(0, walk.last);
  if (walk.last < 0) beforeRestart = null;
  walk = new Walk(moves);
  changed();
}

function restart() {
  if (walk.last >= 0) beforeRestart = walk.moves;
  walk = new Walk();
  changed();
}

/* A save that cannot be followed to its end is kept whole under another name. */
function openCharacter(name, focus) {
  const saved = store.open((character = name));
  [walk, beforeRestart, undone] = [new Walk(saved?.moves), null, []];
  tell("");
  if (store.seen !== null && !(saved && walk.whole)) {
    const kept = store.freeName(name);
    store.put(kept, store.seen);
    const cause = saved ? "The rules have changed, so this walk resumes as far as it still holds" : "The saved walk could not be read";
    tell(`${cause}. The original is kept as ${kept}.`);
    save();
  } else if (saved && saved.edition !== FLOW.edition) {
    tell("The rules have changed since you last played. All of your steps still hold.");
    save();
  }
  show(focus);
}

function showCharacters() {
  const rows = [...new Set([...store.names(), character])].map((name) => {
    const choose = button([name, element("small", {}, store.peek(name)?.summary ?? "Not started")], () => {
      byId("characters").close();
      openCharacter(name);
    }, name === character ? "usual" : "");
    const remove = button("Remove", () => confirm(`Remove ${name} and their walk?`) && (store.remove(name), showCharacters()));
    return element("li", {}, choose, name !== character && Object.assign(remove, { ariaLabel: `Remove ${name}` }));
  });
  byId("cast").replaceChildren(...rows);
}

function showLog() {
  const rows = walk.log.slice(-500).map(([passage, told]) => element("li", {}, element("small", {}, headingOf(passage) || passage), told));
  byId("entries").start = walk.log.length - rows.length + 1;
  byId("entries").replaceChildren(...rows);
  rows.at(-1)?.scrollIntoView();
}

const FILL_DIALOG = { log: showLog, characters: showCharacters };

function openDialog(name) {
  byId(name)?.showModal();
  FILL_DIALOG[name]?.();
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, dialog")) return;
  const dialog = { l: "log", m: "map", c: "characters", n: "notes" }[key];
  if (key === "u") undo();
  else if (key === "r") restart();
  else if (dialog) openDialog(dialog);
  else if (key === "Enter" && !target.closest("button, a")) (byId("controls").querySelector(".usual") ?? byId("answer")?.nextSibling)?.click();
  else if (/^[-\d]$/.test(key) && byId("answer")) return byId("answer").focus();
  else if (/^[1-9]$/.test(key)) byId("controls").querySelectorAll(".choice")[key - 1]?.click();
  else return;
  event.preventDefault();
}

/* Each move adds a history entry, so Back undoes it and Forward takes it again. */
onpopstate = ({ state }) => {
  const steps = (state?.depth ?? 0) - historyDepth;
  const open = document.querySelector("dialog[open]");
  if (open) return open.close(), history.go(-steps);
  historyDepth += steps;
  for (let step = steps; step < 0; step++) undo();
  const moves = steps > 0 && undone.splice(-steps)[0];
  if (moves) (walk = new Walk(moves)), changed();
};

for (const opener of document.querySelectorAll("[data-opens]")) opener.onclick = () => openDialog(opener.dataset.opens);
for (const closer of document.querySelectorAll(".close")) closer.onclick = () => closer.closest("dialog").close();
byId("undo").onclick = undo;
byId("restart").onclick = restart;
byId("add").onsubmit = (event) => {
  event.preventDefault();
  const name = byId("name").value.trim();
  if (!name) return;
  event.target.reset();
  byId("characters").close();
  openCharacter(name);
  save();
};
document.onkeydown = onKey;
openCharacter(store.last(), false);

function addDiagram() {
  /* The diagram. Only what is in view is drawn, so that its size does not matter. */
  const MOST_DRAWN = 700;

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS(byId("diagram").namespaceURI, tag);
    for (const name in attributes) made.setAttribute(name, attributes[name]);
    made.append(...children);
    return made;
  }

  const diagram = {
    boxes: FLOW.diagram.boxes.map(([passage, x, y, width, height, lines]) => {
      const [name, ending] = FLOW.passages[passage];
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
      const arrows = FLOW.diagram.arrows.flatMap(([source, target, curve]) => {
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
      byId("jump").onclick = () => (byId("map").close(), move(["jump", this.selected]));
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

  FILL_DIALOG.map = () => diagram.open(walk.play.path);
  diagram.listen();
}

FULL: if (FLOW.diagram) addDiagram();
