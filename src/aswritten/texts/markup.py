"""Works out each paragraph's `Markup` from the runs of styled text that its reader saw."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from aswritten.texts.blocks import Block, RawParagraph, TextRun
from aswritten.texts.cross_references import Targets
from aswritten.texts.fingerprint import TokenStream, tidy
from aswritten.texts.rich_text import Markup, Span, SpanKind, spans_text


def markups(passages: Sequence[RawParagraph], names: Sequence[str]) -> Iterator[Markup]:
    """Yield the markup of each paragraph, given their ids without the book."""
    targets, source = Targets(passages), _Source(())
    labels: dict[tuple[str, str], str] = {}
    noted: dict[tuple[str, ...], list[int]] = {}
    for at, passage in enumerate(passages):
        for depth, heading in enumerate(passage.opened, len(passage.path) - len(passage.opened) + 1):
            links = (targets.of_link(run.target, heading.file) for run in heading.runs if run.note)
            noted[passage.path[:depth]] = [each for each in links if each is not None]
        if not (block := passage.block):
            yield Markup()
            continue
        source = source if source.runs is block.runs else _Source(block.runs)
        spans = []
        for kind, start, stop, target in _spans(block, source, targets):
            if target != at:
                spans.append(Span(kind, start, stop, "" if target is None else names[target]))
        # A heading's footnote belongs to every paragraph below it.
        notes = [each for end in range(len(passage.path)) for each in noted.get(passage.path[: end + 1], ())]
        if notes and not block.footnote:
            end = len(TokenStream(block.text).tokens)
            spans += (Span("note", end, end, names[each]) for each in notes)
        mark = block.mark if any(map(str.isalnum, block.mark)) else block.mark and "•"
        if block.footnote:
            key = block.file, block.footnote
            mark = "" if key in labels else labels.setdefault(key, str(len(labels) + 1))
        mark = "" if block.number else mark
        yield Markup(mark, block.depth, bool(block.footnote), block.head_rows, spans_text(spans))


def _squeezed(text: str) -> str:
    return "".join(tidy(text).split())


class _Source:
    """A reader's runs, without their spaces. A paragraph may since have been split, joined or mended."""

    def __init__(self, runs: Sequence[TextRun]) -> None:
        self.runs = runs
        texts = [_squeezed(run.text) for run in runs]
        self._text, self._edges, self._cursor = "".join(texts), [0, *accumulate(map(len, texts))], 0

    def within(self, text: str) -> Iterator[tuple[TextRun, int, int]]:
        """Yield each run that is part of this squeezed text, with its start and end there."""
        if (start := self._text.find(text, self._cursor)) >= 0:
            self._cursor, blocks = start + len(text), [(start, 0, len(text))]
        else:
            from rapidfuzz.distance import Indel

            window = self._text[self._cursor : self._cursor + 2 * len(text) + 100]
            steps = Indel.opcodes(window, text).as_matching_blocks()
            blocks = [(self._cursor + each.a, each.b, each.size) for each in steps if each.size]
        for start, offset, size in blocks:
            first = max(bisect_left(self._edges, start) - 1, 0)
            for at in range(first, min(bisect_right(self._edges, start + size), len(self.runs))):
                a, b = max(self._edges[at], start), min(self._edges[at + 1], start + size)
                if a < b or (self.runs[at].note and start < a == b):
                    yield self.runs[at], a - start + offset, b - start + offset


def _spans(block: Block, source: _Source, targets: Targets) -> list[tuple[SpanKind, int, int, int | None]]:
    references = list(targets.in_text(block.text))
    if not (references or block.runs):
        return []
    tokens = TokenStream(block.text)
    lengths = [len("".join(tokens.text[a:b].split())) for a, b in zip(tokens.starts, tokens.ends)]
    edges = [0, *accumulate(lengths)]
    found: dict[tuple[SpanKind, int | None], list[list[int]]] = {}

    def add(kind: SpanKind, start: int, stop: int, target: int | None = None) -> None:
        ranges = found.setdefault((kind, target), [])
        if ranges and ranges[-1][0] <= start <= ranges[-1][1]:
            ranges[-1][1] = max(stop, ranges[-1][1])
        else:
            ranges.append([start, stop])

    for run, a, b in source.within(_squeezed(block.text)) if block.runs else ():
        start, stop = bisect_right(edges, a) - 1, bisect_left(edges, b)
        if run.bold and a < b:
            add("strong", start, stop)
        if run.italic and a < b:
            add("em", start, stop)
        if run.target and (target := targets.of_link(run.target, block.file)) is not None:
            add("note" if run.note else "link", stop if run.note else start, stop, target)
    linked = [each for (kind, _), ranges in found.items() if kind == "link" for each in ranges]
    for a, b, target in references:
        start, stop = bisect_right(tokens.starts, a) - 1, bisect_left(tokens.starts, b)
        if not any(start < each[1] and each[0] < stop for each in linked):
            add("link", start, stop, target)
    return [(kind, a, b, target) for (kind, target), ranges in found.items() for a, b in ranges]
