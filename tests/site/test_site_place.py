"""Readers keep their place, their languages and their book, and a large book's old addresses still arrive."""

import re
from html import unescape
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from support import aswritten, write_files

NEW_PHONE = {"locale": "en-US", "viewport": {"width": 360, "height": 640}}


def paragraph(page, name):
    return page.locator(f"[id='{name}']")


def switch_to(page, language):
    page.locator(".languages summary").click()
    page.locator(f".languages [hreflang={language}]").click()
    page.wait_for_url(f"**/{language}/**")


def test_side_by_side_is_one_tap_away_and_stays(site, visit):
    page = visit(f"{site.as_uri()}/en/pond/index.html#degats.1", **NEW_PHONE)
    button = paragraph(page, "degats.1").get_by_role("button", name="Side by side with Deutsch")
    before = button.bounding_box()["y"]
    button.click()
    expect(paragraph(page, "degats.1").locator(".beside[lang=de]")).to_be_visible()
    assert button.bounding_box()["y"] == pytest.approx(before, abs=1)

    paragraph(page, "degats.1").get_by_role("link", name="Tongue hits").first.click()
    expect(page.locator(".background .beside[lang=de]")).to_be_visible()
    switch_to(page, "de")
    expect(page.locator(".background .beside[lang=en]")).to_be_visible()

    page.locator(".twins [aria-pressed=true]").click()
    page.goto(f"{site.as_uri()}/de/pond/index.html")
    expect(page.locator(".beside:visible")).to_have_count(0)


def test_another_language_keeps_the_facts_and_the_search(site, visit):
    page = visit(f"{site.as_uri()}/en/pond/rules/may_jump.html", **NEW_PHONE)
    page.locator("input[name=squares]").fill("3")
    page.locator("[name=q]").fill("reeds")
    switch_to(page, "de")
    expect(page.locator("[name=q]")).to_have_value("reeds")
    expect(page.locator(".results li").first).to_be_visible()
    page.locator("[name=q]").fill("")
    expect(page.locator("input[name=squares]")).to_have_value("3")

    page.goto(f"{site.as_uri()}/en/pond/index.html?q=reeds#degats.2")
    switch_to(page, "de")
    assert page.url.endswith("?q=reeds#degats.2")


def test_the_manual_leads_back_to_the_readers_language(site, visit):
    page = visit(f"{site.as_uri()}/de/pond/index.html", **NEW_PHONE)
    page.locator("footer a").last.click()
    page.get_by_role("link", name="the first rule").click()
    page.wait_for_url("**/de/pond/index.html#movement.1")
    page.go_back()
    page.locator(".home").click()
    page.wait_for_url("**/de/index.html")


def sections(title, count):
    text = "Herons & egrets <stand> still. " * 20
    return f"# {title}\n\n" + "".join(f"## {title} {n}\n\n{text}{n}\n\nWait {n}.\n\n" for n in range(count))


@pytest.fixture(scope="module")
def marsh(tmp_path_factory):
    """A site with a large book, of which one part alone is too large for a page, and a small book."""
    files = {
        "marsh.md": "Before any heading.\n\n"
        + sections("Wading", 2)
        + sections("Vögel", 300)
        + sections("End", 1),
        "ditch.md": "# Ditch\n\nHerons avoid it.",
        "rules/marsh/birds.py": """
            from aswritten import rule

            @rule("marsh:end-0.1")
            def stands(still: bool) -> bool:
                return still
        """,
    }
    for book in ("marsh", "ditch"):
        files[f"specs/{book}/book.toml"] = f'format = 2\ntitle = "{book}"\nlanguage = "en"\nquote = "public"'
    root = write_files(tmp_path_factory.mktemp("marsh"), files)
    for book in ("marsh", "ditch"):
        assert (done := aswritten("import", f"{book}.md", "--book", book, cwd=root)).code == 0, done.text
    erratum = """
        [[amendment]]
        id = "erratum.1"
        kind = "faq"
        date = 2026-04-01
        author = "Wardens"
        amends = "end-0.2"
        text = "Wait longer."
    """
    done = aswritten("site", cwd=write_files(root, {"specs/marsh/amendments.toml": erratum}))
    assert done.code == 0, done.text
    return root / "build/site/en"


@pytest.mark.slow
def test_a_large_book_has_light_chapters_that_hold_each_paragraph_once(marsh, visit):
    assert max(each.stat().st_size for each in marsh.rglob("*.html")) < 400_000
    chapters = [each.read_text() for each in (marsh / "marsh/chapters").iterdir()]
    ids = [id for text in chapters for id in re.findall(r'<article class="paragraph" id="(.*?)"', text)]
    assert len(ids) == len(set(ids)) == 1 + 2 * 303
    assert not (marsh / "ditch/chapters").exists()
    page = visit(f"{marsh.as_uri()}/marsh/index.html", java_script_enabled=False)
    titles = page.locator(".chapters > li > a").all_inner_texts()
    assert titles[:2] == ["marsh", "Wading"] and titles[-1] == "End"
    assert titles[2].startswith("Vögel: Vögel 0 – Vögel ") and titles[-2].endswith("– Vögel 299")
    page.get_by_role("link", name="Wading", exact=True).click()
    page.locator("[rel=next]").click()
    expect(page.locator("h2")).to_have_text("Vögel")
    assert "chapters/end-0.html#end-0.1" in unescape((marsh / "marsh/rules/stands.html").read_text())


@pytest.mark.parametrize(
    ("address", "anchor"),
    [
        ("index.html#voegel-299.2", "voegel-299.2"),
        ("index.html?from=chat#wading-1.1).", "wading-1.1"),
        ("index.html#erratum.1", "erratum.1"),
        (f"index.html#{quote('heading:voegel-7.1:1')}", "heading:voegel-7.1:1"),
        ("chapters/wading-0.html#end-0.1", "end-0.1"),
    ],
)
@pytest.mark.slow
def test_an_old_address_arrives_at_its_paragraph(marsh, visit, address, anchor):
    page = visit(f"{marsh.as_uri()}/marsh/{address}")
    expect(paragraph(page, anchor)).to_be_in_viewport()


def test_a_chapter_cites_the_lasting_address_and_an_unknown_one_ends_at_the_contents(marsh, visit):
    page = visit(f"{marsh.as_uri()}/marsh/chapters/end-0.html")
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => { window.copied = text; }; }")
    page.locator(".cite").first.click()
    assert page.evaluate("copied").endswith("/en/marsh/index.html#end-0.1")
    page = visit(f"{marsh.as_uri()}/marsh/chapters/end-0.html#end-0.9")
    expect(page.locator(".chapters")).to_be_visible()


def test_a_search_can_be_kept_to_one_book(marsh, visit):
    page = visit(f"{marsh.as_uri()}/index.html", **NEW_PHONE)
    page.locator("header [name=q]").fill("herons")
    expect(page.locator(".results > p")).to_have_text("Paragraphs found: 304")
    page.get_by_label("Where to search").select_option("ditch")
    expect(page.locator(".results > p")).to_have_text("Paragraphs found: 1")
    assert page.url.endswith("?q=herons&book=ditch")
    page.locator(".results h2 a").click()
    page.locator("header [name=q]").fill("herons")
    expect(page.locator(".results > p")).to_have_text("Paragraphs found: 1")


def test_the_manuals_search_finds_paragraphs_too(site, visit):
    page = visit(f"{site.as_uri()}/de/index.html")
    page.goto(f"{site.as_uri()}/manual/index.html")
    page.get_by_role("searchbox").fill("Zunge")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Tongue hits").click()
    page.wait_for_url("**/de/pond/rules/tongue_hits.html")
