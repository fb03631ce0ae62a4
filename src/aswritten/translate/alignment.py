"""Pairs the paragraphs of a translation with those of its original.

Rule numbers decide first. Then come figures that only one paragraph on each side has. Between such anchors,
sections and paragraphs pair in order where their counts and lengths agree. Whatever is in doubt stays
unpaired, since a wrong quotation is worse than none.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import field
from itertools import groupby, pairwise
from statistics import median

from aswritten.i18n.folding import is_alphabetical
from aswritten.light_dataclass import dataclass

_TELLING = 3
"""So many figures identify a paragraph anywhere in a book."""
_STEADY = 5
_LENGTH_FACTOR, _LENGTH_SLACK = 2.2, 6


@dataclass(frozen=True)
class Passage:
    path: tuple[str, ...]
    number: str | None
    words: int
    figures: tuple[str, ...]
    """Sorted, and without the measures that a translation may convert."""
    name: str = ""
    """The term that it starts with, if it is like an entry of a glossary."""


@dataclass(eq=False)
class _Node:
    """A section, or a paragraph if it has a position."""

    parent: "_Node | None"
    heading: str = ""
    position: int | None = None
    number: str | None = None
    words: int = 0
    figures: list[str] = field(default_factory=list)
    sorted: bool = False
    """Whether it stands in an alphabetical list. A paragraph then has its name as its `heading`."""
    paragraphs: "list[_Node]" = field(default_factory=list)
    sections: "list[_Node]" = field(default_factory=list)

    def upwards(self) -> Iterator["_Node"]:
        node = self.parent
        while node and node.parent:
            yield node
            node = node.parent


@dataclass(frozen=True)
class Alignment:
    paragraphs: dict[int, int]
    """Positions in the translation, keyed by positions in the original."""
    headings: dict[str, str]
    by_order: frozenset[int]
    """The positions in the original that nothing but their order paired."""


def align(original: Sequence[Passage], translation: Sequence[Passage], known: Mapping[int, int]) -> Alignment:
    """Pair the two texts. `known` has the pairs that are given."""
    (our_root, ours), (their_root, theirs) = _tree(original), _tree(translation)
    lengths = [median([each.words for each in side if each.words] or [1]) for side in (original, translation)]
    aligner = _Aligner(lengths[1] / lengths[0] if min(len(original), len(translation)) > 20 else None)
    for one, other in known.items():
        aligner.link(ours[one], theirs[other])
    for key in (_number, _telling_figures):
        for pair in _unique_matches(ours, theirs, key):
            aligner.link(*pair) if key is _number or aligner.may_pair(*pair) else None
    aligner.link_sections()
    aligner.keeps_order = _keeps_order(aligner.pairs)
    for pair in [
        (our_root, their_root),
        *(each for each in aligner.pairs.items() if each[0].position is None),
    ]:
        aligner.fill(*pair)

    paragraphs, wordings = {}, dict[str, Counter[str]]()
    for node, partner in aligner.pairs.items():
        if node.position is not None and partner.position is not None:
            paragraphs[node.position] = partner.position
        else:
            wordings.setdefault(node.heading, Counter())[partner.heading] += 1
    headings = {heading: counts.most_common(1)[0][0] for heading, counts in wordings.items()}
    return Alignment(dict(sorted(paragraphs.items())), headings, frozenset(aligner.by_order))


def _tree(passages: Sequence[Passage]) -> tuple[_Node, list[_Node]]:
    root, leaves = _Node(None), []
    for position, passage in enumerate(passages):
        section = root
        for heading in passage.path:
            if not section.sections or section.sections[-1].heading != heading:
                section.sections.append(_Node(section, heading))
            section = section.sections[-1]
            section.words += passage.words
            section.figures += passage.figures
        leaves.append(
            _Node(section, passage.name, position, passage.number, passage.words, list(passage.figures))
        )
        if passage.words or passage.number:
            section.paragraphs.append(leaves[-1])
    _mark_sorted(root)
    return root, leaves


def _mark_sorted(section: _Node) -> None:
    lists = [
        list(group) for named, group in groupby(section.paragraphs, lambda each: bool(each.heading)) if named
    ]
    # Three chapters are often in alphabetical order by chance.
    for nodes in (*lists, section.sections if section.sections[3:] else []):
        if is_alphabetical([re.sub(r"^\d.*", "", each.heading) for each in nodes]):
            for node in nodes:
                node.sorted = True
    for each in section.sections:
        _mark_sorted(each)


def _number(node: _Node) -> Hashable:
    return node.number


def _figures(node: _Node) -> Hashable:
    return tuple(sorted(node.figures))


def _telling_figures(node: _Node) -> Hashable:
    return len(set(node.figures)) >= _TELLING and _figures(node)


def _outline(node: _Node) -> Hashable:
    parts = len(node.paragraphs), *(len(each.paragraphs) for each in node.sections)
    return sum(parts) > 1 and parts


def _unique_matches(
    ours: Sequence[_Node], theirs: Sequence[_Node], key: Callable[[_Node], Hashable]
) -> list[tuple[_Node, _Node]]:
    def unique(nodes: Sequence[_Node]) -> dict[Hashable, _Node]:
        keys = list(map(key, nodes))
        counts = Counter(keys)
        return {each: node for each, node in zip(keys, nodes) if each and counts[each] == 1}

    others = unique(theirs)
    return [(node, others[each]) for each, node in unique(ours).items() if each in others]


class _Aligner:
    def __init__(self, growth: float | None) -> None:
        self.pairs: dict[_Node, _Node] = {}
        self.by_order: set[int] = set()
        self.keeps_order = False
        self._taken: set[_Node] = set()
        self._filled: set[_Node] = set()
        self._growth = growth
        """How many words the translation has for one of the original, where long texts tell."""

    def link(self, one: _Node, other: _Node) -> None:
        if one not in self.pairs and other not in self._taken:
            self.pairs[one] = other
            self._taken.add(other)

    def may_pair(self, one: _Node, other: _Node) -> bool:
        if one.number and other.number:
            return one.number == other.number
        if one.position is None:
            return True
        short, long = sorted((one.words * (self._growth or 1), other.words))
        return long <= _LENGTH_FACTOR * (1 if self._growth else 1.5) * short + _LENGTH_SLACK

    def link_sections(self) -> None:
        """Pair the sections that hold mostly each other's paragraphs."""
        votes = Counter(
            pair for one, other in self.pairs.items() for pair in zip(one.upwards(), other.upwards())
        )
        totals: Counter[_Node] = Counter()
        for pair, count in votes.items():
            totals.update(dict.fromkeys(pair, count))
        for (one, other), count in votes.items():
            if 2 * count > max(totals[one], totals[other]):
                self.link(one, other)

    def fill(self, one: _Node, other: _Node) -> None:
        if one in self._filled:
            return
        self._filled.add(one)
        ours, theirs = one.sections, other.sections
        # Only one of the two may have its title as a heading above all others.
        if one.parent is None and len(ours) == 1 < len(theirs) == len(ours[0].sections):
            one = ours[0]
        elif one.parent is None and len(theirs) == 1 < len(ours) == len(theirs[0].sections):
            other = theirs[0]
        self._pair_runs(one.paragraphs, other.paragraphs)
        self._pair_runs(one.sections, other.sections)
        for section in one.sections:
            if section in self.pairs:
                self.fill(section, self.pairs[section])

    def _pair_runs(self, ours: Sequence[_Node], theirs: Sequence[_Node]) -> None:
        """Pair two lists of siblings, run by run between the pairs that they already have."""
        places = {node: at for at, node in enumerate(theirs)}
        anchors = [
            (at, places[self.pairs[one]]) for at, one in enumerate(ours) if self.pairs.get(one) in places
        ]
        # A list that is sorted by name has another order in each language, so position tells nothing.
        if _crossing(anchors):
            self._pair_by_figures(ours, theirs)
            return
        for (a, b), (c, d) in pairwise([(-1, -1), *anchors, (len(ours), len(theirs))]):
            self._pair_gap(*self._free(ours[a + 1 : c], theirs[b + 1 : d]))

    def _pair_gap(self, ours: Sequence[_Node], theirs: Sequence[_Node]) -> None:
        places = {node: at for side in (ours, theirs) for at, node in enumerate(side)}
        found = [pair for pair in _unique_matches(ours, theirs, _figures) if self.may_pair(*pair)]
        shifted = [(places[one], places[other]) for one, other in found if places[one] != places[other]]
        if len(ours) == len(theirs) and len(shifted) < 2 and all(map(self._is_like, ours, theirs)):
            for one, other in zip(ours, theirs):
                if self.keeps_order or not (one.sorted and other.sorted) or one.heading == other.heading:
                    self.link(one, other)
                    if one.position is not None and (one, other) not in found:
                        self.by_order.add(one.position)
            self._pair_by_figures(ours, theirs)
        elif found := found or [p for p in _unique_matches(ours, theirs, _outline) if self._is_like(*p)]:
            for pair in found:
                self.link(*pair)
            self._pair_runs(ours, theirs)

    def _is_like(self, one: _Node, other: _Node) -> bool:
        """One figure that differs is a slip for `check` to find. Many mean another paragraph."""
        ours, theirs = Counter(one.figures), Counter(other.figures)
        spare = min((ours - theirs).total(), (theirs - ours).total())
        return self.may_pair(one, other) and spare <= max(1, (ours & theirs).total())

    def _pair_by_figures(self, ours: Sequence[_Node], theirs: Sequence[_Node]) -> None:
        for pair in _unique_matches(*self._free(ours, theirs), _figures):
            self.link(*pair) if self.may_pair(*pair) else None

    def _free(self, ours: Sequence[_Node], theirs: Sequence[_Node]) -> tuple[list[_Node], list[_Node]]:
        return [one for one in ours if one not in self.pairs], [
            one for one in theirs if one not in self._taken
        ]


def _keeps_order(pairs: Mapping[_Node, _Node]) -> bool:
    """Return whether so many entries of alphabetical lists are in their places that none was sorted anew."""
    anchors = sorted((a.position, b.position) for a, b in pairs.items() if a.position and b.position)
    return sum(each.sorted for each in pairs) >= _STEADY and not _crossing(anchors)


def _crossing(anchors: Sequence[tuple[int, int]]) -> bool:
    return any(later < earlier for (_, earlier), (_, later) in pairwise(anchors))
