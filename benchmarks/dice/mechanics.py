"""Fourteen dice mechanics of well-known games, as a programmer would write them. Model-written."""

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
FourD6 = Annotated[list[D6], Len(4, 4)]


@rule()
def ability_modifiers(scores: Annotated[list[FourD6], Len(6, 6)]) -> int:
    """Six abilities, each 4D6 without the lowest. The result is the sum of their modifiers."""
    total = 0
    for dice in scores:
        score = sum(dice) - min(dice)
        total += (score - 10) // 2
    return total


@rule()
def storyteller_successes(dice: Annotated[list[D10], Len(14, 14)]) -> int:
    """6 or more succeeds, a 10 twice, and each 1 cancels one. Ones without any success are a botch: -1."""
    successes = ones = 0
    for die in dice:
        if die == 10:
            successes += 2
        elif die >= 6:
            successes += 1
        elif die == 1:
            ones += 1
    if successes == 0 and ones > 0:
        return -1
    return max(0, successes - ones)


class Action(Enum):
    CRITICAL = auto()
    FULL = auto()
    PARTIAL = auto()
    BAD = auto()


@rule()
def heist_action(dice: Annotated[list[D6], Len(8, 8)]) -> Action:
    """The highest die counts, and two sixes are a critical."""
    best, second, *_ = sorted(dice, reverse=True)
    if best == 6:
        return Action.CRITICAL if second == 6 else Action.FULL
    return Action.PARTIAL if best >= 4 else Action.BAD


@rule()
def roll_and_keep(dice: Annotated[list[D10], Len(9, 9)], again: Annotated[list[D10], Len(9, 9)]) -> int:
    """Roll nine and keep five. A 10 is rolled once more and added."""
    totals = [first + extra if first == 10 else first for first, extra in zip(dice, again)]
    totals.sort()
    return sum(totals[-5:])


@rule()
def widest_match(dice: Annotated[list[D10], Len(8, 8)]) -> tuple[int, int]:
    """The width and height of the best set of equal dice, or zeros without a pair."""
    sets = [(width, height) for height, width in Counter(dice).items() if width >= 2]
    return max(sets) if sets else (0, 0)


@rule()
def farkle_score(dice: Annotated[list[D6], Len(6, 6)]) -> int:
    """A straight is 1500. Three alike are 100 times the face, doubled by each more. 1 and 5 count alone."""
    counts = Counter(dice)
    if len(counts) == 6:
        return 1500
    score = 0
    for face, count in counts.items():
        if count >= 3:
            score += (1000 if face == 1 else face * 100) * 2 ** (count - 3)
        elif face == 1:
            score += 100 * count
        elif face == 5:
            score += 50 * count
    return score


@rule()
def longest_straight(dice: Annotated[list[D10], Len(9, 9)]) -> int:
    """The longest run of faces in a row."""
    faces = set(dice)
    best = run = 0
    for face in range(1, 11):
        run = run + 1 if face in faces else 0
        best = max(best, run)
    return best


# Successes and advantages on each face. Failures and threats are negative.
ABILITY = [(0, 0), (1, 0), (1, 0), (2, 0), (0, 1), (0, 1), (1, 1), (0, 2)]
PROFICIENCY = [(0, 0), (1, 0), (1, 0), (2, 0), (2, 0), (0, 1), (1, 1), (1, 1), (1, 1), (0, 2), (0, 2), (1, 0)]
DIFFICULTY = [(0, 0), (-1, 0), (-2, 0), (0, -1), (0, -1), (0, -1), (0, -2), (-1, -1)]


@dataclass(frozen=True)
class Check:
    succeeds: bool
    advantage: int


@rule()
def narrative_check(
    ability: Annotated[list[D8], Len(3, 3)],
    proficiency: Annotated[list[D12], Len(3, 3)],
    difficulty: Annotated[list[D8], Len(4, 4)],
) -> Check:
    """Symbols cancel, and one success must be left."""
    faces = [ABILITY[roll - 1] for roll in ability]
    faces += [PROFICIENCY[roll - 1] for roll in proficiency]
    faces += [DIFFICULTY[roll - 1] for roll in difficulty]
    return Check(sum(face[0] for face in faces) > 0, sum(face[1] for face in faces))


@rule()
def dogfight_damage(
    attack: Annotated[list[D8], Len(6, 6)], defence: Annotated[list[D8], Len(5, 5)]
) -> tuple[int, int]:
    """Evades cancel hits before critical hits. The result is what is left of each."""
    hits = len([die for die in attack if 5 <= die <= 7])
    crits = attack.count(8)
    for die in defence:
        if die >= 6:
            if hits:
                hits -= 1
            elif crits:
                crits -= 1
    return hits, crits


Twenty = Annotated[list[D6], Len(20, 20)]


@rule()
def unsaved_wounds(to_hit: Twenty, to_wound: Twenty, saves: Twenty) -> int:
    """Hit on 3+, and a 6 wounds at once. Roll to wound on 4+ for each other hit, then to save on 5+."""
    lethal = sum(1 for roll in to_hit if roll == 6)
    hits = sum(1 for roll in to_hit if 3 <= roll < 6)
    wounds = lethal + sum(1 for roll in to_wound[:hits] if roll >= 4)
    return sum(1 for roll in saves[:wounds] if roll < 5)


@dataclass(frozen=True)
class Shot:
    hit: D6
    save: D6
    damage: D6


@rule()
def models_slain(shots: Annotated[list[Shot], Len(24, 24)]) -> int:
    """Each shot does D3 damage to one of eight models with 3 wounds. What is left over is lost."""
    slain, wounds_left = 0, 3
    for shot in shots:
        if shot.hit < 3 or shot.save >= 5:
            continue
        wounds_left -= (shot.damage + 1) // 2
        if wounds_left <= 0:
            slain += 1
            wounds_left = 3
            if slain == 8:
                break
    return slain


@rule()
def face_to_face(ours: Annotated[list[D20], Len(5, 5)], theirs: Annotated[list[D20], Len(3, 3)]) -> int:
    """We succeed up to 14 and they up to 12. A success counts if it beats all of the other side's."""
    our_hits = [roll for roll in ours if roll <= 14]
    their_hits = [roll for roll in theirs if roll <= 12]
    our_best, their_best = max(our_hits, default=0), max(their_hits, default=0)
    return sum(roll > their_best for roll in our_hits) - sum(roll > our_best for roll in their_hits)


@rule()
def siege_losses(
    attack: Annotated[list[D6], Len(8, 8)], defence: Annotated[list[D6], Len(6, 6)]
) -> tuple[int, int]:
    """The highest dice are paired off, and the defender wins ties. The result is each side's losses."""
    attacker = defender = 0
    for ours, theirs in zip(sorted(attack, reverse=True), sorted(defence, reverse=True)):
        if ours > theirs:
            defender += 1
        else:
            attacker += 1
    return attacker, defender


@rule()
def rounds_to_fell(
    attacks: Annotated[list[D20], Len(12, 12)], damage: Annotated[list[D8], Len(12, 12)]
) -> int:
    """A foe has 30 hit points. 9 or more hits for D8+3, and a 20 doubles the die. 13 means never."""
    hit_points = 30
    for number, (attack, die) in enumerate(zip(attacks, damage), start=1):
        if attack >= 9:
            hit_points -= die * (2 if attack == 20 else 1) + 3
        if hit_points <= 0:
            return number
    return 13
