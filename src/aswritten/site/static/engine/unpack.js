// Undoes site/pack_terms.py, in the script that holds the terms.
{
  const { program } = aswritten;
  let recent = [];
  program.nodes = program.nodes.map((node, at) => {
    if (typeof node !== "string") return node;
    const [op, ...written] = node.match(/[a-z]+|[A-Z]|-?\d+/g);
    const codes = written.map((each) => (each >= "A" ? each.charCodeAt(0) - 65 : Number(each)));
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
