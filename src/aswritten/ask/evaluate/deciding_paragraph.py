"""Picks the paragraphs that most likely decide a case. This orders citations; it never changes a result.

A rule may cite several. Each worked example names the one that decides it, so the examples that are most
like the case lend theirs: those with the same result, through the same lines, with the same facts.
A paragraph gains by using the words of the case. Where readings part, it is one that their question cites.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, replace
from math import fsum
from types import FrameType
from typing import Any

from aswritten.ask.inquiry import Inquiry
from aswritten.authoring.declarations import Rule
from aswritten.authoring.facts import FactPath
from aswritten.authoring.run import run
from aswritten.authoring.values import BadValueError, facts_from_json, to_json
from aswritten.search.fuzzy_names import word_starts

_CLOSE = 0.25
"""A runner-up within this much of the best is worth showing too."""


@dataclass(frozen=True)
class _Case:
    result: object
    lines: set[object]
    facts: set[tuple[tuple[object, ...], object]]
    cited: list[str]

    def likeness(self, other: "_Case") -> float:
        return (
            _shared(self.lines, other.lines)
            + _shared(self.facts, other.facts)
            + (self.result == other.result) / 4
        )


@dataclass(frozen=True)
class Grounds:
    paragraphs: tuple[str, ...]
    estimated: bool


class Precedents:
    def __init__(self, inquiry: Inquiry) -> None:
        self._catalogue = inquiry.speech.catalogue
        self._examples = inquiry.speech.catalogue.examples
        self._readings = tuple(inquiry.readings.values())
        self._cases: dict[Rule, list[tuple[_Case, str]]] = {}

    def grounds(
        self,
        rule: Rule,
        facts: Mapping[str, Any],
        gaps: Sequence[FactPath] = (),
        *,
        decided: bool = True,
        disputed: Sequence[str] = (),
    ) -> Grounds:
        """The likeliest paragraph, and the next where it is close. The facts hold stand-ins at the gaps."""
        case = self._case(rule, facts)
        known = {pair for pair in case.facts if all(pair[0][: len(gap)] != gap for gap in gaps)}
        case = replace(case, facts=known) if decided else _Case(object(), set(), known, case.cited)
        ids = [id for id in case.cited if id in self._paragraphs(disputed)] or case.cited
        if len(ids) < 2:
            return Grounds(tuple(ids), estimated=False)
        if rule not in self._cases:
            self._cases[rule] = list(self._worked(rule))
        worked = [(other, id) for other, id in self._cases[rule] if id in ids]
        if same := [id for other, id in worked if other.facts == case.facts and not gaps]:
            return Grounds(tuple(dict.fromkeys(same))[:2], estimated=False)
        named = [id for id in ids if any(id == its for _, its in worked)]
        if len(named) < 2:
            return Grounds(tuple(named or ids[:1]), estimated=True)
        scores = self._by_words(case, named)
        for id in named:
            scores[id] += max(case.likeness(other) for other, its in worked if its == id)
        best, second, *_ = sorted(scores, key=lambda id: -scores[id])
        is_close = decided and scores[best] - scores[second] <= _CLOSE
        return Grounds((best, second) if is_close else (best,), estimated=True)

    def _paragraphs(self, ids: Sequence[str]) -> list[str]:
        """An amendment stands for the paragraph that it amends."""
        return list(dict.fromkeys(each.id if (each := self._catalogue.paragraph(id)) else id for id in ids))

    def _by_words(self, case: _Case, ids: list[str]) -> dict[str, float]:
        """From 0 to 1: how far each paragraph, and no other, speaks of the choices and the true facts."""
        names = [value if value is not True else path[-1] for path, value in case.facts if value is not False]
        spoken = word_starts(" ".join(map(str, [*names, getattr(case.result, "name", "")])))
        written = {}
        for id in ids:
            paragraph = self._catalogue.paragraph(id)
            texts = paragraph.restatement.by_language.values() if paragraph else ()
            written[id] = spoken & word_starts(" ".join(texts) or self._catalogue.quotes.get(id, ""))
        counts = {
            id: fsum(1 / sum(word in each for each in written.values()) for word in words)
            for id, words in written.items()
        }
        return {id: count / (1 + count) for id, count in counts.items()}

    def _worked(self, rule: Rule) -> Iterator[tuple[_Case, str]]:
        for example in self._examples.get(rule.name, ()):
            with suppress(BadValueError):
                facts = facts_from_json(rule.signature.parameters, rule.signature.defaults, example.facts)
                yield self._case(rule, facts), self._paragraphs([example.paragraph])[0]

    def _case(self, rule: Rule, facts: Mapping[str, Any]) -> _Case:
        lines: set[object] = set()

        def note(frame: FrameType, event: str, _: object) -> Any:
            if not str(frame.f_globals.get("__name__")).startswith("rules."):
                return None
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            return note

        before = sys.gettrace()
        sys.settrace(note)
        try:
            with redirect_stdout(None):
                outcome = run(rule, facts, self._readings)
        finally:
            sys.settrace(before)
        cited = [*rule.cites, *(id for call in outcome.calls for id in call.rule.cites)]
        return _Case(outcome.value, lines, set(_pairs(to_json(facts))), self._paragraphs(cited))


def _shared(some: Set[object], others: Set[object]) -> float:
    return len(some & others) / max(1, len(some | others))


def _pairs(data: object, path: tuple[object, ...] = ()) -> Iterator[tuple[tuple[object, ...], object]]:
    if isinstance(data, dict | list):
        for key, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _pairs(part, (*path, key))
    else:
        yield path, data
