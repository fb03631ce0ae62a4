"""The whole SRD: what search finds, how quickly, and how each step grows. Times are processor times."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from aswritten.project.catalogue import read_catalogue
from aswritten.search.rank import rank
from aswritten.search.search_index import SearchIndex
from aswritten.search.stored_index import index_of
from benchmarks.finding import ENGINE, SRD, find_chromium, import_srd, missed, ranked_by_meaning, read_cases
from benchmarks.harness import ASWRITTEN, ROOT, Cost, Row, cost

_RELEASE = "bfa4e0e"
_QUERIES = ROOT / "benchmarks/queries"
_CITE = ("cite", "can I attack twice with two weapons")
_RULE = 'from aswritten import rule\n\n\n@rule("{}")\ndef holds(fact: bool) -> bool:\n    return fact\n'
_TIMES = """([text, queries]) => {
  const index = JSON.parse(text);
  return queries.map((query) => {
    const start = performance.now();
    aswrittenSearch(index, query);
    return performance.now() - start;
  });
}"""


def measure() -> list[Row]:
    rows = list(_misses("The five books", ROOT, _QUERIES / "held_out.toml", 0.05, 0.05))
    if not SRD.exists():
        print(f"{SRD} is absent, so nothing is measured on it.", file=sys.stderr)
        return rows
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        rows += _citing(scratch)
        if (held_out := _QUERIES / "srd_held_out.json").exists():
            rows += _misses("The SRD", scratch / "now", held_out, 0.25, 0.15)
        else:
            print(f"{held_out} is absent, so search is not scored on the SRD.", file=sys.stderr)
        if chromium := find_chromium():
            rows.append(_in_browser(chromium, index_of(read_catalogue(scratch / "now"))))
        rows += _growth(scratch)
    return rows


def _misses(book: str, root: Path, file: Path, at_most: float, with_model: float) -> Iterator[Row]:
    catalogue = read_catalogue(root)
    cases, index = read_cases(file, catalogue), index_of(catalogue)
    what = f"{book}: held-out queries with no answer in the first three"
    yield Row(what, len(missed(cases, [rank(index, query) for query in cases])), len(cases), "", at_most)
    if rankings := ranked_by_meaning(catalogue, cases):
        yield Row(f"{what}, with --by-meaning", len(missed(cases, rankings)), len(cases), "", with_model)


def _citing(scratch: Path) -> Iterator[Row]:
    source = subprocess.run(["git", "archive", _RELEASE, "src"], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", scratch], input=source.stdout, check=True)
    bytecode = {"PYTHONDONTWRITEBYTECODE": ""}
    first = {}
    versions = {"now": bytecode, "then": {**bytecode, "PYTHONPATH": str(scratch / "src")}}
    for name, variables in versions.items():
        import_srd(scratch / name, **variables)
        first[name] = cost(
            [*ASWRITTEN, *_CITE], cwd=scratch / name, variables=variables, repeat=1
        ).cpu_seconds
    yield Row(
        f"The first `cite` after importing the SRD, against {_RELEASE}'s",
        first["now"],
        first["then"],
        "s",
        0.5,
    )
    fresh = {}
    for name, variables in versions.items():
        cache = scratch / name / ".aswritten_cache"
        fresh[name] = cost(
            [*ASWRITTEN, *_CITE],
            cwd=scratch / name,
            variables=variables,
            before=partial(shutil.rmtree, cache),
        ).cpu_seconds
    yield Row(
        f"The first `cite` in a fresh clone, against {_RELEASE}'s", fresh["now"], fresh["then"], "s", 0.5
    )
    commands = [*ASWRITTEN, *_CITE], [sys.executable, "-c", "pass"]
    # In turns, so that a busy moment slows both.
    pairs = [[cost(each, cwd=scratch / "now", repeat=1).cpu_seconds for each in commands] for _ in range(15)]
    warm, bare = map(median, zip(*pairs))
    yield Row("`cite` on the SRD, warm, against a bare Python start", warm, bare, "s", 25)


def _in_browser(chromium: str, index: SearchIndex) -> Row:
    from playwright.sync_api import sync_playwright

    queries = [each["query"] for each in json.loads((_QUERIES / "srd_tuning.json").read_text("utf-8"))][::10]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.add_script_tag(path=ENGINE)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        slowest = max(page.evaluate(_TIMES, [json.dumps(index), queries]))
    what = f"The slowest of {len(queries)} searches in the site's SRD, at 4× CPU slowdown"
    return Row(what, slowest, 200, "ms", 1)


def _growth(scratch: Path) -> Iterator[Row]:
    """The tenth is every tenth section of the lowest levels, so that it has all kinds of text."""
    sections = SRD.read_text("utf-8").split("\n#### ")
    tenths = ("\n#### ".join(sections[start::10]) for start in range(10))
    size = SRD.stat().st_size / 10
    (scratch / "tenth.md").write_text(min(tenths, key=lambda text: abs(len(text) - size)), "utf-8")
    tenth, whole = _steps(scratch / "tenth", scratch / "tenth.md"), _steps(scratch / "whole", SRD)
    for step, cost_of_whole in whole.items():
        what = f"{step}, the whole SRD against a tenth"
        yield Row(f"{what}: time", cost_of_whole.cpu_seconds, tenth[step].cpu_seconds, "s", 12)
        yield Row(f"{what}: memory", cost_of_whole.megabytes, tenth[step].megabytes, "MB", 12)


def _steps(root: Path, text: Path) -> dict[str, Cost]:
    costs = {"Import": import_srd(root, text)}
    costs["Search index"] = cost([*ASWRITTEN, *_CITE], cwd=root, repeat=1)
    (root / "rules/srd").mkdir()
    (root / "rules/srd/one.py").write_text(_RULE.format(next(iter(read_catalogue(root).quotes))))
    for command in ("check", "site"):
        costs[command.title()] = cost([*ASWRITTEN, command], cwd=root, repeat=1)
    return costs
