"""Fourteen dice mechanics of tabletop games. Model-written, by a model that had not seen the engine."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Len

from aswritten import Dice, rule

D4 = Annotated[int, Dice(1, 4)]
D6 = Annotated[int, Dice(1, 6)]
D8 = Annotated[int, Dice(1, 8)]
D10 = Annotated[int, Dice(1, 10)]
D12 = Annotated[int, Dice(1, 12)]
D20 = Annotated[int, Dice(1, 20)]


class Vampire(Enum):
    BESTIAL_FAILURE = auto()
    FAILURE = auto()
    WIN = auto()
    CRITICAL = auto()
    MESSY_CRITICAL = auto()


@rule()
def vampire_hunger(
    regular: Annotated[tuple[D10, ...], Len(9, 9)], hunger: Annotated[tuple[D10, ...], Len(3, 3)]
) -> Vampire:
    """Vampire 5e, difficulty 6: 6+ succeeds, a pair of tens counts four, and hunger dice taint criticals
    and failures.
    """
    pool = regular + hunger
    pairs = pool.count(10) // 2
    successes = len([die for die in pool if die >= 6]) + 2 * pairs
    if successes < 6:
        return Vampire.BESTIAL_FAILURE if 1 in hunger else Vampire.FAILURE
    if pairs:
        return Vampire.MESSY_CRITICAL if 10 in hunger else Vampire.CRITICAL
    return Vampire.WIN


@dataclass(frozen=True)
class ExplodingD10:
    first: D10
    second: D10
    third: D10

    def total(self) -> int:
        if self.first < 10:
            return self.first
        if self.second < 10:
            return 10 + self.second
        return 20 + self.third


@rule()
def roll_and_keep(dice: Annotated[tuple[ExplodingD10, ...], Len(8, 8)]) -> int:
    """Legend of the Five Rings 8k4: tens roll again and add (twice at most here), and the best four are
    summed.
    """
    totals = [die.total() for die in dice]
    totals.sort()
    return sum(totals[-4:])


@rule()
def farkle_score(dice: Annotated[tuple[D6, ...], Len(6, 6)]) -> int:
    """Farkle: the points in one throw, from a straight, three pairs, sets that double with each extra
    die, ones and fives.
    """
    counts = Counter(dice)
    if len(counts) == 6:
        return 1500
    if sorted(counts.values()) == [2, 2, 2]:
        return 750
    score = 0
    for face, count in counts.items():
        if count >= 3:
            base = 1000 if face == 1 else face * 100
            score += base * 2 ** (count - 3)
        elif face == 1:
            score += 100 * count
        elif face == 5:
            score += 50 * count
    return score


@rule()
def cthulhutech_total(dice: Annotated[tuple[D10, ...], Len(8, 8)]) -> int:
    """CthulhuTech: take the best of the highest die, the sum of a set, or the sum of a run of three or
    more.
    """
    best = max(face * dice.count(face) for face in dice)
    faces = set(dice)
    for start in faces:
        end = start
        while end + 1 in faces:
            end += 1
        if end - start >= 2:
            best = max(best, sum(range(start, end + 1)))
    return best


# S success, A advantage, F failure, T threat. Triumph and despair count as S and F.
ABILITY = ("", "S", "S", "SS", "A", "A", "SA", "AA")
PROFICIENCY = ("", "S", "S", "SS", "SS", "A", "SA", "SA", "SA", "AA", "AA", "S")
DIFFICULTY = ("", "F", "FF", "T", "T", "T", "TT", "FT")
CHALLENGE = ("", "F", "F", "FF", "FF", "T", "T", "FT", "FT", "TT", "TT", "F")


class Genesys(Enum):
    SUCCESS_WITH_ADVANTAGE = auto()
    SUCCESS = auto()
    SUCCESS_WITH_THREAT = auto()
    FAILURE_WITH_ADVANTAGE = auto()
    FAILURE = auto()
    FAILURE_WITH_THREAT = auto()


@rule()
def genesys_check(
    ability: Annotated[tuple[D8, ...], Len(2, 2)],
    proficiency: Annotated[tuple[D12, ...], Len(3, 3)],
    difficulty: Annotated[tuple[D8, ...], Len(3, 3)],
    challenge: Annotated[tuple[D12, ...], Len(2, 2)],
) -> Genesys:
    """Genesys: failures cancel successes and threats cancel advantages, and what is left names the result."""
    symbols = ""
    for faces, rolls in (
        (ABILITY, ability),
        (PROFICIENCY, proficiency),
        (DIFFICULTY, difficulty),
        (CHALLENGE, challenge),
    ):
        for roll in rolls:
            symbols += faces[roll - 1]
    succeeded = symbols.count("S") > symbols.count("F")
    advantage = symbols.count("A") - symbols.count("T")
    if advantage > 0:
        return Genesys.SUCCESS_WITH_ADVANTAGE if succeeded else Genesys.FAILURE_WITH_ADVANTAGE
    if advantage < 0:
        return Genesys.SUCCESS_WITH_THREAT if succeeded else Genesys.FAILURE_WITH_THREAT
    return Genesys.SUCCESS if succeeded else Genesys.FAILURE


def hits(pool: tuple[int, ...]) -> int:
    return sum(1 for die in pool if die in (5, 6))


@rule()
def shadowrun_damage(
    attack: Annotated[tuple[D6, ...], Len(12, 12)],
    defense: Annotated[tuple[D6, ...], Len(8, 8)],
    soak: Annotated[tuple[D6, ...], Len(10, 10)],
) -> int:
    """Shadowrun 5e: attack hits, limited to 5, must beat defense hits; the margin adds to damage 7 and
    soak hits reduce it.
    """
    net = min(hits(attack), 5) - hits(defense)
    if net <= 0:
        return 0
    return max(0, 7 + net - hits(soak))


@rule()
def year_zero_push(
    first: Annotated[tuple[D6, ...], Len(10, 10)], pushed: Annotated[tuple[D6, ...], Len(10, 10)]
) -> int:
    """Mutant Year Zero: sixes rolled; with under two, push, rerolling all but sixes and the ones on the
    five base dice.
    """
    dice = list(first)
    if dice.count(6) < 2:
        for i, die in enumerate(first):
            locked = die == 6 or (die == 1 and i < 5)
            if not locked:
                dice[i] = pushed[i]
    return dice.count(6)


FourD6 = Annotated[tuple[D6, ...], Len(4, 4)]


@rule()
def playable_character(abilities: Annotated[tuple[FourD6, ...], Len(6, 6)]) -> bool:
    """D&D 3.5: six scores of 4d6 drop lowest stand if the modifiers sum above zero and some score tops 13."""
    scores = [sum(rolls) - min(rolls) for rolls in abilities]
    modifiers = [(score - 10) // 2 for score in scores]
    return sum(modifiers) > 0 and any(score > 13 for score in scores)


@rule()
def cortex_total(d4: D4, d6s: tuple[D6, D6], d8s: tuple[D8, D8, D8], d10s: tuple[D10, D10], d12: D12) -> int:
    """Cortex Prime: set ones aside from a pool of mixed sizes and add the best two that remain."""
    usable = [die for die in (d4, *d6s, *d8s, *d10s, d12) if die != 1]
    return sum(sorted(usable, reverse=True)[:2])


class Fate(Enum):
    DEAD = auto()
    STABLE = auto()
    AWAKE = auto()


@rule()
def death_saves(rolls: Annotated[tuple[D20, ...], Len(5, 5)]) -> Fate:
    """D&D 5e: roll for 10+ until three successes or three failures; a 1 fails twice and a 20 wakes you."""
    successes = failures = 0
    for roll in rolls:
        match roll:
            case 20:
                return Fate.AWAKE
            case 1:
                failures += 2
            case _ if roll >= 10:
                successes += 1
            case _:
                failures += 1
        if successes == 3 or failures >= 3:
            break
    return Fate.DEAD if failures >= 3 else Fate.STABLE


@rule()
def neon_city_action(
    action: Annotated[tuple[D6, ...], Len(7, 7)], danger: Annotated[tuple[D6, ...], Len(5, 5)]
) -> int:
    """Neon City Overdrive: each danger die removes a matching action die; the best left counts, plus one
    per extra six.
    """
    remaining = list(action)
    for die in danger:
        if die in remaining:
            remaining.remove(die)
    best = max(remaining, default=1)
    if best == 6:
        return best + remaining.count(6) - 1
    return best


@rule()
def infinity_face_to_face(
    active: Annotated[tuple[D20, ...], Len(5, 5)], reactive: Annotated[tuple[D20, ...], Len(3, 3)]
) -> int:
    """Infinity, 14 against 11: rolls up to the target land if above the enemy's best, an exact roll
    beats all; net hits.
    """

    def successes(rolls: tuple[int, ...], target: int) -> list[int]:
        return [21 if roll == target else roll for roll in rolls if roll <= target]

    ours = successes(active, 14)
    theirs = successes(reactive, 11)
    landed = sum(all(a > b for b in theirs) for a in ours)
    taken = sum(all(b > a for a in ours) for b in theirs)
    return landed - taken


@rule()
def yahtzee_chase(
    first: Annotated[tuple[D6, ...], Len(5, 5)],
    second: Annotated[tuple[D6, ...], Len(5, 5)],
    third: Annotated[tuple[D6, ...], Len(5, 5)],
) -> bool:
    """Yahtzee: keep the commonest face and reroll the rest, twice, hoping for five alike."""
    hand = list(first)
    for fresh in (second, third):
        face, count = Counter(hand).most_common(1)[0]
        hand = [face] * count + list(fresh[count:])
    return len(set(hand)) == 1


@dataclass(frozen=True)
class CombatRound:
    attack: tuple[D6, D6, D6, D6]
    defense: tuple[D6, D6, D6]


@rule()
def axis_and_allies_battle(rounds: Annotated[tuple[CombatRound, ...], Len(4, 4)]) -> int:
    """Axis & Allies: four tanks (3 or less) and three infantry (2 or less) trade fire for four rounds;
    tanks minus infantry left.
    """
    tanks, infantry = 4, 3
    for combat in rounds:
        if not tanks or not infantry:
            break
        tank_hits = sum(die <= 3 for die in combat.attack[:tanks])
        infantry_hits = sum(die <= 2 for die in combat.defense[:infantry])
        tanks = max(0, tanks - infantry_hits)
        infantry = max(0, infantry - tank_hits)
    return tanks - infantry
