"""The browser rules as CPython does: status, value, words and steps, on examples and generated inputs."""

import json

import pytest

COMPARE = """async (name) => {
  const text = async (address) => (await fetch(address)).text();
  const { page, cases } = JSON.parse(await text(`/cases/${name}`));
  const address = new URL(`/site/${page}`, location);
  const html = new DOMParser().parseFromString(await text(address), "text/html");
  const rule = JSON.parse(html.querySelector(".form-data").textContent);
  eval(await text(new URL(html.querySelector("script[src*='terms/']").getAttribute("src"), address)));
  const plain = (data) => JSON.stringify(data, (_, part) => (typeof part === "bigint" ? `${part}` : part));
  let [compared, applied] = [0, 0];
  for (const { facts, readings, rulings } of cases) {
    for (const [chosen, expected] of readings) {
      const fragment = aswritten.link.write(rule, [...facts, ...chosen]);
      const { entries } = aswritten.link.read(rule, fragment);
      const situation = new aswritten.Situation(rule, aswritten.program, entries);
      if (situation.problems.size) return { fault: `${fragment}: ${[...situation.problems]}` };
      const [{ signature }, outcome] = [situation, situation.outcomeIn(situation.partial)];
      const steps = situation.steps().map((step) => [step.name, step.depth, step.value]);
      const words = aswritten.answer.outcomeWords(signature.result, outcome);
      const [found, right] = [[outcome.status, outcome.value, words, steps], rulings[expected]].map(plain);
      if (found !== right) return { fault: `${fragment}: ${found}, not ${right}` };
      compared += 1;
      applied += outcome.status === "value";
    }
  }
  return { compared, applied };
}"""


def compare(folder, visit, serve):
    files = sorted((folder / "cases").iterdir())
    with serve(folder) as server:
        page = visit(f"{server}/site/{json.loads(files[0].read_text())['page']}")
        return {file.stem: page.evaluate(COMPARE, file.name) for file in files}


@pytest.fixture(scope="module")
def pond_cases(built_pond, consult_oracle, tmp_path_factory):
    return consult_oracle(built_pond, tmp_path_factory.mktemp("cases"))


def test_every_type_and_operator(pond_cases, visit, serve):
    results = compare(pond_cases, visit, serve)
    assert [each["fault"] for each in results.values() if "fault" in each] == []
    assert results["pond.tongue_hits"]["compared"] == 11 + 1
    assert results["pond.drift"]["compared"] == 200


@pytest.mark.slow
def test_a_wrong_term_is_noticed(pond_cases, visit, serve):
    page = (pond_cases / "site/en/pond/rules/drift.html").read_text()
    (terms,) = (
        each
        for each in pond_cases.glob("site/terms/pond/*")
        if each.name in page and "floordiv" in each.read_text()
    )
    right = terms.read_text()
    terms.write_text(right.replace("floordiv", "mod"))
    try:
        results = compare(pond_cases, visit, serve)
    finally:
        terms.write_text(right)
    assert [name for name, each in results.items() if "fault" in each] == ["pond.drift"]


@pytest.mark.slow
def test_the_bundled_books(books, visit, serve):
    results = compare(books, visit, serve)
    assert [each["fault"] for each in results.values() if "fault" in each] == []
    assert len(results) == len(list(books.glob("site/de/*/rules/*.html")))
    assert all(each["applied"] for each in results.values())
    print(f"{len(results)} rules, {sum(each['compared'] for each in results.values())} rulings")
