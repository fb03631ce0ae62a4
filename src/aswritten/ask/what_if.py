"""What the ruling would be with other facts, so that one command is enough."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum
from itertools import product
from math import prod
from typing import Any

from aswritten.ask.ask import ask, result_in_words
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import Answer
from aswritten.ask.situation import few_values
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import BoolShape, EnumShape, RecordShape
from aswritten.problems import Refusal

_MOST_CASES = 8


def cases(inquiry: Inquiry, answer: Answer) -> list[tuple[dict[Fact, Any], str]]:
    """The result for each value of the missing facts, where they have only a few."""
    gaps = [gap for gap in inquiry.situation.gaps() if gap.name in answer.missing]
    choices = [few_values(gap.shape, _MOST_CASES) or [] for gap in gaps]
    if not gaps or prod(map(len, choices)) > _MOST_CASES:
        return []
    supposed = [dict(zip(gaps, values)) for values in product(*choices)]
    found = [(facts, other) for facts in supposed if (other := _supposing(inquiry, facts))]
    if len(found) < len(supposed) or any(other.missing for _, other in found):
        return []
    return [(facts, _in_words(inquiry, other)) for facts, other in found]


def doubtful_defaults(inquiry: Inquiry, answer: Answer) -> Iterator[tuple[Fact, bool, str]]:
    """Each yes or no that was assumed and decides the case: the opposite, and the result with it."""
    # A record may just hand a fact back, which decides nothing.
    if answer.missing or isinstance(inquiry.rule.signature.result, RecordShape):
        return
    for leaf in inquiry.situation.leaves("assumed"):
        if isinstance(leaf.fact.shape, BoolShape):
            other = _supposing(inquiry, {leaf.fact: not leaf.value})
            if other and _gist(other) != _gist(answer):
                yield leaf.fact, not leaf.value, _in_words(inquiry, other)


def sure_verdict(inquiry: Inquiry, answer: Answer) -> str | None:
    """The "no" of labels like "no, too far", where every result that is still possible has it."""
    speech, shape = inquiry.speech, inquiry.rule.signature.result
    if not answer.missing or not isinstance(shape, EnumShape):
        return None
    from aswritten.ask.relevance import relevance_of

    words = speech.say("no not forbidden impossible", context="first words of a label that means no")
    negative = "|".join(map(re.escape, words.split()))
    by_verdict: dict[str, list[Enum]] = {}
    for member in shape.members:
        # Never a yes: "yes, if the roll suffices" is a condition, not a reason.
        if written := re.match(f"(?i)((?:{negative})\\b[^,]*),", speech.labels.member(member)):
            by_verdict.setdefault(written[1], []).append(member)
    for verdict, members in by_verdict.items():
        if members[1:] and (relevance := relevance_of(inquiry)) and relevance.always_gives(members):
            return verdict
    return None


def _supposing(inquiry: Inquiry, facts: Mapping[Fact, Any]) -> Answer | None:
    """None where the rule fails on these facts, which nobody has given."""
    try:
        return ask(inquiry.knowing(inquiry.situation.having({each.path: facts[each] for each in facts})))
    except Refusal:
        return None


def _gist(answer: Answer) -> object:
    return answer.status, answer.value


def _in_words(inquiry: Inquiry, answer: Answer) -> str:
    if answer.missing:
        return inquiry.speech.say.name_of(answer.status)
    words = result_in_words(inquiry, answer.status != "not_applicable", answer.value)
    return (
        inquiry.speech.say("{result} (depends on the reading)", result=words)
        if answer.alternatives
        else words
    )
