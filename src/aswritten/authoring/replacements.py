"""Puts an event's replacements in force. `declarations.callee_of` says which rule a call then runs."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, wraps
from traceback import walk_stack
from typing import Any, TypeVar, cast

from aswritten.authoring.declarations import Rule, place_in, replacements, watcher

F = TypeVar("F", bound=Callable[..., Any])


@contextmanager
def replacing(by_replaced: Mapping[Rule, Rule]) -> Iterator[None]:
    """Put these replacements in force, and no others."""
    token = replacements.set(by_replaced)
    try:
        yield
    finally:
        replacements.reset(token)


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
def importing() -> Iterator[None]:
    """Run a module with no replacement in force, since it outlives the event, and note the rules it calls."""

    def note(rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if rule.called_on_import is None:
            module = next((each for each, _ in walk_stack(None) if each.f_code.co_name == "<module>"), None)
            rule.called_on_import = place_in(module) if module else rule.place
        return rule.body(*arguments, **keywords)

    token = watcher.set(note)
    try:
        with replacing({}):
            yield
    finally:
        watcher.reset(token)
