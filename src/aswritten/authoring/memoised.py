"""Functions under @cache or @lru_cache."""

from collections.abc import Iterable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

_CACHED = type(cache(len))
_FILLED = "__aswritten_filled__"


def is_cached(thing: object) -> bool:
    return type(thing) is _CACHED and isinstance(getattr(thing, "__wrapped__", None), FunctionType)


def note_filled_caches(modules: Iterable[ModuleType]) -> None:
    """Call this after importing. A result kept by then may rest on a global that has changed since."""
    for module in modules:
        classes = [each for each in vars(module).values() if isinstance(each, type)]
        for held in (each for owner in (module, *classes) for each in vars(owner).values()):
            function: Any = held.__func__ if isinstance(held, staticmethod | classmethod) else held
            if is_cached(function):
                vars(function).setdefault(_FILLED, function.cache_info().currsize > 0)


def was_filled_at_import(function: object) -> bool:
    return getattr(function, _FILLED, False)
