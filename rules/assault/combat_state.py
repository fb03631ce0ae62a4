"""Where a close combat between two units stands, and what comes next in it."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Annotated

from annotated_types import Interval

from .charging import Charge
from .engagement import Contact
from .profile import HANDFUL, Count, Inches, Initiative, Models, Score, Strength, Toughness, WeaponSkill
from .pursuit import RoundEnd
from .saving import Volley, is_resolved
from .units import MOST_GROUPS, NOBODY, Unit
from .weapons import Weapon


class Stage(Enum):
    TERRAIN_ROLL = auto()
    LEADERSHIP_TEST = auto()
    CHARGE_MOVE = auto()
    ATTACKS = auto()
    TO_HIT = auto()
    TO_WOUND = auto()
    REROLLS = auto()
    ALLOCATION = auto()
    SAVES = auto()
    NO_SAVES = auto()
    RESULT = auto()
    MORALE = auto()
    PURSUIT = auto()
    PILE_IN = auto()
    CONSOLIDATION = auto()
    OVER = auto()


class Side(Enum):
    CHARGER = auto()
    DEFENDER = auto()


@dataclass(frozen=True)
class DeclaredCharge:
    verdict: Charge
    distance: Inches
    charge_range: Inches
    has_fired: bool
    fires_as_stationary: bool
    target_falling_back: bool


@dataclass(frozen=True)
class Strikers:
    side: Side
    group_number: Annotated[int, Interval(ge=1, le=MOST_GROUPS)]
    strikes_at: Initiative
    models: Models


@dataclass(frozen=True)
class HitChart:
    """What to look up in the main rulebook's chart, while there are attacks to roll."""

    weapon_skill: WeaponSkill
    target_skill: WeaponSkill


@dataclass(frozen=True)
class WoundChart:
    """The same, while there are attacks or hits."""

    strength: Strength
    target_toughness: Toughness


@dataclass(frozen=True)
class Blows:
    """One group's attacks."""

    attacks: Count = 0
    hits: Count = 0
    rerolls: Count = 0
    rending_wounds: Count = 0
    wounds: Count = 0
    weapon: Weapon = Weapon.ORDINARY
    strong_poison: bool = False
    score_to_wound: Score | None = None


@dataclass(frozen=True)
class Combat:
    stage: Stage
    dice: Count | None = None
    strikers: Strikers | None = None
    hit_chart: HitChart | None = None
    wound_chart: WoundChart | None = None
    blows: Blows | None = None
    volley: Volley | None = None
    winner: Side | None = None
    round_end: RoundEnd | None = None
    charger: Unit | None = None
    defender: Unit | None = None
    charge: DeclaredCharge | None = None
    """Until the round of the charge is over."""


def unit_of(combat: Combat, side: Side) -> Unit:
    unit = combat.charger if side is Side.CHARGER else combat.defender
    return NOBODY if unit is None else unit


def with_unit(combat: Combat, side: Side, unit: Unit) -> Combat:
    return replace(combat, charger=unit) if side is Side.CHARGER else replace(combat, defender=unit)


def other(side: Side) -> Side:
    return Side.DEFENDER if side is Side.CHARGER else Side.CHARGER


def contact_of(combat: Combat, side: Side) -> Contact:
    if combat.charge is not None:
        return Contact.OWN_CHARGE if side is Side.CHARGER else Contact.ENEMY_CHARGE
    return Contact.PURSUIT if combat.round_end is RoundEnd.LOSER_CAUGHT else Contact.CONTINUED_FIGHT


def strikers_of(combat: Combat) -> Strikers:
    return Strikers(Side.CHARGER, 1, 1, 0) if combat.strikers is None else combat.strikers


def blows_of(combat: Combat) -> Blows:
    return Blows() if combat.blows is None else combat.blows


def dice_to_roll(combat: Combat) -> int:
    """How many dice the roll to hit, the roll to wound or the reroll takes now."""
    blows = blows_of(combat)
    return min(blows.attacks or blows.hits or blows.rerolls, HANDFUL)


def next_strikers(combat: Combat) -> Strikers | None:
    """The highest Initiative strikes next. Among equals, special weapons are resolved first."""
    found, highest = None, 0
    for side in Side:
        for place, group in enumerate(unit_of(combat, side).groups):
            priority = 2 * group.strikes_at + (group.weapon is not Weapon.ORDINARY)
            if group.yet_to_strike > 0 and priority > highest and unit_of(combat, other(side)).can_be_hit:
                found, highest = Strikers(side, place + 1, group.strikes_at, group.yet_to_strike), priority
    return found


def fighting_on(combat: Combat) -> Combat:
    """Return the combat at whatever comes next in the exchange of blows."""
    volley, blows = combat.volley, blows_of(combat)
    if blows.attacks == 0:
        combat = replace(combat, hit_chart=None, wound_chart=combat.wound_chart if blows.hits > 0 else None)
    if volley is not None and not is_resolved(volley):
        if volley.save_dice > 0:
            return replace(combat, stage=Stage.SAVES, dice=volley.save_dice)
        return replace(combat, stage=Stage.NO_SAVES if volley.saves_are_due else Stage.ALLOCATION, dice=None)
    if dice_to_roll(combat) > 0:
        stage = Stage.TO_HIT if blows.attacks > 0 else Stage.TO_WOUND if blows.hits > 0 else Stage.REROLLS
        return replace(combat, stage=stage, dice=dice_to_roll(combat), volley=None)
    if blows.rending_wounds + blows.wounds > 0:
        return replace(combat, stage=Stage.ALLOCATION, dice=None, volley=None)
    strikers = next_strikers(combat)
    stage = Stage.RESULT if strikers is None else Stage.ATTACKS
    return replace(combat, stage=stage, dice=None, strikers=strikers, blows=None, volley=None)
