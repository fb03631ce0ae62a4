// What an outcome leans on, read off its terms. It may name something that cannot change the outcome,
// but never leaves out what can.
aswritten.leaning = (() => {
  const { facts } = aswritten;
  const slotsOf = (tree) => [tree].flat(Infinity);

  /** The marked facts of a situation, each with all its slots, filled or not. */
  function* marked(shape, tree, value, path) {
    if (shape.mark) return yield { mark: shape.mark, path, slots: slotsOf(tree) };
    if (value === null) return;
    if (shape.kind === "optional") yield* marked(shape.inner, tree[1], value, path);
    if (shape.kind === "sequence") {
      for (const [at, item] of value.entries()) yield* marked(shape.item, tree[at + 1], item, `${path}.${at}`);
    }
    if (shape.kind === "record" || shape.kind === "tuple") {
      for (const [at, part] of facts.partsOf(shape).entries()) {
        yield* marked(part.shape, tree[at], value[at], `${path}.${part.name}`);
      }
    }
  }

  /** For each term, a bit for each of the `unknowns` that its value may follow. */
  function spread({ nodes, values, operations }, unknowns) {
    const bits = nodes.map(() => 0n);
    unknowns.forEach(({ slots }, at) => {
      for (const slot of slots) if (nodes[slot][0] === "var") bits[slot] |= 1n << BigInt(at);
    });
    const surely = (at, value) => !bits[at] && values[at] === value;
    for (const at of operations) {
      const [op, ...inputs] = nodes[at];
      const [a, b, c] = inputs;
      if (op === "ite" && !bits[a]) bits[at] = bits[values[a] ? b : c];
      else if (op === "ite" && !bits[b] && surely(c, values[b])) continue;
      else if ((op === "and" || op === "or") && inputs.some((each) => surely(each, op === "or"))) continue;
      else bits[at] = inputs.reduce((all, each) => all | bits[each], 0n);
    }
    return bits;
  }

  /** The marked facts, and the positions of the questions without a ruling. `dice` are yet to be rolled. */
  function doubts(situation, dice = []) {
    const { program, signature, rule, evaluator } = situation;
    const unstated = signature.facts
      .flatMap(({ name, shape }, at) => [...marked(shape, program.facts[at], situation.facts[at], name)])
      .filter(({ path }) => !dice.some((die) => die.path === path));
    const open = rule.questions.flatMap(({ name, ruling }, at) => (ruling ? [] : { at, slots: [program.readings[name]] }));
    const unknowns = [...unstated, ...open, { slots: dice.map((die) => die.slot) }];
    const bits = spread(evaluator, unknowns);
    // Slots that the outcome does not fill, as behind a None, hold leftovers. Another roll may fill them.
    const read = [program.applies, ...(dice.length ? slotsOf(program.result) : [])];
    situation.outcomeOf({ values: new Proxy(evaluator.values, { get: (values, at) => (read.push(at), values[at]) }) });
    const found = read.reduce((all, at) => all | bits[at], 0n);
    const counts = (each) => (found >> BigInt(unknowns.indexOf(each))) & 1n;
    return { unstated: unstated.filter(counts), questions: open.filter(counts).map(({ at }) => at) };
  }

  /** The paths of the facts that keep the rule from applying. */
  function obstacles(situation) {
    const { nodes, values, operations } = situation.evaluator;
    const needed = new Set([situation.program.applies]);
    for (const at of [...operations].reverse()) {
      if (!needed.has(at)) continue;
      const [op, ...inputs] = nodes[at];
      const deciding = (each) => (op !== "and" && op !== "or") || values[each] === values[at];
      const reasons = op === "ite" ? [inputs[0], inputs[values[inputs[0]] ? 1 : 2]] : inputs.filter(deciding);
      reasons.forEach((each) => needed.add(each));
    }
    const paths = new Set();
    situation.eachSlot((slot, value, shape, path) => nodes[slot][0] === "var" && needed.has(slot) && paths.add(path));
    return [...paths];
  }

  return { doubts, obstacles };
})();
