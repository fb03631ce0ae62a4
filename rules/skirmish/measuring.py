"""Distances, which the players measure on the table."""

from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Ge, Unit

from aswritten import because, question, reading, rule

Inches = Annotated[Fraction, Ge(0), Unit("in")]


@question("skirmish:sturm-2.1", "skirmish:aus-dem-nahkampf-gehen.1", "skirmish:unterstuetzungsfeuer.4")
class Within(Enum):
    """Is something at exactly the stated distance within it?"""

    INCLUDES_THE_LIMIT = auto()
    EXCLUDES_THE_LIMIT = auto()


@rule("skirmish:unterstuetzungsfeuer.4", "skirmish:aus-dem-nahkampf-gehen.1", "skirmish:sturm-2.1")
def is_within(distance: Inches, limit: Inches) -> bool:
    """Anything nearer than the limit is within it; the limit itself depends on the reading."""
    # The text never defines the word, so every paragraph that uses it counts alike.
    because("skirmish:unterstuetzungsfeuer.4")
    because("skirmish:aus-dem-nahkampf-gehen.1")
    because("skirmish:sturm-2.1")
    if distance == limit:
        return reading(Within) is Within.INCLUDES_THE_LIMIT
    return distance < limit
