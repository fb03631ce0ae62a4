"""Claims about whole sorts of ten items."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval, Len, MaxLen

from aswritten import invariant

Score = Annotated[int, Interval(ge=0, le=10**9)]
Scores = Annotated[tuple[Score, ...], MaxLen(10)]
Dice = Annotated[tuple[Annotated[int, Interval(ge=1, le=6)], ...], Len(10, 10)]


@dataclass(frozen=True)
class Fighter:
    speed: Score
    wounds: Score


Fighters = Annotated[tuple[Fighter, ...], MaxLen(10)]


@invariant
def scores_rise(scores: Scores) -> bool:
    ranked = sorted(scores)
    return all(a <= b for a, b in zip(ranked, ranked[1:]))


@invariant
def the_total_is_kept(scores: Scores) -> bool:
    return sum(sorted(scores)) == sum(scores)


@invariant
def the_last_is_the_greatest(scores: Scores) -> bool:
    return not scores or sorted(scores)[-1] == max(scores)


@invariant
def the_fastest_act_first(fighters: Fighters) -> bool:
    order = sorted(fighters, key=lambda each: (each.speed, -each.wounds), reverse=True)
    return all(a.speed >= b.speed for a, b in zip(order, order[1:]))


@invariant
def everyone_acts(fighters: Fighters) -> bool:
    order = sorted(fighters, key=lambda each: -each.speed)
    return all(each in order for each in fighters)


@invariant
def the_order_of_rolls_does_not_matter(dice: Dice) -> bool:
    return sorted(dice) == sorted(dice[5:] + dice[:5])


@invariant
def the_sixes_are_kept(dice: Dice) -> bool:
    return sorted(dice).count(6) == dice.count(6)


@invariant
def scores_rise_strictly(scores: Scores) -> bool:
    ranked = sorted(scores)
    return all(a < b for a, b in zip(ranked, ranked[1:]))


@invariant
def the_least_wounded_act_first(fighters: Fighters) -> bool:
    order = sorted(fighters, key=lambda each: each.speed, reverse=True)
    return all(a.wounds <= b.wounds for a, b in zip(order, order[1:]))
