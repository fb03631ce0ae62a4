"""A book's text: its paragraphs in order, each with what rests on it."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from docutils.nodes import Element

from aswritten.authoring.declarations import Question
from aswritten.i18n.messages import Messages
from aswritten.project.books import Book, Paragraph
from aswritten.project.urls import paragraph_anchor
from aswritten.reference.localised import Heading
from aswritten.site.documents.elements import Content, el, fold, link, screen_only, sentence
from aswritten.site.documents.page import Page
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.procedure import play_links


def pages(parts: Parts) -> Iterator[Page]:
    for book in parts.contents.books.values():
        if not parts.code.chapters(book.id):
            yield Page(
                f"{book.id}/index", parts.view.title(book), partial(_body, parts, book), book, reads=()
            )


def _body(parts: Parts, book: Book) -> Content:
    paragraphs, removed = list(book.paragraphs.values()), removed_paragraphs(parts.say, book)
    return (
        parts.book_header(book, "index"),
        play_links(parts, book),
        text_with_contents(parts, book, paragraphs, removed),
    )


def text_with_contents(parts: Parts, book: Book, paragraphs: list[Paragraph], after: Content) -> Element:
    say, outline = parts.say, list(parts.view.outline(book, paragraphs))
    text = el(
        "div.text",
        provenance(parts, book),
        _tools(parts, book),
        [(map(_heading, opened), paragraph_article(parts, paragraph)) for opened, paragraph in outline]
        or el("p", say("This book has no paragraphs yet.")),
        after,
    )
    return el("div.with-contents", _contents(say, [each for opened, _ in outline for each in opened]), text)


def dividing_depth(headings: list[Heading]) -> int:
    """Returns the first level that has more than one heading."""
    counts = Counter(each.depth for each in headings)
    return min((depth for depth, count in counts.items() if count > 1), default=0)


def _contents(say: Messages, headings: list[Heading]) -> Element:
    deepest = max(2, dividing_depth(headings))
    items = (
        el(f"li.depth-{min(each.depth, 2)}", link(f"#{quote(each.anchor)}", each.text))
        for each in headings
        if each.depth <= deepest
    )
    listed = el("nav", el("ul", items), aria_label=say("Contents"))
    return screen_only(fold("details.contents", say("Contents"), listed))


def _heading(heading: Heading) -> Element:
    return el(f"h{min(heading.depth + 2, 6)}", heading.text, id=heading.anchor)


def removed_paragraphs(say: Messages, book: Book) -> Content:
    words = say("This paragraph is no longer in the book.")
    return [
        screen_only(el("p.notice.removed", words, " ", el("code", id), id=paragraph_anchor(id)))
        for id in book.index.retired
    ]


def provenance(parts: Parts, book: Book) -> Element:
    say = parts.say
    if any(id in parts.contents.quotes for id in book.paragraphs):
        words = say("Passages marked “Original wording” are the book’s own. Everything else is restated.")
    else:
        words = say(
            "This is a restatement, not the book’s own wording. Each paragraph says where to look in the original."  # noqa: E501
        )
    written = book.model_written and (" ", say("A language model wrote the restatements and translations."))
    return el("p.provenance", words, written)


def _tools(parts: Parts, book: Book) -> Element:
    say = parts.say
    others = [Messages(language) for language in book.languages if language != parts.view.language]
    choice = el(
        "select",
        el("option", say("no other language"), value=""),
        (el("option", each.name, value=each.tag, lang=each.tag) for each in others),
        name="beside",
    )
    label = bool(others) and el("label", say("Side by side with"), " ", choice)
    return screen_only(el("div.tools.needs-script", label, el("button.print", say("Print"), type="button")))


def paragraph_article(parts: Parts, paragraph: Paragraph) -> Element:
    say, view, contents, id = parts.say, parts.view, parts.contents, paragraph.id
    rules, anchor = contents.rules_on[id], paragraph_anchor(id)
    undecided = [_question(parts, each) for each in contents.questions_on[id]]
    undecided += parts.notes(paragraph, beside=True)
    return el(
        "article.paragraph",
        parts.place(
            paragraph,
            link(f"#{quote(anchor)}", view.number(paragraph) or "§"),
            el("button.cite.needs-script", say("Copy citation"), type="button"),
        ),
        parts.words(paragraph, beside=True, anchored=True),
        paragraph.no_rule and el("p", no_rule_badge(say, paragraph.no_rule)),
        bool(rules) and parts.chips(rules, say("Try it")),
        undecided and el("div.open", undecided),
        paragraph.see_also
        and el("p.quiet", say("See also"), say(": "), parts.references(paragraph.see_also)),
        bool(rules) and screen_only(_proofs(parts, id)),
        id=anchor,
        data_citation=view.citation(paragraph),
        data_restated=say("Restated"),
    )


def no_rule_badge(say: Messages, reason: str) -> Element:
    return el("span.badge", say("No rule"), say(": "), say.name_of(reason))


def _question(parts: Parts, question: Question) -> Element:
    say, ruling = parts.say, parts.contents.ruling_on(question)
    reading = sentence(parts.view.reading(question, parts.contents.in_force(question)))
    return el(
        "p",
        el("span.kind", say("Decided") if ruling else say("Open question")),
        (" ", parts.link(question)),
        ruling is not None and (" ", el("b", reading), f" ({ruling.by})"),
    )


def _proofs(parts: Parts, id: str) -> Element:
    rules = (
        el("li", parts.verdict(rule), " ", parts.code_link(rule, parts.view.title(rule)))
        for rule in parts.contents.rules_on[id]
    )
    claims = parts.claim_list(parts.contents.claims_on[id])
    return fold("details.proofs", parts.say("Code and proofs"), el("ul.claims", rules), claims)
