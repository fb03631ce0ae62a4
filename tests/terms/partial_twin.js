// Runs the browser's pass and its cases on the terms that test_partial.py sends.
(cases) => JSON.parse(cases).map(({ nodes, root, variables }) => {
  const { ranges, fractions, Partial, Cases } = aswritten;
  const end = ([text, side]) => ({ "-inf": ranges.BOTTOM, inf: ranges.TOP })[text] ?? ranges.end(fractions.parse(text), side);
  const read = (value, sort) => (sort === "bool" ? (value ?? ranges.EITHER) : ranges.between(...value.map(end), sort === "int"));
  const text = ({ n, d, e }) => [d === 0n ? (n < 0n ? "-inf" : "inf") : d === 1n ? `${n}` : `${n}/${d}`, e + 0];
  const write = (value) => (ranges.isBoolean(value) ? (ranges.isOpen(value) ? null : value) : [ranges.lowOf(value), ranges.highOf(value)].map(text));
  const partial = Partial.of(nodes, variables.map(([slot, value]) => ({ slot, range: read(value, nodes[slot][1]) })));
  const split = Cases.of(partial, (read) => read(root));
  return {
    values: partial.values.map(write),
    variables: partial.behind([root]).filter((at) => nodes[at][0] === "var"),
    mattering: split.mattering(variables.map(([slot]) => ({ slots: [slot] }))).map(({ slots }) => slots[0]),
  };
});
