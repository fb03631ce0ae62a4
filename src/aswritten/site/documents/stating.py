"""States what a proof rests on: bounds, conditions, and a machine's start and steps."""

from docutils.nodes import Element

from aswritten.i18n.messages import Messages
from aswritten.reference.guarantees import Game, Pairs
from aswritten.site.documents.elements import Content, definitions, el, joined, sentence


def conditions(heading: str, texts: list[str]) -> Content:
    return texts and (el("p.kind", heading), el("ul.conditions", (el("li", text) for text in texts)))


def bounds(say: Messages, items: Pairs) -> Element | None:
    return definitions("dl.bounds", ((say.pair(sentence(label), ""), text) for label, text in items))


def changes(say: Messages, items: Pairs) -> Content:
    each = ((say.pair(label, ""), " ", el("b", text)) for label, text in items)
    return items and el("p.quiet", "→ ", joined(say("; "), each))


def game(say: Messages, machine: Game) -> Content:
    title, start = machine.start
    first = el(
        "div.step",
        el("p", el("b", title)),
        bounds(say, start.bounds),
        conditions(say("Provided that"), start.conditions),
        changes(say, machine.fixed),
    )
    steps = (
        el(
            "div.step",
            el("p", el("b", title)),
            bounds(say, step.bounds),
            conditions(say("Available only where"), step.conditions) or el("p.kind", say("Always available")),
        )
        for title, step in machine.steps
    )
    then = el("p.kind", say("Then any number of these steps, in any order"))
    return el("p.kind", say("The start")), first, then, steps
