"""A game whose rules take and give each kind of type, and seeded situations for them."""

import random

from hypothesis import Phase, given, seed, settings
from support import write_files

from aswritten.editions.plan import plan_import
from aswritten.editions.write import carry_out
from aswritten.prover.fuzz.strategies import facts_of

RULES = """
from dataclasses import dataclass, replace
from enum import Flag, StrEnum, auto
from typing import Annotated, Literal, NotRequired, TypedDict

from annotated_types import Interval, MaxLen, MultipleOf, doc

from aswritten import Dice, rule

Small = Annotated[int, Interval(ge=0, le=5)]
D6 = Annotated[int, Dice(1, 6)]
Good = Literal["wood", "iron ore", "wool"]


class Stance(StrEnum):
    BOLD = "bold"
    WARY = "wary"


class Trait(Flag):
    FAST = auto()
    TOUGH = auto()
    FLYING = auto()


@dataclass
class Unit:
    name: str
    wounds: Small
    traits: Trait = Trait(0)

    def armour(self) -> int:
        return 2 if Trait.TOUGH in self.traits else 0


@dataclass
class Hero(Unit):
    rank: Small = 1

    def armour(self) -> int:
        return super().armour() + self.rank


class Banner:
    def __init__(self, reach: Small, raised: bool):
        self.reach = reach
        self.raised = raised


@dataclass(frozen=True)
class Band:
    near: Small
    far: Small

    def __post_init__(self):
        if self.far != self.near + 2:
            raise ValueError("a band is 2 deep")


@dataclass(frozen=True)
class Card:
    rank: Literal[1, 2]
    trump: bool


class Order(TypedDict):
    stance: Stance
    pace: NotRequired[Literal[1, 2, 4]]


@dataclass(frozen=True)
class Outcome:
    pass


@dataclass(frozen=True)
class Hit(Outcome):
    damage: Small


@dataclass(frozen=True)
class Burn(Outcome):
    damage: Small
    lasting: bool


@dataclass(frozen=True)
class NearMiss(Outcome):
    pass


Coins = Annotated[int, Interval(ge=0, le=30), MultipleOf(5), doc("in your purse")]
Stock = Annotated[dict[Good, Small], MaxLen(2)]


@rule("fair:fair.1")
def price(good: Good, coins: Coins) -> Literal["cheap", "dear"]:
    return "dear" if good == "iron ore" and coins < 20 else "cheap"


@rule("fair:fair.1")
def attack(roll: D6, stance: Stance) -> Outcome:
    return Hit(roll - 3) if roll >= (4 if stance == "bold" else 6) else NearMiss()


@rule("fair:fair.1")
def harm(effect: Hit | Burn | NearMiss, target: Unit) -> int:
    if isinstance(effect, NearMiss):
        return 0
    return max(0, effect.damage + (isinstance(effect, Burn) and effect.lasting) - target.armour())


@rule("fair:fair.1")
def wounded(unit: Unit, roll: D6) -> Unit:
    return replace(unit, wounds=max(0, unit.wounds - roll // 5), traits=unit.traits & ~Trait.FAST)


@rule("fair:fair.1")
def harvest(stock: Stock, roll: D6) -> dict[Good, int]:
    after = dict(stock)
    if roll > 4:
        after["wood"] = after.get("wood", 0) + 1
    return after


@rule("fair:fair.1")
def hits(rolls: Annotated[list[D6], MaxLen(3)], order: Order) -> list[int]:
    return [roll for roll in rolls if roll + order.get("pace", 0) > 5 or order["stance"] is Stance.BOLD]


@rule("fair:fair.1")
def lowered(banner: Banner, roll: D6) -> Banner:
    return Banner(banner.reach, banner.raised and roll > 2)


@rule("fair:fair.1")
def is_far(band: Band, shots: Small | Literal["all"]) -> bool:
    return band.far > 3 and shots != 0


@rule("fair:fair.1")
def score(hand: Annotated[frozenset[Card], MaxLen(3)], wanted: set[Good]) -> set[int]:
    return {card.rank for card in hand if card.trump or "wool" in wanted}


@rule("fair:fair.1")
def total(effects: Annotated[list[Hit | NearMiss], MaxLen(2)], halved: bool) -> float:
    return sum(each.damage for each in effects if isinstance(each, Hit)) * (0.5 if halved else 1)


@rule("fair:fair.1")
def mood(roll: D6) -> str:
    return "<b>grim</b>" if roll < 3 else "merry"
"""
LABELS = """
[values]
"iron ore" = { de = "Erz" }
dear = { de = "teuer" }
Hit.class = { de = "Treffer" }
Trait.TOUGH = { de = "zäh" }
"""


def make_fair(root):
    write_files(root, {"fair.md": "# Fair\n\n1.1 Goods are traded, and blows too.\n"})
    carry_out(plan_import(root, root / "fair.md", "fair", language="en"))
    return write_files(
        root, {"rules/fair/__init__.py": "", "rules/fair/all.py": RULES, "specs/fair/labels.toml": LABELS}
    )


def situations(rule, count):
    drawn = []
    quick = settings(max_examples=4 * count, phases=[Phase.generate])
    seed(0)(quick(given(facts_of(rule.signature.parameters))(lambda facts: drawn.append(facts))))()
    return [drawn[0], *random.Random(0).sample(drawn, min(count, len(drawn)))[1:]]
