// Evaluates the terms that site/export_terms.py wrote. It knows operators, and no rule of any game.
aswritten.Evaluator = (() => {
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

  function initial([op, sort, value]) {
    if (op === "var") return BLANK[sort];
    if (op !== "const") return undefined;
    return sort === "bool" ? value : sort === "int" ? BigInt(value) : parse(value);
  }

  return class {
    constructor(nodes) {
      this.nodes = nodes;
      this.values = nodes.map(initial);
      this.operations = [...nodes.keys()].filter((at) => this.values[at] === undefined);
    }

    /** A slot that admits one value only is a constant, which other terms share. */
    set(at, value) {
      if (this.nodes[at][0] === "var") this.values[at] = value;
    }

    run(operations = this.operations) {
      for (const at of operations) this.values[at] = apply(this.nodes[at], this.values);
    }

    /** Returns the operations before `end` that must run again when these variables change. */
    affectedBy(variables, end) {
      const changed = new Set(variables);
      const touched = (at) => at < end && this.nodes[at].some((argument) => changed.has(argument));
      return this.operations.filter((at) => touched(at) && changed.add(at));
    }
  };
})();
