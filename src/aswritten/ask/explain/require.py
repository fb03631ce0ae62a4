"""Says which condition keeps a rule from applying, in labels rather than in Python."""

from contextlib import redirect_stdout

from aswritten.ask.inquiry import Inquiry
from aswritten.authoring.readings import under
from aswritten.conditions.conjuncts import Condition, conditions_of
from aswritten.conditions.wording import in_words


def requirement_in_words(inquiry: Inquiry) -> str:
    """Word the first condition that the known facts make false, or else all that may still be false."""
    texts = (in_words(each, inquiry.speech) or f"`{each.source}`" for each in _unmet(inquiry))
    return inquiry.speech.say.listed(texts)


def _unmet(inquiry: Inquiry) -> list[Condition]:
    missing = {gap.path[0] for gap in inquiry.situation.gaps()}
    known = {name: value for name, value in inquiry.facts({}).items() if name not in missing}
    undecided = []
    with under(*inquiry.readings.values()), redirect_stdout(None):
        for condition in conditions_of(inquiry.rule.body):
            holds = condition.holds_for(known)
            if holds is None:
                undecided.append(condition)
            elif not holds:
                return [condition]
    return undecided
