"""The five bundled books, held against their texts and against what the manual promises of each."""

import pytest
from support import ROOT

from aswritten.check.check_project import check_project
from aswritten.project.sources import verify_source
from aswritten.project.specs import read_book

BOOKS = ["activation", "assault", "combat", "skirmish", "tunnels"]


def test_every_book_is_complete_and_passes():
    report = check_project(ROOT, hypothesis=False)
    assert (report.problems, list(report.books)) == ([], BOOKS)
    assert {verdict.status for verdict in report.verdicts.values()} == {"proved"}
    assert set(report.partings) == set(report.code.questions) and len(report.partings) >= 40
    for book, summary in zip(report.books.values(), report.summaries):
        assert book.complete and book.model_written and not book.public
        assert (summary["uncovered"], sorted(summary["languages"])) == (0, ["de", "en", "fr"])


@pytest.mark.parametrize("book", BOOKS)
def test_the_text_is_verified(book, shared, monkeypatch):

    monkeypatch.setenv("ASWRITTEN_SOURCES", str(shared / "sources"))
    read = read_book(ROOT / "specs" / book, [])
    assert verify_source(ROOT, read.folder, read.index).status == "verified"
