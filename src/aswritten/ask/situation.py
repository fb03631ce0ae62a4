"""Holds the facts that a player has given so far, and finds the gaps: the facts that are still missing."""

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.marks import Dice
from aswritten.authoring.shapes import (
    BoolShape,
    EnumShape,
    FractionShape,
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TupleShape,
    UnionShape,
    parts,
)
from aswritten.light_dataclass import dataclass


class Blank(Enum):
    UNKNOWN = auto()
    """The player has left the fact open on purpose, so its default does not apply."""
    PRESENT = auto()
    """An optional fact that is not None, though its value is open."""
    NO_DEFAULT = auto()


@dataclass(frozen=True)
class _Whole:
    """An entry that holds a fact's whole value, whatever parts it has."""

    value: Any


@dataclass(frozen=True)
class Leaf:
    fact: Fact
    source: Literal["given", "assumed", "open"]
    value: Any = None


@dataclass(frozen=True)
class Branch:
    """A record, a tuple, a variant, or an optional fact that is present, whose parts may still be open."""

    fact: Fact
    parts: tuple["Leaf | Branch", ...]

    @property
    def variant(self) -> "Leaf | Branch | None":
        """The option of a union, or the subclass, that stands for the whole fact."""
        is_inside = len(self.parts) == 1 and self.parts[0].fact.path != self.fact.path
        return self.parts[0] if is_inside and self.parts[0].fact.is_variant else None


@dataclass(frozen=True)
class KnownFacts:
    top: Fact
    entries: Mapping[FactPath, Any] = field(default_factory=dict)
    """What was given for each path: a plain value, None, a blank, its dice, or the length of a list."""

    def tree(self) -> Leaf | Branch:
        return self._tree

    @cached_property
    def _tree(self) -> Leaf | Branch:
        return self._node(self.top, Blank.NO_DEFAULT)

    @cached_property
    def _below(self) -> dict[FactPath, list[str | int]]:
        """For each path, the next step of each entry within it."""
        steps: dict[FactPath, list[str | int]] = {}
        for path in self.entries:
            for length, step in enumerate(path):
                steps.setdefault(path[:length], []).append(step)
        return steps

    def leaves(self, source: str | None = None) -> list[Leaf]:
        return [leaf for leaf in leaves_of(self.tree()) if source in (None, leaf.source)]

    def gaps(self) -> list[Fact]:
        return [leaf.fact for leaf in self.leaves("open")]

    def having(self, entries: Mapping[FactPath, Any]) -> "KnownFacts":
        return KnownFacts(self.top, {**self.entries, **entries})

    def changed(self, values: Mapping[Fact, Any]) -> "KnownFacts":
        """Return the situation in which these facts have these Python values."""
        return self.having({fact.path: _Whole(value) for fact, value in values.items()})

    def _node(self, fact: Fact, default: Any) -> Leaf | Branch:
        path, shape = fact.path, fact.shape
        entry = self.entries.get(path, Blank.NO_DEFAULT)
        if isinstance(entry, _Whole):
            return Leaf(fact, "given", entry.value)
        if isinstance(entry, Dice) and isinstance(shape, IntShape):
            return Leaf(replace(fact, shape=replace(shape, dice=entry)), "open")
        below = self._below.get(path, [])
        untouched = entry is Blank.NO_DEFAULT and not below
        if untouched and default is not Blank.NO_DEFAULT:
            return Leaf(fact, "assumed", default)
        is_open = untouched or (entry is Blank.UNKNOWN and not below)
        if isinstance(shape, OptionalShape):
            if is_open or entry is None:
                return Leaf(fact, "open" if is_open else "given")
            inner = self._node(
                replace(fact, shape=shape.inner), Blank.NO_DEFAULT if default is None else default
            )
            return Branch(fact, (inner,))
        if isinstance(shape, RecordShape | UnionShape) and below and (part := fact.part(below[0])).is_variant:
            return Branch(fact, (self._node(part, Blank.NO_DEFAULT),))
        if isinstance(shape, RecordShape) and shape.keys:
            # As with a list, a dict that is given has just the entries that are named.
            return (
                Leaf(fact, "open")
                if is_open
                else Branch(
                    fact,
                    tuple(
                        self._node(part, Blank.NO_DEFAULT) if part.path[-1] in below else Leaf(part, "given")
                        for part in fact.parts()
                    ),
                )
            )
        if isinstance(shape, RecordShape | TupleShape):
            return Branch(
                fact, tuple(self._node(part, _default(fact, part, default)) for part in fact.parts())
            )
        if isinstance(shape, SequenceShape) and (
            below or not isinstance(entry, Blank) or shape.shortest == shape.longest
        ):
            named = max((int(position) + 1 for position in below), default=0)
            length = max(named, shape.shortest) if isinstance(entry, Blank) else entry
            items = tuple(self._node(fact.part(n), Blank.NO_DEFAULT) for n in range(length))
            return Branch(fact, items) if items else Leaf(fact, "given", shape.build(()))
        return Leaf(fact, "open") if isinstance(entry, Blank) else Leaf(fact, "given", entry)


