"""Binary and unary operators, and subscripts, on values of any kind."""

import ast
from functools import partial

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import sequences, sets
from aswritten.compiler.comparisons import matches, need_hashable, truth
from aswritten.compiler.numbers import arithmetic, as_number, integer, number
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    NONE,
    Dict,
    Items,
    Known,
    Number,
    Range,
    Set,
    Truth,
    Value,
    first_of,
    fixed,
    guarded,
)
from aswritten.terms import terms
from aswritten.terms.terms import FALSE, not_, or_


def binary(path: Path, operator: ast.operator, a: Value, b: Value) -> Value:
    return path.each(partial(_binary, path, operator), a, b)


def _binary(path: Path, operator: ast.operator, a: Value, b: Value) -> Value:
    match operator, a, b:
        case ast.BitAnd() | ast.BitOr() | ast.BitXor(), Truth(term=x), Truth(term=y):
            return Truth(sets.OPERATORS[type(operator)](x, y))
        case _, Set() as first, Set() as second if type(operator) in sets.OPERATORS:
            return sets.combined(type(operator), first, second)
        case ast.Add(), Items() as front, Items() as back:
            cls = sequences.plain_class(front)
            return (
                guarded([*front.pairs, *back.pairs], cls)
                if cls is sequences.plain_class(back)
                else path.fail()
            )
        case (ast.Mult(), Items() as items, times) | (ast.Mult(), times, Items() as items):
            return sequences.repeated(path, items, integer(path, times))
    if any(isinstance(each, Dict | Known) and each != NONE for each in (a, b)):
        raise UnsupportedError(
            "An operator is used on a dict, function or class.", "Look up or call it first."
        )
    left, right = as_number(a), as_number(b)
    return arithmetic(path, operator, left, right) if left and right else path.fail()


def unary(path: Path, operator: ast.unaryop, value: Value) -> Value:
    if isinstance(operator, ast.Not):
        return Truth(not_(truth(value)))
    if isinstance(operator, ast.Invert):
        raise UnsupportedError("`~` cannot be proved.", "Write `not x`, or -x - 1.")
    operand = number(path, value)
    return Number(terms.neg(operand.term), operand.fraction) if isinstance(operator, ast.USub) else operand


def subscript(path: Path, container: Value, key: Value) -> Value:
    match container:
        case Items():
            return sequences.item(path, container, key)
        case Range():
            at = sequences.position(path, key, container.length)
            return Number(terms.add(container.start, terms.mul(at, container.step)))
        case Dict():
            return looked_up(path, container, key, None)
        case Known() if container != NONE:
            raise UnsupportedError("A class or function is subscripted.", "Name the member: Ground.REEDS.")
    path.fail()


def slice_of(path: Path, ends: tuple[Value, Value, Value], container: Value) -> Value:
    if isinstance(container, Range | Dict | Known) and container != NONE:
        raise UnsupportedError(
            "Only a tuple or a list can be sliced.", "Make it a tuple first: tuple(x)[1:]."
        )
    return sequences.sliced(path, container, *ends) if isinstance(container, Items) else path.fail()


def looked_up(path: Path, table: Dict, key: Value, default: Value | None) -> Value:
    need_hashable(key)
    cases = [case for case in zip(matches(fixed(table.keys), key), table.values) if case[0] is not FALSE]
    if default is not None:
        return first_of([*cases, (terms.TRUE, default)])
    path.fail_if(not_(or_(*(found for found, _ in cases))))
    return first_of(cases)
