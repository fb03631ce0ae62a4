"""Truthiness, `==`, `is`, `<` and `in`, as Python decides them."""

import ast
import operator as python
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from types import BuiltinFunctionType, FunctionType

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import flags, floats, special_methods, tallies, texts
from aswritten.compiler.merging import first_of
from aswritten.compiler.numbers import as_number
from aswritten.compiler.object_comparisons import (
    REFLECTED,
    by_methods,
    compares_all_fields,
    either_way,
    has_method,
)
from aswritten.compiler.paths import Path
from aswritten.compiler.sequences import is_enum_class, iterate, length, packed, plain_class
from aswritten.compiler.special_methods import ORDER, has_any, written
from aswritten.compiler.symbolic_values import (
    GIVEN,
    NONE,
    Closure,
    Dict,
    Flags,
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
    class_of,
    fixed,
    is_mutable,
    options_of,
)
from aswritten.compiler.texts import as_text
from aswritten.terms import terms
from aswritten.terms.limits import meter
from aswritten.terms.terms import FALSE, TRUE, ZERO, Term, and_, const, eq, implies, le, lt, not_, or_

_METHODS: dict[type[ast.cmpop], str] = {
    ast.Eq: "__eq__",
    ast.NotEq: "__ne__",
    ast.Lt: "__lt__",
    ast.LtE: "__le__",
    ast.Gt: "__gt__",
    ast.GtE: "__ge__",
}


def truth(value: Value) -> Term:
    return or_(*(and_(guard, _truth(option)) for guard, option in options_of(value)))


def _truth(value: Value) -> Term:
    match value:
        case Truth():
            return value.term
        case Items() if value.counts:
            return or_(*(lt(ZERO, n) for n in value.counts.values()))
        case Items():
            return lt(ZERO, value.length) if value.length else or_(*value.guards)
        case Range():
            return lt(ZERO, value.length)
        case Set():
            return or_(*(guard for _, guard in value.members), *(guard for guard, _ in value.others))
        case Dict():
            return or_(*value.guards)
        case Flags():
            return or_(*value.bits)
        case _ if text := as_text(value):
            return texts.truth(text)
        case _ if written(value, "__bool__") or written(value, "__len__"):
            return special_methods.question(partial(_own_truth, value))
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


def _own_truth(value: Value, path: Path) -> Value:
    return special_methods.call(path, value, "__bool__") or Truth(truth(path.call(Known(len), [value], {})))


def _unequal(path: Path, a: Value, b: Value) -> Value:
    if not (written(a, "__ne__") or written(b, "__ne__")):
        return Truth(not_(equal(a, b)))
    answer = (
        special_methods.call(path, a, "__ne__", b)
        if not written(b, "__ne__") or class_of(a) is class_of(b)
        else None
    )
    return Truth(special_methods.as_bool(answer or NONE))


def _has_own(name: str, a: Value, b: Value) -> bool:
    """Whether comparing these takes more than comparing all their fields."""
    if any(written(each, method) for each in (a, b) for method in ((name,) if name == "__eq__" else ORDER)):
        return True
    return isinstance(a, Record) and a.cls is class_of(b) and not compares_all_fields(a.cls, name)


