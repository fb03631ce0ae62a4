"""Translates a rule in the forms that suit the dice engine, the best one first."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from aswritten.authoring.declarations import Rule
from aswritten.authoring.shapes import Shape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import dicts
from aswritten.compiler.program import Program, program_of, translate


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
