"""The rules of games.py in icepool's own terms. It prints the one that is named."""

import json
import sys

import icepool
from icepool import Die, Pool, Vector, d4, d6, d8, d10, d12, d20


def vampire_hunger():
    def judge(regular, hunger):
        pairs = (regular[1] + hunger[1]) // 2
        if regular[0] + hunger[0] + 2 * pairs < 6:
            return "BESTIAL_FAILURE" if hunger[2] else "FAILURE"
        if pairs:
            return "MESSY_CRITICAL" if hunger[1] else "CRITICAL"
        return "WIN"

    regular = d10.map(lambda x: Vector((int(x >= 6), int(x == 10))))
    hunger = d10.map(lambda x: Vector((int(x >= 6), int(x == 10), int(x == 1))))
    return icepool.map(judge, 9 @ regular, 3 @ hunger)


def roll_and_keep():
    return d10.explode(depth=2).highest(8, 4)


class Farkle(icepool.MultisetEvaluator):
    def initial_state(self, order, outcomes, *sizes):
        return 0, 0, 0

    def next_state(self, state, order, face, count):
        score, singles, pairs = state
        if count >= 3:
            score += (1000 if face == 1 else 100 * face) << (count - 3)
        else:
            score += {1: 100, 5: 50}.get(face, 0) * count
        return score, singles + (count == 1), pairs + (count == 2)

    def final_outcome(self, state, order, outcomes, *sizes):
        score, singles, pairs = state
        return 1500 if singles == 6 else 750 if pairs == 3 else score


def farkle_score():
    return Farkle()(d6.pool(6))


class CthulhuTech(icepool.MultisetEvaluator):
    def initial_state(self, order, outcomes, *sizes):
        return 0, 0, 0

    def next_state(self, state, order, face, count):
        best, length, total = state
        length, total = (min(length + 1, 3), total + face) if count else (0, 0)
        return max(best, face * count, total if length == 3 else 0), length, total

    def final_outcome(self, state, order, outcomes, *sizes):
        return state[0]


def cthulhutech_total():
    return CthulhuTech()(d10.pool(8))


def genesys_check():
    def die(faces):
        return Die(
            [Vector((f.count("S") - f.count("F"), f.count("A") - f.count("T"))) for f in faces.split()]
        )

    def judge(success, advantage):
        suffix = "_WITH_ADVANTAGE" if advantage > 0 else "_WITH_THREAT" if advantage < 0 else ""
        return ("SUCCESS" if success > 0 else "FAILURE") + suffix

    good = 2 @ die("- S S SS A A SA AA") + 3 @ die("- S S SS SS A SA SA SA AA AA S")
    bad = 3 @ die("- F FF T T T TT FT") + 2 @ die("- F F FF FF T T FT FT TT TT F")
    return (good + bad).map(judge, star=True)


def shadowrun_damage():
    hit = Die([0, 0, 1])
    net = icepool.lowest(12 @ hit, 5) - 8 @ hit
    soak = 10 @ hit
    return net.map(lambda n: icepool.highest(7 + n - soak, 0) if n > 0 else 0)


def year_zero_push():
    six = Die({0: 5, 1: 1})
    base = d6.map(lambda x: Vector((int(x == 6), int(1 < x < 6))))
    other = d6.map(lambda x: Vector((int(x == 6), int(x < 6))))
    return (5 @ base + 5 @ other).map(
        lambda sixes, free: sixes if sixes >= 2 else sixes + free @ six, star=True
    )


def playable_character():
    ability = d6.highest(4, 3).map(lambda score: Vector(((score - 10) // 2, int(score > 13))))
    return (6 @ ability).map(lambda modifiers, high: modifiers > 0 and high > 0, star=True)


def cortex_total():
    return Pool([die.map({1: 0}) for die in (d4, d6, d6, d8, d8, d8, d10, d10, d12)]).highest(2).sum()


def death_saves():
    def step(state, roll):
        end, successes, failures = state
        if end:
            return state
        if roll == 20:
            return "AWAKE", 0, 0
        successes += roll >= 10
        failures += (roll < 10) + (roll == 1)
        return "DEAD" if failures >= 3 else "STABLE" if successes == 3 else "", successes, failures

    return icepool.map(step, Die([("", 0, 0)]), d20, repeat=5, star=False).marginals[0]


class NeonCity(icepool.MultisetEvaluator):
    def initial_state(self, order, outcomes, *sizes):
        return 1

    def next_state(self, best, order, face, action, danger):
        if action <= danger:
            return best
        return max(best, 5 + action - danger if face == 6 else face)


def neon_city_action():
    return NeonCity()(d6.pool(7), d6.pool(5))


class FaceToFace(icepool.MultisetEvaluator):
    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Ascending:
            raise icepool.UnsupportedOrder()
        return 0, 0

    def next_state(self, state, order, value, ours, theirs):
        if value == 0:
            return state
        return 0 if theirs else state[0] + ours, 0 if ours else state[1] + theirs

    def final_outcome(self, state, order, outcomes, *sizes):
        return state[0] - state[1]


def infinity_face_to_face():
    def die(target):
        return d20.map(lambda x: 21 if x == target else x if x < target else 0)

    return FaceToFace()(die(14).pool(5), die(11).pool(3))


def yahtzee_chase():
    # By symmetry only the number of kept dice matters, so call their face 1.
    def throw(kept):
        return Pool([1] * kept + [d6] * (5 - kept)).largest_count()

    return Die([0]).map(throw, repeat=3) == 5


def axis_and_allies_battle():
    def fight(tanks, infantry):
        if not tanks or not infantry:
            return tanks, infantry
        return icepool.tupleize(
            icepool.highest(tanks - infantry @ Die([0, 0, 1]), 0),
            icepool.highest(infantry - tanks @ Die([0, 1]), 0),
        )

    return (
        Die([(4, 3)]).map(fight, repeat=4, star=True).map(lambda tanks, infantry: tanks - infantry, star=True)
    )


if __name__ == "__main__":
    result = globals()[sys.argv[1]]()
    print(json.dumps([[outcome, str(result.probability(outcome))] for outcome in result], default=list))
