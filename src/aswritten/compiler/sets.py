"""Sets: one boolean for each possible member where those are few, and else a list of distinct values."""

import ast
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from aswritten.compiler.comparisons import is_among, need_hashable
from aswritten.compiler.lookalikes import need_alike
from aswritten.compiler.symbolic_values import (
    Items,
    Set,
    UnorderedStream,
    Value,
    aligned,
    constants_of,
    is_listable,
    options_of,
    set_of,
)
from aswritten.terms.terms import FALSE, TRUE, Term, and_, eq, not_, or_

OPERATORS: dict[type[ast.operator], Callable[[Term, Term], Term]] = {
    ast.BitOr: or_,
    ast.BitAnd: and_,
    ast.Sub: lambda a, b: and_(a, not_(b)),
    ast.BitXor: lambda a, b: not_(eq(a, b)),
}


def gathered(pairs: Iterable[tuple[Term, Value]], cls: type[Any], *, ordered: bool) -> Set:
    """The set of those values whose guards are true. `ordered` says that they come in their real order."""
    pairs = [(present, value) for present, value in pairs if present is not FALSE]
    options = [(and_(g, h), option) for g, value in pairs for h, option in options_of(value)]
    options = [each for each in options if each[0] is not FALSE]
    cases = [(present, constants_of(option)) for present, option in options]
    kinds = {type(member) for _, each in cases for _, member in each or [(TRUE, None)]}
    if len(kinds) > 1 or not all(map(is_listable, kinds)):
        listed = _listed(pairs, cls)
        if not ordered:
            need_alike(pairs)
        return listed
    members: dict[Any, Term] = {}
    for present, each in cases:
        for same, member in each or ():
            members[member] = or_(members.get(member, FALSE), and_(present, same))
    return set_of(cls, next(iter(kinds), None), members)


def of_items(items: Items, cls: type[Any]) -> Set:
    return gathered(items.pairs, cls, ordered=items.cls is not UnorderedStream)


def _listed(pairs: Sequence[tuple[Term, Value]], cls: type[Any]) -> Set:
    kept: list[tuple[Term, Value]] = []
    for present, value in pairs:
        need_hashable(value)
        if (new := and_(present, not_(is_among(value, kept)))) is not FALSE:
            kept.append((new, value))
    return Set(cls, object, (), tuple(kept))


def combined(operator: type[ast.operator], a: Set, b: Set) -> Set:
    if (both := aligned(a, b)) is not None:
        return set_of(
            a.cls, a.of or b.of, {member: OPERATORS[operator](*each) for member, each in both.items()}
        )
    mine, theirs = a.pairs, b.pairs
    if operator is ast.BitAnd:
        # CPython takes the members from the smaller set.
        need_alike(mine, theirs)
    kept = [(and_(guard, OPERATORS[operator](TRUE, is_among(each, theirs))), each) for guard, each in mine]
    if operator in (ast.BitOr, ast.BitXor):
        kept += [(and_(guard, not_(is_among(each, mine))), each) for guard, each in theirs]
    return Set(a.cls, object, (), tuple(each for each in kept if each[0] is not FALSE))
