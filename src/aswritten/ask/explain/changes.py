"""Words what would have to change for the result that a player wants."""

from collections.abc import Iterator, Sequence
from typing import Any

from aswritten.ask.explain.blocks_of_text import GAP, Blocks, Sentence, items
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import Way
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import RecordShape, SequenceShape
from aswritten.authoring.values import canonical


def explain_ways(inquiry: Inquiry, ways: Sequence[Way]) -> Blocks:
    say = inquiry.speech.say
    yield GAP
    if not ways:
        yield Sentence(say("No change to the facts gives that result."), "doubtful")
    elif not ways[0].changes:
        yield Sentence(say("That is the result already."), "firm")
    else:
        yield Sentence(say.pair(say("For that result, one of these will do"), ""), "strong")
        yield from items((_in_words(inquiry, way) for way in ways), indent=2, marker="• ")


def _in_words(inquiry: Inquiry, way: Way) -> str:
    say, gaps = inquiry.speech.say, inquiry.situation.gaps()
    texts: list[str] = []
    for fact, new in way.changes.items():
        is_known = all(gap.path[: len(fact.path)] != fact.path for gap in gaps)
        texts += _differences(inquiry, fact, new, [inquiry.value_of(fact)] if is_known else [])
    is_firm = way.answer.status == "settled"
    return say.listed(texts) + ("" if is_firm else f" ({say.name_of(way.answer.status)})")


def _differences(inquiry: Inquiry, fact: Fact, new: Any, old: Sequence[Any]) -> Iterator[str]:
    """Word a change. Within a list or a record, name only the parts that differ."""
    speech, shape = inquiry.speech, fact.inner
    parts: list[tuple[Fact, Any, Any]] = []
    if old and isinstance(shape, RecordShape) and None not in (old[0], new) and type(old[0]) is type(new):
        parts = list(zip(fact.parts(), shape.take(old[0]).values(), shape.take(new).values()))
    elif old and None not in (old[0], new) and isinstance(shape, SequenceShape) and len(old[0]) == len(new):
        parts = [(fact.part(n), *pair) for n, pair in enumerate(zip(old[0], new))]
    for part, before, after in parts:
        if canonical(before, part.shape) != canonical(after, part.shape):
            yield from _differences(inquiry, part, after, [before])
    if not parts:
        now, *was = (speech.fact_value(fact, value) for value in (new, *old))
        stated = speech.stated(speech.fact(fact), now)
        yield speech.say("{new}, instead of {old}", new=stated, old=was[0]) if was else stated
