"""The values of a Flag, as one boolean for each of its bits."""

import ast
from enum import Flag

from aswritten.authoring.classes import members_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.numbers import bit, number_of
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import Flags, Number, Value
from aswritten.terms import terms
from aswritten.terms.terms import ZERO, Term, and_, eq, implies, lt, not_, or_

OPERATORS = {ast.BitOr: or_, ast.BitAnd: and_, ast.BitXor: lambda a, b: not_(eq(a, b))}


def binary(path: Path, operator: ast.operator, a: Value, b: Value) -> Value:
    if not (isinstance(a, Flags) and isinstance(b, Flags) and a.cls is b.cls):
        if any(isinstance(each, Flags) and issubclass(each.cls, int) for each in (a, b)):
            raise UnsupportedError("An IntFlag is joined with a number.", "Use its members, or int(x).")
        path.fail(TypeError)
    return Flags(a.cls, tuple(map(OPERATORS[type(operator)], a.bits, b.bits)))


def inverted(flags: Flags) -> Flags:
    return Flags(flags.cls, tuple(map(not_, flags.bits)))


def contains(path: Path, flags: Flags, part: Value) -> Term:
    if not (isinstance(part, Flags) and part.cls is flags.cls):
        path.fail(TypeError)
    return and_(*map(implies, part.bits, flags.bits))


def by_value(path: Path, cls: type[Flag], value: Value) -> Flags:
    """`TheFlag(value)`. What Python does with other bits depends on its version."""
    if isinstance(value, Flags) and value.cls is cls:
        return value
    stray = "A Flag is made from something other than a sum of its bits.", "Join its members with |."
    path.refuse_if(value.fraction if isinstance(value, Number) else terms.TRUE, *stray)
    assert isinstance(value, Number)
    number = terms.floor(value.term)
    made = Flags(cls, tuple(bit(number, each._value_.bit_length() - 1) for each in members_of(cls)))
    path.refuse_if(or_(lt(number, ZERO), not_(eq(number, number_of(made)))), *stray)
    return made
