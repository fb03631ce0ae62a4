"""Fourteen more, some of the same games. Model-written, by a model that had not seen the engine."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Len

from aswritten import Dice, rule

D6 = Annotated[int, Dice(1, 6)]
D8 = Annotated[int, Dice(1, 8)]
D10 = Annotated[int, Dice(1, 10)]
D12 = Annotated[int, Dice(1, 12)]
D20 = Annotated[int, Dice(1, 20)]


class Hunger(Enum):
    MESSY_CRITICAL = auto()
    CRITICAL = auto()
    WIN = auto()
    FAILURE = auto()
    BESTIAL_FAILURE = auto()


class Dominant(Enum):
    DISCIPLINE = auto()
    MADNESS = auto()
    EXHAUSTION = auto()
    PAIN = auto()


class Challenge(Enum):
    PASSED = auto()
    FAILED = auto()


@dataclass(frozen=True)
class Shot:
    to_hit: D20
    damage: D8


@rule()
def farkle_score(dice: Annotated[tuple[D6, ...], Len(10, 10)]) -> int:
    """Farkle with ten dice: a triple scores, each further match doubles it, and loose 1s and 5s add a
    little.
    """
    score = 0
    for face, count in Counter(dice).items():
        if count >= 3:
            base = 1000 if face == 1 else face * 100
            score += base * 2 ** (count - 3)
        elif face == 1:
            score += 100 * count
        elif face == 5:
            score += 50 * count
    return score


@rule()
def vampire_hunger(
    regular: Annotated[tuple[D10, ...], Len(7, 7)], hunger: Annotated[tuple[D10, ...], Len(3, 3)]
) -> Hunger:
    """Vampire 5th edition at difficulty 5: paired 10s count double, and hunger dice taint the outcome."""
    pool = regular + hunger
    pairs = pool.count(10) // 2
    successes = len([die for die in pool if die >= 6]) + 2 * pairs
    if successes < 5:
        return Hunger.BESTIAL_FAILURE if 1 in hunger else Hunger.FAILURE
    if pairs:
        return Hunger.MESSY_CRITICAL if 10 in hunger else Hunger.CRITICAL
    return Hunger.WIN


@rule()
def cthulhutech_result(dice: Annotated[tuple[D10, ...], Len(8, 8)]) -> int:
    """CthulhuTech: take the best of one die, a matching set's total, or the total of a run of three or
    more.
    """
    best = max(face * dice.count(face) for face in dice)
    run: list[int] = []
    for face in sorted(set(dice)):
        if run and face != run[-1] + 1:
            run = []
        run.append(face)
        if len(run) >= 3:
            best = max(best, sum(run))
    return best


@rule()
def neon_city_overdrive(
    action: Annotated[tuple[D6, ...], Len(7, 7)], danger: Annotated[tuple[D6, ...], Len(5, 5)]
) -> int:
    """Neon City Overdrive: each danger die removes an equal action die; read the top survivor, plus 1
    per extra 6.
    """
    left = list(action)
    for die in danger:
        if die in left:
            left.remove(die)
    return max(left) + max(0, left.count(6) - 1)


@rule()
def dont_rest_your_head(
    discipline: Annotated[tuple[D6, ...], Len(3, 3)],
    madness: Annotated[tuple[D6, ...], Len(4, 4)],
    exhaustion: Annotated[tuple[D6, ...], Len(3, 3)],
    pain: Annotated[tuple[D6, ...], Len(6, 6)],
) -> Dominant:
    """Don't Rest Your Head: the pool with the highest die dominates, with ties going to the next die down."""
    pools = {
        Dominant.DISCIPLINE: discipline,
        Dominant.MADNESS: madness,
        Dominant.EXHAUSTION: exhaustion,
        Dominant.PAIN: pain,
    }
    return max(pools, key=lambda name: sorted(pools[name], reverse=True))


@rule()
def xwing_damage(
    attack: Annotated[tuple[D8, ...], Len(5, 5)], defence: Annotated[tuple[D8, ...], Len(4, 4)]
) -> int:
    """X-Wing: a focused attacker against an unfocused defender, where every evade cancels one hit."""
    red = ["blank", "blank", "focus", "focus", "hit", "hit", "hit", "crit"]
    green = ["blank", "blank", "blank", "focus", "focus", "evade", "evade", "evade"]
    hits = sum(1 for die in attack if red[die - 1] != "blank")
    evades = sum(1 for die in defence if green[die - 1] == "evade")
    return max(hits - evades, 0)