def _default(whole: Fact, part: Fact, whole_default: Any) -> Any:
    key = part.path[-1]
    if not isinstance(record := whole.shape, RecordShape):
        return whole_default if whole_default is Blank.NO_DEFAULT else whole_default[key]
    if whole_default is not Blank.NO_DEFAULT:
        return record.take(whole_default)[str(key)]
    return None if key in record.omissible else record.defaults.get(str(key), Blank.NO_DEFAULT)


def leaves_of(node: Leaf | Branch) -> Iterator[Leaf]:
    if isinstance(node, Leaf):
        yield node
    else:
        for part in node.parts:
            yield from leaves_of(part)


def completed(node: Leaf | Branch, filling: Mapping[FactPath, Any]) -> Any:
    """Return the Python value of a node, with each missing fact taken from `filling`."""
    if isinstance(node, Leaf):
        return filling[node.fact.path] if node.source == "open" else node.value
    shape, values = node.fact.shape, [completed(part, filling) for part in node.parts]
    if isinstance(shape, OptionalShape) or node.variant:
        return values[0]
    if isinstance(shape, RecordShape):
        return shape.build({name: value for (name, _), value in zip(shape.fields, values)})
    return shape.build(values) if isinstance(shape, SequenceShape) else tuple(values)


def any_value(shape: Shape) -> Any:
    """Return some value of a shape, to stand in for a fact that has been shown not to matter."""
    match shape:
        case BoolShape():
            return False
        case IntShape(low=low, high=high):
            return low if low is not None else high if high is not None else 0
        case FractionShape(low=start, high=end):
            if start is not None and end is not None:
                return (start + end) / 2
            return start + 1 if start is not None else end - 1 if end is not None else Fraction(0)
        case EnumShape():
            return shape.members[0]
        case OptionalShape():
            return None
        case UnionShape():
            return any_value(shape.options[0])
        case RecordShape(keys=EnumShape()):
            return shape.build(
                {name: any_value(parts(part)[0]) for name, part in shape.fields[: shape.shortest]}
            )
        case RecordShape():
            return shape.build({name: any_value(part) for name, part in shape.fields})
        case TupleShape():
            return tuple(map(any_value, shape.items))
        case SequenceShape():
            return shape.build(any_value(shape.item) for _ in range(shape.shortest))
        case SetShape():
            return shape.build(shape.item.members[: shape.shortest])
    return ""


def few_values(shape: Shape, most: int) -> list[Any] | None:
    """Return every value of a plain shape, or None if there are more than `most`."""
    values: list[Any] | None = None
    match shape:
        case BoolShape():
            values = [True, False]
        case EnumShape():
            values = list(shape.members)
        case IntShape(low=int(low), high=int(high)) if (high - low) // shape.step < most:
            values = list(range(low, high + 1, shape.step))
        case OptionalShape() if (inner := few_values(shape.inner, most)) is not None:
            values = [None, *inner]
    return values if values is not None and len(values) <= most else None


def nameable(whole: Fact) -> Iterator[Fact]:
    """Yield the facts that are typed one by one. The first item of a list of records stands for all."""
    for part in whole.parts():
        shape = part.inner
        if holds_records(shape):
            yield from nameable(part.part(0))
        elif has_fields(shape) or (isinstance(shape, TupleShape) and any(map(has_fields, shape.items))):
            yield from nameable(part) if part.parts() else [part]
        else:
            yield part


def holds_records(shape: Shape) -> bool:
    return isinstance(shape, SequenceShape) and has_fields(shape.item)


def has_fields(shape: Shape) -> bool:
    """Tell whether it is a record. A dict is given as a whole."""
    return isinstance(shape, RecordShape) and not shape.keys


def dice_of(fact: Fact) -> Dice | None:
    return fact.shape.dice if isinstance(fact.shape, IntShape) else None
