"""Shows how a ruling was worked out: each rule that it called, with its value and its paragraphs."""

from collections.abc import Sequence

from aswritten.ask.deciding_paragraph import Precedents
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.parse.rule_names import loaded_rule
from aswritten.ask.results import Answer, Step
from aswritten.ask.situation import any_value
from aswritten.ask.speech import Speech
from aswritten.authoring.declarations import Rule
from aswritten.cli.render.fact_list import facts_in_words
from aswritten.cli.screen import Screen

_FEW_CITATIONS = 3
_MOST_STEPS = 12


def show_steps(screen: Screen, inquiry: Inquiry, answer: Answer) -> None:
    speech, precedents = inquiry.speech, Precedents(inquiry)
    screen.gap()
    if answer.trace:
        screen.line(speech.say("Steps"), style="bold")
    for line in facts_in_words(inquiry, ["given"]):
        screen.line(line, indent=2 if answer.trace else 0, hang=2)
    shown: set[tuple[str, str]] = set()
    steps = _as_worked_out(answer)
    deepest = _deepest_to_show(steps)
    for step in (each for each in steps if each.depth <= deepest):
        rule = loaded_rule(speech.catalogue, step.rule)
        line = speech.say.pair(
            speech.title(rule), speech.about(rule).value(rule.signature.result, step.value)
        )
        facts = _facts(speech.about(rule), rule, step) if step.depth else ""
        if (line, facts) in shown:
            continue
        shown.add((line, facts))
        ids, more = step.paragraphs, ""
        if step.depth and len(ids) > _FEW_CITATIONS:
            shapes = rule.signature.parameters
            stand_ins = {name: any_value(shape) for name, shape in shapes.items() if name not in step.facts}
            gaps = [(name,) for name in stand_ins]
            ids, more = precedents.grounds(rule, {**step.facts, **stand_ins}, gaps).paragraphs, ", …"
        number = f"{len(shown)}. "
        screen.line(number + line, indent=2, hang=len(number))
        for detail in (facts, f"[{_ids([id.removeprefix(f'{speech.book.id}:') for id in ids])}{more}]"):
            screen.line(detail, indent=2 + len(number), style="dim")
    if any(each.depth > deepest for each in steps):
        screen.line(speech.say("`--json` has the smaller steps too."), indent=2, style="dim")


def _deepest_to_show(steps: Sequence[Step]) -> int:
    depths = sorted(each.depth for each in steps)
    return max(1, depths[_MOST_STEPS] - 1) if len(depths) > _MOST_STEPS else max(depths, default=0)


def _facts(speech: Speech, rule: Rule, step: Step) -> str:
    shapes = rule.signature.parameters
    return speech.say.listed(
        speech.stated(speech.labels.fact(rule.short_name, name), speech.value(shapes[name], value))
        for name, value in step.facts.items()
        if _is_short(value)
    )


def _as_worked_out(answer: Answer) -> list[Step]:
    """Each step after those that it needed. The trace has them in the order in which they began."""
    done: list[Step] = []
    begun: list[Step] = []
    for step in answer.trace:
        while begun and begun[-1].depth >= step.depth:
            done.append(begun.pop())
        begun.append(step)
    return done + begun[::-1]


def _is_short(value: object) -> bool:
    """A whole unit or list, repeated at each step, would bury the numbers."""
    return not isinstance(value, tuple) and not hasattr(value, "__dataclass_fields__")


def _ids(ids: Sequence[str]) -> str:
    """`b.1, b.2, c.1` becomes `b.1, .2, c.1`."""
    stems = ["", *(id.rpartition(".")[0] for id in ids)]
    return ", ".join(
        id.removeprefix(stem) if stem == own else id for id, stem, own in zip(ids, stems, stems[1:])
    )
