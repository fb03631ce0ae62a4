// Rolls the dice of a graph by variable elimination. dice/elimination.py and dice/joins.py are its
// twins, and say more. A table has `rows` of [values, weight], and for each of its `columns` the [node, place] that it feeds.
aswritten.eliminated = (() => {
  const { Graph, pools } = aswritten;
  const { OPERATIONS, Tally, keyOf, compare } = aswritten.values;
  const { countOf } = Graph;
  const { below } = aswritten.guesses;
  const MOST_BYTES = 200e6;
  const MOST_MOVES = 500e3;
  const SMALLEST_POOL = 3;
  const isFold = ({ op }) => Graph.FOLDS.has(op);
  const gcd = (a, b) => (b ? gcd(b, a % b) : a);

  function listIn(map, key) {
    if (!map.has(key)) map.set(key, []);
    return map.get(key);
  }

  /** Runs a step's lines on one row with each of its partners. This is the inner loop, so it makes no new objects. */
  function meet(lines, registers, width, partners, weight, outputs, out) {
    const values = outputs.slice();
    for (let next = 0; next < partners.length; next++) {
      const partner = partners[next][0];
      for (let at = 0; at < partner.length; at++) registers[width + at] = partner[at];
      let isBorneOut = true;
      for (let line = 0; line < lines.length && isBorneOut; line++) {
        const { op, operation, args, operands, value, result } = lines[line];
        for (let at = 0; at < args.length; at++) operands[at] = registers[args[at]];
        registers[result] = operation(operands, value);
        isBorneOut = op !== "given" || registers[result] === 1;
      }
      if (!isBorneOut) continue;
      for (let at = 0; at < outputs.length; at++) values[at] = registers[outputs[at]];
      out.add(values, weight * partners[next][1]);
    }
  }

  class Elimination {
    constructor(top, dice, work) {
      const nodes = below(top);
      Object.assign(this, { top, dice, work, size: nodes.length, users: new Map(), drawn: new Map(), bytes: 0 });
      this.left = new Map(nodes.map((node) => [node, node.args.filter((arg) => arg.dice).length]));
      this.held = new Map(nodes.map((node) => [node, new Map()]));
      for (const node of nodes) for (const [at, arg] of node.args.entries()) listIn(this.users, arg).push([node, at]);
      this.places = nodes.reduce((most, { args }) => Math.max(most, args.length), 0);
    }

    rows() {
      for (const [, node] of [...this.left.keys()].map((node) => [countOf(node.dice), node]).sort(([a], [b]) => a - b)) {
        if (node.op === "die") {
          this.left.delete(node);
          const rows = this.dice.get(node.value).map(([face, weight]) => [[face], weight]);
          this.join({ columns: [], rows: [[[], 1n]], dice: 0n }, { columns: [this.users.get(node)], rows, dice: node.dice });
        } else if (this.left.has(node)) this.compute(node);
      }
      const { columns, rows } = this.held.get(this.top).get(0);
      const order = this.top.args.map((_, at) => columns.findIndex((slots) => slots.some(([, place]) => place === at)));
      return rows.map(([row, weight]) => [order.map((at) => row[at]), weight]);
    }

    compute(node) {
      const { left, drawn } = this;
      if (isFold(node)) this.findPools(node);
      const coming = node.args.filter((arg) => left.has(arg));
      const sources = new Set([node, ...coming].filter((each) => drawn.has(each)).map((each) => drawn.get(each)));
      const held = this.held.get(node);
      if (sources.size === 1 && !held.size && node !== this.top) return drawn.set(node, [...sources][0]);
      for (const arg of coming) while (left.has(arg)) this.draw(drawn.get(arg));
      while (left.has(node) && drawn.get(node)?.draws.length) this.draw(drawn.get(node));
      drawn.delete(node);
      const tables = [...new Set([...held].sort(([a], [b]) => a - b).map(([, table]) => table))];
      if (!isFold(node)) tables.sort((a, b) => a.rows.length - b.rows.length);
      if (left.has(node) && tables.length) tables.reduce((a, b) => this.join(a, b));
    }

    findPools(fold) {
      const alike = new Map();
      const tables = new Set(this.held.get(fold).values());
      for (const table of tables.size >= SMALLEST_POOL ? tables : []) {
        const users = table.columns.flatMap((slots, at) => slots.map(([node]) => [node, at])).sort(([a], [b]) => a.id - b.id);
        const folds = users.map(([node]) => node);
        if (!folds.every(isFold)) continue;
        const rows = table.rows.map(([row, weight]) => [users.map(([, at]) => row[at]), weight]).sort(compare);
        listIn(alike, `${folds.map(({ id }) => id)} ${keyOf(rows)}`).push({ table, folds, rows });
      }
      for (const members of alike.values()) {
        const [size, [{ folds, rows }]] = [members.length, members];
        if (size < SMALLEST_POOL || folds.some((each) => this.drawn.has(each))) continue;
        const sort = folds.find(({ op, args }) => op === "sort" && args.length === size);
        const draws = sort ? pools.byPositions(size, folds, rows, sort, this.users.get(sort).map(([node]) => node)) : pools.byFaces(size, folds, rows);
        if (draws) this.replace(members.map(({ table }) => table), draws);
        if (sort) this.left.delete(sort);
      }
    }

    replace(members, draws) {
      const pool = { id: -1, op: "state", draws };
      for (const [node, at] of members.flatMap(({ columns }) => columns.flat())) {
        this.held.get(node).delete(at);
        this.left.set(node, this.left.get(node) - 1);
      }
      for (const node of draws.flatMap(({ gives }) => gives)) {
        this.left.set(node, this.left.get(node) + isFold(node));
        this.drawn.set(node, pool);
      }
      const dice = members.reduce((bits, table) => bits | table.dice, 0n);
      this.held.set(pool, new Map([[0, { columns: [[[pool, 0]]], rows: [[[0], 1n]], dice }]]));
    }

    draw(pool) {
      const [table, { gives, moves }] = [this.held.get(pool).get(0), pool.draws.shift()];
      const column = table.columns.findIndex(([[node]]) => node === pool);
      table.columns[column] = [];
      this.places++;
      for (const node of gives) if (!isFold(node)) this.left.delete(node);
      const given = [pool.draws.length ? [[pool, 0]] : [], ...gives.map((node) => (isFold(node) ? [[node, this.places]] : this.users.get(node)))];
      const known = new Map();
      let count = 0;
      function partners(row) {
        const key = keyOf(row[column]);
        if (!known.has(key)) count += known.set(key, moves(row[column])).get(key).length;
        if (count > MOST_MOVES) throw { tooLarge: { dice: countOf(table.dice), states: count } };
        return known.get(key);
      }
      this.step(table, given, partners, table.dice);
    }

    join(a, b) {
      this.bytes -= b.bytes ?? 0;
      return this.step(a, b.columns, () => b.rows, a.dice | b.dice);
    }

    /** Lets each row of the table meet its partners, and adds up equal results. */
    step(table, theirs, partners, dice) {
      const { lines, registers, kept } = this.plan([...table.columns, ...theirs]);
      const [outputs, width, out] = [[...kept.keys()], table.columns.length, new Tally()];
      const pairs = table.rows.reduce((count, [row]) => count + partners(row).length, 0);
      const bits = table.rows[0][1].toString(16).length * 4;
      const operations = lines.reduce((count, { op, args }) => count + args.length + (op === "sort" ? 12 : 0), outputs.length);
      this.work.spend(pairs * (10 + operations + Math.floor(bits / 200)), { dice: countOf(dice), states: pairs });
      for (let done = 0; done < table.rows.length; done++) {
        const [row, weight] = table.rows[done];
        for (let at = 0; at < width; at++) registers[at] = row[at];
        meet(lines, registers, width, partners(row), weight, outputs, out);
        if (out.rows.length * (200 + bits / 4) + 8 * out.size > MOST_BYTES) throw { tooLarge: { dice: countOf(dice), states: out.rows.length } };
        if (done % 256 === 255) this.work.report(1 - this.left.size / this.size);
      }
      const { rows } = out;
      const common = rows.length < 100 && bits < 2000 ? rows.reduce((found, [, weight]) => gcd(found, weight), 0n) : 1n;
      for (const row of rows) row[1] /= common;
      const joined = { columns: [...kept.values()], rows, dice, bytes: rows.length * (200 + 8 * kept.size) };
      this.bytes += joined.bytes - (table.bytes ?? 0);
      if (this.bytes > MOST_BYTES) throw { tooLarge: { dice: countOf(dice), states: rows.length } };
      for (const [node, at] of joined.columns.flat()) this.held.get(node).set(at, joined);
      return joined;
    }

    /** Computes all that these columns allow. Values are known by their place in `registers`, the columns first. */
    plan(columns) {
      const [registers, lines, names, got, kept] = [columns.map(() => 0), [], new Map(), new Map(), new Map()];
      const queue = [];
      function give([node, at], register) {
        if (!got.has(node)) {
          got.set(node, new Map());
          queue.splice(queue.findLastIndex(({ id }) => id > node.id) + 1, 0, node);
        }
        got.get(node).set(at, register);
      }
      function line(op, args, value) {
        const text = `${op} ${args} ${value?.d ? keyOf(value) : value}`;
        if (!names.has(text)) {
          names.set(text, registers.push(0) - 1);
          lines.push({ op, operation: OPERATIONS[op], args, operands: [...args], value, result: names.get(text) });
        }
        return names.get(text);
      }
      const apply = (node, operands, isWhole) => {
        const constant = ({ value }) => registers.push(value) - 1;
        const folded = () => [...[...operands.values()].sort(), ...(isWhole ? node.args.filter(({ dice }) => !dice).map(constant) : [])];
        const args = isFold(node) ? folded() : node.args.map((arg, at) => operands.get(at) ?? constant(arg));
        if (isFold(node) && args.length === 1) return args[0];
        if (node.op !== "sort" && node.op !== "at") return line(node.op, args, node.value);
        const sort = node.op === "sort" ? node : node.args[0];
        const read = this.users.get(sort).map(([user]) => user.value);
        const [fromTop, fromBottom] = [sort.args.length - Math.min(...read), Math.max(...read) + 1];
        if (node === sort) return line("sort", args, fromTop < fromBottom ? [-fromTop] : [0, fromBottom]);
        return line("at", args, node.value - (fromTop < fromBottom ? sort.args.length : 0));
      };
      for (const [register, slots] of columns.entries()) {
        for (const slot of slots) {
          give(slot, register);
          this.held.get(slot[0]).delete(slot[1]);
        }
      }
      while (queue.length) {
        const node = queue.pop();
        let operands = got.get(node);
        if (operands.size === this.left.get(node) && node !== this.top) {
          this.left.delete(node);
          const register = apply(node, operands, true);
          for (const slot of this.users.get(node)) give(slot, register);
          continue;
        }
        if (isFold(node) && operands.size > 1) {
          this.left.set(node, this.left.get(node) - operands.size + 1);
          operands = new Map([[Math.min(...operands.keys()), apply(node, operands, false)]]);
        }
        for (const [at, register] of operands) listIn(kept, register).push([node, at]);
      }
      return { lines, registers, kept };
    }
  }

  /** Returns the [values, weight] of each row of the top node's operands. */
  return (top, dice, work) => new Elimination(top, dice, work).rows();
})();
