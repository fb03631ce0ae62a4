"""Picks the paragraph that decides a case.

A rule may cite several. Each worked example names the one that decides it, so the example that is most
like the case lends its paragraph: one with the same result, through the same lines, with the same facts.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from types import FrameType
from typing import Any

from aswritten.authoring.values import BadValueError, facts_from_json, to_json
from aswritten.checking.running import Run, run
from aswritten.rulings.inquiry import Inquiry


def deciding_paragraph(inquiry: Inquiry, outcome: Run) -> str | None:
    rule, library = inquiry.rule, inquiry.speech.library
    cited = [*rule.cites, *(id for call in outcome.calls for id in call.rule.cites)]
    examples = [each for each in library.examples.get(rule.name, ()) if each.paragraph in cited]
    if len({each.paragraph for each in examples}) < 2:
        return examples[0].paragraph if examples else next(iter(cited), None)

    def features(facts: Mapping[str, Any]) -> tuple[object, set[object], set[object]]:
        result, lines = _traced(lambda: run(rule, facts, inquiry.readings.values()))
        return (result.applies, result.value), lines, set(_pairs(to_json(facts)))

    result, lines, pairs = features(inquiry.facts({}))
    best: tuple[tuple[float, int], str] = ((-1, 0), cited[0])
    for example in examples:
        try:
            other_result, other_lines, other_pairs = features(
                facts_from_json(rule.signature.parameters, rule.signature.defaults, example.facts)
            )
        except BadValueError:
            continue
        shared_lines = len(lines & other_lines) / max(1, len(lines | other_lines))
        likeness = (shared_lines + (result == other_result) / 4, len(pairs & other_pairs))
        if likeness > best[0]:
            best = likeness, example.paragraph
    return best[1]


def _traced(function: Callable[[], Run]) -> tuple[Run, set[object]]:
    lines: set[object] = set()

    def note(frame: FrameType, event: str, _: object) -> Any:
        if not str(frame.f_globals.get("__name__")).startswith("rules."):
            return None
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return note

    before = sys.gettrace()
    sys.settrace(note)
    try:
        return function(), lines
    finally:
        sys.settrace(before)


def _pairs(data: object, path: tuple[object, ...] = ()) -> Iterator[object]:
    if isinstance(data, dict | list):
        for key, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _pairs(part, (*path, key))
    else:
        yield path, data
