"""A build keeps the pages of a book only if nothing that they are made from has changed."""

import sys

import pytest
from support import aswritten, edit, write_files

from aswritten.check.check_project import check_project
from aswritten.project.import_hook import PACKAGES
from aswritten.reference.contents import Contents
from aswritten.site.batches import batches
from aswritten.site.documents.reference import Reference

BOOKS = ("pond", "ditch", "lake")
RULE = """
from pathlib import Path

from aswritten import rule
{more}
DEPTH = int((Path(__file__).parents[2] / "{book}.depth").read_text())


@rule("{book}:wading.1")
def wades(legs: int) -> bool:
    return legs > DEPTH
"""


@pytest.fixture(scope="module")
def waters(tmp_path_factory):
    """The lake's rules import the pond's. Each book takes a number from a file outside its folders."""
    root = tmp_path_factory.mktemp("waters")
    for book in BOOKS:
        more = "from rules.pond import wading" if book == "lake" else ""
        files = {
            f"{book}.md": "# Wading\n\nLong legs wade.",
            f"{book}.depth": "3",
            f"specs/{book}/book.toml": f'format = 2\ntitle = "{book}"\nlanguage = "en"',
            f"rules/{book}/wading.py": RULE.format(book=book, more=more),
        }
        done = aswritten("import", f"{book}.md", "--book", book, cwd=write_files(root, files))
        assert done.code == 0, done.text
    return root


def keys(root, *, with_quotes=False):
    for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[name]
    report = check_project(root, hypothesis=False)
    assert report.ok, report.problems
    found = batches(Reference(Contents(report, with_quotes=with_quotes)), None)
    return {each.books: each.key for each in found}


def test_an_edit_makes_stale_what_it_can_reach_and_no_more(waters, isolated):
    before = keys(waters)
    assert set(before) == {(), ("ditch",), ("lake", "pond")} and before[()] is None

    def stale(file, old, new):
        nonlocal before
        edit(waters / file, old, new)
        was, before = before, keys(waters)
        return {book for books, key in before.items() if key != was.get(books) for book in books}

    assert stale("ditch.depth", "3", "4") == {"ditch"}
    assert stale("rules/pond/wading.py", "return", "# Shown in the code.\n    return") == {"pond", "lake"}
    assert stale("specs/ditch/book.toml", "language", 'author = "Club"\nlanguage') == {"ditch"}
    assert stale("specs/ditch/book.toml", '"ditch"', '"Ditch"') == set(BOOKS)  # Every page's search lists it.
    assert keys(waters, with_quotes=True)["ditch",] != before["ditch",]
    assert stale("rules/ditch/wading.py", '"ditch:wading.1"', '"ditch:wading.1", "lake:wading.1"') == set(
        BOOKS
    )
