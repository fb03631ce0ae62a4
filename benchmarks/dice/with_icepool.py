"""The rules of pools.py and mechanics.py in icepool's own terms. It prints the one that is named."""

import json
import sys

import icepool
from icepool import Die, Vector, d, d6, d8, d10, d20


def sum_of_thirty():
    return 30 @ d6


def successes_and_mishaps():
    def verdict(successes, ones):
        if successes >= 8:
            return "SUCCESS_WITH_MISHAP" if ones > 6 else "SUCCESS"
        return "DISASTER" if ones > 6 else "FAILURE"

    return (24 @ d6.map(lambda roll: Vector((int(roll >= 5), int(roll == 1))))).map(verdict, star=True)


def best_three_of_twelve():
    return d10.highest(12, 3)


def duels_won():
    return d6.pool(5).sort_pair(">", d6.pool(5)).size()


def largest_set():
    return d10.pool(10).largest_count()


def volley_kills():
    hit = d6.reroll([1], depth=1) >= 3
    return (40 @ (hit & (d6 >= 4) & (d6 < 5))).map(lambda wounds: min(wounds // 2, 10))


def ability_modifiers():
    return 6 @ ((d6.highest(4, 3) - 10) // 2)


def storyteller_successes():
    die = d10.map(lambda roll: Vector(((roll >= 6) + (roll == 10), int(roll == 1))))
    return (14 @ die).map(lambda hits, ones: -1 if ones and not hits else max(0, hits - ones), star=True)


def heist_action():
    def verdict(second, best):
        if best == 6:
            return "CRITICAL" if second == 6 else "FULL"
        return "PARTIAL" if best >= 4 else "BAD"

    return d6.pool(8).highest(2).expand().map(verdict, star=True)


def roll_and_keep():
    return d10.explode(depth=1).highest(9, 5)


def widest_match():
    return (
        d10.pool(8).largest_count_and_outcome().map(lambda best: best if best[0] >= 2 else (0, 0), star=False)
    )


def farkle_score():
    class Score(icepool.MultisetEvaluator):
        def initial_state(self, order, outcomes, size):
            return 0, 0

        def next_state(self, state, order, face, count):
            score, faces = state
            if count >= 3:
                score += (1000 if face == 1 else face * 100) * 2 ** (count - 3)
            else:
                score += {1: 100, 5: 50}.get(face, 0) * count
            return score, faces + (count > 0)

        def final_outcome(self, state, order, outcomes, size):
            return 1500 if state[1] == 6 else state[0]

    return Score().evaluate(d6.pool(6))


def longest_straight():
    return d10.pool(9).largest_straight()


def narrative_check():
    def die(*faces):
        return Die([Vector(face) for face in faces])

    ability = die((0, 0), (1, 0), (1, 0), (2, 0), (0, 1), (0, 1), (1, 1), (0, 2))
    proficiency = die((0, 0), *[(1, 0), (1, 1)] * 3, *[(2, 0), (0, 2)] * 2, (0, 1))
    difficulty = die((0, 0), (-1, 0), (-2, 0), (0, -1), (0, -1), (0, -1), (0, -2), (-1, -1))
    return (3 @ ability + 3 @ proficiency + 4 @ difficulty).map(lambda net, edge: (net > 0, edge), star=True)


def dogfight_damage():
    def left(attack, evades):
        hits, crits = attack
        return max(0, hits - evades), max(0, crits - max(0, evades - hits))

    attack = 6 @ d8.map(lambda roll: Vector((int(5 <= roll <= 7), int(roll == 8))))
    return icepool.map(left, attack, 5 @ (d8 >= 6), star=False)


def unsaved_wounds():
    wound = d6.map(lambda roll: True if roll == 6 else d6 >= 4 if roll >= 3 else False)
    return 20 @ (wound & (d6 < 5))


def models_slain():
    def shoot(state, damage):
        slain, left = state
        if slain == 8:
            return state
        return (slain + 1, 3) if damage >= left else (slain, left - damage)

    damage = ((d6 >= 3) & (d6 < 5)).if_else(d(3), 0)
    return icepool.map(shoot, Die([(0, 3)]), damage, star=False, repeat=24).marginals[0]


def face_to_face():
    class Net(icepool.MultisetEvaluator):
        def initial_state(self, order, outcomes, *sizes):
            if order < 0:
                raise icepool.UnsupportedOrder
            return 0, 0

        def next_state(self, state, order, face, ours, theirs):
            if not face:
                return state
            return 0 if theirs else state[0] + ours, 0 if ours else state[1] + theirs

        def final_outcome(self, state, order, outcomes, *sizes):
            return state[0] - state[1]

    ours, theirs = (d20.map(lambda roll, most=most: roll * (roll <= most)) for most in (14, 12))
    return Net().evaluate(ours.pool(5), theirs.pool(3))


def siege_losses():
    return d6.pool(8).sort_pair(">", d6.pool(6), extra="drop").size().map(lambda won: (6 - won, won))


def rounds_to_fell():
    def strike(state, damage):
        left, rounds = state
        return (max(0, left - damage), rounds + 1) if left else state

    damage = d20.map(lambda roll: 2 * d8 + 3 if roll == 20 else d8 + 3 if roll >= 9 else 0)
    end = icepool.map(strike, Die([(30, 0)]), damage, star=False, repeat=12)
    return end.map(lambda left, rounds: 13 if left else rounds, star=True)


if __name__ == "__main__":
    result = globals()[sys.argv[1]]()
    print(json.dumps([[outcome, str(result.probability(outcome))] for outcome in result]))