def _built_in(path: Path, name: str, a: Value, b: Value) -> Term:
    if name != "is":
        return compare(path, next(kind for kind, each in _METHODS.items() if each == name)(), a, b)
    if class_of(a) is not class_of(b):
        return FALSE
    if isinstance(a, Record) and not is_mutable(a):
        raise UnsupportedError(f"{a.cls.__name__} is compared by identity.", "Remove eq=False.")
    return compare(path, ast.Is(), a, b)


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
        case ast.NotEq() if any(written(each, "__ne__") for side in (a, b) for _, each in options_of(side)):
            return truth(path.each(partial(_unequal, path), a, b))
        case ast.NotEq() | ast.IsNot() | ast.NotIn():
            opposite = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}[type(operator)]
            return not_(compare(path, opposite(), a, b))
    strict, name = isinstance(operator, ast.Lt | ast.Gt), _METHODS[type(operator)]
    swapped = isinstance(operator, ast.Gt | ast.GtE)
    if swapped:
        a, b = b, a

    def ordered(x: Value, y: Value) -> Value:
        if _has_own(name, x, y):
            return Truth(
                special_methods.as_bool(by_methods(path, _built_in, name, *((y, x) if swapped else (x, y))))
            )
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
    if (isinstance(a, Record) or isinstance(b, Record)) and _has_own("__eq__", a, b):
        return either_way(_built_in, "__eq__", a, b)
    match a, b:
        case Truth(), Truth():
            return eq(a.term, b.term)
        case Member(), Member() if a.cls is b.cls:
            return eq(a.index, b.index)
        case Flags(), Flags() if a.cls is b.cls:
            return and_(*map(eq, a.bits, b.bits))
        case _ if (mine := as_text(a)) and (other := as_text(b)):
            return texts.equal(mine, other)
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
        case Dict(), Dict() if a.cls is b.cls is OrderedDict:
            raise UnsupportedError("Two OrderedDicts are compared.", "Compare list(x.items()), or use dicts.")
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
    left, right = as_number(a), as_number(b)
    return eq(left.term, right.term) if left and right else FALSE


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
    if isinstance(a, Member | Flags) or isinstance(b, Member | Flags):
        alike = class_of(a) is class_of(b)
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
    if _has_own(name := "__lt__" if strict else "__le__", a, b):
        path.fail_if(const(not (has_method(a, name) or has_method(b, REFLECTED[name]))), TypeError)
        return Truth(either_way(_built_in, name, a, b))
    if (mine := as_text(a)) and (theirs := as_text(b)):
        return Truth((lt if strict else le)(*texts.ranks(mine, theirs)))
    first, second = as_number(a), as_number(b)
    if first and second:
        return Truth((lt if strict else le)(first.term, second.term))
    match a, b:
        case Items(), Items() if plain_class(a) is plain_class(b):
            return _lexically_less(path, strict, packed(a), packed(b))
        case Record(), Record() if a.cls is b.cls:
            return _lexically_less(path, strict, fixed(a.fields), fixed(b.fields))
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
        # Of unequal numbers, `<=` says the same as `<`. An author's methods may not.
        own = any(has_any(each, ORDER) for each in (x, y))
        cases.append((and_(same, differs), partial(path.each, partial(_less, path, strict or not own), x, y)))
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
        unhashable = isinstance(option, Record) and not issubclass(option.cls, Hashable)
        if unhashable or written(option, "__eq__") or written(option, "__hash__"):
            raise UnsupportedError(
                "A key or a set's member has its own __eq__ or __hash__.", "Use a tuple of them."
            )
        inside: Sequence[Value] = getattr(option, "fields" if isinstance(option, Record) else "values", ())
        for part in inside:
            need_hashable(part)


def _contains(path: Path, container: Value, value: Value) -> Term:
    if isinstance(container, Flags):
        return truth(path.each(lambda part: Truth(flags.contains(path, container, part)), value))
    if text := as_text(container):
        if n := texts.letters(text, value):
            return lt(ZERO, n)
        return truth(texts.on_each(path, python.contains, text, value))
    if answer := special_methods.call(path, container, "__contains__", value):
        return truth(answer)
    if isinstance(container, Range) and not has_any(value, ["__eq__"]):
        return or_(*(and_(guard, _in_range(container, option)) for guard, option in options_of(value)))
    if isinstance(value, Member) and container == Known(value.cls):
        return TRUE
    if is_enum_class(container):
        raise UnsupportedError("`in` on an Enum class differs between Pythons.", "Write `in tuple(TheEnum)`.")
    if (
        isinstance(container, Set | Dict)
        or getattr(getattr(container, "items", container), "cls", None) is KeyStream
    ):
        need_hashable(value)
    items = iterate(path, container, any_order=True)
    if counts := tallies.counts_of(items):
        return or_(*(and_(lt(ZERO, n), equal(each, value)) for each, n in counts.items()))
    return or_(*matches(items, value))


def _in_range(numbers: Range, value: Value) -> Term:
    number: Number | None = as_number(value)
    if number is None:
        return FALSE
    whole = terms.floor(number.term)
    offset = terms.sub(whole, numbers.start)
    turn = terms.floordiv(offset, numbers.step)
    on_step = eq(terms.mod(offset, numbers.step), ZERO)
    return and_(eq(number.term, whole), on_step, le(ZERO, turn), lt(turn, numbers.length))
