// Holds the page's verdict on each of partial_oracle.py's cases against what `ask` said.
(rule, program, cases) => {
  const plain = (data) => JSON.stringify(data, (_, part) => (typeof part === "bigint" ? `${part}` : part));
  const { fields = [] } = rule.rules[rule.name].result;
  const nameOf = ({ path }) => path.replace(/\.(\d+)/g, (_, at) => `.${Number(at) + 1}`);
  return cases.map((said) => {
    const entries = new Map([...said.facts, ...rule.questions.map(({ key, inForce }) => [key, inForce])]);
    const situation = new aswritten.Situation(rule, program, entries);
    const verdict = aswritten.assess(situation);
    const { status, outcome, permitted, agreed } = verdict;
    const sure = fields.flatMap(({ name }, at) => (agreed && aswritten.facts.isKnown(agreed[at]) ? [[name, agreed[at]]] : []));
    const overstated = {
      status: ["settled", "not_applicable"].includes(status) && status !== said.status,
      value: outcome?.status === "value" && plain([outcome.value]) !== plain(said.value),
      permitted: permitted !== null && permitted !== said.permitted,
      agreed: sure.some(([name, value]) => plain(value) !== plain(said.agreed[name])),
      dimmed: verdict.idle.some((gap) => said.missing.includes(nameOf(gap))),
      // Where the readings agree, `ask` lists the presumptions of them all.
      presumed: Boolean(outcome) && said.presumed.some((id) => !(verdict.alternatives.depends ? verdict.presumed : verdict.everPresumed).includes(id)),
      paragraph: Boolean(outcome && said.paragraph) && ![verdict.paragraphs[0], ...verdict.others].includes(said.paragraph),
    };
    return {
      case: `${rule.name} ${said.facts.map((each) => each.join("=")).join(" ")}: ${status}, and ask says ${said.status}`,
      status: said.status,
      same: status === said.status,
      overstated: Object.keys(overstated).filter((key) => overstated[key]),
    };
  });
};
