"""Translates a rule in the forms that suit the dice engine, and its `Dice.of`."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import replace

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Rule
from aswritten.authoring.marks import DecidedDice, parameters_of
from aswritten.authoring.shapes import IntShape, Shape
from aswritten.authoring.signatures import Signature
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import dicts, tallies
from aswritten.compiler.paths import CallEffects
from aswritten.compiler.program import Program, program_of, translate
from aswritten.compiler.symbolic_values import Counts
from aswritten.terms.terms import FALSE, Term, const, or_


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
    if first := _translated(rule, signature, counters, None):
        yield first, not counters
    if (tallied := _translated(rule, signature, [], counts)) and counts:
        yield tallied, False
    if counters:
        try:
            yield translate(rule.body, signature, "rule", ""), True
        except UnsupportedError:
            if not (first or tallied):
                raise


def _translated(
    rule: Rule, signature: Signature, counters: dicts.ByValue, counts: list[Counts] | None
) -> Program | None:
    by_value, tallied = dicts.counted_by_value.set(counters), tallies.made.set(counts)
    try:
        program = translate(rule.body, signature, "rule", "")
        assert program.result is not None
    except UnsupportedError:
        if not counters and counts is None:
            raise
        return None
    finally:
        dicts.counted_by_value.reset(by_value)
        tallies.made.reset(tallied)
    return program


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
