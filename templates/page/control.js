/* Loops, widgets and captures. A page carries this only if its flow has any. */
Object.assign(Play.prototype, {
  countRound() {
    if (++this.spent.rounds > FLOW.limits.rounds) throw new Fault("endless", "Loops go round for ever without waiting for you.");
  },

  *Loop({ before, test, body, step }, outer) {
    const scope = { ...outer, many: true };
    for (let rounds = 0, since = this.spent; ; yield* this.body(step, scope)) {
      yield* this.body(before, scope);
      if (!this.value(test)) return;
      [rounds, since] = [since === this.spent ? rounds + 1 : 1, this.spent];
      if (rounds > FLOW.limits.roundsOfALoop) throw new Fault("endless", "A loop goes round for ever without waiting for you.");
      this.countRound();
      if ((yield* this.body(body, scope))?.leaves) return;
    }
  },

  *Each({ key, item, collection, body }, scope) {
    const given = this.value(collection);
    const items = typeof given === "string" ? [...given] : given;
    if (!isCollection(items) && !Number.isSafeInteger(items)) throw new Fault("wrong-type", "This loop has nothing to go through.");
    const keys = isCollection(items) && !Array.isArray(items) ? Object.keys(items) : undefined;
    const size = (keys ?? items).length ?? items;
    withRoom(size);
    for (let done = 0; done < size; done++) {
      this.countRound();
      const at = keys?.[done] ?? done;
      if (key) this.store(key, at);
      if (item) this.store(item, isCollection(items) ? items[at] : at);
      if ((yield* this.body(body, { ...scope, many: true }))?.leaves) return;
    }
  },

  // eslint-disable-next-line require-yield -- Only a generator can hand a value to the body that it is in.
  *Skip(node) {
    return node;
  },

  *Call({ widget, arguments: exprs }, scope) {
    const given = exprs.map((expr) => this.value(expr));
    const inside = { ...capturing(this.deeper(scope), ["_args"]), many: true };
    const restore = this.setAside(["_args"]);
    this.values.set("_args", given);
    yield* this.body(WIDGETS.get(widget), inside);
    restore();
  },

  *Capture({ variables, body }, scope) {
    const restore = this.setAside(variables);
    const skip = yield* this.body(body, capturing(scope, variables));
    restore();
    return skip;
  },
});
