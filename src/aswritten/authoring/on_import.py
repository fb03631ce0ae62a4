"""Keeps a module from storing a result that holds under only one reading, presumption or event."""

import sys
from contextvars import ContextVar
from types import FrameType

folder: ContextVar[str | None] = ContextVar("folder", default=None)
"""While a module of `rules` or `proofs` is imported, which of the two it is. A lone file is a proof."""


def module_frame() -> FrameType | None:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame


def refuse_on_import(lost: str) -> None:
    """An `assert` keeps no result, so it may ask what it likes."""
    frame = module_frame()
    text = getattr(frame.f_globals.get("__loader__"), "text", None) if frame else None
    if frame and text and not text.split("\n")[frame.f_lineno - 1].lstrip().startswith("assert "):
        raise RuntimeError(
            f"{frame.f_globals['__name__']}, line {frame.f_lineno}, computes a value while it is imported, "
            f"and so would miss {lost}. Compute it in the function that needs it."
        )
