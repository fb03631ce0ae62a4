// Evaluates the terms that site/export_terms.py wrote, on known values. It knows operators, and no rule of any game.
aswritten.evaluator = (() => {
  const { fraction, mod, floordiv, less, parse } = aswritten.fractions;
  const BLANK = { bool: false, int: 0n, real: fraction(0n) };
  const isReal = (value) => typeof value === "object";

  function apply(node, values) {
    const a = values[node[1]];
    const b = values[node[2]];
    switch (node[0]) {
      case "ite":
        return a ? b : values[node[3]];
      case "not":
        return !a;
      case "and":
        for (let at = 1; at < node.length; at++) if (!values[node[at]]) return false;
        return true;
      case "or":
        for (let at = 1; at < node.length; at++) if (values[node[at]]) return true;
        return false;
      case "eq":
        return isReal(a) ? a.n === b.n && a.d === b.d : a === b;
      case "lt":
        return isReal(a) ? less(a, b) : a < b;
      case "add":
        return isReal(a) ? fraction(a.n * b.d + b.n * a.d, a.d * b.d) : a + b;
      case "sub":
        return isReal(a) ? fraction(a.n * b.d - b.n * a.d, a.d * b.d) : a - b;
      case "mul":
        return isReal(a) ? fraction(a.n * b.n, a.d * b.d) : a * b;
      case "div":
        return fraction(a.n * b.d, a.d * b.n);
      case "floordiv":
        return floordiv(a, b);
      case "mod":
        return mod(a, b);
      case "real":
        return fraction(a);
      case "floor":
        return floordiv(a.n, a.d);
    }
    throw new Error(`unknown operator ${node[0]}`);
  }

  /** Returns a constant's value, or what a variable holds while its fact is absent. */
  function initial([op, sort, value]) {
    if (op === "var") return BLANK[sort];
    if (op !== "const") return undefined;
    return sort === "bool" ? value : sort === "int" ? BigInt(value) : parse(value);
  }

  return { apply, initial };
})();
