"""What an author can say of a type inside `Annotated`, beside its bounds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from types import FunctionType
from typing import Any

Amount = int | Callable[..., int]


@dataclass(frozen=True)
class Dice:
    """The sum of `n` fair dice: a range for proofs, and a distribution for `odds`."""

    n: int
    sides: int
    explodes: int = 0
    """A die that shows its highest face is rolled again and added. This says how often that is followed."""

    def __post_init__(self) -> None:
        if not all(type(number) is int and number >= 1 for number in (self.n, self.sides)):
            raise ValueError(f"Dice({self.n!r}, {self.sides!r}) needs whole numbers from 1, as in Dice(2, 6)")
        if type(self.explodes) is not int or not 0 <= self.explodes <= 100 * (self.sides > 1):
            raise ValueError(
                "`explodes` says how often a die of 2 or more sides is rolled again, up to 100 times, "
                "as in Dice(1, 6, explodes=5)"
            )

    @property
    def highest(self) -> int:
        return self.n * self.sides * (self.explodes + 1)

    @staticmethod
    def of(n: Amount, sides: Amount | None = None, *, explodes: int = 0) -> "DecidedDice":
        """Dice whose count or size is a function of other facts, which its parameters name."""
        return DecidedDice(n, sides, explodes)


@dataclass(frozen=True)
class DecidedDice:
    """On a number, the dice that it is the sum of. On a list, how many items are rolled, and their sides."""

    n: Amount
    sides: Amount | None
    explodes: int

    def __post_init__(self) -> None:
        for amount in (self.n, 2 if self.sides is None else self.sides):
            if not isinstance(amount, FunctionType) and (type(amount) is not int or amount < 1):
                raise ValueError(
                    f"Dice.of needs functions or whole numbers from 1, not {amount!r}, "
                    "as in Dice.of(lambda weapon: weapon.dice, 6)"
                )
        Dice(1, 2, self.explodes)
        if self.explodes and self.sides is None:
            raise ValueError("Dice.of needs the sides of dice that explode, as in Dice.of(3, 6, explodes=5)")

    def suits(self, own: Dice | None) -> bool:
        """Tell whether it leaves a list's items the dice that their own type gives them."""
        return not (own and self.sides) or (own.n, own.sides, own.explodes) == (1, self.sides, self.explodes)

    @property
    def reads(self) -> list[str]:
        """The names of the facts that decide them."""
        return list(dict.fromkeys([*parameters_of(self.n), *parameters_of(self.sides)]))

    def amounts(self, facts: Mapping[str, Any]) -> tuple[Any, Any]:
        """Return the count and the sides for these facts."""
        n, sides = (
            each(**{name: facts[name] for name in parameters_of(each)}) if callable(each) else each
            for each in (self.n, self.sides)
        )
        return n, sides


def parameters_of(amount: Amount | None) -> tuple[str, ...]:
    if not isinstance(amount, FunctionType):
        return ()
    return amount.__code__.co_varnames[: amount.__code__.co_argcount + amount.__code__.co_kwonlyargcount]


class Supplier(Enum):
    """Who can supply a fact."""

    PLAYER = "player"
    NOT_IN_TEXT = "not_in_text"
    JUDGE = "judge"


NotInText = Supplier.NOT_IN_TEXT
"""Marks a fact that the text omits."""

JudgesCall = Supplier.JUDGE
"""Marks a fact that the text leaves to the judge."""
