"""Lays out the known and the missing facts as the terms of a rule take them."""

from collections.abc import Iterator
from typing import Any

from aswritten.ask.situation import Branch, Leaf
from aswritten.authoring.shapes import OptionalShape, SequenceShape, UnionShape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.variants import variants_of
from aswritten.terms.layout import blank, encode, width


def flat(node: Leaf | Branch) -> Iterator[Any]:
    """For each slot of the layout, its value or the gap that it belongs to."""
    shape = node.fact.shape
    if isinstance(node, Leaf):
        yield from [node.fact] * width(shape) if node.source == "open" else encode(shape, node.value)
        return
    slots = [slot for part in node.parts for slot in flat(part)]
    if isinstance(shape, OptionalShape):
        slots = [True, *slots]
    elif node.variant and isinstance(shape, UnionShape):
        at = list(variants_of(shape)).index(str(node.variant.fact.path[-1]))
        rows = (slots if n == at else blank(each) for n, each in enumerate(shape.options))
        slots = [at, *(slot for row in rows for slot in row)]
    elif node.variant:
        raise UnsupportedError("A fact is an instance of a subclass.", "Give every fact.")
    elif isinstance(shape, SequenceShape):
        slots = [len(node.parts), *slots, *encode(shape, ())[1 + len(slots) :]]
    yield from slots
