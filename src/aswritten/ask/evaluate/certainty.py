"""Finds an answer's grounds, and what is certain of its result, over all that is left open.

With every fact given, that is read from one run for each class of readings. With facts missing, Z3 is asked
about the completions to which the rule applies. What it cannot decide counts as possible.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from aswritten.ask.inquiry import Inquiry
from aswritten.authoring.permits import is_permitted
from aswritten.authoring.run import Run
from aswritten.authoring.shapes import RecordShape
from aswritten.authoring.values import canonical
from aswritten.compiler.grounds import Grounds, grounds_of, presumed_in
from aswritten.light_dataclass import dataclass


@dataclass(frozen=True)
class Certainty:
    grounds: Grounds
    """Those under the readings in force."""
    ever_presumed: tuple[str, ...]
    """The notes that take part under any reading that is open."""
    permitted: bool | None = None
    agreed: Mapping[str, Any] | None = None


def certainty_of_runs(inquiry: Inquiry, facts: Mapping[str, Any], runs: Sequence[Run]) -> Certainty:
    """Return what these runs have in common. The first is the one under the readings in force."""
    rule, first = inquiry.rule, runs[0]
    grounds = grounds_of(rule, facts, first, inquiry.amended)
    ever = {*grounds.presumed, *(note for each in runs[1:] for note in presumed_in(rule, facts, each))}
    applies = all(each.applies for each in runs)
    verdicts = {is_permitted(rule, each.value) for each in runs} if applies else set()
    agreed: dict[str, Any] | None = None
    if isinstance(shape := rule.signature.result, RecordShape):
        columns = zip(shape.fields, *(shape.take(each.value).values() for each in runs)) if applies else ()
        agreed = {
            name: value
            for (name, part), value, *rest in columns
            if all(canonical(each, part) == canonical(value, part) for each in rest)
        }
    return Certainty(grounds, tuple(sorted(ever)), verdicts.pop() if len(verdicts) == 1 else None, agreed)


def citations_only(inquiry: Inquiry) -> Certainty:
    """Return what can be said of a rule that was not run and has no terms."""
    cites = tuple(dict.fromkeys(inquiry.amended.get(id, id) for id in inquiry.rule.cites))
    is_record = isinstance(inquiry.rule.signature.result, RecordShape)
    return Certainty(Grounds(cites, len(cites) > 1, ()), (), None, {} if is_record else None)
