"""Works out what an explanation needs beside the answer itself, such as the results for other facts."""

from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from itertools import product
from math import prod
from typing import Any

from aswritten.ask.evaluate.ask import ask
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.load_rules import loaded_rule
from aswritten.ask.refusing_labels import refusals_by_label
from aswritten.ask.results import Answer, AnswerDetails, TraceStep
from aswritten.ask.situation import few_values
from aswritten.authoring.declarations import Rule
from aswritten.authoring.facts import Fact
from aswritten.authoring.run import run
from aswritten.authoring.shapes import BoolShape, EnumShape, RecordShape
from aswritten.authoring.values import canonical
from aswritten.compiler.grounds import deciding_paragraphs
from aswritten.problems import Refusal

_MOST_CASES = 8
_MOST_STEPS = 12


def details_of(inquiry: Inquiry, answer: Answer) -> AnswerDetails:
    depths = sorted(each.depth for each in answer.trace)
    deepest = max(1, depths[_MOST_STEPS] - 1) if len(depths) > _MOST_STEPS else max(depths, default=0)
    return AnswerDetails(
        sure_no=sure_no(inquiry, answer),
        cases=_cases(inquiry, answer),
        doubtful_defaults=list(_doubtful_defaults(inquiry, answer)),
        steps=[_with_rule(inquiry, step) for step in _as_finished(answer) if step.depth <= deepest],
        has_deeper_steps=max(depths, default=0) > deepest,
    )


def sure_no(inquiry: Inquiry, answer: Answer) -> str | None:
    """Return the "no" of labels such as "no, too far", if every result that is still possible has it."""
    speech, shape = inquiry.speech, inquiry.rule.signature.result
    if (
        speech.book.format > 1
        or inquiry.rule.permits
        or not (answer.missing and isinstance(shape, EnumShape))
    ):
        return None
    from aswritten.ask.evaluate.relevance import relevance_of

    for verdict, members in refusals_by_label(speech.labels, speech.say, shape).items():
        if (relevance := relevance_of(inquiry)) and relevance.always_gives(members):
            return verdict
    return None


def _cases(inquiry: Inquiry, answer: Answer) -> list[tuple[dict[Fact, Any], Answer]]:
    gaps = [gap for gap in inquiry.situation.gaps() if gap.name in answer.missing]
    choices = [few_values(gap.shape, _MOST_CASES) or [] for gap in gaps]
    if not gaps or prod(map(len, choices)) > _MOST_CASES:
        return []
    supposed = [dict(zip(gaps, values)) for values in product(*choices)]
    found = [
        (facts, other) for facts in supposed if (other := _supposing(inquiry, facts)) and not other.missing
    ]
    return found if len(found) == len(supposed) else []


def _doubtful_defaults(inquiry: Inquiry, answer: Answer) -> Iterator[tuple[Fact, bool, Answer]]:
    # A record may just hand a fact back, which decides nothing.
    if answer.missing or isinstance(shape := inquiry.rule.signature.result, RecordShape):
        return
    given = answer.status, canonical(answer.value, shape)
    for leaf in inquiry.situation.leaves("assumed"):
        if isinstance(leaf.fact.shape, BoolShape):
            other = _supposing(inquiry, {leaf.fact: not leaf.value})
            if other and (other.status, canonical(other.value, shape)) != given:
                yield leaf.fact, not leaf.value, other


def _supposing(inquiry: Inquiry, facts: Mapping[Fact, Any]) -> Answer | None:
    """Return the answer with these facts, or None if the rule fails on them, since nobody has given them."""
    try:
        return ask(inquiry.knowing(inquiry.situation.having({each.path: facts[each] for each in facts})))
    except Refusal:
        return None


def _as_finished(answer: Answer) -> list[TraceStep]:
    """Put each step after those that it needed. The trace has them in the order in which they began."""
    done: list[TraceStep] = []
    begun: list[TraceStep] = []
    for step in answer.trace:
        while begun and begun[-1].depth >= step.depth:
            done.append(begun.pop())
        begun.append(step)
    return done + begun[::-1]


def _with_rule(inquiry: Inquiry, step: TraceStep) -> tuple[Rule, TraceStep, tuple[str, ...]]:
    rule = loaded_rule(inquiry.speech.catalogue, step.rule, inquiry.speech.say)
    if rule.replaces and step.paragraphs != rule.cites:
        rule = rule.replaces
    if len(step.paragraphs) < 2 or step.facts.keys() != rule.signature.parameters.keys():
        return rule, step, ()
    with redirect_stdout(None):
        outcome = run(rule, step.facts, inquiry.readings.values())
    paragraphs, estimated = deciding_paragraphs(rule, outcome, inquiry.amended)
    return rule, step, () if estimated else paragraphs[:1]
