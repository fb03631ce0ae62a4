"""Events and errata on the site."""

import re
import shutil
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import pytest
from playwright.sync_api import expect
from support import aswritten, edit

MARKUP = "<img src=x onerror=alert(1)> {{ 6 * 7 }} </script>"


@pytest.fixture(scope="module")
def site(club_template, tmp_path_factory):
    root = shutil.copytree(club_template, tmp_path_factory.mktemp("pages") / "club")
    edit(root / "specs/pond/events/summer-fair.toml", "Summer fair", f"Summer fair {MARKUP}")
    edit(root / "specs/pond/events/winter.toml", 'reading = "FOUR"', 'reading = "THREE"')
    done = aswritten("site", cwd=root, ASWRITTEN_CACHE=club_template.with_name("club-cache"))
    assert done.code == 0, done.text
    return root / "build" / "site"


def test_nothing_of_an_event_stands_outside_its_folder(site):
    words = {"winter": ("slides 1 square", "rutscht", "head judge", "Given up"), "summer-fair": ("dried up",)}
    for file in (*site.rglob("*.html"), *site.rglob("*.js")):
        text = file.read_text("utf-8")
        for event, own in words.items():
            if event not in file.parts and file.name != "interface.js":
                assert [each for each in own if each in text] == [], file
    assert not (site / "en/events/winter/pond/rules/is_home.html").exists(), "it does not differ"
    assert list((site / "en/events/winter").rglob("race.html"))


@pytest.mark.slow
def test_a_rule_whose_guarantee_alone_is_lost_shares_the_books_page(club, run, visit):
    edit(club / "proofs/pond/claims.py", "<= 4", "<= 4 and is_home(8)")
    edit(club / "specs/pond/paragraphs.toml", "Das Ziel ist", f"{'Weit. ' * 700}<b>Das Ziel ist")
    assert run("site").code == 0
    assert not (club / "build/site/en/events/winter/pond/rules/is_home.html").exists()
    page = visit((club / "build/site/en/pond/rules/is_home.html").as_uri() + "?event=winter")
    expect(page.locator(".claims li", has_text="further than 4")).to_contain_text("Given up at this event")
    assert "Das Ziel" not in page.content(), "So long a translation comes only when it is asked for."
    page.get_by_role("button", name="Side by side").click()
    expect(page.get_by_text("<b>Das Ziel ist 8 Felder")).to_be_visible()


def test_every_link_of_an_event_leads_somewhere_and_carries_the_event(site):
    pages = list((site / "en/events/winter").rglob("*.html"))
    assert len(pages) >= 4
    for page in pages:
        content = page.read_text("utf-8").partition("<main>")[2].partition("</main>")[0]
        assert "Winter cup" in content
        for leaves, href in re.findall(r'<a (class="leaves-event" )?[^>]*?href="([^"]*)"', content):
            address, anchor = urldefrag(urljoin(page.as_uri(), href))
            target = site / unquote(urlsplit(address).path)
            assert not anchor or "=" in anchor or f'id="{unquote(anchor)}"' in target.read_text("utf-8"), href
            assert target.exists() and bool(leaves) != (
                "winter" in target.parts or "?event=winter" in address
            )


def test_errata_are_newest_first_and_linked_both_ways(site):
    def entries(page):
        return re.findall(r'<article class="card entry" id="([^"]+)"', (site / page).read_text("utf-8"))

    assert entries("en/pond/errata.html") == ["faq.2", "faq.1"]
    assert entries("de/events/winter/pond/errata.html") == ["ruling:Far", "winter.1", "faq.2", "faq.1"]
    errata, text = ((site / f"en/pond/{name}.html").read_text("utf-8") for name in ("errata", "index"))
    assert 'href="index.html#2.1"' in errata and 'href="index.html#2.2"' in errata
    assert (text.count('href="errata.html#faq.2"'), text.count('id="faq.2"')) == (2, 1)
    assert "Licence: CC BY 4.0" in errata and "Written by the pond club." in errata


def test_a_reader_stays_in_the_event_until_they_leave_it(site, visit):
    page = visit((site / "en/index.html").as_uri())
    banner = page.locator(".event-banner")
    expect(page.get_by_role("link", name=f"Summer fair {MARKUP}")).to_be_visible()
    page.get_by_role("link", name="Winter cup").click()
    expect(page.locator(".changed").first).to_contain_text(re.compile(r"In the book\s*4\s*At this event\s*5"))
    expect(page.locator(".claim")).to_contain_text("Given up at this event")

    page.get_by_role("link", name="Pond Hop").click()
    expect(banner).to_contain_text("Winter cup")
    expect(page.locator('[id="1.2"]')).to_contain_text(re.compile("Reeds shorten.*slides 1 square", re.S))
    page.get_by_role("link", name="Guarantees").click()
    expect(page.locator("#never_past_four")).to_contain_text("Given up at this event")
    page.get_by_role("link", name="Leave the event").click()
    expect(page.locator("#never_past_four")).to_contain_text("Proved")
    expect(banner).to_have_count(0)

    page.goto((site / "en/pond/rules/is_home.html").as_uri() + "?event=winter")
    expect(banner).to_contain_text("Winter cup")
    page.get_by_role("searchbox").fill("reeds")
    page.locator(".results").get_by_role("link", name="Squares jumped").first.click()
    page.wait_for_url("**/events/winter/pond/rules/jump_length.html")


