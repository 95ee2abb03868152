/* The step on screen: its text, and the controls that answer it. */
const MOST_KEYS = 20;
const button = (words, onclick, className = "") => element("button", { type: "button", onclick, className }, words);

function showText({ scenes, passage }) {
  const shown = scenes.filter((scene) => !scene.stale || scenes.length === 1).map((scene) => [scene, blocksOf(scene.pieces).map(setBlock)]);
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
