// Rolls a pool face by face, or from one end of its sorted order. dice/pools.py is its twin, and says more.
// Rows are [values, weight]. A draw has the nodes that it `gives` to, and `moves` from a state, which is 0 at first.
aswritten.pools = (() => {
  const { mul, compare, least, most } = aswritten.values;
  const weightOf = (rows) => rows.reduce((sum, [, weight]) => sum + weight, 0n);
  const power = (base, exponent) => base ** BigInt(exponent);
  const repeated = ({ op }, value, times) => (op === "sum" ? mul(value, times) : op === "sort" ? Array(times).fill(value).flat() : value);

  /** Returns the ways in which exactly 0, 1 and so on of these dice show a face of this weight, whatever the others show. */
  function waysOf(dice, weight, count) {
    const ways = [1n];
    for (let n = 1; n < count; n++) ways.push((ways[n - 1] * weight * BigInt(dice - n + 1)) / BigInt(n));
    return ways;
  }

  function byFaces(size, folds, rows) {
    const idle = folds.map(({ op }, at) => (op === "sum" ? 0 : op === "sort" ? [] : (op === "or" || op === "max" ? least : most)(rows.map(([row]) => row[at]))));
    const all = rows.map(([row, weight]) => [row, weight, [...folds.keys()].filter((at) => compare(row[at], idle[at]))]);
    const counts = folds.map((_, at) => all.filter(([, , touched]) => touched.includes(at)).length);
    if (counts.filter((count) => count === 1).length < 3) return null;
    const turn = ([, , touched]) => Math.min(...touched.map((at) => at + (counts[at] > 1 ? folds.length : 0)));
    const faces = all.filter(([, , touched]) => touched.length).sort((a, b) => turn(a) - turn(b));
    const blank = weightOf(rows) - weightOf(faces);
    faces[0][2].push(...[...folds.keys()].filter((at) => !counts[at]));
    return faces.map(([face, weight, touched], place) => ({
      gives: touched.map((at) => folds[at]),
      moves(used) {
        const left = size - used;
        const row = (n) => [used + n, ...touched.map((at) => (n ? repeated(folds[at], face[at], n) : idle[at]))];
        const moves = waysOf(left, weight, left + 1).map((ways, n) => [row(n), place === faces.length - 1 ? ways * power(blank, left - n) : ways]);
        return moves.filter(([, ways]) => ways);
      },
    }));
  }

  function byPositions(size, folds, rows, sort, read) {
    const column = folds.indexOf(sort);
    const varies = (at) => rows.some(([row]) => compare(row[at], rows[0][0][at]));
    const [others, steady] = [true, false].map((wanted) => [...folds.keys()].filter((at) => at !== column && varies(at) === wanted));
    const positions = new Map(read.map((node) => [node.value, node]));
    const [fromTop, fromBottom] = [size - Math.min(...positions.keys()), Math.max(...positions.keys()) + 1];
    const falling = fromTop < fromBottom || (fromTop === fromBottom && 2 * read[0].value >= size);
    const length = others.length ? size : Math.min(fromTop, fromBottom);
    const faces = [...rows].sort(([a], [b]) => compare(a[column], b[column]) * (falling ? -1 : 1));
    const later = faces.map(() => 0n);
    for (let at = faces.length - 1; at > 0; at--) later[at - 1] = later[at] + faces[at][1];
    const draws = Array.from({ length }, (_, done) => {
      const node = positions.get(falling ? size - 1 - done : done);
      const row = (face, more) => [[face, more], ...others.map((at) => faces[face][0][at]), ...(node ? faces[face][0][column] : [])];
      function moves(state) {
        const [last, more] = state || [-1, 0];
        if (more) return [[row(last, more - 1), 1n]];
        const [left, wanted] = [size - done, length - done];
        return [...faces.keys()].slice(last + 1).flatMap((face) => {
          const [weight, rest] = [faces[face][1], later[face]];
          const ways = waysOf(left, weight, wanted);
          const fewer = ways.reduce((sum, each, n) => sum + each * power(rest, left - n), 0n);
          return [...(rest ? ways.slice(1) : []).map((each, n) => [row(face, n), each]), [row(face, wanted - 1), power(weight + rest, left) - fewer]];
        });
      }
      return { gives: [...others.map((at) => folds[at]), ...(node ? [node] : [])], moves };
    });
    const given = steady.map((at) => repeated(folds[at], rows[0][0][at], size));
    return [{ gives: steady.map((at) => folds[at]), moves: (state) => [[[state, ...given], 1n]] }, ...draws];
  }

  return { byFaces, byPositions, weightOf };
})();
