// Tells how terms behave over the tails of exploding dice. dice/tails.py is its twin, and says more.
aswritten.Tails = (() => {
  const { ranges, Partial } = aswritten;
  const { isOpen } = ranges;
  const [MOST_STEPS, MOST_SPLITS, FURTHER] = [200000, 3, [0, 5, 25]];
  const [CONSTANT, LINEAR, OTHER] = [0, 1, 2];
  const from = (low) => ranges.between(ranges.end(BigInt(low)), ranges.TOP, true);
  const startOf = ({ n, sides, explodes }) => sides * (explodes + 1) + n;

  function degreesIn({ graph, values }, die) {
    const degrees = [];
    for (const [at, [op, test]] of graph.nodes.entries()) {
      const own = graph.inputs[at].map((each) => degrees[each]);
      if (op === "ite" && !isOpen(values[test])) degrees.push(own[values[test] ? 1 : 2]);
      else if (!isOpen(values[at]) || !own.some(Boolean)) degrees.push(at === die ? LINEAR : CONSTANT);
      else if (["add", "sub", "real", "ite"].includes(op)) degrees.push(Math.max(...own));
      else degrees.push(op === "mul" || (op === "div" && !own[1]) ? Math.min(own[0] + own[1], OTHER) : OTHER);
    }
    return degrees;
  }

  return class Tails {
    /** `dice` and `values` go by the page's own slots, which the variables among these nodes name. */
    constructor({ nodes, unbounded }, roots, dice, values) {
      const slots = new Map([...nodes.keys()].filter((at) => nodes[at][0] === "var").map((slot) => [nodes[slot][2], slot]));
      const rangeOf = (own) => (dice.get(own)?.explodes ? from(dice.get(own).n) : values[own]);
      const whole = Partial.of(nodes, [...slots].map(([own, slot]) => ({ slot, range: rangeOf(own) })));
      Object.assign(this, { nodes, unbounded, roots, dice, slots, whole, steps: 0, exploding: [...dice].filter(([, { explodes }]) => explodes) });
    }

    /** Returns the dice, with an `edge` for each whose tail changes nothing. */
    idle() {
      const edged = this.exploding.map(([own, dice]) => [own, { ...dice, edge: Math.min(startOf(dice), dice.n * dice.sides * (dice.explodes + 1)) }]);
      return new Map([...this.dice, ...edged.filter(([own, { edge }]) => this.keepsTo(CONSTANT, own, edge))]);
    }

    /** Returns the dice, followed so far that they give the mean, or null. */
    linear() {
      if (this.whole.behind(this.roots).some((at) => this.nodes[at][0] === "var" && !this.dice.has(this.nodes[at][2]))) return null;
      const found = new Map(this.dice);
      for (const [own, dice] of this.exploding) {
        const tries = FURTHER.map((more) => ({ ...dice, explodes: Math.min(100, dice.explodes + more), high: undefined, isForMean: true }));
        const far = tries.find((each) => this.keepsTo(LINEAR, own, startOf(each)));
        if (!far) return null;
        found.set(own, far);
      }
      return found;
    }

    keepsTo(degree, own, start) {
      const die = this.slots.get(own);
      const holds = (before, change, splits) => {
        if (this.steps > MOST_STEPS) return false;
        this.steps += this.nodes.length;
        const partial = before.with([change]);
        const degrees = degreesIn(partial, die);
        if (this.roots.every((root) => degrees[root] <= degree)) return true;
        const [, test] = partial.behind(this.roots).map((at) => (degrees[at] ? this.nodes[at] : [])).find(([op, each]) => op === "ite" && isOpen(partial.values[each]) && !degrees[each]) ?? [];
        return splits > 0 && test !== undefined && [true, false].every((each) => holds(partial, [test, each], splits - 1));
      };
      return this.unbounded.includes(own) && (die === undefined || holds(this.whole, [die, from(start)], MOST_SPLITS));
    }
  };
})();
