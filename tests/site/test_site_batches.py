"""A build keeps the pages of a book only if nothing that they are made from has changed."""

import sys

import pytest
from events.club import EVENTS, make_book
from support import aswritten, edit, write_files

from aswritten.check.check_project import check_project
from aswritten.project.import_hook import PACKAGES
from aswritten.reference.contents import Contents
from aswritten.site.batches import batches
from aswritten.site.build import build_site
from aswritten.site.documents.reference import Reference
from aswritten.site.write_folder import read_folder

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


def checked(root):
    for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[name]
    report = check_project(root, hypothesis=False)
    assert report.ok, report.problems
    return report


def batches_of(root, *, with_quotes=False):
    return batches(Reference(Contents(checked(root), with_quotes=with_quotes)), None)


def keys(root, **options):
    return {each.books: each.key for each in batches_of(root, **options)}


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


EDITS = [
    ("rules/pond/jumping.py", "squares >= 8", "squares >= 9"),
    ("rules/pond/jumping.py", "max(squares - 1, 1)", "max(squares - 2,\n1)"),
    ("rules/pond/jumping.py", "return squares >= 9", "return squares > jump_length(6, False)"),
    ("rules/pond/jumping.py", "Race(0)", "Race(1)"),
    ("proofs/pond/claims.py", "No jump goes further", "Nothing jumps further"),
    ("rules/pond/events/winter.py", "+ 1", "+ 2"),
    ("specs/pond/paragraphs.toml", "Home is", "The goal is"),
]


def test_an_edit_inside_a_rule_keeps_the_pages_that_do_not_read_it(tmp_path, isolated):
    root = make_book(tmp_path)
    (before,) = (each.page_keys() for each in batches_of(root) if each.books)
    edit(root / EDITS[0][0], *EDITS[0][1:])
    (after,) = (each.page_keys() for each in batches_of(root) if each.books)
    assert {path[3:] for path in before if before[path] != after[path]} == {
        *("pond/rules/is_home", "pond/procedures/race", "source-code/rules/pond/jumping"),
        *("pond/guarantees", "pond/questions"),
    }


@pytest.mark.slow
def test_a_rebuild_gives_the_bytes_of_a_first_build(tmp_path, isolated, monkeypatch):
    root = write_files(make_book(tmp_path / "club"), EVENTS)
    build_site(checked(root), tmp_path / "again")
    for number, (file, old, new) in enumerate(EDITS):
        edit(root / file, old, new)
        report = checked(root)
        assert build_site(report, tmp_path / "again") == []
        with monkeypatch.context() as clean:
            clean.setenv("ASWRITTEN_CACHE", str(tmp_path / f"cache{number}"))
            build_site(report, tmp_path / "first")
        assert read_folder(tmp_path / "again") == read_folder(tmp_path / "first"), new
