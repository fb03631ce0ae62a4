"""Truthiness, `==`, `is`, `<` and `in`, as Python decides them."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from types import BuiltinFunctionType, FunctionType

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import floats
from aswritten.compiler.numbers import as_number
from aswritten.compiler.paths import Path
from aswritten.compiler.sequences import is_enum_class, iterate, length, packed, plain_class
from aswritten.compiler.symbolic_values import (
    GIVEN,
    NONE,
    Closure,
    Dict,
    Float,
    Items,
    KeyStream,
    Known,
    Member,
    Method,
    Number,
    Partial,
    Range,
    Record,
    Set,
    Stream,
    Truth,
    Unreadable,
    Value,
    aligned,
    first_of,
    fixed,
    is_mutable,
    options_of,
)
from aswritten.terms import terms
from aswritten.terms.limits import meter
from aswritten.terms.terms import FALSE, TRUE, ZERO, Term, and_, const, eq, implies, le, lt, not_, or_


def truth(value: Value) -> Term:
    return or_(*(and_(guard, _truth(option)) for guard, option in options_of(value)))


def _truth(value: Value) -> Term:
    match value:
        case Truth():
            return value.term
        case Items():
            return lt(ZERO, value.length) if value.length else or_(*value.guards)
        case Range():
            return lt(ZERO, value.length)
        case Set():
            return or_(*(guard for _, guard in value.members), *(guard for guard, _ in value.others))
        case Dict():
            return or_(*value.guards)
        case Float():
            return not_(eq(value.term, ZERO))
        case Closure() | Partial():
            return TRUE
        case Known(object=FunctionType() | BuiltinFunctionType()):
            return TRUE
        case Known() | Method() if value != NONE:
            raise UnsupportedError("A function or class is used as a condition.", "Call it: add brackets.")
    number = as_number(value)
    return not_(eq(number.term, ZERO)) if number else const(value != NONE)


def compare(path: Path, operator: ast.cmpop, a: Value, b: Value) -> Term:
    match operator:
        case ast.Eq():
            return equal(a, b)
        case ast.Is():
            if all(any(is_mutable(option) for _, option in options_of(each)) for each in (a, b)):
                path.heap.need()
            return identical(a, b)
        case ast.In():
            return truth(path.each(lambda container: Truth(_contains(path, container, a)), b))
        case ast.NotEq() | ast.IsNot() | ast.NotIn():
            opposite = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}[type(operator)]
            return not_(compare(path, opposite(), a, b))
    if isinstance(operator, ast.Gt | ast.GtE):
        a, b = b, a
    strict = isinstance(operator, ast.Lt | ast.Gt)

    def ordered(x: Value, y: Value) -> Value:
        if isinstance(x, Set) and isinstance(y, Set):
            return Truth(and_(is_subset(x, y), not_(is_subset(y, x)) if strict else TRUE))
        if isinstance(x, Dict) and isinstance(y, Dict) and x.cls is y.cls is Counter:
            within = and_(*(implies(g, le(m, n)) for g, m, n in _counts(x, y)))
            return Truth(and_(within, not_(equal(x, y)) if strict else TRUE))
        return _less(path, strict, x, y)

    return truth(path.each(ordered, a, b))


def _over_options(relation: Callable[[Value, Value], Term], a: Value, b: Value) -> Term:
    meter.count()
    pairs = [(and_(g, h), x, y) for g, x in options_of(a) for h, y in options_of(b)]
    return or_(*(and_(guard, relation(x, y)) for guard, x, y in pairs if guard is not FALSE))


def equal(a: Value, b: Value) -> Term:
    return _over_options(_equal, a, b)


def _equal(a: Value, b: Value) -> Term:
    match a, b:
        case Truth(), Truth():
            return eq(a.term, b.term)
        case Member(), Member() if a.cls is b.cls:
            return eq(a.index, b.index)
        case Record(), Record() if a.cls is b.cls:
            return and_(*map(equal, a.fields, b.fields))
        case Items(), Items() if plain_class(a) is plain_class(b):
            x, y = packed(a), packed(b)
            same = [implies(guard, equal(mine, theirs)) for (guard, mine), theirs in zip(x.pairs, y.values)]
            return and_(eq(length(x), length(y)), *same)
        case Set(), Set():
            return and_(is_subset(a, b), is_subset(b, a))
        case Dict(), Dict() if a.cls is b.cls is Counter:
            return and_(*(implies(guard, eq(m, n)) for guard, m, n in _counts(a, b)))
        case Dict(), Dict():
            first, second = (
                Set(set, object, (), tuple((g, fixed([k, v])) for g, k, v in t.entries)) for t in (a, b)
            )
            return _equal(first, second)
        case Known(), Known():
            return const(a.object is b.object)
        case (Float(), _) | (_, Float()) if both := floats.comparable(a, b):
            return eq(*both)
    if NONE in (a, b):
        return const(a == b)
    if any(isinstance(each, Range | Known | Method | Closure | Partial) for each in (a, b)):
        raise UnsupportedError(
            "A range, function or class is compared.", "Compare tuples, or call the function."
        )
    x, y = as_number(a), as_number(b)
    return eq(x.term, y.term) if x and y else FALSE


def is_among(value: Value, pairs: Iterable[tuple[Term, Value]]) -> Term:
    return or_(*(and_(guard, equal(each, value)) for guard, each in pairs))


def is_subset(a: Set, b: Set) -> Term:
    if (both := aligned(a, b)) is not None:
        return and_(*(implies(*each) for each in both.values()))
    theirs = b.pairs
    return and_(*(implies(guard, is_among(each, theirs)) for guard, each in a.pairs))


def _counts(a: Dict, b: Dict) -> Iterator[tuple[Term, Term, Term]]:
    """Each key's guard, and its counts in two Counters."""

    def count(table: Dict, key: Value) -> Term:
        cases = [(and_(guard, equal(each, key)), value) for guard, each, value in table.entries]
        found = as_number(first_of([*cases, (TRUE, Number(ZERO))]))
        if found is None:
            raise UnsupportedError("A Counter holds other things than counts.", "Use a dict.")
        return found.term

    return ((guard, count(a, key), count(b, key)) for guard, key, _ in (*a.entries, *b.entries))


