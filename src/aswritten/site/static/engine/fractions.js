// Does exact arithmetic. An integer is a BigInt, and a fraction is {n, d} in lowest terms with d > 0.
"use strict";

aswritten.fractions = (() => {
  const magnitude = (a) => (a < 0n ? -a : a);

  function fraction(n, d = 1n) {
    if (d === 0n) return { n: 0n, d: 1n }; // As in the terms; `fails` says that Python would have raised.
    if (d === 1n) return { n, d };
    let [a, b] = [magnitude(n), magnitude(d)];
    while (b) [a, b] = [b, a % b];
    const divisor = d < 0n ? -a : a;
    return { n: n / divisor, d: d / divisor };
  }

  // BigInt's own / and % round towards zero, and Python's round down.
  function mod(a, b) {
    const rest = b === 0n ? 0n : a % b;
    return rest !== 0n && rest < 0n !== b < 0n ? rest + b : rest;
  }

  const floordiv = (a, b) => (b === 0n ? 0n : (a - mod(a, b)) / b);
  const less = (a, b) => a.n * b.d < b.n * a.d;

  /** Reads "3", "-2.5", "2,5" and "7/2"; anything else gives undefined. */
  function parse(text) {
    const [, sign, whole, decimals = "", below = "1"] = /^([-+]?)(\d+)(?:[.,](\d+)|\/(0*[1-9]\d*))?$/.exec(text) ?? [];
    if (whole === undefined) return undefined;
    const n = BigInt(whole + decimals);
    return fraction(sign === "-" ? -n : n, BigInt(below) * 10n ** BigInt(decimals.length));
  }

  /** Writes a decimal if this many places are enough, and otherwise a fraction. */
  function show({ n, d }, point = ".", places = 4) {
    if (d === 1n) return `${n}`;
    const scale = 10n ** BigInt(places);
    if (scale % d) return `${n}/${d}`;
    const digits = `${(magnitude(n) * scale) / d}`.padStart(places + 1, "0");
    return `${n < 0n ? "-" : ""}${digits.slice(0, -places)}${point}${digits.slice(-places).replace(/0+$/, "")}`;
  }

  return { fraction, mod, floordiv, less, parse, show };
})();
