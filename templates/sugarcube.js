/* A question takes the rest of its passage away from the parser, and shows it once it is answered. */
function question(name, read) {
  Macro.add(name, {
    handler() {
      const args = [...this.args];
      const once = /\sonce$/.test(this.args.raw.trim()) && args.pop();
      const [variable, ...details] = args;
      if (once && State.getVar(variable) !== undefined) return;
      const rest = this.parser.source.slice(this.parser.nextMatch);
      this.parser.nextMatch = this.parser.source.length;
      const place = jQuery('<span class="flowrun-question">').appendTo(this.output);
      const answer = (prompt, value) => {
        State.setVar(variable, value);
        place.empty().removeClass().append(jQuery("<em>").text(`${prompt}: ${value}. `)).wiki(rest);
        UI.update();
      };
      read(place, answer, ...details);
    },
  });
}

const button = (words, click) => jQuery('<button type="button">').text(words).on("click", click);

function numberField(place, answer, prompt, low, high) {
  const field = jQuery('<input type="number" step="1" required>').attr({ min: low, max: high });
  const submit = () => field[0].reportValidity() && answer(prompt, +field.val());
  field.on("keydown", (event) => { if (event.key === "Enter") submit(); });
  place.append(jQuery("<label>").text(`${prompt} (${low} to ${high}) `).append(field), " ", button("OK", submit), " ");
}

question("ask", (place, answer, low, high, prompt) => numberField(place, answer, prompt, low, high));

question("pick", (place, answer, prompt, ...words) => {
  place.text(`${prompt} `);
  for (const word of words) place.append(button(word, () => answer(prompt, word)), " ");
});

question("roll", (place, answer, text, prompt) => {
  const dice = readDice(text, false, DICE_LIMITS);
  if (!dice) throw new Error(`"${text}" is not dice`);
  numberField(place, answer, prompt, dice.low, dice.high);
  place.append(button(`Roll ${text}`, () => answer(prompt, dice.roll())));
});

Macro.add("oneof", {
  skipArgs: true,
  tags: ["when"],
  handler() {
    const applying = this.payload.slice(1).filter((rule) => Scripting.evalJavaScript(rule.args.full));
    if (applying.length !== 1) return this.error(`${applying.length} rules apply, where exactly one must`);
    new Wikifier(this.output, applying[0].contents);
  },
});

Macro.add("assert", {
  skipArgs: true,
  handler() {
    if (!Scripting.evalJavaScript(this.args.full)) return this.error(`${this.args.raw} does not hold`);
  },
});

Macro.add("usual", {
  skipArgs: true,
  tags: null,
  handler() {
    new Wikifier(this.output, this.payload[0].contents);
  },
});
