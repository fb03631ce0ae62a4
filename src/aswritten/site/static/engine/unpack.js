// Undoes site/pack_terms.py, in the script that holds the terms.
{
  const { program } = aswritten;
  let recent = [];
  program.nodes = program.nodes.map(([op, ...codes], at) => {
    if (op === "const" || op === "var") return [op, ...codes];
    if (op !== "and" && op !== "or") return [op, ...codes.map((code) => (code < 0 ? at + code : code))];
    let rank = 0;
    const operands = codes.map((code) => {
      rank += Math.max(code, 0);
      return code < 0 ? at + code : recent[rank];
    });
    recent = [...new Set([...operands, ...recent])];
    return [op, ...operands];
  });
  let guard = 0;
  for (const entry of program.paragraphs) {
    guard += entry[1];
    entry[1] = guard;
  }
}
