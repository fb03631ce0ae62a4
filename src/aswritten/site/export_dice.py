"""Exports what the browser's odds need beside a rule's terms, for static/engine/odds.js."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Protocol

from aswritten.authoring.declarations import Rule
from aswritten.authoring.marks import DecidedDice, Dice
from aswritten.authoring.shapes import (
    IntShape,
    OptionalShape,
    SequenceShape,
    Shape,
    UnionShape,
    explodes,
    has_dice,
    parts,
    walk,
)
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.for_odds import amounts_of, endless_program, programs_for_odds, tie_breakers
from aswritten.compiler.order_blind import ignores_order
from aswritten.compiler.program import Program
from aswritten.terms.terms import Term, or_, ranked_among

_FEW_FACTS = 6


class Numbering(Protocol):
    nodes: list[list[object]]

    def variables(self) -> list[Term]: ...
    def number(self, root: Term) -> int: ...
    def tree(self, shape: Shape, terms: Iterator[Term]) -> object: ...
    def ranked(self) -> list[Term]: ...


def dice_data(rule: Rule, program: Program, graph: Numbering, trees: list[Any]) -> dict[str, Any]:
    """`trees` has the numbers of each parameter's terms."""
    shapes = rule.signature.parameters
    open_pools = [name for name, shape in shapes.items() if _is_open_pool(shape)]
    if not (open_pools or any(map(has_dice, shapes.values()))):
        return {}
    data: dict[str, Any] = {"hasDice": True, **({"openPools": open_pools} if open_pools else {})}
    # Tallies make a page heavier, and a few dice do not need them.
    has_many = sum(map(len, program.inputs.values())) > _FEW_FACTS
    for form, is_ordinary in islice(programs_for_odds(rule, shapes), 1 + has_many):
        is_new = not is_ordinary or (has_many and form.result != program.result)
        if is_new and form.result_shape == program.result_shape:
            data.setdefault("forms", []).append(_form(form, graph))
    if any(explodes(each) for shape in shapes.values() for each in walk(shape)):
        data |= _endless(rule, program, graph)
    for slot, decided in (each for pair in zip(shapes.values(), trees) for each in _decided_in(*pair)):
        if (amounts := amounts_of(decided, shapes)) is None:
            return {}
        terms = list(map(graph.number, amounts))
        data.setdefault("decided", {})[slot] = {"terms": terms, "explodes": decided.explodes}
    bags = [tree[1:] for name, tree in zip(shapes, trees) if has_many and _is_bag(rule, name)]
    return data | _sorts_in(graph) | ({"bags": bags} if bags else {})


def _is_bag(rule: Rule, name: str) -> bool:
    """Tells whether a parameter is a list of integers whose order the rule cannot see."""
    shape = rule.signature.parameters[name]
    is_pool = isinstance(shape, SequenceShape) and isinstance(shape.item, IntShape)
    return is_pool and ignores_order(rule.body, name)


def _is_open_pool(shape: Shape) -> bool:
    """Tells whether it is a list whose items could be dice of a size that the reader names."""
    if not isinstance(shape, SequenceShape) or (shape.decided and shape.decided.sides):
        return False
    item = shape.item
    return isinstance(item, IntShape) and not (has_dice(item) or item.unit) and item.holds(Dice(1, 2))


def _form(form: Program, main: Numbering) -> dict[str, Any]:
    """Numbers another program apart, so that only the worker reads it. Its variables name those of `main`."""
    graph, doubt = type(main)(), or_(*(term for term, _ in form.exact_doubts))
    ties = tie_breakers(doubt)
    data = {
        "doubt": graph.number(doubt),
        **({"ties": dict(sorted((term.value, len(each)) for term, each in ties.items()))} if ties else {}),
        "applies": graph.number(form.applies),
        "result": graph.tree(form.result_shape, iter(form.result)),
        **_sorts_in(graph),
    }
    for term in graph.variables():
        graph.nodes[graph.number(term)].append(term.value if term in ties else main.number(term))
    return data | {"nodes": graph.nodes}


def _endless(rule: Rule, program: Program, main: Numbering) -> dict[str, Any]:
    """Numbers the terms for dice that explode without end apart, as `_form` does."""
    try:
        endless, spoilers = endless_program(rule, rule.signature.parameters)
    except UnsupportedError:
        return {}
    if endless.result_shape != program.result_shape or not endless.readings.keys() <= program.readings.keys():
        return {}
    own = {
        term: main.number(narrow)
        for name, terms in endless.inputs.items()
        for term, narrow in zip(terms, program.inputs[name], strict=True)
    } | {term: main.number(term) for term in endless.readings.values()}
    graph = type(main)()
    data = {
        "spoilers": list(map(graph.number, spoilers)),
        "result": graph.tree(endless.result_shape, iter(endless.result)),
        "unbounded": [at for term, at in own.items() if term.sort == "int" and term.high is None],
        **_sorts_in(graph),
    }
    for term in graph.variables():
        graph.nodes[graph.number(term)].append(own[term])
    return {"endless": data | {"nodes": graph.nodes}}


def _sorts_in(graph: Numbering) -> dict[str, Any]:
    data: dict[str, Any] = {}
    sorts: dict[tuple[Term, ...], int] = {}
    for term in graph.ranked():
        at, items = ranked_among(term) or (0, ())
        data.setdefault("ranks", {})[graph.number(term)] = at, sorts.setdefault(items, len(sorts))
    for items in sorts:
        lows, highs = (list(map(str, ends)) for ends in zip(*(each.bounds for each in items)))
        data.setdefault("sorts", []).append(
            {"items": list(map(graph.number, items)), "lows": lows, "highs": highs}
        )
    return data


def _decided_in(shape: Shape, tree: Any) -> Iterator[tuple[int, DecidedDice]]:
    """Yields each `Dice.of`, with the number of the integer or the length that it is about."""
    if shape.decided:
        yield tree[0] if isinstance(shape, SequenceShape) else tree, shape.decided
    if parts(shape) and isinstance(tree, list):
        below = tree[isinstance(shape, OptionalShape | SequenceShape | UnionShape) :]
        for pair in zip(parts(shape) * (len(below) if isinstance(shape, SequenceShape) else 1), below):
            yield from _decided_in(*pair)
