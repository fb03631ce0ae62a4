"""Holds `ask` and `odds` against every completion of a partly known situation."""

import itertools
import json
from collections import Counter, defaultdict
from enum import Enum
from fractions import Fraction
from math import prod

import aswritten
from aswritten.problems import Refusal
from random_programs.domains import NO_DEFAULT, Slot
from random_programs.loading import project_of
from random_programs.projects import readings_in, subject_of
from random_programs.reference import FAILS, NOT_APPLICABLE

SITUATIONS = 2


class Situation:
    """Some facts of a rule are given, some take their defaults, and the others are open."""

    def __init__(self, rule, readings, random, chance_open):
        self.rule, self.typed, self.known, self.open = rule, {}, {}, {}
        for name, slot in (each for parameter in rule.parameters.items() for each in _facts(*parameter)):
            domain, has_default = slot.domain, slot.default is not NO_DEFAULT
            if has_default and (random.random() < 0.5 or domain.fields is not None):
                # Leaving a fact out must be the same as typing its default.
                self.known[name] = Fraction(slot.default) if domain.kind is Fraction else slot.default
            elif domain.finite and random.random() < chance_open(domain):
                self.open[name] = domain
                self.typed |= {name: "?"} if has_default else {}
            else:
                self.known[name] = random.choice(domain.values())
                self.typed[name] = _typed(self.known[name])
        self.readings = readings
        self.in_force = random.choice([readings[0], random.choice(readings)])
        self.tried = [f"{it}.{name}" for it, name in self.in_force.items() if name != readings[0][it]]
        self.completions = [
            dict(zip(self.open, each))
            for each in itertools.product(*(it.values() for it in self.open.values()))
        ]

    def rulings(self, changed=()):
        """The ruling on each completion, under the readings in force with these changes."""
        readings = self.in_force | {type(each).__name__: each.name for each in changed}
        return self.rulings_under(readings)

    def rulings_under(self, readings):
        return [
            self.rule.ruling(self.rule.run(_arguments(self.rule.parameters, self.known | each), readings))
            for each in self.completions
        ]

    def grouped(self, rulings, names):
        """The sets of rulings that remain possible once the facts with these names are known."""
        groups = defaultdict(set)
        for completion, ruling in zip(self.completions, rulings):
            groups[tuple(completion[each] for each in names)].add(ruling)
        return groups.values()

    def __repr__(self):
        return f"ask {self.rule.name} {self.typed} {self.tried}"


def _parts(slot):
    if slot.default is not NO_DEFAULT:
        return None
    if slot.domain.kind is tuple:
        return {str(number): Slot(each) for number, each in enumerate(slot.domain.items, 1)}
    return slot.domain.fields


def _facts(name, slot):
    """Each field of a record and each item of a fixed tuple is a fact of its own."""
    if (parts := _parts(slot)) is None:
        return [(name, slot)]
    return [each for key, part in parts.items() for each in _facts(f"{name}.{key}", part)]


def _arguments(slots, facts, prefix=""):
    arguments = {}
    for name, slot in slots.items():
        if (parts := _parts(slot)) is None:
            arguments[name] = facts[prefix + name]
        else:
            inner = _arguments(parts, facts, f"{prefix}{name}.")
            arguments[name] = (
                tuple(inner.values()) if slot.domain.kind is tuple else slot.domain.kind(**inner)
            )
    return arguments


def _typed(value):
    if isinstance(value, tuple | frozenset):
        return json.dumps([each.name if isinstance(each, Enum) else each for each in value])
    return value.name if isinstance(value, Enum) else value


def _hold(method, hold_answer, chance_open, sources, random):
    """The status of the first answer. A refusal is never wrong, and the family's floor keeps it rare."""
    rule, statuses = subject_of(sources), []
    with project_of(sources) as root:
        for _ in range(SITUATIONS):
            situation = Situation(rule, readings_in(sources), random, chance_open)
            try:
                respond = getattr(aswritten.load(root), method)
                answer = respond(f"pond.{rule.name}", situation.typed, readings=situation.tried, lang="en")
            except Refusal as refused:
                assert all(each.remedy for each in refused.problems)
                statuses.append("refused")
                continue
            try:
                statuses.append(hold_answer(answer, situation))
            except AssertionError as error:
                error.add_note(f"{situation}\n{answer}")
                raise
    return statuses[0]


def hold_ask(sources, random):
    return _hold("ask", _hold_answer, lambda _: 0.45, sources, random)


def hold_odds(sources, random):
    return _hold("odds", _hold_chances, lambda domain: 0.9 if domain.rolls else 0.12, sources, random)


def _hold_answer(answer, situation):
    rulings, plain = situation.rulings(), situation.rule.result.plain
    if answer.status == "needs_facts":
        _hold_missing(answer.missing, answer.certain, rulings, situation)
        return answer.status if answer.certain else "unknown"
    if answer.status == "not_applicable":
        assert set(rulings) == {NOT_APPLICABLE}
        return answer.status
    everywhere = [situation.rulings_under(each) for each in situation.readings]
    assert answer.status in ("settled", "depends_on_reading") and not answer.missing
    for each in everywhere if answer.status == "settled" else [rulings]:
        assert set(each) - {NOT_APPLICABLE} == {plain(answer.value)}
        # Whether the rule applies may turn only on the facts after "Provided that".
        assert all(len(group) == 1 for group in situation.grouped(each, answer.provided))
    assert answer.status == "settled" or any(each != rulings for each in everywhere)
    for other in answer.alternatives:
        theirs = situation.rulings(other.readings)
        if other.missing:
            _hold_missing(other.missing, False, theirs, situation)
        elif other.applies:
            assert set(theirs) - {NOT_APPLICABLE} == {plain(other.value)}
        else:
            assert set(theirs) == {NOT_APPLICABLE}
    return answer.status


def _hold_missing(missing, certain, rulings, situation):
    """Together the missing facts decide the result, and each of them can change it."""
    assert missing and set(missing) <= set(situation.open)
    assert all(len(group - {NOT_APPLICABLE}) <= 1 for group in situation.grouped(rulings, missing))
    for name in missing if certain else ():
        others = [each for each in situation.open if each != name]
        assert any(len(group) > 1 for group in situation.grouped(rulings, others)), f"{name} cannot matter"


def _hold_chances(odds, situation):
    def stated(outcomes):
        plain = situation.rule.result.plain
        chances = {plain(it.value) if it.applies else NOT_APPLICABLE: it.probability for it in outcomes}
        assert len(chances) == len(outcomes)
        return chances

    said = stated(odds.outcomes)
    for readings in [situation.in_force] if odds.alternatives else situation.readings:
        assert all(each == said for each in _chances(situation, situation.rulings_under(readings)))
    for other in (each for each in odds.alternatives if not each.missing):
        assert all(
            each == stated(other.outcomes) for each in _chances(situation, situation.rulings(other.readings))
        )
    assert FAILS not in said
    assert odds.mean is None or odds.mean == sum(value * chance for value, chance in said.items())
    return "uncertain" if len(said) > 1 else "certain"


def _chances(situation, rulings):
    """The chance of each ruling, for each choice of the open facts that are not dice."""
    dice = {name: each.rolls for name, each in situation.open.items() if each.rolls}
    tables = defaultdict(Counter)
    for completion, ruling in zip(situation.completions, rulings):
        chance = prod(Fraction(ways[completion[name]], ways.total()) for name, ways in dice.items())
        tables[tuple(value for name, value in completion.items() if name not in dice)][ruling] += chance
    return map(dict, tables.values())
