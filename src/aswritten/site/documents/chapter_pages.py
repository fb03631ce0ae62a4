"""A large book's contents page, and a page for each of its chapters."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from docutils.nodes import Element

from aswritten.project.books import Book
from aswritten.project.urls import paragraph_anchor
from aswritten.reference.chapters import Chapter, anchors_in
from aswritten.reference.localised import Heading
from aswritten.site.assets import data_script, digest
from aswritten.site.documents.book import dividing_depth, provenance, removed_paragraphs, text_with_contents
from aswritten.site.documents.elements import Content, el, fold, joined, link, screen_only, table
from aswritten.site.documents.page import Page, Script
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.procedure import play_links

_MOST_HEADINGS = 2000
"""The contents page lists at most this many headings below its chapters."""


def pages(parts: Parts) -> Iterator[Page]:
    for book in parts.contents.books.values():
        if chapters := parts.code.chapters(book.id):
            body, scripts = (
                partial(_contents, parts, book, chapters),
                partial(_scripts, parts, book, chapters),
            )
            yield Page(f"{book.id}/index", parts.view.title(book), body, book, scripts, reads=())
        for position, chapter in enumerate(chapters):
            body = partial(_chapter, parts, book, chapters, position)
            yield Page(chapter.page, parts.view.chapter_title(book, chapter), body, book, reads=())


def chapter_link(parts: Parts, book: Book, chapter: Chapter) -> Element:
    return link(f"{quote(chapter.page)}.html", parts.view.chapter_title(book, chapter))


def _contents(parts: Parts, book: Book, chapters: list[Chapter]) -> Content:
    say, inner = parts.say, [_sections(parts, book, chapter) for chapter in chapters]
    listed = sum(map(len, inner)) <= _MOST_HEADINGS

    def entry(chapter: Chapter, headings: list[Heading]) -> Element:
        summary = el("span.unseen", say.pair(say("Contents"), parts.view.chapter_title(book, chapter)))
        links = (
            el("li", link(f"{quote(chapter.page)}.html#{quote(each.anchor)}", each.text)) for each in headings
        )
        sections = listed and len(headings) > 1 and fold("details", summary, el("ul", links))
        return el("li", chapter_link(parts, book, chapter), sections)

    return (
        parts.book_header(book, "index"),
        play_links(parts, book),
        el(
            "div.column",
            provenance(parts, book),
            removed_paragraphs(say, book),
            el("nav", el("ul.chapters", map(entry, chapters, inner)), aria_label=say("Contents")),
        ),
    )


def _sections(parts: Parts, book: Book, chapter: Chapter) -> list[Heading]:
    headings = [each for opened, _ in parts.view.outline(book, chapter.paragraphs) for each in opened]
    depth = dividing_depth(headings)
    return [each for each in headings if each.depth == depth]


def chapter_coverage(parts: Parts, book: Book, chapters: list[Chapter]) -> Element:
    """Counts each chapter's paragraphs by their state, where a row for each would be too many."""
    say, rules_on = parts.say, parts.contents.rules_on

    def row(chapter: Chapter) -> Content:
        encoded = sum(bool(rules_on[each.id]) for each in chapter.paragraphs)
        no_rule = sum(bool(each.no_rule and not rules_on[each.id]) for each in chapter.paragraphs)
        states = (
            ("proved", say("Encoded"), encoded),
            ("", say("No rule"), no_rule),
            ("unproved", say("Not encoded yet"), len(chapter.paragraphs) - encoded - no_rule),
        )
        badges = (
            el(f"span.badge.{kind}", say.pair(name, str(count))) for kind, name, count in states if count
        )
        return el("th", chapter_link(parts, book, chapter), scope="row"), el("td", joined(" ", badges))

    head = [el("th", title, scope="col") for title in (say("Chapter"), say("State"))]
    return table([head], map(row, chapters), classes=["list", "coverage"])


def _scripts(parts: Parts, book: Book, chapters: list[Chapter]) -> list[Script]:
    """Tells ui/chapters.js each chapter's anchors, which are grouped by all but their last number."""
    listed = []
    for chapter in chapters:
        stems: dict[str, list[str]] = defaultdict(list)
        for id in anchors_in(parts.contents, chapter):
            stem, dot, end = paragraph_anchor(id).rpartition(".")
            stems[stem + dot].append(end)
        listed.append((quote(chapter.name), {stem: " ".join(ends) for stem, ends in stems.items()}))
    script = data_script("chapters", listed)
    return [Script(f"terms/{book.id}/{digest(script)}.js", script), Script("assets/chapters.js")]


def _chapter(parts: Parts, book: Book, chapters: list[Chapter], position: int) -> Content:
    def neighbour(step: int, relation: str, form: str) -> Content:
        if not 0 <= position + step < len(chapters):
            return None
        other = chapters[position + step]
        return link(
            f"{quote(other.page)}.html", form.format(parts.view.chapter_title(book, other)), rel=relation
        )

    chapter = chapters[position]
    onward = screen_only(el("p.neighbours", neighbour(-1, "prev", "← {}"), " ", neighbour(1, "next", "{} →")))
    return parts.book_header(book, "chapter"), el(
        "div.chapter",
        el("h1.unseen", parts.view.chapter_title(book, chapter)),
        text_with_contents(parts, book, chapter.paragraphs, onward),
    )
