// Computes the exact joint distribution of terms over dice, in whichever way finishes first. dice/rolling.py is its twin.
// dice/residuals.py has none, so what only that can do is refused here as too much work.
aswritten.rolling = (() => {
  const { Graph, eliminated, inRisingOrder } = aswritten;
  const { below, worthGuessing, withGuesses } = aswritten.guesses;
  const FIRST_ROOM = 600e3;
  const GROWTH = 2;

  /** A way returns null if it turns out not to lead to the result. A part of another way has only that one's room. */
  function firstToFinish(ways, work, isPart = true) {
    const [waiting, largest] = [[], []];
    function* turns() {
      let at = 0;
      for (const way of ways) yield { at: at++, way };
      while (!isPart && waiting.length) {
        const next = waiting.sort((a, b) => a.room - b.room).shift();
        work.room = GROWTH * next.room;
        yield next;
      }
    }
    for (const { at, way } of turns()) {
      try {
        const rows = way(work);
        if (rows) return rows;
      } catch (error) {
        if (!error.tooLarge) throw error;
        largest[at] = error.tooLarge;
        if (error.room) waiting.push({ at, way, room: error.room });
      }
    }
    throw { tooLarge: largest.find(Boolean), room: waiting.length ? Math.min(...waiting.map(({ room }) => room)) : 0 };
  }

  function* waysOf(graph, top, dice) {
    for (const guessed of worthGuessing(below(top))) {
      yield (work) => {
        const faces = (node) => firstToFinish(waysOf(graph, graph.make("roots", [node]), dice), work).map(([[value]]) => [value, 1n]);
        return eliminated(withGuesses(graph, below(top), guessed), new Map([...dice, ...guessed.map((node) => [-node.id, faces(node)])]), work);
      };
    }
    yield (work) => eliminated(top, dice, work);
    const rising = inRisingOrder(graph, top, dice);
    if (rising) yield (work) => eliminated(rising, dice, work);
  }

  function* waysToRoll(program, roots, dice, known) {
    const graph = new Graph(program, known);
    const nodes = graph.of(roots);
    const top = graph.make("roots", [...new Set(nodes.filter((node) => node.dice))]);
    const places = nodes.map((node) => top.args.indexOf(node));
    for (const way of top.dice ? waysOf(graph, top, dice) : [() => [[[], 1n]]]) {
      yield (work) => way(work).map(([row, weight]) => [nodes.map((node, at) => (node.dice ? row[places[at]] : node.value)), weight]);
    }
  }

  /**
   * Returns the [values, weight] of each row that the `roots` of a rule can take. `dice` has each [face, weight] by variable.
   * Any of its `forms` will do whose `doubt` no roll makes true. The last has no doubt.
   */
  function distribution(forms, dice, known, report = () => {}) {
    function* ways() {
      for (const form of forms) {
        let isSure = form.doubt === undefined || null;
        for (const way of waysToRoll(form, form.roots, dice, known)) {
          yield (work) => {
            isSure ??= firstToFinish(waysToRoll(form, [form.doubt], dice, known), work).every(([[doubt]]) => !doubt);
            return isSure ? way(work) : null;
          };
        }
      }
    }
    return firstToFinish(ways(), { done: 0, room: FIRST_ROOM, report }, false);
  }

  return { distribution, waysToRoll };
})();
