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
