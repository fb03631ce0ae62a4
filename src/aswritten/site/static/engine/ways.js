// Finds the fewest and nearest changes to the known facts that turn a refusal into a result that permits.
aswritten.ways = (() => {
  const { facts, ranges, Cases, Situation } = aswritten;
  const { UNKNOWN } = facts;
  const MOST_WAYS = 5;
  const MOST_CHANGES = 4;
  const MOST_SETS = 1500;
  const MOST_REPLAYS = 8;

  function* subsets(items, size, from = 0) {
    if (!size) return yield [];
    for (let at = from; at < items.length; at++) for (const rest of subsets(items, size - 1, at + 1)) yield [items[at], ...rest];
  }

  const goalOf = ({ applies, permitted }) => (read) => (read(applies) ? read(permitted) : false);
  const asFloat = (number) => (typeof number === "object" ? Number(number.n) / Number(number.d) : Number(number));
  const isNumber = (value) => typeof value === "bigint" || Boolean(value?.d);

  /** Moves a new value on to the next multiple that its shape allows. */
  function onStep({ shape, value: old }, value) {
    const step = BigInt((shape.inner ?? shape).step ?? 1);
    if (step === 1n || value === null) return value;
    const below = aswritten.fractions.floordiv(value, step) * step;
    return below < value && !(old > value) ? below + step : below;
  }

  /** A number is as far as it has moved, and any other change is one step. */
  function distanceOf(changes) {
    const moved = ({ node, value }) => !(node.shape.inner ?? node.shape).members && isNumber(value) && isNumber(node.value);
    return changes.reduce((sum, each) => sum + (moved(each) ? Math.abs(asFloat(each.value) - asFloat(each.node.value)) : 1), 0);
  }

  /** Puts the changed facts to the rule as a reader would. Returns the way, or null if nothing shows that it can help. */
  function replayed(situation, changes) {
    const isChanged = ([path]) => changes.some(({ node }) => path === node.path || path.startsWith(`${node.path}.`));
    const written = changes.flatMap(({ node, value }) => facts.entriesOf(node.shape, value, node.path));
    const entries = new Map([...situation.entries.filter((entry) => !isChanged(entry)), ...written]);
    const other = new Situation(situation.rule, situation.program, entries);
    if (other.problems.size) return null;
    const goal = goalOf(other.program);
    const { list } = Cases.of(other.partial, goal);
    if (!other.witness(other.partial, list.filter(({ found }) => found), (values) => goal((at) => values[at]))) return null;
    const sure = list.every(({ found, open }) => found === true && !open.length);
    return { changes, entries, sure, distance: distanceOf(changes) };
  }

  /** Returns the nearest way that changes just these facts, or null. */
  function changing(situation, nodes) {
    const { values } = situation.partial;
    const root = situation.without(nodes);
    const hopeful = Cases.of(root, goalOf(situation.program)).list.filter(({ found }) => found);
    const candidates = hopeful.map(({ partial }) => {
      const near = (slot) => (partial.given[slot] === null ? values[slot] : ranges.nearest(partial.given[slot], values[slot], 10n));
      return nodes.map((node) => ({ node, value: onStep(node, facts.decode(node.shape, node.tree, near)) }));
    });
    const whole = candidates.filter((changes) => changes.every(({ node, value }) => facts.keyOf(value) !== facts.keyOf(node.value)));
    for (const changes of whole.sort((a, b) => distanceOf(a) - distanceOf(b)).slice(0, MOST_REPLAYS)) {
      const way = replayed(situation, changes);
      if (way) return way;
    }
    return null;
  }

  /** Yields each list without one of its items, and each optional record as None. */
  function* removals(situation) {
    for (const node of situation.walk()) {
      const { shape, value } = node;
      if (facts.isLeaf(node)) continue;
      if (shape.inner) yield { node, value: null };
      for (const at of shape.item ? value.keys() : []) yield { node, value: value.filter((_, each) => each !== at), removed: at };
    }
  }

  /** Returns the `ways`, nearest first. With none, `hopeless` says whether it is proved that no change helps. */
  function* search(situation) {
    const { program, leaves } = situation;
    const known = leaves.filter(({ value }) => value !== UNKNOWN);
    const anything = situation.without(situation.walk(() => true));
    if (!Cases.of(anything, goalOf(program)).list.some(({ found }) => found)) return { ways: [], hopeless: true };
    const behind = new Set(situation.without(known).behind([program.applies, program.permitted]));
    const movable = known.filter(({ shape, slots }) => !facts.hasParts(shape.inner ?? shape) && slots.some((slot) => behind.has(slot)));
    const found = new Map();
    const keep = (way) => way && found.set(facts.keyOf([...way.entries].sort()), way);
    for (const removal of removals(situation)) yield keep(replayed(situation, [removal]));
    let sets = 0;
    for (let size = 1; size <= MOST_CHANGES && (size === 1 || !found.size); size++) {
      for (const nodes of subsets(movable, size)) {
        if (sets++ >= MOST_SETS) break;
        yield keep(changing(situation, nodes));
      }
    }
    return { ways: [...found.values()].sort((a, b) => b.sure - a.sure || a.distance - b.distance).slice(0, MOST_WAYS), hopeless: false };
  }

  return { search };
})();
