"""Picks the paragraphs that decide a call from the marks that it passed. docs/rules.md defines which.

A run in CPython and a translation give the same tree, with guards that are constant in a run.
"""

from collections.abc import Mapping, Sequence

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Rule
from aswritten.authoring.shapes import (
    AnyShape,
    BoolShape,
    EnumShape,
    FractionShape,
    IntShape,
    OptionalShape,
    SequenceShape,
    Shape,
    TextShape,
    TupleShape,
    UnionShape,
    parts,
)
from aswritten.light_dataclass import dataclass
from aswritten.terms.terms import FALSE, TRUE, Term, and_, not_, or_

Guarded = list[tuple[str, Term]]

_ALIKE: dict[type, type] = {
    BoolShape: bool,
    IntShape: int,
    FractionShape: int,
    TextShape: str,
    SequenceShape: TupleShape,
}


@dataclass(frozen=True)
class Deciding:
    paragraphs: Guarded
    """In order. An id may stand more than once."""
    marked: Term
    """True where a `because` gave any of them."""
    unmarked: Term
    """True where this rule has several citations and no mark says which one decides."""
    estimated: Term
    """True where it, or a call whose paragraphs are listed, is unmarked."""


@dataclass(frozen=True)
class Callee:
    deciding: Deciding
    same_result: Term
    """True where the caller returns what this call returned."""


Step = tuple[Term, Mark | Callee]


def deciding(rule: Rule, steps: Sequence[Step], amended: Mapping[str, str]) -> Deciding:
    """Return what decides one call. `amended` maps each amendment to the paragraph that it stands for."""
    own: Guarded = []
    later: list[tuple[Term, Deciding]] = []
    handed_on: list[tuple[Term, Deciding]] = []
    has_mark = has_later_call = FALSE
    for guard, step in reversed(steps):
        if isinstance(step, Callee):
            last = and_(guard, not_(has_later_call))
            handed_on.append((and_(last, step.deciding.marked, step.same_result), step.deciding))
            later.append((and_(guard, not_(has_mark)), step.deciding))
            has_later_call = or_(has_later_call, guard)
        elif step.kind == "because":
            own.append((amended.get(step.id, step.id), guard))
            has_mark = or_(has_mark, guard)
    handed_on = [(and_(guard, not_(has_mark)), callee) for guard, callee in handed_on]
    hands_on = or_(*(guard for guard, _ in handed_on))
    later = [(and_(guard, not_(hands_on)), callee) for guard, callee in later]
    cites = list(dict.fromkeys(amended.get(id, id) for id in rule.cites))
    unmarked = and_(not_(has_mark), not_(hands_on)) if len(cites) > 1 else FALSE
    cited = [(id, and_(not_(has_mark), not_(hands_on))) for id in cites]
    trailing = [(id, hands_on) for id in cites if len(cites) == 1]
    # A call that is handed on stands alone, so it needs no place of its own. Two would double at each depth.
    listed = [(or_(one, other), callee) for (one, callee), (other, _) in zip(handed_on, later)]
    return Deciding(
        paragraphs=_pruned([*own, *cited, *_within(listed), *trailing]),
        marked=or_(has_mark, *(and_(guard, callee.marked) for guard, callee in listed)),
        unmarked=unmarked,
        estimated=or_(unmarked, *(and_(guard, callee.estimated) for guard, callee in listed)),
    )


def _within(calls: Sequence[tuple[Term, Deciding]]) -> Guarded:
    return [(id, and_(guard, inner)) for guard, callee in calls for id, inner in callee.paragraphs]


def _pruned(entries: Guarded) -> Guarded:
    """Drop the entries that can add nothing, and merge neighbours with one id."""
    kept: Guarded = []
    sure: set[str] = set()
    for id, guard in entries:
        if guard is FALSE or id in sure:
            continue
        if kept and kept[-1][0] == id:
            guard = or_(kept.pop()[1], guard)
        kept.append((id, guard))
        if guard is TRUE:
            sure.add(id)
    return kept


def same_kind(caller: Rule, callee: Rule) -> bool:
    """Tell whether one rule's result can be the other's, so that a True is never taken for a 1."""
    ours, theirs = _kinds(caller.signature.result), _kinds(callee.signature.result)
    return AnyShape in ours | theirs or not ours.isdisjoint(theirs)


def _kinds(shape: Shape) -> set[type]:
    if isinstance(shape, OptionalShape | UnionShape):
        return {kind for each in parts(shape) for kind in _kinds(each)}
    own = {type(each) for each in shape.members} if isinstance(shape, EnumShape) else {type(shape)}
    return {_ALIKE.get(each, each) for each in own}
