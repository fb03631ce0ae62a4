// Computes the exact joint distribution of terms over dice, in whichever way finishes first. dice/rolling.py is its twin.
aswritten.rolling = (() => {
  const { Graph, Residuals, Work, eachRoll, eliminated, inRisingOrder } = aswritten;
  const { below, worthGuessing, withGuesses } = aswritten.guesses;
  const { plain, wide } = aswritten.values;

  function* waysOf(graph, top, dice) {
    const nodes = below(top);
    for (const guessed of worthGuessing(nodes)) {
      yield (work) => {
        const faces = (node) => work.firstToFinish(waysOf(graph, graph.make("roots", [node]), dice)).map(([[value]]) => [value, 1n]);
        return eliminated(withGuesses(graph, nodes, guessed), new Map([...dice, ...guessed.map((node) => [-node.id, faces(node)])]), work);
      };
    }
    yield (work) => eliminated(top, dice, work);
    const rising = inRisingOrder(graph, top, dice);
    if (rising) yield (work) => eliminated(rising, dice, work);
    let residuals = null;
    function oneAtATime(work) {
      work.spend(0, { dice: 0, states: 0 }, 2 * Work.FIRST_ROOM);
      residuals ??= new Residuals(top, dice);
      return residuals.rows(work);
    }
    if (Residuals.picksAmongDice(nodes)) yield oneAtATime;
  }

  function* waysToRoll(program, roots, dice, known) {
    const graph = new Graph(program, known);
    const nodes = graph.of(roots);
    const top = graph.make("roots", [...new Set(nodes.filter((node) => node.dice))]);
    const places = nodes.map((node) => top.args.indexOf(node));
    const faces = new Map([...dice].map(([die, rows]) => [die, rows.map(([face, weight]) => [plain(face), weight])]));
    for (const way of top.dice ? waysOf(graph, top, faces) : [() => [[[], 1n]]]) {
      yield (work) => way(work).map(([row, weight]) => [nodes.map((node, at) => wide(node.dice ? row[places[at]] : node.value)), weight]);
    }
    for (const way of eachRoll(program, roots, faces, known)) yield (work) => way(work).map(([row, weight]) => [row.map(wide), weight]);
  }

  /** Tells whether no roll makes a form's doubt true, whoever wins its `ties`. */
  function isSure(form, dice, known, work) {
    const ties = Object.entries(form.ties ?? {}).map(([name, count]) => [name, Array.from({ length: count }, (_, at) => [at, 1n])]);
    return !("doubt" in form) || work.firstToFinish(waysToRoll(form, [form.doubt], new Map([...dice, ...ties]), known)).every(([[doubt]]) => !doubt);
  }

  /**
   * Returns the [values, weight] of each row that the `roots` of a rule can take. `dice` has each [face, weight] by variable.
   * Any of its `forms` will do whose `doubt` no roll makes true. The last has no doubt.
   */
  function distribution(forms, dice, known, report) {
    function* ways() {
      for (const form of forms) {
        let willDo = null;
        for (const way of waysToRoll(form, form.roots, dice, known)) {
          yield (work) => {
            willDo ??= isSure(form, dice, known, work);
            return willDo ? way(work) : null;
          };
        }
      }
    }
    return new Work(report).firstToFinish(ways(), false);
  }

  return { distribution, isSure, waysToRoll };
})();
