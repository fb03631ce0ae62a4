"""With facts missing, the page never claims more than `aswritten ask` does, and nearly always as much."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from support import ROOT, copy_book, environment

from aswritten.site.assets import STATIC

HERE = Path(__file__).parent
COMPARE = f"""async ([address, cases]) => {{
  const text = async (address) => (await fetch(address)).text();
  const html = new DOMParser().parseFromString(await text(address), "text/html");
  eval(await text(new URL(html.querySelector("script[src*='terms/']").getAttribute("src"), address)));
  const compare = {(HERE / "compare_partial.js").read_text()}
  return compare(JSON.parse(html.querySelector(".form-data").textContent), aswritten.program, cases);
}}"""


@pytest.fixture
def compare(visit, serve, tmp_path):
    def run(root, site, count):
        command = [sys.executable, HERE / "partial_oracle.py", root, tmp_path, str(count)]
        done = subprocess.run(command, env=environment(), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        rules = [json.loads(file.read_text()) for file in sorted((tmp_path / "partial").iterdir())]
        with serve(site) as server:
            page = visit(f"{server}/{rules[0]['page']}")
            found = [page.evaluate(COMPARE, [f"{server}/{each['page']}", each["cases"]]) for each in rules]
        results = [each for of_rule in found for each in of_rule]
        differing = [each["case"] for each in results if not each["same"]]
        statuses = Counter(each["status"] for each in results)
        print(f"{len(results)} situations, {dict(statuses)}, {len(differing)} differ", *differing, sep="\n")
        assert [(each["case"], each["overstated"]) for each in results if each["overstated"]] == []
        assert len(differing) <= 0.02 * len(results)
        assert {"settled", "needs_facts", "depends_on_reading"} <= set(statuses)

    return run


@pytest.mark.slow
def test_a_sample_of_one_book(compare, one_book, tmp_path):
    compare(copy_book("tunnels", tmp_path / "book"), one_book / "site", 3)


@pytest.mark.soak
def test_a_hundred_situations_for_each_rule_of_the_bundled_books(compare, all_books):
    compare(ROOT, all_books / "site", 100)


def test_a_choice_widens_again_when_its_limit_is_forgotten(visit):
    page = visit("about:blank")
    page.add_script_tag(content="var aswritten = {};")
    for part in ("fractions", "evaluator", "ranges", "partial"):
        page.add_script_tag(path=STATIC / f"engine/{part}.js")
    # x if x < y else 0, with both from 0 to 10.
    highest = page.evaluate("""() => {
      const { Partial, ranges } = aswritten;
      const range = ranges.between(ranges.end(0n), ranges.end(10n), true);
      const nodes = [["var", "int"], ["var", "int"], ["const", "int", "0"], ["lt", 0, 1], ["ite", 3, 0, 2]];
      const known = Partial.of(nodes, [0, 1].map((slot) => ({ slot, range }))).with([[1, 5n]]);
      return [known, known.with([[1, range]])].map(({ values }) => Number(ranges.highOf(values[4]).n));
    }""")
    assert highest[0] in (4, 5) and highest[1] in (9, 10)
