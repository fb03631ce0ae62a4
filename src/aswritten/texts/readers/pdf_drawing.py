"""Recovers what pypdf's text lacks: bullets that are drawn as shapes, and the widths of letters."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

_USUAL_WIDTH = 0.5
_LARGEST_DOT = 9
_PATH = (b"m", b"l", b"c", b"v", b"y", b"re")
_PAINT = (b"f", b"F", b"f*", b"S", b"s", b"B", b"B*", b"b", b"b*")


class Dot(NamedTuple):
    """The centre of a small shape that is as high as it is wide."""

    x: float
    y: float


class Dots:
    def __init__(self) -> None:
        self.found: list[Dot] = []
        self._points: list[tuple[float, float]] = []

    def follow(self, operator: bytes, operands: Sequence[Any], matrix: Sequence[float]) -> None:
        if operator in _PATH and all(isinstance(each, int | float) for each in operands):
            points = list(zip(operands[::2], operands[1::2]))
            if operator == b"re" and len(points) == 2:
                points[1] = (points[0][0] + points[1][0], points[0][1] + points[1][1])
            a, b, c, d, e, f = matrix
            self._points += ((x * a + y * c + e, x * b + y * d + f) for x, y in points)
        elif operator in _PAINT and self._points:
            xs, ys = zip(*self._points)
            wide, high = max(xs) - min(xs), max(ys) - min(ys)
            if min(wide, high) > 1.5 and max(wide, high) < min(_LARGEST_DOT, 1.5 * min(wide, high)):
                self.found.append(Dot(min(xs) + wide / 2, min(ys) + high / 2))
            self._points = []
        elif operator == b"n":
            self._points = []


def codes_shown(operator: bytes, operands: Sequence[Any]) -> bytes:
    if operator not in (b"Tj", b"TJ", b"'", b'"') or not operands:
        return b""
    parts = operands[-1] if isinstance(operands[-1], list) else operands[-1:]
    codes = (getattr(each, "original_bytes", each) for each in parts)
    return b"".join(each for each in codes if isinstance(each, bytes))


class Widths:
    """Looks up the widths of letters, as fractions of their font's size."""

    def __init__(self) -> None:
        self._fonts: dict[int, tuple[Any, int, dict[int, float], float]] = {}

    def mean(self, font: Any, codes: bytes) -> float:
        if id(font) not in self._fonts:
            self._fonts[id(font)] = (font, *_table(font))
        _, step, widths, otherwise = self._fonts[id(font)]
        each = [
            widths.get(int.from_bytes(codes[at : at + step]), otherwise) for at in range(0, len(codes), step)
        ]
        mean = sum(each) / len(each) / 1000 if each else 0
        return mean if 0.15 < mean < 1.2 else _USUAL_WIDTH


def _table(font: Any) -> tuple[int, dict[int, float], float]:
    """Return a font's bytes per character code, the widths of its codes, and its default width."""
    with suppress(LookupError, TypeError, ValueError):
        if "/Widths" in font:
            listed = (float(each.get_object()) for each in font["/Widths"])
            return 1, dict(enumerate(listed, int(font["/FirstChar"]))), 1000 * _USUAL_WIDTH
        if font["/Encoding"] == "/Identity-H":
            inner = font["/DescendantFonts"][0].get_object()
            entries, widths = (each.get_object() for each in inner["/W"]), dict[int, float]()
            for first, second in zip(entries, entries):
                if isinstance(second, list):
                    widths.update(enumerate((float(each.get_object()) for each in second), int(first)))
                else:
                    codes = range(max(first, 0), min(second, 0xFFFF) + 1)
                    widths.update(dict.fromkeys(codes, float(next(entries, 0))))
            return 2, widths, float(inner.get("/DW", 1000))
    return 1, {}, 1000 * _USUAL_WIDTH
