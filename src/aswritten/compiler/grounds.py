"""Gives the grounds of one run of a rule: the paragraphs that decide it and the presumptions in it."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Rule
from aswritten.authoring.replacements import cached_by_event
from aswritten.authoring.run import Call, Run
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import canonical, misfit
from aswritten.compiler.deciding import Callee, Deciding, Step, deciding, same_kind
from aswritten.light_dataclass import dataclass
from aswritten.terms.terms import TRUE, Term, const

if TYPE_CHECKING:
    from aswritten.compiler.program import Program


@dataclass(frozen=True)
class Grounds:
    paragraphs: tuple[str, ...]
    estimated: bool
    presumed: tuple[str, ...]


def grounds_of(rule: Rule, facts: Mapping[str, object], outcome: Run, amended: Mapping[str, str]) -> Grounds:
    return Grounds(*deciding_paragraphs(rule, outcome, amended), presumed_in(rule, facts, outcome))


def deciding_paragraphs(rule: Rule, outcome: Run, amended: Mapping[str, str]) -> tuple[tuple[str, ...], bool]:
    """Return the paragraphs of a run, and whether they are estimated."""
    found = _deciding(Call(rule, {}, 0, outcome.applies, outcome.value, outcome.passed), amended)
    return tuple(id for id, _ in found.paragraphs), found.estimated is TRUE


def route_of(rule: Rule, outcome: Run | Call) -> Hashable:
    """Return a key that is equal for runs that have the same paragraphs."""
    return tuple(
        step.id
        if isinstance(step, Mark)
        else (step.rule, _hands_on(rule, outcome.value, step), route_of(step.rule, step))
        for step in outcome.passed
    )


def notes_passed(outcome: Run) -> set[str]:
    """Return every note that a run passed, whether or not it takes part."""
    lists = (outcome.passed, *(call.passed for call in outcome.calls))
    return {note for passed in lists for note in _notes(passed)}


def presumed_in(rule: Rule, facts: Mapping[str, object], outcome: Run) -> tuple[str, ...]:
    """Return the notes that take part in a run. Only one passed in a called rule needs the rule's terms."""
    own = set(_notes(outcome.passed))
    called = notes_passed(outcome) - own
    if called and (translated := _translated(rule)):
        from aswritten.terms.evaluate import evaluate
        from aswritten.terms.layout import decode, encode

        program, terms = translated
        given = {**rule.signature.defaults, **facts}
        values: dict[str, object] = {}
        for name, shape in rule.signature.parameters.items():
            scalars = encode(shape, given[name])
            if canonical(decode(shape, scalars), shape) != canonical(given[name], shape):
                return tuple(sorted(own | called))  # The terms do not cover an instance of a subclass.
            values |= {term.value: it for term, it in zip(program.inputs[name], scalars) if term.op == "var"}
        chosen = {type(each): list(type(each)).index(each) for each in outcome.readings}
        values |= {term.value: chosen.get(each.readings, 0) for each, term in program.readings.items()}
        doubts = (doubt for doubt, _ in program.doubts)
        found = evaluate([*(terms.get(note, TRUE) for note in called), program.fails, *doubts], values)
        if not any(found[len(called) :]):
            called = {note for note, counts in zip(called, found) if counts}
    return tuple(sorted(own | called))


@cached_by_event
def _translated(rule: Rule) -> "tuple[Program, dict[str, Term]] | None":
    from aswritten.compiler.presumptions import presumption_terms
    from aswritten.compiler.program import program_of

    try:
        program = program_of(rule)
        return program, presumption_terms(rule, program)
    except UnsupportedError:
        return None


def _notes(passed: Sequence[Mark | Call]) -> Iterator[str]:
    return (each.id for each in passed if isinstance(each, Mark) and each.kind == "presume")


def _deciding(call: Call, amended: Mapping[str, str]) -> Deciding:
    steps: list[Step] = []
    for step in call.passed:
        if isinstance(step, Mark):
            steps.append((TRUE, step))
        else:
            same = call.returned and _hands_on(call.rule, call.value, step)
            steps.append((TRUE, Callee(_deciding(step, amended), const(same))))
    return deciding(call.rule, steps, amended)


def _hands_on(rule: Rule, result: object, callee: Call) -> bool:
    """Tell whether a rule's result is that of this call. No `__eq__` of a class has a say in that."""
    shape = rule.signature.result
    return (
        canonical(result, shape) == canonical(callee.value, shape)
        and same_kind(rule, callee.rule)
        and not misfit(shape, callee.value, "")
    )
