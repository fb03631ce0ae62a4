"""Binary and unary operators, and subscripts, on values of any kind."""

import ast
import operator as python
from collections import Counter, deque
from dataclasses import replace
from functools import partial
from types import UnionType

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import dicts, flags, floats, formatting, sequences, sets, special_methods, texts
from aswritten.compiler.comparisons import truth
from aswritten.compiler.numbers import arithmetic, as_number, integer, number
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    NONE,
    Dict,
    Flags,
    Float,
    Items,
    Kept,
    KeyStream,
    Known,
    Number,
    Range,
    Set,
    Truth,
    Value,
    lift,
)
from aswritten.compiler.texts import as_text
from aswritten.terms import terms
from aswritten.terms.terms import const, not_, or_


def binary(path: Path, operator: ast.operator, a: Value, b: Value) -> Value:
    return path.each(partial(_binary, path, operator), a, b)


def _binary(path: Path, operator: ast.operator, a: Value, b: Value) -> Value:
    if isinstance(operator, ast.Mod) and as_text(a):
        return formatting.percent(path, a, b)
    if own := special_methods.binary(path, operator, a, b):
        return own
    if (isinstance(a, Flags) or isinstance(b, Flags)) and type(operator) in flags.OPERATORS:
        return flags.binary(path, operator, a, b)
    if (as_text(a) or as_text(b)) and not any(map(_is_key_view, (a, b))):
        return texts.binary(path, operator, a, b)
    if type(operator) in sets.OPERATORS and any(_is_key_view(each) for each in (a, b)):
        a, b = (sets.of_items(sequences.iterate(path, each, any_order=True), set) for each in (a, b))
    match operator, a, b:
        case ast.BitAnd() | ast.BitOr() | ast.BitXor(), Truth(term=x), Truth(term=y):
            return Truth(sets.OPERATORS[type(operator)](x, y))
        case _, Set() as first, Set() as second if type(operator) in sets.OPERATORS:
            return sets.combined(type(operator), first, second)
        case _, Dict() as left_table, Dict() as right_table:
            return dicts.combined(path, operator, left_table, right_table)
        case ast.Add(), Items() as front, Items() as back:
            cls = sequences.plain_class(front)
            return sequences.joined(front, back, cls) if cls is sequences.plain_class(back) else path.fail()
        case (ast.Mult(), Items() as items, times) | (ast.Mult(), times, Items() as items):
            return sequences.repeated(path, items, integer(path, times))
    if any(isinstance(each, Known) and each != NONE for each in (a, b)):
        classes = [each.object for each in (a, b) if isinstance(each, Known)]
        plain = sum(each is None or isinstance(each, type | UnionType) for each in classes) == 2
        if plain and isinstance(operator, ast.BitOr):
            return Known(classes[0] | classes[1])
        raise UnsupportedError("An operator is used on a function or class.", "Call it first.")
    if isinstance(a, Float) or isinstance(b, Float):
        return floats.arithmetic(path, operator, a, b)
    left, right = as_number(a), as_number(b)
    if not (left and right):
        path.fail()
    if isinstance(operator, ast.Div):
        exact, rounded = (
            partial(each, path, operator, left, right) for each in (arithmetic, floats.arithmetic)
        )
        return path.fork(or_(left.fraction, right.fraction), exact, partial(path.if_reached, rounded))
    return arithmetic(path, operator, left, right)


def _is_key_view(value: Value) -> bool:
    return isinstance(value, Kept) and value.items.cls is KeyStream


def unary(path: Path, operator: ast.unaryop, value: Value) -> Value:
    if isinstance(operator, ast.Not):
        return Truth(not_(truth(value)))
    return path.each(partial(_unary, path, operator), value)


def _unary(path: Path, operator: ast.unaryop, value: Value) -> Value:
    if isinstance(value, Flags) and isinstance(operator, ast.Invert):
        return flags.inverted(value)
    if isinstance(operator, ast.USub) and (own := special_methods.call(path, value, "__neg__")):
        return own
    if isinstance(value, Dict) and value.cls is Counter and not isinstance(operator, ast.Invert):
        sign = ast.Sub() if isinstance(operator, ast.USub) else ast.Add()
        return dicts.combined(path, sign, dicts.empty(Counter), value)
    if isinstance(operator, ast.Invert):
        return Number(terms.sub(const(-1), integer(path, value)))
    operand = value if isinstance(value, Float) else number(path, value)
    return replace(operand, term=terms.neg(operand.term)) if isinstance(operator, ast.USub) else operand


def subscript(path: Path, container: Value, key: Value) -> Value:
    match container:
        case Items():
            return sequences.item(path, container, key)
        case Range():
            at = sequences.position(path, key, container.length)
            return Number(terms.add(container.start, terms.mul(at, container.step)))
        case Dict():
            return dicts.item(path, container, key)
        case _ if text := as_text(container):
            return texts.on_each(path, python.getitem, text, key)
        case _ if own := special_methods.call(path, container, "__getitem__", key):
            return own
        case Known() if sequences.is_enum_class(container):
            return subscript(path, lift(container.object.__members__), key)
        case Known() if container != NONE:
            raise UnsupportedError("A class or function is subscripted.", "Name the member: Ground.REEDS.")
    path.fail()


def slice_of(path: Path, ends: tuple[Value, Value, Value], container: Value) -> Value:
    if text := as_text(container):
        return texts.on_each(path, lambda whole, *parts: whole[slice(*parts)], text, *ends)
    if special_methods.written(container, "__getitem__") or (
        isinstance(container, Range | Dict | Known) and container != NONE
    ):
        raise UnsupportedError(
            "Only a tuple or a list can be sliced.", "Make it a tuple first: tuple(x)[1:]."
        )
    if not isinstance(container, Items) or container.cls is deque:
        path.fail()
    return sequences.sliced(path, container, *ends)
