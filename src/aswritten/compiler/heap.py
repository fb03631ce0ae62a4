"""The lists, sets, dicts, objects and captured variables that a function changes.

Such a value is changed in place, so every name for it sees the change, as in Python. Within a branch a write
is unconditional. When the branch ends, its writes are merged with what was there before, under its condition.

A function is first translated with the heap off, where equal lists are interchangeable and the terms are
smaller. The first write starts the translation again with the heap on.
"""

import dataclasses
import math
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler.merging import first_of, merge_alike
from aswritten.compiler.symbolic_values import (
    CONSTANT,
    GIVEN,
    Cell,
    Closure,
    Dict,
    Either,
    Home,
    Items,
    Kept,
    Known,
    Member,
    Method,
    Number,
    Partial,
    Reads,
    Record,
    Set,
    Truth,
    Unreadable,
    Value,
    class_of,
    is_mutable,
    options_of,
)
from aswritten.terms.limits import meter
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, ite, not_, or_

T = TypeVar("T")
V = TypeVar("V", bound=Value)

_ATOMS = {Truth, Number, Member, Known}
"""The commonest values, which have no parts."""
_COPY_IT = "Change a copy, and return that: copy.deepcopy(x), list(x), dict(x) or dataclasses.replace(x)."
ARGUMENT = Unreadable("A rule's argument is changed in place.", _COPY_IT)
IN_A_CALLBACK = Unreadable(
    "A generator, a key or a cached function changes something outside itself.", "Write a `for` loop."
)
GLOBAL_IN_STATE = (
    "A global list or object is put beside a part of the state, which may be that very object.",
    "Put in a copy of the global, as with copy.deepcopy(x) or list(x).",
)


class HeapNeeded(Exception):
    """The function depends on which object is which."""


class _State(NamedTuple):
    contents: Any
    versions: tuple[Term, Term]


Writes = dict[Home, tuple[Any, _State]]


class Heap:
    def __init__(self, on: bool) -> None:
        self.on = on
        self.clock = 0
        self.objects: list[Any] = []
        self.oldest_written: float = math.inf
        self._regions: list[tuple[int, Writes]] = []
        self._seals: list[tuple[int, Unreadable, set[Home | None]]] = []
        self._parameters: dict[Home, str] = {}
        self.states: Container[str] = ()
        """The parameters that take a machine's state."""

    def need(self) -> None:
        if not self.on:
            raise HeapNeeded

    def adopt(self, value: V, parameter: str | None = None) -> V:
        """Give an identity to each mutable part that has none, as a new object or as an argument."""
        if self.on and type(value) not in _ATOMS and not getattr(value, "home", None):
            if is_mutable(value):
                self._settle(value, parameter)
            for part in parts_of(value):
                self.adopt(part, parameter)
        return value

    def cell(self, value: Value) -> Cell:
        self._settle(cell := Cell(value), None)
        return cell

    def _settle(self, value: Any, parameter: str | None) -> None:
        self.clock += parameter is None
        object.__setattr__(value, "home", Home(GIVEN if parameter else self.clock))
        if parameter:
            self._parameters[value.home] = parameter
        else:
            self.objects.append(value)

    def write(self, target: Any, contents: Value, *, reorders: Term = TRUE, own: bool = False) -> None:
        """Change an object. `reorders` is false where no item moves; `own` marks a local variable."""
        if not isinstance(target, Cell):
            self.need()
        home = target.home
        if home is None or home.born == CONSTANT:
            raise UnsupportedError("A global or a default is changed in place.", _COPY_IT)
        if home.born == GIVEN:
            name = self._parameters[home]
            raise UnsupportedError(ARGUMENT.construct, f"Begin with `{name} = copy.deepcopy({name})`.")
        for began, why, open_to in () if own else self._seals:
            if home.born <= began and home not in open_to:
                why.refuse()
        for part in parts_of(contents):
            self.adopt(part)
        self.clock += 1
        now = const(self.clock)
        self.oldest_written = min(self.oldest_written, home.born)
        self._put(target, _State(contents, (now, ite(reorders, now, home.versions[1]))))

    def _put(self, target: Any, state: _State) -> None:
        if self._regions:
            began, before = self._regions[-1]
            if target.home.born <= began and target.home not in before:
                before[target.home] = target, _state_of(target)
        _restore(target, state)

    @contextmanager
    def sealed(self, why: Unreadable, but: Iterable[Any] = ()) -> Iterator[None]:
        """Within the block, only these objects and those that it makes itself may be changed."""
        self._seals.append((self.clock, why, {each.home for each in but}))
        try:
            yield
        finally:
            self._seals.pop()

    def is_sealed(self, why: Unreadable) -> bool:
        return any(each is why for _, each, _ in self._seals)

    def shared_with_state(self, value: Value) -> Term:
        """Where the value holds a global and a part of the state, which an earlier move may have made one."""
        held: dict[tuple[type, int], Term] = {}
        for present, each in _objects(value) if self.states else ():
            if each.home.born == CONSTANT or self._parameters.get(each.home, "") in self.states:
                key = class_of(each), each.home.born
                held[key] = or_(present, held.get(key, FALSE))
        return or_(
            *(and_(held[cls, born], held.get((cls, GIVEN), FALSE)) for cls, born in held if born != GIVEN)
        )

    def begin(self) -> None:
        self._regions.append((self.clock, {}))

    def take_back(self) -> Writes:
        """End a branch. Its writes to older objects are undone, and returned."""
        before = self._regions.pop()[1]
        writes = {home: (target, _state_of(target)) for home, (target, _) in before.items()}
        for target, state in before.values():
            _restore(target, state)
        return writes

    def apart(self, run: Callable[[], T]) -> tuple[T, Writes]:
        self.begin()
        try:
            result = run()
        finally:
            writes = self.take_back()
        return result, writes

    def apply(self, condition: Term, writes: Writes) -> None:
        for target, new in writes.values():
            old = _state_of(target)
            if new.versions != old.versions and condition is not FALSE:
                first, second = (ite(condition, x, y) for x, y in zip(new.versions, old.versions))
                merged = new.contents
                if condition is not TRUE:
                    merged = merge_alike(condition, new.contents, old.contents)
                self._put(target, _State(merged, (first, second)))

    def apply_either(self, condition: Term, then: Writes, otherwise: Writes) -> None:
        unchanged = {home: (target, _state_of(target)) for home, (target, _) in otherwise.items()}
        self.apply(TRUE, otherwise)
        self.apply(condition, unchanged | then)

    def everything(self) -> Writes:
        return {each.home: (each, _state_of(each)) for each in self.objects}

    @contextmanager
    def narrowing(self) -> Iterator[Callable[[Term], None]]:
        """Give a function that puts the rest of the block under a further condition."""
        conditions: list[Term] = []

        def narrow(condition: Term) -> None:
            if condition is not TRUE:
                conditions.append(condition)
                self.begin()

        try:
            yield narrow
        finally:
            writes: Writes = {}
            while conditions:
                writes = self.take_back()
                # Past a limit nothing more can be merged, and the translation is over anyway.
                if not isinstance(sys.exception(), LimitError | RecursionError):
                    self.apply(conditions[-1], writes)
                conditions.pop()


