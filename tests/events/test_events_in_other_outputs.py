"""Events on a book that has chapters, on paper, and under pytest."""

import re

import pytest
from playwright.sync_api import expect
from sphinx.cmd.build import main as sphinx_build
from support import edit, run_python, write_files


@pytest.mark.slow
def test_an_event_on_a_book_with_chapters(club, run, visit, monkeypatch):
    monkeypatch.setattr("aswritten.reference.chapters.MOST_BYTES", 5000)
    monkeypatch.setenv("ASWRITTEN_CACHE", str(club / "cache"))
    assert run("site").code == 0
    book = (club / "build/site/en/pond").as_uri()
    for start in ("index.html?event=winter#1.2", "index.html?event=winter#winter.1"):
        page = visit(f"{book}/{start}")
        page.wait_for_url(f"**/chapters/1.html?event=winter#{start.partition('#')[2]}")
        expect(page.locator('[id="1.2"]')).to_contain_text(re.compile("Reeds.*slides 1 square", re.S))
    page.locator("[rel=next]").click()
    expect(page.locator('[id="2.1"]')).to_contain_text("The head judge")

    # A link from before the paragraph moved to another chapter.
    page = visit(f"{book}/chapters/2.html?event=winter#1.1")
    page.wait_for_url("**/chapters/1.html?event=winter#1.1")
    page.locator('[id="1.1"]').get_by_role("link", name="House rule").click()
    page.wait_for_url("**/events/winter/pond/errata.html#winter.1")
    page.locator('[id="winter.1"] h2 a').last.click()
    page.wait_for_url("**/chapters/1.html?event=winter#1.2")
    page.get_by_role("link", name="Leave the event").click()
    expect(page.locator(".event-banner")).to_have_count(0)
    expect(page.locator('[id="1.2"]')).not_to_contain_text("slides")


@pytest.mark.slow
def test_on_paper_each_event_follows_the_books(club):
    write_files(club, {"docs/conf.py": "extensions = ['aswritten.site']", "docs/index.md": "# Club"})
    assert sphinx_build(["-qW", "-b", "text", str(club / "docs"), str(club / "text")]) == 0
    pages = {each.relative_to(club / "text").as_posix(): each.read_text() for each in club.rglob("*.txt")}
    assert re.findall(r"\* (.*)", pages["reference/index.txt"]) == ["Pond Hop", "Summer fair", "Winter cup"]
    assert "every jump slides" in pages["reference/en/events/winter/index.txt"]
    assert "def jump_in_winter" in pages["reference/en/events/winter/pond/rules/jump_length.txt"]
    assert all("winter/" in name for name, text in pages.items() if "slides" in text)


@pytest.mark.slow
def test_pytest_fails_an_event_that_breaks_a_guarantee(club):
    edit(club / "specs/pond/events/winter.toml", 'gives_up = ["never_past_four"]', "")
    out = run_python("-m", "pytest", "-p", "no:cacheprovider", "-v", "-k", "event", cwd=club).out
    assert "event summer-fair PASSED" in out and "event winter FAILED" in out
    assert "refuted  pond.never_past_four" in out
