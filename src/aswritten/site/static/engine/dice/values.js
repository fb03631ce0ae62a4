// The values of the dice engine: a BigInt, which is 0n or 1n for a boolean, a fraction that is not whole, or an array.
aswritten.values = (() => {
  const { fraction, mod, floordiv } = aswritten.fractions;
  const NEVER = [1n << 62n, 0n];
  const areWhole = (a, b) => typeof a === "bigint" && typeof b === "bigint";
  const real = (a) => (a.d ? a : { n: a, d: 1n });
  const plain = (a) => (typeof a === "boolean" ? BigInt(a) : a.d === 1n ? a.n : a);
  const exactly = (whole, broken) => (a, b) => (areWhole(a, b) ? whole(a, b) : plain(broken(real(a), real(b))));
  const add = exactly((a, b) => a + b, (a, b) => fraction(a.n * b.d + b.n * a.d, a.d * b.d));
  const mul = exactly((a, b) => a * b, (a, b) => fraction(a.n * b.n, a.d * b.d));
  const keyOf = (a) => (typeof a === "bigint" ? `${a}` : a.d ? `${a.n}/${a.d}` : `[${a.map(keyOf)}]`);

  function compare(a, b) {
    if (areWhole(a, b)) return (a > b) - (a < b);
    if (!Array.isArray(a)) return compare(real(a).n * real(b).d, real(b).n * real(a).d);
    for (let at = 0; at < a.length && at < b.length; at++) if (compare(a[at], b[at])) return compare(a[at], b[at]);
    return a.length - b.length;
  }

  const bit = (truth) => (truth ? 1n : 0n);
  const least = (all) => all.reduce((a, b) => (compare(a, b) < 0 ? a : b));
  const most = (all) => all.reduce((a, b) => (compare(a, b) > 0 ? a : b));

  /** Each takes the operands and the node's own value. That of a sort is the slice of it that is kept. */
  const OPERATIONS = {
    sum: (all) => all.reduce(add),
    and: least,
    or: most,
    min: least,
    max: most,
    sort: (all, slice) => all.flat().sort(compare).slice(...slice),
    not: ([a]) => bit(!a),
    ite: ([test, a, b]) => (test ? a : b),
    eq: ([a, b]) => bit(!compare(a, b)),
    given: ([a, b]) => bit(!compare(a, b)),
    lt: ([a, b]) => bit(compare(a, b) < 0),
    add: ([a, b]) => add(a, b),
    sub: ([a, b]) => add(a, mul(b, -1n)),
    mul: ([a, b]) => mul(a, b),
    times: ([a], factor) => mul(a, factor),
    div: ([a, b]) => plain(fraction(real(a).n * real(b).d, real(a).d * real(b).n)),
    floordiv: ([a, b]) => floordiv(a, b),
    mod: ([a, b]) => mod(a, b),
    real: ([a]) => a,
    floor: ([a]) => floordiv(real(a).n, real(a).d),
    case: ([test, a], at) => (test ? [BigInt(at), a] : NEVER),
    taken: ([a]) => a[1],
    single: ([a]) => [a],
    at: ([a], at) => a.at(at),
  };

  return { OPERATIONS, add, mul, compare, keyOf, plain, least, most };
})();
