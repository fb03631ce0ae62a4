"""Functions under @cache or @lru_cache."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakSet

_CACHED = type(cache(len))
_FILLED = "__aswritten_filled__"
_of_the_project: WeakSet[Any] = WeakSet()


def is_cached(thing: object) -> bool:
    return type(thing) is _CACHED and isinstance(getattr(thing, "__wrapped__", None), FunctionType)


@contextmanager
def noting_caches(module: ModuleType) -> Iterator[None]:
    """Import a module within this. A result kept by then may rest on a global that has changed since."""
    misses = {each: each.cache_info().misses for each in _of_the_project}
    yield
    classes = [each for each in vars(module).values() if isinstance(each, type)]
    for held in (each for owner in (module, *classes) for each in vars(owner).values()):
        function: Any = held.__func__ if isinstance(held, staticmethod | classmethod) else held
        if is_cached(function):
            _of_the_project.add(function)
    for function in _of_the_project:
        if function.cache_info().misses > misses.get(function, 0):
            setattr(function, _FILLED, True)


def was_filled_at_import(function: object) -> bool:
    return getattr(function, _FILLED, False)


def forget_results() -> None:
    """A kept result may be that of another reading or event, and would hide the marks that led to it."""
    for function in _of_the_project:
        function.cache_clear()
