"""Puts an event's replacements in force. `declarations.callee_of` says which rule a call then runs."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from types import MappingProxyType, ModuleType
from typing import Any, TypeVar, cast

from aswritten.authoring import on_import
from aswritten.authoring.declarations import Rule, place_in, replacements, watcher
from aswritten.authoring.memoised import forget_results, noting_caches

F = TypeVar("F", bound=Callable[..., Any])

_suspended: ContextVar[Mapping[Rule, Rule]] = ContextVar("suspended", default=MappingProxyType({}))
"""The replacements that will be in force again once the import at hand is done."""


@contextmanager
def replacing(by_replaced: Mapping[Rule, Rule]) -> Iterator[None]:
    """Put these replacements in force, and no others."""
    differs, token = by_replaced != replacements.get(), replacements.set(by_replaced)
    try:
        if differs:
            forget_results()
        yield
    finally:
        replacements.reset(token)
        if differs:
            forget_results()


def is_replaced(rule: Rule) -> bool:
    """Tell whether this is the book's version of a rule, which only its replacement can call now."""
    return rule in replacements.get()


def replacements_key() -> Hashable:
    """Return a key for the replacements in force, since what is compiled under some holds under no others."""
    return frozenset(replacements.get().values())


def cached_by_event(function: F) -> F:
    """Like `lru_cache`, for a function that runs or compiles rules."""

    @lru_cache(maxsize=64)
    def kept(_: Hashable, *arguments: Hashable) -> Any:
        return function(*arguments)

    return cast(F, wraps(function)(lambda *arguments: kept(replacements_key(), *arguments)))


@contextmanager
def importing(module: ModuleType) -> Iterator[None]:
    """Run a module with no replacement in force, since it outlives the event, and note the rules it calls."""
    waiting = {**_suspended.get(), **replacements.get()}

    def note(rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if rule in waiting:
            on_import.refuse_on_import(waiting[rule].body.__name__)
        frame = on_import.module_frame()
        rule.called_on_import[place_in(frame) if frame else rule.place] = None
        return rule.body(*arguments, **keywords)

    top = module.__name__.partition(".")[0]
    top = "proofs" if top.startswith("aswritten_file_") else top
    folder = top if top in ("rules", "proofs") else on_import.folder.get()
    watching, suspending, within = watcher.set(note), _suspended.set(waiting), on_import.folder.set(folder)
    try:
        with replacing({}), noting_caches(module):
            yield
    finally:
        watcher.reset(watching)
        _suspended.reset(suspending)
        on_import.folder.reset(within)