def test_a_link_to_a_ruling_carries_its_event(site, visit):
    facts = "#v1=pond.jump_length&roll=6&in_reeds=no&rule-version=00000000"
    gateway = (site / "ruling.html").as_uri()
    page = visit(f"{gateway}?event=winter{facts}")
    ruling = page.locator(".ruling")
    expect(ruling).to_contain_text("5")
    expect(page.get_by_role("link", name="Squares jumped, as in the book")).to_have_count(1)
    assert "ruling.html?event=winter#x" in page.evaluate(
        "aswritten.shareable(aswritten.root + 'ruling.html#x')"
    )
    for query, notice in (
        ("", None),
        ("?event=summer-fair", f"Summer fair {MARKUP}"),
        ("?event=gone", "not on this site"),
    ):
        page.goto(gateway + query + facts)
        expect(ruling).to_contain_text("4")
        expect(page.locator(".event-banner")).to_have_text([re.compile(re.escape(notice))] if notice else [])


def test_search_finds_and_shows_what_the_event_says(site, visit):
    page = visit((site / "en/pond/index.html").as_uri() + "?event=winter&q=ice")
    found = page.locator(".results li.card")
    expect(found.first).to_have_attribute("data-id", "pond:1.1")
    expect(found.first).to_contain_text(re.compile("up to 4.*House rule · Winter cup.*slides 1 square", re.S))
    page.get_by_role("searchbox").fill("strengt")
    expect(found.first).to_contain_text("How far is far? 3 squares or more")
    found.first.get_by_role("link", name="Decided").click()
    expect(page.locator(":target")).to_contain_text("Sliding is no effort.")
    page.goto((site / "en/pond/index.html").as_uri() + "?event=summer-fair&q=reeds")
    expect(found.first).to_have_attribute("data-id", "pond:1.2")
    expect(page.locator(".results .amendment")).to_have_count(0)


def test_the_saved_copy_has_an_events_pages_as_the_server_does(site, visit, serve):
    files = [each.relative_to(site).as_posix() for each in site.glob("de/events/**/*.html")]
    reception = [True]
    with serve(site, lambda: reception[0]) as server:
        page = visit(f"{server}/en/index.html", service_workers="allow")
        expect(page.locator(".offline")).to_have_text("Ready for use without reception.")
        reception[0] = False
        page.wait_for_function("navigator.serviceWorker.controller")
        saved = page.evaluate(
            "(all) => Promise.all(all.map(async (it) => (await fetch(`/${it}`)).text()))", files
        )
    assert [each.partition('<meta name="aswritten-build"')[0] for each in saved] == [
        (site / each).read_text("utf-8") for each in files
    ]


@pytest.mark.slow
def test_leaving_keeps_the_facts_and_gives_the_books_ruling(site, visit):
    """A roll of 3 is 4 squares on the ice. In the book it is 3, which is far only by the event's ruling."""
    page = visit((site / "en/events/winter/pond/rules/must_rest.html").as_uri())
    page.locator("[name=roll][value='3']").check()
    expect(page.locator(".ruling .result")).to_have_text("Yes")
    page.get_by_role("link", name="Leave the event").click()
    expect(page.locator(".ruling .result")).to_have_text("No")
    expect(page.locator(".link-notices")).to_be_empty()


@pytest.mark.slow
def test_an_events_pages_show_its_house_rule_in_both_languages_and_at_work(site, visit):
    page = visit((site / "en/events/winter/index.html").as_uri())
    page.locator('[id="winter.1"]').get_by_role("button", name="Side by side").click()
    expect(page.get_by_text("Auf dem Eis")).to_be_visible()
    expect(page.get_by_text("Wie weit ist weit? Ab 3 Feldern")).to_be_visible()
    page.get_by_role("link", name="Squares jumped").first.click()
    page.get_by_role("button", name="Show a worked example").click()
    expect(page.locator(".ruling .result")).to_have_text("5")
    expect(page.locator(".explanation")).to_contain_text(re.compile("slides.*An amendment changes", re.S))

    page.goto((site / "de/events/summer-fair/index.html").as_uri())
    assert page.locator(".leaves-event").bounding_box()["height"] < 30, "A long title leaves it one line."


@pytest.mark.slow
def test_a_play_follows_the_event_and_is_kept_apart_from_the_books(site, visit):
    page = visit("data:,")
    for query, squares in (("?event=winter", "5"), ("", "4")):
        page.goto((site / "en/pond/procedures/race.html").as_uri() + query)
        page.get_by_role("button", name="Start").click()
        page.locator("input[name=roll][value='6']").click()
        expect(page.locator(".playing .amendment", has_text="slides")).to_have_count(1 if query else 0)
        page.get_by_role("button", name="Take this step").click()
        expect(page.locator(".standing dd")).to_have_text(squares)
    fragment = page.url.partition("#")[2]
    page.goto(f"{(site / 'ruling.html').as_uri()}?event=winter#{fragment}")
    expect(page.locator(".standing dd")).to_have_text("5")
    expect(page.locator(".event-banner")).to_contain_text("Winter cup")
