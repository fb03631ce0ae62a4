"""A book's guarantees: each claim with its premises or its witness, and how far each paragraph is covered."""

from collections.abc import Iterator
from functools import partial

from docutils.nodes import Element

from aswritten.authoring.declarations import Claim, Machine
from aswritten.project.books import Book, Paragraph
from aswritten.prover.replay import procedure_play
from aswritten.reference.addresses import anchor
from aswritten.reference.cases import Witness
from aswritten.reference.guarantees import chance_in_words, game_of, premises_of
from aswritten.site.documents import stating
from aswritten.site.documents.book import no_rule_badge
from aswritten.site.documents.chapter_pages import chapter_coverage
from aswritten.site.documents.elements import Content, el, fold, joined, link, screen_only, sentence, table
from aswritten.site.documents.page import Page
from aswritten.site.documents.parts import Parts


def pages(parts: Parts) -> Iterator[Page]:
    for book in parts.contents.books.values():
        yield Page(f"{book.id}/guarantees", parts.say("Guarantees"), partial(_body, parts, book), book)


def _body(parts: Parts, book: Book) -> Content:
    say, claims = parts.say, parts.contents.claims_in[book.id]
    holding = [claim_card(parts, claim) for claim in claims if claim.kind != "possible"]
    possible = [claim_card(parts, claim) for claim in claims if claim.kind == "possible"]
    if possible:
        opening = say(
            "You might believe that these are impossible. Each comes with a situation that shows otherwise."
        )
    else:
        opening = say("Nothing has been claimed here yet.")
    sections: dict[str, tuple[str, Content]] = {
        "always_true": (say("What always holds"), (_total_rules(parts, book), holding)),
        "can_happen": (say("What can happen"), (el("p", opening), possible)),
        "coverage": (say("Paragraph by paragraph"), _coverage(parts, book)),
    }
    lead = say(
        "Each guarantee was proved from the very rules that answer on this site, for every situation within its bounds, when the site was built."  # noqa: E501
    )
    limit = say(
        "A proof is about the code of these rules. It does not show that the code is faithful to the book’s text."  # noqa: E501
    )
    shortcuts = (el("li", link(f"#ui:{key}", title)) for key, (title, _) in sections.items())
    return parts.book_header(book, "guarantees"), el(
        "div.column",
        el("h1.unseen", say("Guarantees")),
        el("p.lead", lead),
        el("p", limit),
        screen_only(el("ul.chips.plain", shortcuts)),
        ((el("h2", title, id=f"ui:{key}"), content) for key, (title, content) in sections.items()),
    )


def _total_rules(parts: Parts, book: Book) -> Content:
    rules = parts.contents.rules_in[book.id]
    unproved = [
        el("li", parts.verdict(rule), " ", parts.link(rule), f" ({rule.unproved})")
        for rule in rules
        if rule.unproved
    ]
    count = parts.say(
        "Rules proved to give an answer within their bounds: {proved} of {all}.",
        proved=len(rules) - len(unproved),
        all=len(rules),
    )
    return el("p", count), unproved and el("ul.claims", unproved)


def _coverage(parts: Parts, book: Book) -> Content:
    if chapters := parts.code.chapters(book.id):
        return chapter_coverage(parts, book, chapters)
    head = [el("th", title, scope="col") for title in (parts.say("Paragraph"), parts.say("State"))]
    rows = [
        (el("th", parts.references([each.id]), scope="row"), el("td", joined(" ", _state(parts, each))))
        for each in book.paragraphs.values()
    ]
    return rows and table([head], rows, classes=["list", "coverage"])


def _state(parts: Parts, paragraph: Paragraph) -> Iterator[Element]:
    say, contents = parts.say, parts.contents
    if contents.rules_on[paragraph.id]:
        yield el("span.badge.proved", say("Encoded"))
        if examples := len(contents.examples_on[paragraph.id]):
            yield el("span.badge", say("{n} example", plural="{n} examples", n=examples))
        else:
            yield el("span.badge.unproved", say("no example"))
        if claims := len(contents.claims_on[paragraph.id]):
            yield el("span.badge", say("{n} guarantee", plural="{n} guarantees", n=claims))
        else:
            yield el("span.badge.unproved", say("no guarantee"))
    elif paragraph.no_rule:
        yield no_rule_badge(say, paragraph.no_rule)
    else:
        yield el("span.badge.unproved", say("Not encoded yet"))


