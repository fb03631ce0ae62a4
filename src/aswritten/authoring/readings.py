"""Which reading of each open question is in force."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from typing import TypeVar

from aswritten.authoring import on_import
from aswritten.authoring.declarations import question_of

Q = TypeVar("Q", bound=Enum)

_chosen: ContextVar[Mapping[type[Enum], Enum]] = ContextVar("readings")
consulted: ContextVar[list[Enum]] = ContextVar("consulted")
"""Where set, each reading that is asked for is added to this list."""


def reading(question: type[Q]) -> Q:
    """The reading in force: the first, unless `under` chose another."""
    if question_of(question) is None:
        raise TypeError(f"reading({question!r}) needs an Enum that is marked with @question")
    if on_import.folder.get() and question not in _chosen.get({}):
        on_import.refuse_on_import(f"the other readings of {question.__name__}")
    chosen = question(_chosen.get({}).get(question, next(iter(question))))
    consulted.get([]).append(chosen)
    return chosen


@contextmanager
def under(*readings: Enum) -> Iterator[None]:
    """Put these readings in force for a `with` block."""
    picked: dict[type[Enum], Enum] = {}
    for each in readings:
        if question_of(type(each)) is None:
            raise TypeError(f"under({each!r}) needs a member of an Enum that is marked with @question")
        if picked.setdefault(type(each), each) is not each:
            raise ValueError(f"under() was given both {picked[type(each)]} and {each}; choose one")
    token = _chosen.set({**_chosen.get({}), **picked})
    try:
        yield
    finally:
        _chosen.reset(token)
