"""Finds where the readings of open questions give different results, by trying all that can matter."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from typing import Generic, TypeVar

from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.light_dataclass import dataclass

T = TypeVar("T")
Trial = Callable[[Readings], tuple[T, Iterable[type[Enum]]]]
"""Gives the result with these readings changed, and the questions that were consulted on the way."""

MOST_COMBINATIONS = 10_000


@dataclass(frozen=True)
class ReadingComparison(Generic[T]):
    result: T
    """The result under the readings in force."""
    consulted: tuple[type[Enum], ...]
    others: tuple[tuple[tuple[Enum, ...], T], ...]
    """Empty where no reading matters. Else each reading of each question that matters alone,
    the one in force too, and then the smallest combinations that give yet another result."""


def compare_readings(inquiry: Inquiry, trial: Trial[T]) -> ReadingComparison[T]:
    trials = []
    for each in _trials(inquiry, trial, {}):
        trials.append(each)
        if len(trials) > MOST_COMBINATIONS:
            raise inquiry.speech.say.refuse(
                "The open questions combine in more than {limit} ways.",
                "Settle some in rulings.toml.",
                limit=MOST_COMBINATIONS,
            )
    _, result, consulted = trials[0]
    differing = sorted((each for each in trials if each[1] != result), key=lambda each: len(each[0]))
    # By name, since members of two IntEnums can be equal.
    alone = {(type(changes[0]), changes[0].name): other for changes, other, _ in trials if len(changes) == 1}
    questions = dict.fromkeys(type(changes[0]) for changes, _, _ in differing if len(changes) == 1)
    others: list[tuple[tuple[Enum, ...], T]] = [
        ((reading,), alone.get((question, reading.name), result))
        for question in questions
        for reading in question
    ]
    for changes, other, _ in differing:
        if all(other != shown for _, shown in others):
            others.append((changes, other))
    return ReadingComparison(result, consulted, tuple(others))


def _trials(
    inquiry: Inquiry, trial: Trial[T], fixed: Readings
) -> Iterator[tuple[tuple[Enum, ...], T, tuple[type[Enum], ...]]]:
    """Yield one trial for each class of readings that run alike. The first keeps the readings in force."""
    changed = {
        question: reading for question, reading in fixed.items() if reading is not inquiry.in_force(question)
    }
    result, asked = trial(changed)
    consulted = tuple(asked)
    yield tuple(changed.values()), result, consulted
    for question in consulted:
        if question not in fixed and inquiry.is_open(question):
            for reading in question:
                if reading is not inquiry.in_force(question):
                    yield from _trials(inquiry, trial, {**fixed, question: reading})
            fixed = {**fixed, question: inquiry.in_force(question)}
