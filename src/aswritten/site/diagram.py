"""Draws a procedure's phases as SVG: a column of boxes, with skips on the right and returns on the left."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from xml.etree.ElementTree import Element, SubElement, tostring

from aswritten.i18n.messages import Messages
from aswritten.light_dataclass import dataclass
from aswritten.reference.phases import Phase

_WIDTH, _GAP, _PADDING, _LINE, _LANE = 250, 22, 7, 17, 9
_TITLE_LETTERS, _STEP_LETTERS = 27, 34
_INK = "#5a605d"


@dataclass(frozen=True)
class _Box:
    phase: Phase
    lines: list[tuple[str, bool]]
    """Each line of text, and whether it belongs to the title."""
    top: int

    @property
    def height(self) -> int:
        return 2 * _PADDING + _LINE * len(self.lines)


def phase_diagram(phases: Sequence[Phase], say: Messages) -> str:
    """Returns a picture that stands alone. The site's styles recolour it and mark the current phase."""
    boxes = list(_boxes(phases, say))
    row = {phase.number: at for at, phase in enumerate(phases)}
    arrows = [(row[phase.number], row[to]) for phase in phases for to in phase.leads_to]
    ahead = _lanes([(a, b) for a, b in arrows if b > a + 1])
    back = _lanes([(a, b) for a, b in arrows if b < a])
    left, right = (_LANE * (max(lanes.values(), default=-2) + 2) + 2 for lanes in (back, ahead))
    width, height = left + _WIDTH + right, boxes[-1].top + boxes[-1].height + 2
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    svg.attrib.update({"class": "phases", "width": str(width), "height": str(height), "aria-hidden": "true"})
    for box in boxes:
        _draw_box(svg, box, left)
    for a, b in arrows:
        source, target = boxes[a], boxes[b]
        if b == a + 1:
            _draw_arrow(
                svg, f"M{left + _WIDTH // 2} {source.top + source.height}V{target.top - 1}", "l-4-6m4 6l4-6"
            )
            continue
        # An arrow leaves low and arrives high on its way down, and the other way round on its way up.
        edge, side, lanes = (left + _WIDTH, 1, ahead) if b > a else (left, -1, back)
        start, end = (box.top + box.height // 2 + side * shift for box, shift in ((source, 6), (target, -6)))
        lane = edge + side * _LANE * (lanes[a, b] + 2)
        _draw_arrow(
            svg, f"M{edge} {start}H{lane}V{end}H{edge + side}", f"l{6 * side}-4m{-6 * side} 4l{6 * side} 4"
        )
    return tostring(svg, encoding="unicode")


def _boxes(phases: Sequence[Phase], say: Messages) -> Iterator[_Box]:
    top = 2
    for phase in phases:
        notes = [say("The end")] if phase.is_last else [say("The start")] * phase.is_first
        title = phase.title[:1].upper() + phase.title[1:]
        lines = [(line, True) for line in wrap(title, _TITLE_LETTERS)]
        steps = [each for each in phase.steps if each != title]
        lines += [(line, False) for line in wrap(" · ".join([*notes, *steps]), _STEP_LETTERS)]
        yield (box := _Box(phase, lines, top))
        top += box.height + _GAP


def _lanes(arrows: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Gives each arrow the innermost lane that is free. Arrows into one box share theirs."""
    spans: dict[int, set[int]] = {}
    for a, b in arrows:
        spans.setdefault(b, set()).update(range(min(a, b), max(a, b) + 1))
    lanes: dict[int, int] = {}
    for target in sorted(spans, key=lambda each: (len(spans[each]), each)):
        taken = {lane for other, lane in lanes.items() if spans[other] & spans[target]}
        lanes[target] = min(set(range(len(taken) + 1)) - taken)
    return {(a, b): lanes[b] for a, b in arrows}


def _draw_box(svg: Element, box: _Box, left: int) -> None:
    group = SubElement(svg, "g", {"data-phase": str(box.phase.number), "font-family": "sans-serif"})
    frame = {"x": left, "y": box.top, "width": _WIDTH, "height": box.height, "rx": 8}
    SubElement(group, "rect", {key: str(value) for key, value in frame.items()}, fill="#fff", stroke=_INK)
    for at, (line, is_title) in enumerate(box.lines, 1):
        look = (
            {"font-size": "14", "font-weight": "bold"} if is_title else {"font-size": "12", "class": "quiet"}
        )
        SubElement(
            group, "text", look, x=str(left + 10), y=str(box.top + _PADDING + _LINE * at - 4)
        ).text = line


def _draw_arrow(svg: Element, line: str, head: str) -> None:
    look = {"class": "arrow", "stroke-width": "1.5", "stroke-linejoin": "round", "stroke-linecap": "round"}
    SubElement(svg, "path", look, d=line + head, fill="none", stroke=_INK)