def _state_of(target: Any) -> _State:
    return _State(replace(target), target.home.versions)


def _restore(target: Any, state: _State) -> None:
    for each in dataclasses.fields(target):
        if each.init:
            object.__setattr__(target, each.name, getattr(state.contents, each.name))
    target.home.versions = state.versions


def parts_of(value: object) -> Sequence[Value]:
    """The values that a value refers to."""
    match value:
        case _ if type(value) in _ATOMS:
            pass
        case Items():
            return value.values
        case Record():
            return value.fields
        case Either():
            return [option for _, option in value.options]
        case Dict():
            return (*value.keys, *value.values, value.factory)
        case Set():
            return [member for _, member in value.others]
        case Method():
            return (value.owner,)
        case Cell():
            return (value.value,)
        case Kept():
            return (value.items, *(source for source, _, _ in value.items.reads))
        case Closure():
            return (*value.cells.values(), *value.defaults.values())
        case Partial():
            return (value.function, *value.arguments, *value.keywords.values())
    return ()


def reachable(values: Iterable[Value]) -> list[Any]:
    """The objects within these values that the function has made, and so may change."""
    found, seen, pending = [], set(), list(values)
    for value in pending:
        home = getattr(value, "home", None)
        if id(value) not in seen and not (home and home.born <= GIVEN):
            seen.add(id(value))
            pending += parts_of(value)
            found += [value] if home else []
    return found


def holds_mutable(value: Value) -> bool:
    return is_mutable(value) or any(map(holds_mutable, parts_of(value)))


def snapshot(value: Value) -> Value:
    """The value as it is now, with no identity, so that later writes leave it alone."""
    match value:
        case Items():
            return replace(value, values=tuple(map(snapshot, value.values)))
        case Record():
            return replace(value, fields=tuple(map(snapshot, value.fields)))
        case Dict():
            return replace(value, values=tuple(map(snapshot, value.values)))
        case Set():
            return replace(value)
        case Either():
            return first_of([(guard, snapshot(option)) for guard, option in value.options])
    return value


def shared(value: Value) -> Term:
    """Where one mutable object stands in two places within the value."""
    seen: dict[Home, Term] = {}
    twice = []
    for present, each in _objects(value):
        twice.append(and_(present, seen.get(each.home, FALSE)))
        seen[each.home] = or_(present, seen.get(each.home, FALSE))
    return or_(*twice)


def _objects(value: Value) -> Iterator[tuple[Term, Any]]:
    """Yield each mutable object within the value, once for each place, with where it stands there."""
    pending = [(TRUE, value)]
    for present, each in pending:
        meter.count()
        if getattr(each, "home", None):
            yield present, each
        inside = [(TRUE, part) for part in parts_of(each)]
        if isinstance(each, Either):
            inside = list(each.options)
        elif isinstance(each, Items | Dict):
            inside = list(zip(each.guards, each.values))
        pending += [(and_(present, guard), part) for guard, part in inside]


def reads_of(values: Iterable[Value], *, deep: bool = False) -> Reads:
    """What an iterator over these values depends on. With `deep`, it runs code that looks inside them."""
    options = [option for value in values for _, option in options_of(value)]
    objects: list[Any] = (
        reachable(options) if deep else [each for each in options if getattr(each, "home", None)]
    )
    own = []
    for each in objects:
        keys_only = int(isinstance(each, Dict) and not deep)
        own.append((each, keys_only, each.home.versions[keys_only]))
    return (*late_reads(options), *own)


def changed(reads: Reads) -> Term:
    return or_(*(not_(eq(source.home.versions[which], seen)) for source, which, seen in reads))


def late_reads(values: Iterable[Value]) -> Reads:
    """What those of the values that are iterators depend on."""
    options = [option for value in values for _, option in options_of(value)]
    streams = [each.items if isinstance(each, Kept) else each for each in options]
    return tuple(read for each in streams if isinstance(each, Items) for read in each.reads)
