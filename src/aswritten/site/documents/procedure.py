"""A procedure's page: the frame in which it is played, and its steps as a numbered list with their phases."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from docutils import nodes
from docutils.nodes import Element

from aswritten.authoring.declarations import Procedure, Rule
from aswritten.project.books import Book
from aswritten.reference.addresses import procedure_page
from aswritten.reference.phases import phases_of
from aswritten.reference.procedures import ListedStep, outline_of
from aswritten.site.assets import data_script, digest
from aswritten.site.diagram import phase_diagram
from aswritten.site.documents.elements import Content, el, joined, link, screen_only, sentence
from aswritten.site.documents.page import Page, Script, ScriptData
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.rule import book_says
from aswritten.site.procedure_data import procedure_data


def pages(parts: Parts) -> Iterator[Page]:
    contents = parts.contents
    for procedure in contents.code.procedures.values():
        yield Page(
            procedure_page(contents, procedure).removesuffix(".html"),
            parts.view.title(procedure),
            partial(_body, parts, procedure),
            contents.book_of(procedure),
            partial(_scripts, parts, procedure),
            reads=[procedure],
        )


def play_links(parts: Parts, book: Book) -> Content:
    """Leads to each of the book's procedures."""
    contents, heading = parts.contents, parts.say("Play it through")
    own = [each for each in contents.code.procedures.values() if contents.book_of(each) is book]
    return bool(own) and screen_only(el("div.play-links", el("p.kind", heading), parts.chips(own, heading)))


def _scripts(parts: Parts, procedure: Procedure) -> list[Script | ScriptData]:
    exported = parts.code.procedure(procedure)
    if isinstance(exported, str):
        return [Script("assets/procedure.css")]
    terms = data_script("programs", {name: move.data for name, move in exported.moves.items()})
    return [
        ScriptData("form-data", procedure_data(parts.view, procedure, exported, parts.code.version)),
        Script(f"terms/{parts.contents.book_of(procedure).id}/{digest(terms)}.js", terms),
        Script("assets/procedure.js"),
        Script("assets/procedure.css"),
    ]


def _body(parts: Parts, procedure: Procedure) -> Iterator[Content]:
    say, view, contents = parts.say, parts.view, parts.contents
    book, exported = contents.book_of(procedure), parts.code.procedure(procedure)
    summary = view.wording(procedure).labels.summary(procedure.short_name)
    yield el(
        "header.rule-header",
        screen_only(el("p.quiet.trail", link(f"{quote(book.id)}/index.html", view.title(book)))),
        el("h1", view.title(procedure)),
        summary and el("p.lead", summary),
    )
    if isinstance(exported, str):
        yield el("p.notice", say("This procedure cannot run in the browser."), f" ({exported})")
    else:
        yield screen_only(el("div.link-notices", role="status"))
        yield screen_only(el("div.playing.needs-script", aria_busy="true"))
    claims = [each for each in contents.code.claims.values() if each.machine is procedure]
    steps, phases = numbered_steps(parts, procedure), _phases(parts, procedure)
    yield el(
        "div.background",
        _worked_plays(parts, procedure),
        phases and el("section", el("h2", say("Phases")), phases),
        steps and el("section", el("h2", say("The steps")), steps),
        # It stands even where it is empty, since an event may add a claim.
        el(
            "section",
            bool(claims) and (el("h2", say("Guarantees")), parts.claim_list(claims)),
            id="ui:guarantees",
        ),
        book_says(parts, contents.cited(procedure.cites)),
    )


def _worked_plays(parts: Parts, procedure: Procedure) -> Content:
    labels, items = parts.view.wording(procedure).labels, list[Element]()
    for play in (each for plays in parts.contents.report.plays.values() for each in plays):
        moves = [(each.step.short_name, each.facts) for each in play.moves if each.available]
        if (
            play.procedure is procedure
            and moves
            and (address := parts.code.play_link(procedure, moves, play.readings))
        ):
            name = (play.name and labels.example(play.name)) or parts.say("Example {n}", n=len(items) + 1)
            items.append(
                el("li", link(address, name), " ", el("span.quiet", parts.references([play.paragraph])))
            )
    return items and screen_only(
        el("section.needs-script", el("h2", parts.say("Examples")), el("ul.worked-plays", items))
    )


def numbered_steps(parts: Parts, procedure: Procedure) -> Content:
    """Gives the start, each step with its conditions and paragraphs, and the end. It needs no script."""
    if isinstance(exported := parts.code.procedure(procedure), str):
        return None
    say, outline = parts.say, outline_of(procedure, parts.view)

    def described(step: ListedStep, lead: str) -> Content:
        facts, conditions = [label for label, _ in step.premises.bounds], step.premises.conditions
        return (
            el(
                "p",
                el("b", step.title),
                " ",
                bool(step.paragraphs) and el("span.quiet", "(", parts.references(step.paragraphs), ")"),
            ),
            conditions and el("p", lead, say(": "), say("; ").join(conditions)),
            facts and el("p.quiet", say("Asks for"), say(": "), say("; ").join(facts)),
            bool(step.rules)
            and el("p.quiet", say("Rules"), say(": "), joined(", ", map(parts.link, step.rules))),
        )

    contents = parts.contents
    ahead = contents.overturning(procedure, *exported.called)
    end = parts.link(outline.end) if isinstance(outline.end, Rule) else outline.end and sentence(outline.end)
    return (
        ahead and el("p.caution", say("An amendment may overturn this."), " ", parts.references(ahead)),
        el("p.kind", say("The start")),
        el("div.procedure-start", described(outline.start, say("Provided that"))),
        el("p.kind", say("Then, each time, one step that is available")),
        el(
            "ol.procedure-steps",
            (el("li", described(each, say("Available only where"))) for each in outline.steps),
        ),
        end and (el("p.kind", say("The end")), el("p", end)),
    )


def _phases(parts: Parts, procedure: Procedure) -> Content:
    """Gives the diagram, and the same in words for a screen reader and for outputs without pictures."""
    exported, arrows, say = parts.code.procedure(procedure), parts.code.arrows(procedure), parts.say
    if isinstance(exported, str) or arrows is None:
        return None
    phases = phases_of(exported.terms, arrows, parts.view.wording(procedure))
    if len(phases) < 2:
        return None
    titles = {each.number: each.title for each in phases}

    def in_words(number: int, leads_to: list[int]) -> Element:
        others = say("; ").join(titles[each] for each in leads_to)
        return el("li", el("b", sentence(titles[number])), others and f" → {others}")

    picture = nodes.raw("", phase_diagram(phases, say), format="html")
    return screen_only(picture), el("ul.unseen", (in_words(each.number, each.leads_to) for each in phases))
