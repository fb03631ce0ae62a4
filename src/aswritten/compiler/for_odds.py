"""Translates a rule in the forms that suit the dice engine, the best one first, and its `Dice.of`."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import replace

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Rule
from aswritten.authoring.marks import DecidedDice, parameters_of
from aswritten.authoring.shapes import IntShape, Shape
from aswritten.authoring.signatures import Signature
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import dicts
from aswritten.compiler.paths import CallEffects
from aswritten.compiler.program import Program, program_of, translate
from aswritten.terms.terms import FALSE, Term, const, or_


def programs_for_odds(rule: Rule, parameters: Mapping[str, Shape]) -> Iterator[tuple[Program, bool]]:
    """Yield programs for these narrower parameters, and with each whether it is the last.

    In the first, a Counter or dict of rolls has an entry for each face and no order, so that equal counts
    merge. Where the order could show, that program is refused or has a doubt. So use it only if no roll
    makes a doubt true.
    """
    if rule.unproved is not None:
        program_of(rule)
    signature = replace(rule.signature, parameters=parameters)
    counters: list[object] = []
    token = dicts.counted_by_value.set(counters)
    try:
        program: Program | None = translate(rule.body, signature, "rule", "")
        assert program and program.result is not None
    except UnsupportedError:
        if not counters:
            raise
        program = None
    finally:
        dicts.counted_by_value.reset(token)
    if program:
        yield program, not counters
    yield translate(rule.body, signature, "rule", ""), True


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
