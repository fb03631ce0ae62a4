// Splits the unknowns into cases until a query has one answer in each, which finds what a single pass misses.
// The cases cover every possibility. Some may be impossible, and past the limits some stay open.
aswritten.Cases = (() => {
  const { ranges, facts, fractions } = aswritten;
  const { BOTTOM, TOP, isOpen } = ranges;
  // The work is limited by cases and by terms evaluated, not by time, so that every device gives the same answer.
  const THOROUGH = { cases: 128, steps: 12000 };
  const QUICK = { cases: 24, steps: 2000 };
  const MOST_HALVED = 64n;

  /** Cuts a variable's range in two: at `cut` if that is inside, and else in the middle if it has few values. */
  function halves(range, cut) {
    if (ranges.isBoolean(range)) return [false, true];
    const { low, high, whole } = range;
    const starts = cut ? [cut, { ...cut, e: 1 - cut.e }] : [];
    if (whole && low.d && high.d && high.n - low.n <= MOST_HALVED) starts.push(ranges.end(fractions.floordiv(low.n + high.n, 2n), 1));
    const partsAt = (start) => [ranges.within(range, BOTTOM, { ...start, e: start.e - 1 }), ranges.within(range, start, TOP)];
    return starts.map(partsAt).find((parts) => !parts.includes(null));
  }

  /** Returns where an operation's open input must be cut for the result to be cut at `cut`. */
  function cutBelow(op, cut, known, isFirst) {
    if (!cut || op === "real" || op === "floor") return cut;
    const inverse = { add: "sub", mul: "div", sub: isFirst ? "add" : "sub" }[op];
    if (!inverse || isOpen(known)) return null;
    const operands = op === "sub" && !isFirst ? [ranges.end(known), cut] : [cut, ranges.end(known)];
    return ranges.end(aswritten.evaluator.apply([inverse, 0, 1], operands), cut.e);
  }

  /** Picks a term below `root` and the values to suppose for it. Any pick is sound; a good one needs fewer cases. */
  function forkBelow({ graph, given, values }, root) {
    const seen = new Set();
    function search(at, cut) {
      if (!isOpen(values[at]) || seen.has(at)) return null;
      seen.add(at);
      const op = graph.nodes[at][0];
      const inputs = graph.inputs[at];
      if (op === "var") {
        const guard = graph.guards.get(at);
        const mayBeBlank = guard && isOpen(values[guard.slot]) && (guard.range === true || ranges.disjoint(values[guard.slot].low.n, guard.range));
        if (mayBeBlank) return search(guard.slot, guard.range !== true && ranges.lowOf(guard.range));
        const parts = halves(given[at], cut);
        return parts && { at, parts };
      }
      if (op === "ite") return isOpen(values[inputs[0]]) ? search(inputs[0]) : search(inputs[values[inputs[0]] ? 1 : 2], cut);
      const compares = (op === "lt" || op === "eq") && !ranges.isBoolean(values[inputs[0]]);
      for (let position = 0; position < inputs.length; position++) {
        const input = inputs[position];
        if (!isOpen(values[input])) continue;
        const other = values[inputs[1 - position]];
        const fork = search(input, compares ? !isOpen(other) && ranges.end(other, position) : cutBelow(op, cut, other, position === 0));
        if (fork) return fork;
      }
      return compares ? { at, parts: [false, true] } : null;
    }
    return search(root);
  }

  /** Runs a query in one case. A query gets `read`, which gives a term's value or UNKNOWN, and `values` to look at only. */
  function examine(query, partial, forks, among) {
    const open = [];
    const read = (at) => (isOpen(partial.values[at]) ? open.push(at) && facts.UNKNOWN : partial.values[at]);
    const found = query(read, partial.values);
    return { partial, forks, found, key: facts.keyOf(found), open, live: partial.behind(open, among) };
  }

  return class Cases {
    constructor(root, list) {
      this.root = root;
      this.list = list;
    }

    /** With `quick` it gives up sooner. It also does once two answers that `counts` picks are found to differ, and at once on one that `ends` picks. */
    static of(root, query, { quick = false, counts = () => false, ends = () => false } = {}) {
      let most = quick ? QUICK : THOROUGH;
      const queue = [examine(query, root, [])];
      const list = [];
      let steps = 0;
      while (queue.length) {
        const each = queue.shift();
        let fork = null;
        if (steps < most.steps && list.length + queue.length + 1 < most.cases) for (const at of each.open) fork ??= forkBelow(each.partial, at);
        if (!each.open.length && counts(each.found) && list.some(({ open, key, found }) => !open.length && key !== each.key && counts(found))) most = QUICK;
        if (!each.open.length && ends(each.found)) return new Cases(root, [...list, each, ...queue]);
        if (!fork) list.push(each);
        for (const value of fork?.parts ?? []) {
          queue.push(examine(query, each.partial.with([[fork.at, value]], each.live), [...each.forks, fork.at], each.live));
          steps += each.live.length;
        }
      }
      return new Cases(root, list);
    }

    /** Tells whether a term may be true. It is false only if every case rules that out. */
    static mayHold(root, term) {
      return Cases.of(root, (read) => read(term), { ends: (found) => found }).list.some(({ found }) => found);
    }

    /** Puts a query that reads no other terms to the same cases, and drops those in which it returns undefined. */
    asked(query) {
      const list = this.list.map(({ partial, forks, live }) => examine(query, partial, forks, live));
      return new Cases(this.root, list.filter(({ found }) => found !== undefined));
    }

    /** Returns the answer that all cases share, or the part of it that `pick` takes. Otherwise it is UNKNOWN. */
    shared(pick = (found) => found) {
      const [first = facts.UNKNOWN, ...others] = this.list.map(({ found }) => pick(found));
      return facts.isKnown(first) && others.every((each) => facts.keyOf(each) === facts.keyOf(first)) ? first : facts.UNKNOWN;
    }

    /** Returns the unknowns, each with its `slots`, that may change the answer alone. It never omits one that can. */
    mattering(unknowns) {
      if (!unknowns.length) return [];
      const bitOf = new Map(unknowns.flatMap(({ slots }, at) => slots.map((slot) => [slot, 1n << BigInt(at)])));
      const bitsIn = (terms) => terms.reduce((bits, at) => (bitOf.has(at) ? bits | bitOf.get(at) : bits), 0n);
      const bitsBehind = new Map();
      for (const at of this.list.flatMap(({ forks }) => forks)) {
        if (!bitsBehind.has(at)) bitsBehind.set(at, bitsIn(bitOf.has(at) ? [at] : this.root.behind([at])));
      }
      let found = this.list.reduce((bits, { live }) => bits | bitsIn(live), 0n);
      // One unknown leads from one case to another only if it is behind everything that tells the two apart.
      this.list.forEach((a, position) => {
        let suspects = a.forks.reduce((bits, at) => bits | bitsBehind.get(at), 0n) & ~found;
        for (let other = 0; other < position && suspects; other++) {
          const b = this.list[other];
          if (a.key === b.key && !a.open.length && !b.open.length) continue;
          let bits = suspects;
          for (const at of a.forks) {
            const mine = a.partial.given[at];
            const theirs = b.partial.given[at];
            if (bits && mine !== theirs && theirs !== null && ranges.disjoint(mine, theirs)) bits &= bitsBehind.get(at);
          }
          found |= bits;
          suspects &= ~bits;
        }
      });
      return unknowns.filter((_, at) => (found >> BigInt(at)) & 1n);
    }
  };
})();