@rule()
def genesys_success_with_advantage(
    ability: Annotated[tuple[D8, ...], Len(3, 3)],
    proficiency: Annotated[tuple[D12, ...], Len(2, 2)],
    difficulty: Annotated[tuple[D8, ...], Len(4, 4)],
) -> bool:
    """Genesys: once opposing symbols cancel, at least one success and one advantage remain."""
    green = ["", "s", "s", "ss", "a", "a", "sa", "aa"]
    yellow = ["", "s", "s", "ss", "ss", "a", "sa", "sa", "sa", "aa", "aa", "s"]
    purple = ["", "f", "ff", "t", "t", "t", "tt", "ft"]
    symbols = ""
    for dice, faces in ((ability, green), (proficiency, yellow), (difficulty, purple)):
        for die in dice:
            symbols += faces[die - 1]
    return symbols.count("s") > symbols.count("f") and symbols.count("a") > symbols.count("t")


@rule()
def skill_challenge(checks: Annotated[tuple[D20, ...], Len(12, 12)]) -> Challenge:
    """D&D 4th edition skill challenge: reach ten successes at +9 against DC 15 before the third failure."""
    successes = failures = 0
    for roll in checks:
        if roll + 9 >= 15:
            successes += 1
        else:
            failures += 1
        if successes == 10 or failures == 3:
            break
    return Challenge.PASSED if successes == 10 else Challenge.FAILED


@rule()
def infinity_face_to_face(
    active: Annotated[tuple[D20, ...], Len(5, 5)], reactive: Annotated[tuple[D20, ...], Len(2, 2)]
) -> int:
    """Infinity: hits landed when rolling 13 or under against 11 or under, where an exact roll beats all
    others.
    """

    def strength(roll: int, target: int) -> int:
        if roll == target:
            return 21
        return roll if roll < target else 0

    to_beat = max(strength(roll, 11) for roll in reactive)
    return sum(strength(roll, 13) > to_beat for roll in active)


@rule()
def roll_through_the_ages_food(dice: Annotated[tuple[D6, ...], Len(7, 7)]) -> int:
    """Roll Through the Ages: points lost to unfed cities and disasters by seven cities with 2 food in
    store.
    """
    food, skulls = 2, 0
    for die in dice:
        match die:
            case 1:
                food += 3
            case 2:
                food += 2
            case 3:
                skulls += 1
    famine = max(0, len(dice) - food)
    return famine + {2: 2, 4: 4}.get(skulls, 0)


@rule()
def martian_dice(dice: Annotated[tuple[D6, ...], Len(13, 13)]) -> int:
    """Martian Dice scored on one throw: captives count if rays match the tanks, with 3 extra for all
    three kinds.
    """
    tanks = dice.count(1)
    rays = dice.count(2) + dice.count(3)
    if tanks > rays:
        return 0
    captives = [dice.count(kind) for kind in (4, 5, 6)]
    return sum(captives) + (3 if all(captives) else 0)


@rule()
def champions_stun(dice: Annotated[tuple[D6, ...], Len(14, 14)]) -> int:
    """Hero System normal attack: STUN past 25 defence, counted only if the same dice do more than 14 BODY."""
    body = sum(0 if die == 1 else 2 if die == 6 else 1 for die in dice)
    if body <= 14:
        return 0
    return max(0, sum(dice) - 25)


@rule()
def seventh_sea_raises(dice: Annotated[tuple[D10, ...], Len(9, 9)]) -> int:
    """7th Sea 2nd edition, grouped greedily: start from the largest die and add the smallest until it
    makes 10.
    """
    left = sorted(dice)
    raises = 0
    while left:
        total = left.pop()
        while total < 10 and left:
            total += left.pop(0)
        if total >= 10:
            raises += 1
    return raises


@rule()
def archers_drop_ogres(shots: Annotated[tuple[Shot, ...], Len(12, 12)]) -> int:
    """D&D 3.5 volley at +4 against AC 16: shoot one 29-point ogre until it falls, then the next, wasting
    overkill.
    """
    dropped = 0
    hit_points = 29
    for shot in shots:
        if shot.to_hit + 4 < 16:
            continue
        hit_points -= shot.damage + 2
        if hit_points <= 0:
            dropped += 1
            hit_points = 29
    return dropped
