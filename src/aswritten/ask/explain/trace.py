"""Explains how an answer was worked out: each rule that was called, with its value and its paragraphs."""

from collections.abc import Sequence

from aswritten.ask.explain.blocks_of_text import GAP, Blocks, Sentence, items
from aswritten.ask.explain.fact_list import facts_in_words
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import AnswerDetails
from aswritten.authoring.replacements import is_replaced
from aswritten.authoring.values import fields_in


def explain_steps(inquiry: Inquiry, details: AnswerDetails) -> Blocks:
    say = inquiry.speech.say
    yield GAP
    if details.steps:
        yield Sentence(say("Steps"), "strong")
    yield from items(facts_in_words(inquiry, ["given"]), indent=2 if details.steps else 0)
    shown: set[tuple[str, str]] = set()
    for rule, step, deciding in details.steps:
        speech, shapes = inquiry.speech.about(rule), rule.signature.parameters
        title = speech.title(rule)
        title = say("{rule}, as in the book", rule=title) if is_replaced(rule) else title
        result = say.pair(title, speech.result(rule, step.value))
        # A whole record or list, repeated at each step, would bury the numbers.
        facts = say.listed(
            speech.stated(speech.labels.fact(rule.short_name, name), speech.value(shapes[name], value))
            for name, value in step.facts.items()
            if step.depth and not isinstance(value, tuple | list | dict) and fields_in(value) is None
        )
        if (result, facts) not in shown:
            shown.add((result, facts))
            number = f"{len(shown)}. "
            ids = [id.removeprefix(f"{inquiry.speech.book.id}:") for id in deciding or step.paragraphs]
            yield Sentence(result, indent=2, marker=number)
            for detail in (facts, f"[{_abridged(ids)}]"):
                yield Sentence(detail, "aside", 2 + len(number))
    if details.has_deeper_steps:
        yield Sentence(say("`--json` has the smaller steps too."), "aside", 2)


def _abridged(ids: Sequence[str]) -> str:
    """Leave out a section that repeats: `b.1, b.2, c.1` becomes `b.1, .2, c.1`."""
    stems = ["", *(id.rpartition(".")[0] for id in ids)]
    return ", ".join(
        id.removeprefix(stem) if stem == own else id for id, stem, own in zip(ids, stems, stems[1:])
    )
