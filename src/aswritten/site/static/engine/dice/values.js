// The values of the dice engine. Each has one form: a Number if it is a safe integer, and 0 or 1 for a boolean;
// a BigInt if it is larger; a fraction if it is not whole; or an array. Weights are always BigInts.
aswritten.values = (() => {
  const { fraction, mod, floordiv } = aswritten.fractions;
  const NEVER = [Number.MAX_SAFE_INTEGER, 0];
  const areSmall = (a, b) => typeof a === "number" && typeof b === "number";
  /** Returns a number in the form that the page has. */
  const wide = (a) => (typeof a === "number" ? BigInt(a) : a);
  const real = (a) => (a.d ? a : { n: wide(a), d: 1n });
  const plain = (a) => (a.d ? (a.d === 1n ? plain(a.n) : a) : Number.isSafeInteger(Number(a)) ? Number(a) : a);
  const exactly = (operation, a, b) => plain(operation(real(a), real(b)));
  const sum = (a, b) => fraction(a.n * b.d + b.n * a.d, a.d * b.d);
  const product = (a, b) => fraction(a.n * b.n, a.d * b.d);
  const add = (a, b) => (areSmall(a, b) && Number.isSafeInteger(a + b) ? a + b : exactly(sum, a, b));
  // Adding 0 turns -0 into 0.
  const mul = (a, b) => (areSmall(a, b) && Number.isSafeInteger(a * b) ? a * b + 0 : exactly(product, a, b));
  const keyOf = (a) => (typeof a !== "object" ? `${a}` : a.d ? `${a.n}/${a.d}` : `[${a.map(keyOf)}]`);

  function compare(a, b) {
    if (areSmall(a, b)) return a < b ? -1 : a > b ? 1 : 0;
    if (!Array.isArray(a)) return Math.sign(Number(real(a).n * real(b).d - real(b).n * real(a).d));
    for (let at = 0; at < a.length && at < b.length; at++) {
      const order = compare(a[at], b[at]);
      if (order) return order;
    }
    return a.length - b.length;
  }

  const lesser = (a, b) => (compare(a, b) < 0 ? a : b);
  const greater = (a, b) => (compare(a, b) > 0 ? a : b);
  const least = (all) => all.reduce(lesser);
  const most = (all) => all.reduce(greater);

  /** Each takes the operands and the node's own value, and keeps no hold of them. The value of a sort is the slice that is kept. */
  const OPERATIONS = {
    sum: (all) => all.reduce(add),
    and: least,
    or: most,
    min: least,
    max: most,
    sort: (all, slice) => [].concat(...all).sort(compare).slice(slice[0], slice[1]),
    not: (all) => (all[0] ? 0 : 1),
    ite: (all) => (all[0] ? all[1] : all[2]),
    eq: (all) => (compare(all[0], all[1]) ? 0 : 1),
    given: (all) => (compare(all[0], all[1]) ? 0 : 1),
    lt: (all) => (compare(all[0], all[1]) < 0 ? 1 : 0),
    add: ([a, b]) => add(a, b),
    sub: ([a, b]) => add(a, mul(b, -1)),
    mul: (all) => mul(all[0], all[1]),
    times: (all, factor) => mul(all[0], factor),
    div: ([a, b]) => exactly((p, q) => fraction(p.n * q.d, p.d * q.n), a, b),
    floordiv: ([a, b]) => (b === 1 ? a : plain(floordiv(wide(a), wide(b)))),
    mod: ([a, b]) => plain(mod(wide(a), wide(b))),
    real: ([a]) => a,
    floor: ([a]) => plain(floordiv(real(a).n, real(a).d)),
    case: (all, at) => (all[0] ? [at, all[1]] : NEVER),
    taken: (all) => all[0][1],
    single: (all) => [all[0]],
    at: (all, at) => all[0].at(at),
  };

  function hashOf(a) {
    if (typeof a === "number") return a | 0;
    if (!Array.isArray(a)) return Number(BigInt.asIntN(32, a.n ?? a));
    let hash = a.length;
    for (let at = 0; at < a.length; at++) hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + hashOf(a[at]);
    return hash >> 0;
  }

  /** Adds up the weights of equal rows. Keys of text would take most of the engine's time. */
  class Tally {
    rows = [];
    /** The number of values in the rows. */
    size = 0;
    #byHash = new Map();

    add(values, weight) {
      for (let hash = hashOf(values) & 0x3fffffff; ; hash = (hash + 0x9e3779b) & 0x3fffffff) {
        const old = this.#byHash.get(hash);
        if (old && compare(old[0], values)) continue;
        if (old) old[1] += weight;
        else {
          this.#byHash.set(hash, this.rows[this.rows.push([values.slice(), weight]) - 1]);
          for (const value of values) this.size += value.length ?? 1;
        }
        return;
      }
    }
  }

  return { OPERATIONS, Tally, add, mul, compare, keyOf, plain, wide, least, most };
})();
