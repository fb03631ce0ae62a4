// Works out a procedure's state after one step, from the step's terms evaluated as far as the facts allow.
// A state has a value or a range for each slot, so it holds every state that the missing facts could give.
aswritten.states = (() => {
  const { facts, ranges, Cases } = aswritten;
  const { UNKNOWN } = facts;
  const { isOpen } = ranges;
  const MOST_MISSING = 3;
  const layouts = new WeakMap();

  /** This stands for the state under readings that do not allow one of the steps. */
  const NONE = { key: "none" };

  /** Returns the state's `tree` with positions in place of terms, the `terms` by position, and the `bounds` of each. */
  function layoutOf({ program, signature }) {
    if (!layouts.has(program)) {
      const terms = [];
      const numbered = (tree) => (Array.isArray(tree) ? tree.map(numbered) : terms.push(tree) - 1);
      const tree = numbered(program.result);
      const bounds = new Map(facts.variablesOf(signature.result, tree).map(({ slot, range }) => [slot, range]));
      layouts.set(program, { tree, terms, bounds, before: program.isStart ? [] : facts.termsIn(program.facts[0]) });
    }
    return layouts.get(program);
  }

  /** Returns the changes that put a step's terms into this state. */
  function slotsIn(step, { slots }) {
    const { before, bounds } = layoutOf(step);
    return before.map((slot, at) => [slot, slots[at] ?? bounds.get(at)]);
  }

  /** Follows a term through each `ite` whose condition is known. */
  function resolved({ graph, values }, term) {
    let at = term;
    for (let node = graph.nodes[at]; node[0] === "ite" && !isOpen(values[node[1]]); node = graph.nodes[at]) at = node[values[node[1]] ? 2 : 3];
    return at;
  }

  /** Splits the unknowns into cases of [whether the step applies, the state, whether it is the end]. */
  function casesOf(situation, partial) {
    const { program, signature } = situation;
    const { tree, terms, before } = layoutOf(situation);
    // What the step hands on untouched is no reason to ask for a fact.
    const isKept = terms.map((term, at) => isOpen(partial.values[term]) && resolved(partial, term) === before[at]);
    const query = (read, values) => {
      const applies = values[program.fails] !== true && read(program.applies);
      return applies ? [applies, facts.decode(signature.result, tree, (at) => (isKept[at] ? UNKNOWN : read(terms[at]))), read(program.over)] : [false];
    };
    // With many of the step's own facts still to come, as in an empty form, more cases would decide nothing.
    const quick = situation.gaps.filter(({ slots }) => !before.includes(slots[0])).length > MOST_MISSING;
    return Cases.of(partial, query, { quick, counts: ([applies]) => applies });
  }

  const either = (a, b) => (a === null || a === b ? b : b === null ? a : ranges.either(a, b));
  const known = (value) => (isOpen(value) ? UNKNOWN : value);
  const keyOf = (value) => (isOpen(value) ? `${facts.keyOf(value.low)} ${value.low?.e} ${facts.keyOf(value.high)} ${value.high?.e}` : facts.keyOf(value));

  /** Returns the state that these cases lead to. It is `sure` if no missing fact can undo a step so far. */
  function after(situation, cases, previous) {
    const { tree, terms, bounds } = layoutOf(situation);
    const shape = situation.signature.result;
    const applying = cases.list.filter(({ found }) => found[0]);
    if (!applying.length) return NONE;
    // A slot that counts in no case, such as one behind a None, stays null.
    const joined = terms.map(() => null);
    for (const { values } of applying.map(({ partial }) => partial)) {
      facts.decode(shape, tree, (at) => {
        joined[at] = either(joined[at], values[terms[at]]);
        return known(values[terms[at]]);
      });
    }
    const bounded = (value, range) => (!isOpen(value) || ranges.isBoolean(value) ? value : (ranges.within(value, ranges.lowOf(range), ranges.highOf(range)) ?? range));
    const slots = joined.map((value, at) => bounded(value, bounds.get(at)));
    const value = facts.decode(shape, tree, (at) => known(slots[at] ?? bounds.get(at)));
    const over = new Cases(cases.root, applying).shared((found) => found[2]);
    const sure = cases.list.every(({ found }) => found[0] === true) && (!previous || (previous.sure && previous.over === false));
    return { slots, value, over, sure, key: `${slots.map(keyOf)} ${over} ${sure}` };
  }

  /** Returns a state that holds all of these. */
  const union = (all) => ({ slots: all[0].slots.map((_, at) => all.reduce((found, { slots }) => either(found, slots[at]), null)) });

  return { NONE, layoutOf, slotsIn, casesOf, after, union };
})();
