"""Words what the answers of `ask` and `odds` share: the facts, the readings, and who picked them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, Protocol, TypeVar

from aswritten.ask.explain.paragraph import confirmation_in_words
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.situation import Branch, Leaf, completed, leaves_of
from aswritten.ask.speech import Speech, question_for
from aswritten.authoring.shapes import RecordShape, walk
from aswritten.i18n.messages import Messages


class _UnderReadings(Protocol):
    @property
    def readings(self) -> tuple[Enum, ...]: ...


A = TypeVar("A", bound=_UnderReadings)


def facts_in_words(inquiry: Inquiry, sources: Sequence[str]) -> list[str]:
    """List the facts that were given, so that a typing slip shows, or those that took their defaults."""
    speech, tree = inquiry.speech, inquiry.situation.tree()
    titles = {"given": speech.say("Given"), "assumed": speech.say("Assumed")}
    lists = ((source, list(_facts(speech, tree, source))) for source in sources)
    return [speech.say.pair(titles[source], speech.say.listed(facts)) for source, facts in lists if facts]


def _facts(speech: Speech, node: Leaf | Branch, source: str) -> Iterator[str]:
    """Word the facts of one source. A record is named once, with its fields in brackets."""
    label = speech.fact(node.fact, alone=True) if node.fact.path else ""
    sources = {leaf.source for leaf in leaves_of(node)}
    has_fields = isinstance(node, Branch) and any(
        isinstance(each, RecordShape) for each in walk(node.fact.shape)
    )
    whole = node.fact.whole and node.fact.whole.inner
    if (
        isinstance(node, Leaf)
        and node.value is None
        and isinstance(whole, RecordShape)
        and node.fact.path[-1] in whole.omissible
    ):
        return
    is_variant = isinstance(node, Branch) and node.variant
    if (sources or {"given"}) == {source} and (is_variant or not has_fields):
        yield speech.stated(label, speech.fact_value(node.fact, completed(node, {})))
    elif isinstance(node, Branch) and (source in sources or (is_variant and source == "given")):
        parts = [text for part in node.parts for text in _facts(speech, part, source)]
        if node.variant and source == "given" and not parts:
            yield speech.fact(node.variant.fact, alone=True)
        elif not (label and isinstance(node.fact.shape, RecordShape)) or is_variant:
            yield from parts
        elif parts or source == "given":
            yield f"{label} ({speech.say.listed(parts) or speech.say('none')})"


def missing_in_words(inquiry: Inquiry, names: Sequence[str]) -> str:
    """List the missing facts, each with its label and the name to type."""
    speech = inquiry.speech
    gaps = (gap for gap in inquiry.situation.gaps() if gap.name in names)
    return speech.say.pair(
        speech.say("It turns on"), speech.say.listed(f"{speech.fact(gap)} ({gap.name}=…)" for gap in gaps)
    )


def rulings_in_words(
    inquiry: Inquiry, readings: Sequence[Enum], rulings: Iterable[Mapping[str, str]]
) -> list[str]:
    speech, lines = inquiry.speech, []
    reasons = {each["question"]: each["why"] for each in rulings if "question" in each}
    for reading in readings:
        if (ruling := inquiry.ruling_on(type(reading))) is None:
            continue
        who = {"by": ruling.by, "date": ruling.date.isoformat()}
        if inquiry.is_open(type(reading)):
            lines.append(speech.say("This departs from the ruling by {by}, {date}.", **who))
        else:
            picked = speech.say.pair(speech.question(question_for(reading)), speech.reading(reading))
            why = speech.say.pair(speech.say("Why"), reasons[ruling.question])
            lines.append(f"{speech.say.pair(speech.say('Ruling by {by}, {date}', **who), picked)}. {why}")
    return lines


def notes_in_words(say: Messages, notes: Iterable[Mapping[str, Any]]) -> list[str]:
    """Word what the rule presumes, and the ruling on each note that has one."""
    lines = []
    for note in notes:
        lines.append(f"{say.pair(say('Presumed'), note['text'])} ({note['id']})")
        lines += [confirmation_in_words(say, note["ruling"])] if note["ruling"] else []
    return lines


def idle_readings(inquiry: Inquiry, consulted: Sequence[Enum]) -> list[str]:
    """Report each `--reading` that the rule never consulted, so that it does not seem to have mattered."""
    idle = (each for question, each in inquiry.tried.items() if question not in map(type, consulted))
    return [
        inquiry.speech.say("{reading} makes no difference here.", reading=reading_options([each]))
        for each in idle
    ]


def by_question(inquiry: Inquiry, alternatives: Iterable[A]) -> dict[str, list[A]]:
    """Group alternatives under their question. Combinations of readings share one heading."""
    speech = inquiry.speech
    grouped: dict[str, list[A]] = {}
    for each in alternatives:
        heading = (
            speech.say("Only together")
            if each.readings[1:]
            else speech.question(question_for(each.readings[0]))
        )
        grouped.setdefault(heading, []).append(each)
    return grouped


def readings_in_words(inquiry: Inquiry, readings: Sequence[Enum]) -> str:
    speech = inquiry.speech
    words = " + ".join(map(speech.reading, readings))
    question = type(readings[0])
    if readings[1:] or readings[0] is not inquiry.in_force(question):
        return words
    return f"{words} ({speech.say('as you asked') if question in inquiry.tried else speech.say('default')})"


def reading_options(readings: Iterable[Enum]) -> str:
    return " ".join(f"--reading={type(each).__name__}.{each.name}" for each in readings)
