"""`python -m benchmarks.finding FILE [--misses]` scores the search of `cite` and of the site.

A query counts if a right paragraph is among the first three. The site's engine runs in Chromium.
"""

import argparse
import json
import os
import shutil
import tomllib
from collections.abc import Sequence
from pathlib import Path

from aswritten.project.catalogue import read_catalogue
from aswritten.search.build_index import build_index
from aswritten.search.rank import SearchIndex, rank
from aswritten.search.stored_index import index_of
from benchmarks.harness import ROOT

ENGINE = ROOT / "src/aswritten/site/static/engine/search.js"


def read_queries(file: Path) -> dict[str, dict[str, list[str]]]:
    """By language and query, the right paragraphs."""
    return tomllib.loads(file.read_text(encoding="utf-8"))


def ranked_in_browser(chromium: str, index: SearchIndex, queries: Sequence[str]) -> list[list[str]]:
    from playwright.sync_api import sync_playwright

    script = (
        "([index, queries]) => (index = JSON.parse(index), queries.map((q) => aswrittenSearch(index, q)))"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.add_script_tag(path=ENGINE)
        return list(page.evaluate(script, [json.dumps(index), list(queries)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the queries that cite misses")
    arguments = parser.parse_args()
    catalogue = read_catalogue(ROOT)
    cases = [(code, *case) for code, each in read_queries(arguments.file).items() for case in each.items()]
    if unknown := [id for _, _, right in cases for id in right if catalogue.paragraph(id) is None]:
        raise SystemExit(f"No such paragraphs: {', '.join(unknown)}")
    queries = [query for _, query, _ in cases]
    index = index_of(catalogue)
    engines = {
        f"cite, {'with' if catalogue.quotes else 'without'} the texts": [
            rank(index, each) for each in queries
        ]
    }
    if chromium := os.environ.get("CHROMIUM") or shutil.which("chromium"):
        published = build_index(catalogue.books, catalogue.outline, {})
        engines["site, without the texts"] = ranked_in_browser(chromium, published, queries)
    for name, rankings in engines.items():
        hits = [
            (code, not set(right).isdisjoint(found[:3])) for (code, _, right), found in zip(cases, rankings)
        ]
        first = sum(found[:1] != [] and found[0] in right for (_, _, right), found in zip(cases, rankings))
        by_language = ", ".join(
            f"{code} {hits.count((code, True))}/{sum(each == code for each, _ in hits)}"
            for code in dict(hits)
        )
        share = sum(hit for _, hit in hits) / len(hits)
        print(f"{name}: {share:.1%} among the first three ({by_language}); {first / len(hits):.1%} first")
    for (_, query, right), found in zip(cases, next(iter(engines.values()))):
        if arguments.misses and set(right).isdisjoint(found[:3]):
            print(f"{query}\n  wanted {' '.join(right)}\n  found  {' '.join(found[:3])}")


if __name__ == "__main__":
    main()
