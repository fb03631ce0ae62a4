"""A book's open questions with their readings and rulings, and its notes."""

from collections.abc import Iterator
from enum import Enum
from functools import partial

from docutils.nodes import Element

from aswritten.authoring.declarations import Question
from aswritten.project.books import Book
from aswritten.reference.addresses import anchor
from aswritten.reference.cases import ShownCase
from aswritten.site.documents.elements import Content, el, fold, sentence
from aswritten.site.documents.page import Page
from aswritten.site.documents.parts import Parts


def pages(parts: Parts) -> Iterator[Page]:
    for book in parts.contents.books.values():
        yield Page(f"{book.id}/questions", parts.say("Open questions"), partial(_body, parts, book), book)


def _body(parts: Parts, book: Book) -> Content:
    say = parts.say
    notes = [
        el(
            "div.paragraph",
            el("p.place", parts.references([paragraph.id])),
            (parts.note(note, book, beside=True, anchored=True) for note in paragraph.notes),
        )
        for paragraph in book.paragraphs.values()
        if paragraph.notes
    ]
    lead = say(
        "Where the text can be read in more than one way. Agree on a reading before the game, or ask the organiser."  # noqa: E501
    )
    return parts.book_header(book, "questions"), el(
        "div.column",
        el("h1.unseen", say("Open questions")),
        el("p.lead", lead),
        [question_card(parts, question) for question in parts.contents.questions_in[book.id]]
        or el("p", say("No open question has been recorded for this book.")),
        notes and (el("h2", say("Left open")), notes),
    )


def question_card(parts: Parts, question: Question) -> Element:
    say, contents, title = parts.say, parts.contents, parts.view.title(question)
    ruling, parting = contents.ruling_on(question), parts.cases.disagreement(question)
    sample = next(iter(parting.values()), None)
    where = sample is not None and (
        bool(sample.facts) and el("p.kind", say("Where it matters")),
        parts.pairs(sample.facts),
        parts.read_as(each for each in sample.readings if each[0] != title),
    )
    decided = ruling is not None and el(
        "div.amendment",
        el("p.kind", say("Ruling by {by}, {date}", by=ruling.by, date=say.date(ruling.date))),
        parts.versions(ruling.why, contents.book_of(question)),
    )
    return el(
        "article.card.question",
        el("h2", title),
        el("p.quiet", parts.references(question.cites)),
        where,
        el("p.kind", say("Readings")),
        el("ul.readings", (_reading(parts, question, each, parting.get(each)) for each in question.readings)),
        decided,
        fold(
            "details.proofs",
            say("Rules that it touches"),
            parts.chips(contents.rules_asking[question]),
            el("p", parts.code_link(question, say("Code"))),
        ),
        id=anchor(contents, question),
    )


def _reading(parts: Parts, question: Question, reading: Enum, case: ShownCase | None) -> Element:
    words, outcome = sentence(parts.view.reading(question, reading)), parts.ruling(case) if case else None
    if reading is not parts.contents.in_force(question):
        return el("li", el("p", words), outcome)
    if parts.contents.ruling_on(question):
        badge = el("span.badge.proved", parts.say("Decided"))
    else:
        badge = el("span.badge", parts.say("default"))
    return el("li.in-force", el("p", words, " ", badge), outcome)
