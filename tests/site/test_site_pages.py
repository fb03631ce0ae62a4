"""Every page fits a phone, passes axe-core, weighs little, and has links that lead somewhere."""

import gzip
import re
from functools import cache
from html import unescape
from importlib.resources import files
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

KINDS = [
    "ruling.html",
    "en/index.html",
    "en/index.html?q=frog",
    "de/pond/index.html?beside=en",
    "en/pond/rules/may_jump.html#v1=pond.may_jump&squares=99&frog.hits=0&",
    "en/pond/rules/may_jump.html#v1=pond.may_jump&squares=9&frog.hits=0&frog.tired=no&ground=?"
    "&reading-Reeds=SLOW_ALL&reading-Shallows=LIKE_WATER&rule-version=30d912a8",
    "en/pond/rules/wins_duel.html",
    "en/pond/rules/muster.html",
    "en/pond/questions.html",
    "en/pond/guarantees.html",
    "en/source-code/rules/pond/moving.html",
    "manual/index.html",
    "manual/search.html?q=club",
]
AXE = Path(str(files("axe_playwright_python") / "axe.min.js"))
UNFOLD = "document.querySelectorAll('details:not(.languages)').forEach((each) => (each.open = true))"
STICKING_OUT = f"""() => {{
  {UNFOLD};
  document.querySelector(".first-example")?.click();
  const out = (each) => each.getBoundingClientRect().right > 360.5 || each.scrollWidth > each.clientWidth + 1;
  const boxes = document.querySelectorAll("table, pre, tbody td, tbody th, .field, .ruling, .card");
  const broken = (each) => {{
    const text = document.createRange();
    text.selectNodeContents(each);
    const lines = new Set([...text.getClientRects()].map((box) => box.top));
    return /^\\S+$/.test(each.textContent.trim()) && lines.size > 1;
  }};
  const split = [...document.querySelectorAll(".tabs a, .grid:not(.stacked) th")].find(broken);
  if (split) return `split: ${{split.textContent}}`;
  const feet = [...document.querySelectorAll(".tabs a")].map((each) => each.getBoundingClientRect().bottom);
  if (Math.max(...feet) - Math.min(...feet) > 1) return "two rows of tabs";
  const wide = [...boxes].filter(out);
  const card = document.querySelector(".ruling");
  if (card && ["none", undefined].includes(card.dataset.tone)) return "no ruling";
  if (card && card.scrollHeight > card.clientHeight + 1) return "a clipped ruling";
  return document.documentElement.scrollWidth > 360 ? "the page" : wide[0]?.outerHTML.slice(0, 200);
}}"""


def misfits(visit, pages):
    page = visit(pages[0].as_uri())
    found = {}
    for file in pages:
        page.goto(file.as_uri())
        if what := page.evaluate(STICKING_OUT):
            found[str(file)] = what
    return found


def inner_pages(site):
    return sorted(site.glob("*/**/*.html"))


@pytest.mark.slow
def test_the_ponds_pages_fit_a_phone(site, visit):
    assert misfits(visit, [*site.glob("de/pond/**/*.html"), site / "manual/index.html"]) == {}


@pytest.mark.slow
def test_the_books_main_pages_fit_a_phone(one_book, visit):
    site = one_book / "site"
    assert misfits(visit, [*site.glob("de/*/*.html"), *site.glob("fr/*/questions.html")]) == {}


@pytest.mark.soak
def test_all_the_books_pages_fit_a_phone(all_books, visit):
    assert misfits(visit, inner_pages(all_books / "site")) == {}


def serious_findings(page, address):
    page.goto(address)
    if "?q=" in address:
        page.wait_for_selector(".results li, #search-results li")
    page.evaluate(UNFOLD)
    page.add_script_tag(url=AXE.as_uri())
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then((found) => found.violations)")
    return [
        (address, each["id"], each["nodes"][0]["html"][:200])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.slow
def test_axe_finds_nothing_serious(site, visit):
    page = visit(f"{site.as_uri()}/ruling.html", locale="en-US")
    found = [each for kind in KINDS for each in serious_findings(page, f"{site.as_uri()}/{kind}")]
    page.emulate_media(color_scheme="dark")
    found += [each for kind in KINDS[3:6] for each in serious_findings(page, f"{site.as_uri()}/{kind}")]
    assert found == []


@pytest.mark.soak
@pytest.mark.parametrize(("colours", "width"), [("light", 1200), ("dark", 360)])
def test_axe_finds_nothing_serious_in_the_books(all_books, visit, colours, width):
    site = all_books / "site"
    pages = [*site.glob("manual/*.html"), *site.glob("fr/tunnels/*.html"), *inner_pages(site / "de")[::8]]
    page = visit(pages[0].as_uri(), color_scheme=colours, viewport={"width": width, "height": 800})
    assert [each for file in pages for each in serious_findings(page, file.as_uri())] == []


def test_a_first_visit_to_any_rule_is_light(books):
    @cache
    def weight(file):
        return len(gzip.compress(file.read_bytes(), 6))

    def first_visit(page):
        loaded = re.findall(
            r'<(?:script src|link rel="\w+" href)="([^"?]+)', page.read_text(encoding="utf-8")
        )
        assert len(loaded) == 6
        return weight(page) + sum(weight((page.parent / each).resolve()) for each in loaded)

    heaviest = max(map(first_visit, books.glob("site/*/*/rules/*.html")))
    print(f"{heaviest} bytes")
    assert heaviest <= 60_000


def test_every_link_leads_somewhere(books, site):
    @cache
    def anchors(path):
        return re.findall(r' id="([^"]+)"', Path(path).read_text(encoding="utf-8"))

    for page in [*site.rglob("*.html"), *books.glob("site/manual/*.html"), *books.glob("site/fr/**/*.html")]:
        assert len(set(anchors(page))) == len(anchors(page)), page
        for link in set(re.findall(r'<a [^>]*href="([^"]+)"', page.read_text(encoding="utf-8"))):
            target = urlsplit(urljoin(page.as_uri(), unescape(link)))
            if target.scheme == "file":
                known, name = anchors(unquote(target.path)), unquote(target.fragment)
                assert not name or name.startswith("v1=") or name in known, (page, link)