def claim_card(parts: Parts, claim: Claim) -> Element:
    say, contents, witness = parts.say, parts.contents, parts.cases.witness(claim)
    verdict, stated = contents.verdicts[claim.name], premises_of(claim, parts.view.wording(claim))
    conditions = stating.conditions(say("Provided that"), stated.conditions)
    overruled = say("A ruling has picked another reading, so do not rely on this.")
    summary = say("Start, steps and readings") if claim.machine else say("Bounds and readings")
    return el(
        "article.card.claim",
        el("h3", parts.view.title(claim)),
        el("p.quiet", parts.verdict(claim), " ", parts.code_link(claim, say("Code"))),
        claim.bounds and el("p", chance_in_words(claim, say)),
        contents.is_overruled(claim) and el("p.caution", overruled),
        # A guarantee that needs a condition or a reading says so unasked.
        (_witness(parts, witness, fails=verdict.given_up), _replay(parts, claim))
        if witness
        else (conditions, _needed_readings(parts, claim)),
        # Not every browser can print what a closed fold holds, so the premises stand after it.
        screen_only(fold("details.proofs", summary)),
        el(
            "div.premises",
            _machine(parts, claim, claim.machine)
            if claim.machine
            else stated.bounds
            and (el("p.kind", say("Within these bounds")), stating.bounds(say, stated.bounds)),
            conditions if witness else _other_readings(parts, claim),
            bool(claim.given) and (el("p.kind", say("The proof builds on")), parts.claim_list(claim.given)),
            verdict.paragraphs and (el("p.kind", say("From")), el("p", parts.references(verdict.paragraphs))),
        ),
        id=anchor(contents, claim),
    )


def _witness(parts: Parts, witness: Witness, *, fails: bool) -> Content:
    moves = [
        el("li", el("b", move.title), parts.pairs(move.choices), stating.changes(parts.say, move.changes))
        for move in witness.play
    ]
    return (
        el("p.kind", parts.say("How it fails") if fails else parts.say("How it happens")),
        parts.pairs(witness.facts),
        moves and el("ol.play", moves),
        parts.read_as(witness.readings),
        map(parts.ruling, witness.rulings),
    )


def _replay(parts: Parts, claim: Claim) -> Content:
    """Links to the witness as a play, where it is one of a procedure or wraps one."""
    case = parts.contents.witnesses[claim]
    if not (found := procedure_play(claim, case)):
        return None
    moves = [(step.function.__name__, step.choices) for step in found[1] if step.run.finished]
    address = parts.code.play_link(found[0], moves, case.readings, at_the_start=True)
    return address and screen_only(
        el("p.outcome.needs-script", link(address, parts.say("Replay this step by step")))
    )


def _needed_readings(parts: Parts, claim: Claim) -> Iterator[Element]:
    for question, kept in parts.contents.verdicts[claim.name].narrowed.items():
        readings = joined(" / ", (el("b", sentence(parts.view.reading(question, each))) for each in kept))
        opening = parts.say("Only under this reading") + parts.say(": ")
        yield el("p.read-as", opening, parts.link(question), " ", readings)


def _other_readings(parts: Parts, claim: Claim) -> Content:
    say, verdict = parts.say, parts.contents.verdicts[claim.name]
    free = [
        el("p.read-as", parts.link(question), " ", el("b", sentence(say("every reading"))))
        for question in sorted(verdict.questions, key=lambda each: each.name.lower())
        if question not in verdict.narrowed
    ]
    if verdict.questions and not free:
        return None
    return el("p.kind", say("Readings")), free or el("p", say("No open question touches it."))


def _machine(parts: Parts, claim: Claim, machine: Machine) -> Content:
    """A machine is printed once, with the first of its claims."""
    claims = parts.contents.claims_in[parts.contents.book_of(claim).id]
    first = min((each for each in claims if each.machine is machine), key=lambda each: each.kind)
    game = stating.game(parts.say, game_of(machine, parts.view.wording(claim)))
    if first is claim:
        return el("div", game)
    same = parts.say(
        "In the same game, with the same start and steps, as: “{claim}”", claim=parts.view.title(first)
    )
    return el("p.on-paper", same), screen_only(el("div.on-screen", game))
