"""`python -m benchmarks.finding FILE [--misses]` scores the search of `cite` and of the site.

A TOML file has queries on the five books, each with the ids that answer it. A JSON file has queries on the
whole SRD, each with the ranges of lines that answer it. A query counts if a right paragraph is among the
first three. The site's engine runs in Chromium. With the extra `meaning`, `cite --by-meaning` is scored too,
which downloads its model once.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import tomllib
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from aswritten.i18n.negotiate import choose_language
from aswritten.project.catalogue import Catalogue, read_catalogue
from aswritten.search.build_index import build_index
from aswritten.search.rank import rank
from aswritten.search.search_index import SearchIndex
from aswritten.search.stored_index import index_of
from benchmarks.harness import ASWRITTEN, ROOT, SHARED, Cost, cost

ENGINE = ROOT / "src/aswritten/site/static/engine/search.js"
SRD = SHARED / "rulebooks/srd51/whole.md"
Cases = Mapping[str, Sequence[str]]
"""The right paragraphs of each query."""


def read_queries(file: Path) -> dict[str, dict[str, list[str]]]:
    """By language and query, the right paragraphs."""
    return tomllib.loads(file.read_text(encoding="utf-8"))


def read_cases(file: Path, catalogue: Catalogue) -> Cases:
    if file.suffix == ".toml":
        cases = {query: right for each in read_queries(file).values() for query, right in each.items()}
        if unknown := [id for right in cases.values() for id in right if catalogue.paragraph(id) is None]:
            raise SystemExit(f"No such paragraphs: {', '.join(unknown)}")
        return cases
    entries = sorted(catalogue.books["srd"].index.entries, key=lambda entry: entry.line)
    lines = [entry.line for entry in entries]

    def within(first: int, last: int) -> list[str]:
        """The paragraphs that start in these lines, or else the one that holds them, such as a table."""
        stop = bisect_right(lines, last)
        return [entry.id for entry in entries[min(bisect_right(lines, first - 1), stop - 1) : stop]]

    queries = json.loads(file.read_text(encoding="utf-8"))
    return {each["query"]: [id for span in each["lines"] for id in within(*span)] for each in queries}


def import_srd(root: Path, text: Path = SRD, command: Sequence[str] = ASWRITTEN, **variables: str) -> Cost:
    """Make a project of the text alone."""
    for name in ("specs", "rules", "proofs"):
        (root / name).mkdir(parents=True)
    (placeholder := root / "specs/other").mkdir()
    (placeholder / "book.toml").write_text('format = 1\ntitle = "Other"\nlanguage = "en"\n')
    words = ["import", text, "--book", "srd", "--language", "en", "--public"]
    spent = cost([*command, *words], cwd=root, variables=variables, repeat=1)
    shutil.rmtree(placeholder)
    return spent


def missed(cases: Cases, rankings: Sequence[Sequence[str]], within: int = 3) -> list[str]:
    pairs = zip(cases.items(), rankings, strict=True)
    return [query for (query, right), found in pairs if set(right).isdisjoint(found[:within])]


def ranked_by_meaning(catalogue: Catalogue, queries: Iterable[str]) -> list[list[str]] | None:
    if not find_spec("onnxruntime"):
        print("The extra `meaning` is absent, so --by-meaning is not scored.", file=sys.stderr)
        return None
    from aswritten.search.meaning import MeaningSearch

    search = MeaningSearch(catalogue, choose_language("en", catalogue), lambda notice: None)
    return list(map(search.rank, queries))


def find_chromium() -> str | None:
    return os.environ.get("CHROMIUM") or shutil.which("chromium")


def ranked_in_browser(chromium: str, index: SearchIndex, queries: Sequence[str]) -> list[list[str]]:
    from playwright.sync_api import sync_playwright

    script = (
        "([index, queries]) => (index = JSON.parse(index), queries.map((q) => aswrittenSearch(index, q)))"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.add_script_tag(path=ENGINE)
        return list(
            json.loads(
                page.evaluate(
                    f"(given) => JSON.stringify(({script})(given))", [json.dumps(index), list(queries)]
                )
            )
        )


def _score(catalogue: Catalogue, arguments: argparse.Namespace) -> None:
    cases, index = read_cases(arguments.file, catalogue), index_of(catalogue)
    name = f"cite, {'with' if catalogue.quotes else 'without'} the texts"
    engines = {name: [rank(index, query) for query in cases]}
    if by_meaning := ranked_by_meaning(catalogue, cases):
        engines[f"{name}, --by-meaning"] = by_meaning
    if chromium := find_chromium():
        public = {
            id: each for id, each in catalogue.quotes.items() if catalogue.books[id.partition(":")[0]].public
        }
        published = (
            index if public == catalogue.quotes else build_index(catalogue.books, catalogue.outline, public)
        )
        engines["site"] = ranked_in_browser(chromium, published, list(cases))
    for engine, rankings in engines.items():
        three, one = (1 - len(missed(cases, rankings, within)) / len(cases) for within in (3, 1))
        print(f"{engine}: {three:.1%} of {len(cases)} among the first three; {one:.1%} first")
    found = dict(zip(cases, engines[name]))
    for query in missed(cases, engines[name]) if arguments.misses else ():
        print(f"{query}\n  wanted {' '.join(cases[query])}\n  found  {' '.join(found[query][:3])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the queries that cite misses")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.file.suffix == ".json":
            import_srd(Path(scratch))
        _score(read_catalogue(Path(scratch) if arguments.file.suffix == ".json" else ROOT), arguments)


if __name__ == "__main__":
    main()
