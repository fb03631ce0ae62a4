// Does exact arithmetic on numbers that are known only to lie within a range. terms/ranges.py is its twin.
// An end is a fraction {n, d} with a side `e`: 1 is just above it, -1 just below, and 0 on it. Infinity has d = 0.
aswritten.ranges = (() => {
  const { fraction, floordiv } = aswritten.fractions;

  /** A value that is not known. It holds at least two values; one alone is a plain boolean, BigInt or fraction. */
  class Range {
    constructor(low, high, whole) {
      this.low = low;
      this.high = high;
      this.whole = whole;
    }
  }

  const EITHER = new Range();
  const [BOTTOM, ZERO, TOP] = [{ n: -1n, d: 0n, e: 0 }, { n: 0n, d: 1n, e: 0 }, { n: 1n, d: 0n, e: 0 }];
  const isOpen = (value) => value instanceof Range;
  const sign = (n) => (n > 0n) - (n < 0n);
  const end = (number, e = 0) => (typeof number === "bigint" ? { n: number, d: 1n, e } : { n: number.n, d: number.d, e });
  const reduced = (n, d, e) => (d === 1n ? { n, d, e } : end(fraction(n, d), e));
  const isWhole = (value) => typeof value === "bigint" || value.whole === true;
  const lowOf = (value) => (isOpen(value) ? value.low : end(value));
  const highOf = (value) => (isOpen(value) ? value.high : end(value));

  function compare(a, b) {
    const x = a.d === b.d ? a.n : a.n * b.d;
    const y = a.d === b.d ? b.n : b.n * a.d;
    return x < y ? -1 : x > y ? 1 : a.e - b.e;
  }

  const least = (a, b) => (compare(a, b) <= 0 ? a : b);
  const most = (a, b) => (compare(a, b) >= 0 ? a : b);
  const negated = ({ n, d, e }) => ({ n: -n, d, e: -e });
  const roundedDown = (a) => (a.d && (a.d > 1n || a.e) ? end(floordiv(a.n, a.d) - (a.d === 1n && a.e < 0 ? 1n : 0n)) : a);
  const plus = (a, b) => (!a.d ? a : !b.d ? b : reduced(a.n * b.d + b.n * a.d, a.d * b.d, Math.sign(a.e + b.e)));

  /** Returns the numbers between two ends: a Range, one number, or null if there is none. */
  function between(from, to, whole) {
    const low = whole && (from.d > 1n || from.e) ? negated(roundedDown(negated(from))) : from;
    const high = whole ? roundedDown(to) : to;
    const order = compare(low, high);
    if (order) return order < 0 ? new Range(low, high, whole) : null;
    return whole ? low.n : { n: low.n, d: low.d };
  }

  const within = (value, low, high) => between(most(lowOf(value), low), least(highOf(value), high), isWhole(value));
  const below = (a, b) => compare(highOf(a), lowOf(b)) < 0;
  const isBoolean = (value) => value === EITHER || typeof value === "boolean";
  const disjoint = (a, b) => (isBoolean(a) ? a !== b && a !== EITHER && b !== EITHER : below(a, b) || below(b, a));

  function either(a, b) {
    if (a === b) return a;
    if (isBoolean(a)) return EITHER;
    return between(least(lowOf(a), lowOf(b)), most(highOf(a), highOf(b)), isWhole(a));
  }

  function times(a, b, e) {
    return a.d && b.d ? reduced(a.n * b.n, a.d * b.d, e) : [BOTTOM, ZERO, TOP][sign(a.n * b.n) + 1];
  }

  function product(a, b) {
    if (!isOpen(a) && isOpen(b)) return product(b, a);
    // An end stays excluded only when it is scaled by a known number.
    const corner = (x, y) => times(x, y, isOpen(b) ? 0 : x.e * sign(y.n));
    const corners = [lowOf(a), highOf(a)].flatMap((x) => [corner(x, lowOf(b)), corner(x, highOf(b))]);
    return between(corners.reduce(least), corners.reduce(most), isWhole(a));
  }

  const real = (a) => between(lowOf(a), highOf(a), false);
  const floor = (a) => between(roundedDown(lowOf(a)), roundedDown(highOf(a)), true);

  function quotient(a, b) {
    const [low, high] = [lowOf(b), highOf(b)];
    if (!low.n && !high.n) return fraction(0n);
    const inverse = ({ n, d }) => end(fraction(d, n));
    const crossesZero = low.n <= 0n && high.n >= 0n;
    return product(real(a), crossesZero ? new Range(BOTTOM, TOP, false) : between(inverse(high), inverse(low), false));
  }

  const OPERATIONS = {
    not: () => EITHER,
    eq: (a, b) => (disjoint(a, b) ? false : EITHER),
    lt: (a, b) => (below(a, b) ? true : compare(lowOf(a), highOf(b)) >= 0 ? false : EITHER),
    add: (a, b) => between(plus(lowOf(a), lowOf(b)), plus(highOf(a), highOf(b)), isWhole(a)),
    sub: (a, b) => between(plus(lowOf(a), negated(highOf(b))), plus(highOf(a), negated(lowOf(b))), isWhole(a)),
    mul: product,
    div: quotient,
    floordiv: (a, b) => floor(quotient(a, b)),
    mod: (_, b) => between(least(plus(lowOf(b), end(1n)), ZERO), most(plus(highOf(b), end(-1n)), ZERO), true),
    real,
    floor,
  };

  /** Returns the value that is nearest to `target`. Beside an excluded end, it goes in steps of 1/`fineness`, or finer. */
  function nearest(value, target, fineness = 1n) {
    if (!isOpen(value)) return value;
    if (value === EITHER) return target;
    const found = most(value.low, least(value.high, end(target)));
    if (!found.e) return between(found, found, value.whole);
    for (let parts = fineness; ; parts *= 2n) {
      const side = BigInt(found.e);
      const step = fraction(side * (floordiv(side * found.n * parts, found.d) + 1n), parts);
      if (!disjoint(value, step)) return step;
    }
  }

  return { EITHER, BOTTOM, TOP, OPERATIONS, isOpen, isBoolean, end, lowOf, highOf, between, within, disjoint, either, nearest };
})();
