"""A fact is a parameter of a rule, or a part of one."""

from dataclasses import field
from functools import cached_property

from aswritten.authoring.declarations import Rule
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import (
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TupleShape,
    UnionShape,
)
from aswritten.authoring.variants import variants_of
from aswritten.light_dataclass import dataclass

FactPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Fact:
    path: FactPath
    """Positions count from 0 here, and from 1 in `name`."""
    shape: Shape = field(compare=False)
    supplier: Supplier = field(compare=False)
    owners: tuple[str, ...] = field(compare=False)
    """For each step of the path, and for one more, the rule or class whose labels apply."""
    whole: "Fact | None" = field(compare=False, default=None, repr=False)
    """The fact that it is a part of."""

    @property
    def name(self) -> str:
        return ".".join(str(key + 1) if isinstance(key, int) else key for key in self.path)

    @property
    def inner(self) -> Shape:
        return self.shape.inner if isinstance(self.shape, OptionalShape) else self.shape

    @property
    def is_variant(self) -> bool:
        whole = self.whole
        return bool(whole and isinstance(self.path[-1], str) and self.path[-1] not in whole._named)

    @property
    def lineage(self) -> list["Fact"]:
        """The facts that hold it, from the outermost, and then itself."""
        return [*self.whole.lineage, self] if self.whole else []

    def part(self, key: str | int) -> "Fact":
        whole = self.inner
        if isinstance(whole, RecordShape | UnionShape):
            shape = self._named.get(str(key)) or variants_of(whole)[str(key)]
        elif isinstance(whole, TupleShape):
            shape = whole.items[int(key)]
        else:
            assert isinstance(whole, SequenceShape | SetShape)
            shape = whole.item
        inner = shape.inner if isinstance(shape, OptionalShape) else shape
        supplier = self.supplier if shape.supplier is Supplier.PLAYER else shape.supplier
        owner = inner.cls.__name__ if isinstance(inner, RecordShape) else ""
        return Fact((*self.path, key), shape, supplier, (*self.owners, owner), self)

    def parts(self) -> list["Fact"]:
        """Those that it always has: a record's fields, or a fixed tuple's items."""
        whole = self.inner
        if isinstance(whole, RecordShape):
            return [self.part(name) for name, _ in whole.fields]
        return [self.part(n) for n in range(len(whole.items))] if isinstance(whole, TupleShape) else []

    def variants(self) -> list["Fact"]:
        """Those of which it has one at most: a union's options, or a record's subclasses."""
        return [self.part(name) for name in variants_of(self.inner)]

    @cached_property
    def _named(self) -> dict[str, Shape]:
        return dict(self.inner.fields) if isinstance(self.inner, RecordShape) else {}


def facts_of(rule: Rule) -> Fact:
    """All parameters, as one record."""
    shape = RecordShape(dict, tuple(rule.signature.parameters.items()), rule.signature.defaults)
    return Fact((), shape, Supplier.PLAYER, (rule.short_name,))
