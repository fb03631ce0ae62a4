"""Replaces the solver's smallest situations with ones that could arise at a table.

The worked examples tell what such a situation looks like. Each replacement is run in CPython, and is kept
only if it still shows what the solver's situation showed.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any

from aswritten.authoring.declarations import Claim, Question, Rule
from aswritten.authoring.run import run
from aswritten.authoring.shapes import Shape
from aswritten.authoring.values import BadValueError, facts_from_json, show, to_json
from aswritten.check.check_project import Report
from aswritten.compiler.machine import part_signature
from aswritten.prover.replay import case_after, case_of, shows, take_step
from aswritten.prover.verdicts import Case, Parting, Step

Json = Any
_MOST_HALVINGS = 32


def lifelike_parting(report: Report, found: Parting) -> Parting:
    """Return a worked example in which the readings give different results, or else a situation near one."""
    question, rule = found.question, found.rule
    examples = [
        example
        for each in report.examples.values()
        for example in each
        if question in report.verdicts[example.rule.name].questions
    ]
    worked = [_parting(question, each.rule, each.facts, each.readings) for each in examples]
    if telling := [each for each in worked if _merit(each) >= min(_merit(found), (True, 2))]:
        reaches = {each.rule: len(report.verdicts[each.rule.name].reaches) for each in telling}
        return max(telling, key=lambda each: (_merit(each), -len(each.other_readings), -reaches[each.rule]))

    shapes = rule.signature.parameters

    def parting_at(facts: Json) -> Parting:
        return _parting(question, rule, facts_from_json(shapes, {}, facts), found.other_readings)

    start, nearest = _json(shapes, found.facts), []
    for target in (_json(shapes, each.facts) for each in examples if each.rule is rule):
        moved = _moved(start, target, lambda facts: _merit(parting_at(facts)) >= _merit(found))
        nearest.append((len({*_leaves(moved)} ^ {*_leaves(target)}), moved))
    moved = min(nearest, key=lambda each: each[0])[1] if nearest else start
    return found if moved == start else parting_at(moved)


def _parting(question: Question, rule: Rule, facts: dict[str, Any], readings: Sequence[Enum]) -> Parting:
    others = [
        each
        for each in readings
        if type(each) is not question.readings and each is not next(iter(type(each)))
    ]
    runs = {reading: run(rule, facts, [reading, *others]) for reading in question.readings}
    return Parting(question, rule, facts, runs, tuple(others))


def _merit(parting: Parting) -> tuple[bool, int]:
    """Return whether all readings give results of which some differ, and the number of distinct outcomes."""
    runs = parting.runs.values()
    if any(each.failure for each in runs):
        return False, 0
    outcomes = len({(each.applies, show(each.value)) for each in runs})
    return outcomes > 1 and all(each.applies for each in runs), outcomes


def lifelike_witness(report: Report, claim: Claim, found: Case) -> Case:
    """Move each number of a witness towards the examples' most frequent value for a fact of its name."""
    seen: dict[str, Counter[int]] = defaultdict(Counter)
    for example in report.examples.get(claim.book or "", ()):
        for path, value in _leaves(_json(example.rule.signature.parameters, example.facts)):
            if type(value) is int:
                seen[_name(path)][value] += 1

    def usual(data: Json, name: str) -> Json:
        if isinstance(data, dict):
            return {key: usual(part, key) for key, part in data.items()}
        if isinstance(data, list):
            return [usual(part, name) for part in data]
        return seen[name].most_common(1)[0][0] if type(data) is int and seen[name] else data

    # A play has one set of choices for each step. Any other witness has just the claim's facts.
    choices = [step.choices for step in found.play] or [found.facts]
    signatures = [part_signature(step.function) for step in found.play] or [claim.signature]
    shapes = [{name: each.parameters[name] for name in chosen} for each, chosen in zip(signatures, choices)]

    def case_at(data: Json) -> Case:
        values = [facts_from_json(shape, {}, each) for shape, each in zip(shapes, data)]
        if claim.machine is None:
            return case_of(claim, values[0], found.readings)
        play: list[Step] = []
        for step, chosen in zip(found.play, values):
            if not play or play[-1].run.finished:
                play.append(take_step(claim.machine, step.function, play, chosen, found.readings))
        return case_after(claim, play, found.readings)

    def still_shows(data: Json) -> bool:
        case = case_at(data)
        return (
            all(step.run.finished for step in case.play)
            and shows(claim, case)
            and not case.run.failure
            and {*case.readings} == {*found.readings}
        )

    start = list(map(_json, shapes, choices))
    moved = _moved(start, usual(start, ""), still_shows)
    return found if moved == start else replace(case_at(moved), readings=found.readings)


def _json(shapes: Mapping[str, Shape], facts: Mapping[str, object]) -> Json:
    return {name: to_json(facts[name], shape) for name, shape in shapes.items()}


def _leaves(data: Json, path: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], object]]:
    if isinstance(data, dict | list):
        for key in _keys(data):
            yield from _leaves(data[key], (*path, key))
    else:
        yield path, data


def _keys(data: Json) -> Sequence[Any]:
    return list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()


def _name(path: tuple[str | int, ...]) -> str:
    return next(key for key in reversed(path) if isinstance(key, str))


def _moved(start: Json, target: Json, holds: Callable[[Json], bool]) -> Json:
    """Move data as far towards a target as `holds` allows. One change can clear the way for another."""

    def admits(data: Json) -> bool:
        try:
            return holds(data)
        except BadValueError:
            return False

    return _towards(_towards(start, target, admits), target, admits)


def _towards(data: Json, target: Json, holds: Callable[[Json], bool]) -> Json:
    if data == target or holds(target):
        return target
    if type(data) is int and type(target) is int:
        for _ in range(_MOST_HALVINGS):
            if abs(target - data) > 1:
                middle = (data + target) // 2
                data, target = (middle, target) if holds(middle) else (data, middle)
        return data
    for key in [key for key in _keys(data) if key in _keys(target)]:

        def having(part: Json, whole: Json = data, key: Any = key) -> Json:
            changed = whole.copy()
            changed[key] = part
            return changed

        data = having(_towards(data[key], target[key], lambda part: holds(having(part))))
    return data
