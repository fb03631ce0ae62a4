"""What an author can say of a type inside `Annotated`, beside its bounds."""

from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True)
class Dice:
    """The sum of `n` fair dice: a range for proofs, and a distribution for `odds`."""

    n: int
    sides: int

    def __post_init__(self) -> None:
        if not all(type(number) is int and number >= 1 for number in (self.n, self.sides)):
            raise ValueError(f"Dice({self.n!r}, {self.sides!r}) needs whole numbers from 1, as in Dice(2, 6)")


class Supplier(Enum):
    """Who can supply a fact."""

    PLAYER = "player"
    NOT_IN_TEXT = "not_in_text"
    JUDGE = "judge"


NotInText = Supplier.NOT_IN_TEXT
"""Marks a fact that the text omits."""

JudgesCall = Supplier.JUDGE
"""Marks a fact that the text leaves to the judge."""
