"""Translates a rule in the forms that suit the dice engine, and its `Dice.of`."""

import inspect
from collections.abc import Iterator, Mapping
from contextvars import copy_context
from dataclasses import replace
from functools import reduce

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Checked, Rule
from aswritten.authoring.marks import DecidedDice, parameters_of
from aswritten.authoring.shapes import IntShape, Shape
from aswritten.authoring.signatures import Signature
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import dicts, sorting, tallies
from aswritten.compiler.ground_terms import ground_terms
from aswritten.compiler.paths import CallEffects
from aswritten.compiler.program import Program, program_of, role_of, translate
from aswritten.compiler.symbolic_values import SET_ORDER, Counts
from aswritten.problems import Problem
from aswritten.terms.evaluate import variables_of
from aswritten.terms.layout import dice_are_endless
from aswritten.terms.terms import FALSE, TRUE, ZERO, Term, add, and_, const, eq, ite, not_, or_


def programs_for_odds(rule: Rule, parameters: Mapping[str, Shape]) -> Iterator[tuple[Program, bool]]:
    """Yield programs for these narrower parameters, and with each whether it is the ordinary one.

    In the first, a Counter or dict of rolls has an entry for each face and no order, so that equal counts
    merge. In the next, lists have tallies too. Where an order could show, such a program is refused or has a
    doubt, so use it only if no roll makes a doubt true. A form that changes nothing is left out.
    """
    if rule.unproved is not None:
        program_of(rule)
    signature = replace(rule.signature, parameters=parameters)
    counters: dicts.ByValue = []
    counts: list[Counts] = []
    ties = sorting.TieBreaks(are_free=False)
    if first := _translated(rule, signature, counters, None, ties):
        yield first, not (counters or ties.count)
    if (tallied := _translated(rule, signature, [], counts, sorting.TieBreaks(are_free=False))) and counts:
        yield tallied, False
    if counters or ties.count:
        try:
            yield translate(rule.body, signature, "rule", ""), True
        except UnsupportedError:
            if not (first or tallied):
                raise


def _translated(
    rule: Rule,
    signature: Signature,
    counters: dicts.ByValue,
    counts: list[Counts] | None,
    ties: sorting.TieBreaks,
) -> Program | None:
    def run(ties: sorting.TieBreaks) -> Program:
        dicts.counted_by_value.set(counters)
        tallies.made.set(counts)
        sorting.tie_breaks.set(ties)
        program = translate(rule.body, signature, "rule", "")
        assert program.result is not None
        return program

    try:
        program = copy_context().run(run, ties)
        if not ties.count:
            return program
        # Nobody knows who wins such a tie, so each winner must lead to the same.
        free = program
        if ties.has_favourites:
            # A loop's order may show only after another winner, so its doubts are those of this run.
            free = copy_context().run(run, ties := sorting.TieBreaks(are_free=True))
    except UnsupportedError:
        if not (counters or ties.count) and counts is None:
            raise
        return None
    ours, theirs = (_all_that_shows(each) for each in (program, free))
    are_alike = program.result_shape == free.result_shape and len(ours) == len(theirs)
    differs = not_(and_(*map(eq, ours, theirs))) if are_alike else TRUE
    problem = Problem(rule.place, SET_ORDER.construct, SET_ORDER.instead)
    return replace(program, doubts=((or_(differs, *ties.doubts), problem), *program.doubts))


def endless_program(checked: Checked, parameters: Mapping[str, Shape]) -> tuple[Program, list[Term]]:
    """Translate for dice that explode without end. Also return terms that are 0 for a sure result."""
    if isinstance(checked, Rule) and checked.unproved is not None:
        program_of(checked)

    def run() -> tuple[Program, list[Term]]:
        dice_are_endless.set(True)
        signature = replace(checked.signature, parameters=parameters)
        program = translate(checked.body, signature, role_of(checked), "")
        assert program.result is not None
        presumed = ground_terms(checked, program, {}).presumed if isinstance(checked, Rule) else ()
        unfit = program.fails, not_(program.domain), not_(program.applies)
        # Under a doubt the terms say nothing, so there they must be seen to turn on every such die.
        unbounded = (
            it for row in program.inputs.values() for it in row if it.sort == "int" and it.high is None
        )
        blind = ite(or_(*(doubt for doubt, _ in program.exact_doubts)), reduce(add, unbounded, ZERO), ZERO)
        return program, [*unfit, blind, *(guard for _, guard in presumed)]

    return copy_context().run(run)


def _all_that_shows(program: Program) -> list[Term]:
    guards, effects = [], [program.effects]
    for each in effects:
        guards += [guard for guard, _ in each.calls]
        effects += [inner for _, inner in each.calls if not isinstance(inner, Mark)]
    return [program.applies, program.fails, *program.result, *guards]


def tie_breakers(doubt: Term) -> dict[Term, dict[int, int]]:
    """Return the variables in a doubt that stand for the winners of ties, with the values to try."""
    found = (each for each in variables_of([doubt]) if each.value.startswith("tie "))
    return {each: dict.fromkeys(range(int(each.high or 0) + 1), 1) for each in found}


def amounts_of(decided: DecidedDice, parameters: Mapping[str, Shape]) -> list[Term] | None:
    """Return where a `Dice.of` fails, its count, and any sides; or None if the text leaves them open."""
    fails, amounts = FALSE, []
    for amount in filter(None, (decided.n, decided.sides)):
        if not callable(amount):
            amounts.append(const(amount))
            continue
        shapes = {name: parameters[name] for name in parameters_of(amount)}
        signature = Signature(shapes, {}, IntShape(), inspect.signature(amount), {})
        program = translate(amount, signature, "claim", "")
        if program.readings or _presumes(program.effects):
            return None
        fails = or_(fails, program.fails)
        amounts.append(program.result[0])
    return [fails, *amounts]


def _presumes(effects: CallEffects) -> bool:
    return any(it.kind == "presume" if isinstance(it, Mark) else _presumes(it) for _, it in effects.calls)
