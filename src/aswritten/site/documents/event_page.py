"""An event's own page: what differs from the book, its rulings, and the guarantees that it gives up."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from docutils.nodes import Element

from aswritten.authoring.declarations import Procedure, Rule
from aswritten.diff.compare import RuleChange
from aswritten.diff.errata import ChangeNotes
from aswritten.project.books import Amendment, Book, Ruling
from aswritten.reference.events import EventContents
from aswritten.reference.localised import Text
from aswritten.site.documents.claim_cards import claim_card
from aswritten.site.documents.elements import Content, definitions, el, link, screen_only, sentence
from aswritten.site.documents.errata_page import entries_of, entry_anchor, entry_card, is_the_events
from aswritten.site.documents.page import Page
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.questions import question_card


def contents_of(parts: Parts) -> EventContents:
    assert isinstance(parts.contents, EventContents)
    return parts.contents


def title_of(parts: Parts) -> str:
    return parts.view.wording(contents_of(parts).taking_part[0]).labels.event()


def banner(parts: Parts, way_out: str, keys: str | None = None) -> Element:
    """Names the event in force. `way_out` is the address of the book's own version of the page."""
    say = parts.say
    label = say("Leave the event")
    leave = link(f"/{way_out}", say("Leave"), classes=["leaves-event"], aria_label=label, data_keys=keys)
    return el(
        "p.event-banner",
        el("span", say("Event"), say(": "), link("index.html", el("b", title_of(parts)))),
        " ",
        screen_only(leave),
    )


def front_page(parts: Parts) -> Page:
    return Page("index", title_of(parts), partial(_body, parts))


def _body(parts: Parts) -> Content:
    say, books = parts.say, contents_of(parts).taking_part
    event = books[0].event
    assert event is not None
    sections = [
        (say("What differs here"), [card for book in books for card in differences(parts, book)]),
        (say("Rulings"), [card for book in books for card in rulings(parts, book)]),
        (say("No longer guaranteed"), [claim_card(parts, claim) for claim in contents_of(parts).given_up]),
        (say("Only at this event"), list(additions(parts))),
    ]
    return el(
        "div.column.event",
        el("h1", title_of(parts)),
        el("p.quiet", say.date(event.date)) if event.date else None,
        parts.versions(event.description, books[0], beside=True),
        (_book(parts, book) for book in books),
        [(el("h2", title), cards) for title, cards in sections if cards]
        or el("p", say("This event plays by the book.")),
    )


def _book(parts: Parts, book: Book) -> Element:
    say = parts.say
    names = {
        "index": parts.view.title(book),
        "errata": say("Errata and FAQ"),
        "questions": say("Open questions"),
    }
    return el(
        "ul.chips.plain",
        (el("li", link(f"{quote(book.id)}/{name}.html", words)) for name, words in names.items()),
    )


def differences(parts: Parts, book: Book) -> Iterator[Element]:
    """Yields a card for each of the event's amendments, and for each rule that gives another result."""
    for entry in entries_of(book):
        if isinstance(entry, Amendment) and is_the_events(book, entry):
            yield entry_card(parts, book, entry, level=3, in_full=True)
    yield from changed_rules(parts, book, by_rulings=False)
    # Two whole states side by side would only bury what the rules above have shown.
    if procedures := [each for each in _changes(parts, book) if not isinstance(each, Rule)]:
        yield el(
            "article.card.changed",
            el("h3", parts.say("Procedures that this affects")),
            parts.chips(procedures),
        )


def _changes(parts: Parts, book: Book) -> dict[Rule | Procedure, RuleChange]:
    contents = contents_of(parts)
    changes = (each for each in contents.difference.rules if each.change not in ("equivalent", "added"))
    return {it: each for each in changes if (it := contents.code.encoded[each.name]).book == book.id}


def changed_rules(parts: Parts, book: Book, *, by_rulings: bool) -> Iterator[Element]:
    """Yields the house rules and then the rules that they reach, or else those that only rulings change."""
    contents, changed = contents_of(parts), _changes(parts, book)
    notes = ChangeNotes(contents.difference, book, parts.say)
    for rule in sorted((each for each in changed if isinstance(each, Rule)), key=lambda it: not it.replaces):
        if by_rulings != any(each.replaces for each in (rule, *contents.verdicts[rule.name].reaches)):
            yield _changed_rule(parts, notes, rule, changed[rule])


def _changed_rule(parts: Parts, notes: ChangeNotes, rule: Rule, change: RuleChange) -> Element:
    say, summary = parts.say, parts.view.summary(rule) if rule.replaces else ""
    situation = change.inputs and notes.situation(change)
    return el(
        "article.card.changed",
        el("h3", parts.link(rule)),
        summary and el("p", summary),
        situation and el("p.quiet", say("For example"), say(": "), situation),
        _results(*notes.results(change))
        if change.inputs
        else el("p.caution", say("This rule may give other results here.")),
    )


def _results(usual: tuple[str, str], here: tuple[str, str]) -> Element | None:
    """The one in force stands out."""
    before = usual[0], el("span.quiet", sentence(usual[1]))
    return definitions("dl.pairs", (before, (el("b.here", here[0]), el("b.here", sentence(here[1])))))


def rulings(parts: Parts, book: Book) -> Iterator[Element]:
    for entry in entries_of(book):
        if not isinstance(entry, Amendment) and is_the_events(book, entry):
            yield entry_card(parts, book, entry, level=3, in_full=True)
    yield from changed_rules(parts, book, by_rulings=True)


def searchable_entries(parts: Parts) -> Iterator[dict[str, object]]:
    """Yields the event's amendments and rulings for the site's search, with their words in all languages."""
    say, view, contents = parts.say, parts.view, parts.contents
    for book in contents_of(parts).taking_part:
        for entry in (each for each in entries_of(book) if is_the_events(book, each)):
            if isinstance(entry, Amendment):
                cited, written, heading = entry.paragraphs, entry.text, say.name_of(entry.kind)
                text = view.text(written, book)
            elif isinstance(entry, Ruling):
                question = contents.code.questions[f"{book.id}.{entry.question}"]
                cited, written, heading = question.cites, entry.why, say("Decided")
                reading = sentence(view.reading(question, contents.in_force(question)))
                text = Text(f"{view.title(question)} {reading}", say.tag)
            else:
                cited, written, heading = (entry.presumption.rpartition("/")[0],), entry.why, say("Decided")
                text = view.text(book.notes[entry.presumption], book)
            yield {
                "paragraphs": [each.id for each in contents.cited(cited)],
                "heading": f"{heading} · {title_of(parts)}",
                "address": f"{quote(book.id)}/errata.html#{quote(entry_anchor(parts, book, entry))}",
                "text": text,
                "words": " ".join([heading, text.words if text else "", *written.by_language.values()]),
            }


def additions(parts: Parts) -> Iterator[Element]:
    """Yields what the event declares beside its replacements, which has no place on the book's pages."""
    own = parts.contents.code.of_event
    assert own is not None
    if new := [each for each in own.encoded.values() if not (isinstance(each, Rule) and each.replaces)]:
        yield parts.chips(new)
    yield from (question_card(parts, each) for each in own.questions.values())
    yield from (claim_card(parts, each) for each in own.claims.values())
