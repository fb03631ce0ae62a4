"""A battle in rounds: up to 3 dice against up to 2, compared highest first. The defender wins ties."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval, MaxLen

from aswritten import Dice, assume, procedure

D6 = Annotated[int, Dice(1, 6)]
Army = Annotated[int, Interval(ge=0, le=200)]


@dataclass(frozen=True)
class Battle:
    attackers: Army
    defenders: Army


def meet(attackers: Army, defenders: Army) -> Battle:
    return Battle(attackers, defenders)


def fight_a_round(
    battle: Battle,
    attack: Annotated[tuple[D6, ...], MaxLen(3)],
    defence: Annotated[tuple[D6, ...], MaxLen(2)],
) -> Battle:
    assume(len(attack) == min(battle.attackers, 3) and len(defence) == min(battle.defenders, 2))
    pairs = list(zip(sorted(attack, reverse=True), sorted(defence, reverse=True)))
    won = sum(1 for ours, theirs in pairs if ours > theirs)
    return Battle(battle.attackers - (len(pairs) - won), battle.defenders - won)


def one_side_is_gone(battle: Battle) -> bool:
    return battle.attackers == 0 or battle.defenders == 0


battle = procedure("dice:rolls.1", start=meet, steps=[fight_a_round], until=one_side_is_gone)
