"""Sets, as one boolean for each possible member."""

import ast
from collections.abc import Callable, Iterable
from typing import Any

from aswritten.authoring.classes import members_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    NONE,
    Member,
    Number,
    Set,
    Value,
    common_kind,
    options_of,
    set_of,
)
from aswritten.terms.lowering import values_of
from aswritten.terms.terms import FALSE, Term, and_, const, eq, implies, not_, or_

OPERATORS: dict[type[ast.operator], Callable[[Term, Term], Term]] = {
    ast.BitOr: or_,
    ast.BitAnd: and_,
    ast.Sub: lambda a, b: and_(a, not_(b)),
    ast.BitXor: lambda a, b: not_(eq(a, b)),
}


def gathered(path: Path, pairs: Iterable[tuple[Term, Value]], cls: type[Any]) -> Set:
    """The set of those values whose guards are true."""
    of: type | None = None
    members: dict[Any, Term] = {}
    for present, value in pairs:
        for guard, option in options_of(value):
            if option == NONE:
                path.refuse_if(and_(present, guard), "A set can meet None.", "Leave it out with `if`.")
            elif and_(present, guard) is not FALSE:
                kind, cases = _cases(option)
                of = common_kind(of, kind)
                for member, same in cases:
                    members[member] = or_(members.get(member, FALSE), and_(present, guard, same))
    return set_of(cls, of, members)


def _cases(value: Value) -> tuple[type, list[tuple[Any, Term]]]:
    if isinstance(value, Member):
        return value.cls, [
            (each, eq(value.index, const(at))) for at, each in enumerate(members_of(value.cls))
        ]
    if isinstance(value, Number) and value.fraction is FALSE and (values := values_of(value.term)):
        return int, [(int(each.value), eq(value.term, each)) for each in values]
    raise UnsupportedError("A set can hold the members of one Enum, or small ints.", "Use a tuple.")


def _aligned(a: Set, b: Set) -> dict[Any, tuple[Term, Term]]:
    common_kind(a.of, b.of)
    first, second = dict(a.members), dict(b.members)
    return {member: (first.get(member, FALSE), second.get(member, FALSE)) for member in first | second}


def combined(operator: type[ast.operator], a: Set, b: Set) -> Set:
    members = {member: OPERATORS[operator](*both) for member, both in _aligned(a, b).items()}
    return set_of(a.cls, a.of or b.of, members)


def is_subset(a: Set, b: Set) -> Term:
    return and_(*(implies(*both) for both in _aligned(a, b).values()))


def has_members(a: Set) -> Term:
    return or_(*(guard for _, guard in a.members))