def identical(a: Value, b: Value) -> Term:
    return _over_options(_identical, a, b)


def _identical(a: Value, b: Value) -> Term:
    if NONE in (a, b):
        return const(a == b)
    if isinstance(a, Member) or isinstance(b, Member):
        alike = isinstance(a, Member) and isinstance(b, Member) and a.cls is b.cls
        return _equal(a, b) if alike else FALSE
    if isinstance(a, Truth) and isinstance(b, Truth):
        return eq(a.term, b.term)
    if isinstance(a, Known) and isinstance(b, Known):
        return const(a.object is b.object)
    homes = [home for each in (a, b) if (home := getattr(each, "home", None))]
    # A caller may pass one object for two parameters, or a global for one.
    if homes and (a is b or len(homes) == 1 or max(home.born for home in homes) != GIVEN):
        return const(a is b)
    if (isinstance(a, Truth) or isinstance(b, Truth)) and not any(isinstance(x, Unreadable) for x in (a, b)):
        return FALSE
    raise UnsupportedError(
        "`is` can compare only None, True, False, members of an Enum and objects made here.", "Write ==."
    )


def less(path: Path, a: Value, b: Value, *, strict: bool = True) -> Term:
    return truth(path.each(partial(_less, path, strict), a, b))


def _less(path: Path, strict: bool, a: Value, b: Value) -> Value:
    if (isinstance(a, Float) or isinstance(b, Float)) and (both := floats.comparable(a, b)):
        return Truth((lt if strict else le)(*both))
    first, second = as_number(a), as_number(b)
    if first and second:
        return Truth((lt if strict else le)(first.term, second.term))
    match a, b:
        case Items(), Items() if plain_class(a) is plain_class(b):
            return _lexically_less(path, strict, packed(a), packed(b))
        case Record(), Record() if a.cls is b.cls and "__lt__" in vars(a.cls):
            return _lexically_less(path, strict, fixed(a.fields), fixed(b.fields))
        case Record(), Record() if a.cls is b.cls and any("__lt__" in vars(c) for c in a.cls.__mro__[:-1]):
            raise UnsupportedError(f"{a.cls.__name__} inherits its order.", "Give it order=True itself.")
        case (Set(), Set()) | (Dict(), Dict()):
            raise UnsupportedError(
                "Sets or dicts are put in order.", "Order them by a number, such as their len."
            )
    path.fail()


def _lexically_less(path: Path, strict: bool, a: Items, b: Items) -> Value:
    cases: list[tuple[Term, Callable[[], Value]]] = []
    same = TRUE
    for (g, x), (h, y) in zip(a.pairs, b.pairs):
        differs = and_(g, h, not_(equal(x, y)))
        cases.append((and_(same, differs), partial(path.each, partial(_less, path, True), x, y)))
        same = and_(same, not_(differs))
    return path.choose([*cases, (same, lambda: Truth((lt if strict else le)(length(a), length(b))))])


def matches(items: Items, value: Value) -> list[Term]:
    return [and_(guard, equal(each, value)) for guard, each in items.pairs]


def need_hashable(value: Value) -> None:
    for _, option in options_of(value):
        if is_mutable(option) or (isinstance(option, Items) and issubclass(option.cls, Stream)):
            raise UnsupportedError(
                "A mutable value is used as a key.", "Use a tuple, a frozenset or a frozen dataclass."
            )
        inside: Sequence[Value] = getattr(option, "fields" if isinstance(option, Record) else "values", ())
        for part in inside:
            need_hashable(part)


def _contains(path: Path, container: Value, value: Value) -> Term:
    if isinstance(container, Range):
        return or_(*(and_(guard, _in_range(container, option)) for guard, option in options_of(value)))
    if is_enum_class(container):
        raise UnsupportedError("`in` on an Enum class differs between Pythons.", "Write `in tuple(TheEnum)`.")
    if (
        isinstance(container, Set | Dict)
        or getattr(getattr(container, "items", container), "cls", None) is KeyStream
    ):
        need_hashable(value)
    return or_(*matches(iterate(path, container, any_order=True), value))


def _in_range(numbers: Range, value: Value) -> Term:
    number: Number | None = as_number(value)
    if number is None:
        return FALSE
    whole = terms.floor(number.term)
    offset = terms.sub(whole, numbers.start)
    turn = terms.floordiv(offset, numbers.step)
    on_step = eq(terms.mod(offset, numbers.step), ZERO)
    return and_(eq(number.term, whole), on_step, le(ZERO, turn), lt(turn, numbers.length))
