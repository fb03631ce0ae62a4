"""The rules of more_games.py in icepool's own terms. It prints the one that is named."""

import json
import sys

import icepool
from icepool import Die, MultisetEvaluator, Order, UnsupportedOrder, Vector, d6, d8, d10, d20


def farkle_score():
    class Score(MultisetEvaluator):
        def initial_state(self, order, outcomes, size):
            return 0

        def next_state(self, score, order, face, count):
            if count >= 3:
                return score + (1000 if face == 1 else 100 * face) * 2 ** (count - 3)
            return score + {1: 100, 5: 50}.get(face, 0) * count

    return Score().evaluate(d6.pool(10))


def vampire_hunger():
    regular = d10.map(lambda x: Vector((int(x >= 6), int(x == 10))))
    hunger = d10.map(lambda x: Vector((int(x >= 6), int(x == 10), int(x == 1))))

    def outcome(r, h):
        pairs = (r[1] + h[1]) // 2
        if r[0] + h[0] + 2 * pairs < 5:
            return "BESTIAL_FAILURE" if h[2] else "FAILURE"
        if pairs:
            return "MESSY_CRITICAL" if h[1] else "CRITICAL"
        return "WIN"

    return icepool.map(outcome, 7 @ regular, 3 @ hunger, star=False)


def cthulhutech_result():
    class Best(MultisetEvaluator):
        def initial_state(self, order, outcomes, size):
            if order != Order.Ascending:
                raise UnsupportedOrder()
            return 0, 0

        def next_state(self, state, order, face, count):
            best, run = state
            run = run + 1 if count else 0
            straight = sum(range(face - run + 1, face + 1)) if run >= 3 else 0
            return max(best, face * count, straight), run

    return Best().evaluate(d10.pool(8)).marginals[0]


def neon_city_overdrive():
    class Top(MultisetEvaluator):
        def initial_state(self, order, outcomes, size):
            return 0

        def next_state(self, top, order, face, count):
            if not count:
                return top
            return max(top, 5 + count if face == 6 else face)

    return Top().evaluate(d6.pool(7) - d6.pool(5))


def dont_rest_your_head():
    names = ("DISCIPLINE", "MADNESS", "EXHAUSTION", "PAIN")

    def strength(index, size):
        return d6.pool(size).expand().map(lambda dice: (dice[::-1], -index), star=False)

    pools = [strength(index, size) for index, size in enumerate((3, 4, 3, 6))]
    return icepool.highest(pools).map(lambda best: names[-best[1]], star=False)


def xwing_damage():
    return (5 @ (d8 >= 3) - 4 @ (d8 >= 6)).clip(0, None)


def genesys_success_with_advantage():
    def die(*faces):
        return Die([Vector((f.count("s") - f.count("f"), f.count("a") - f.count("t"))) for f in faces])

    green = die("", "s", "s", "ss", "a", "a", "sa", "aa")
    yellow = die("", "s", "s", "ss", "ss", "a", "sa", "sa", "sa", "aa", "aa", "s")
    purple = die("", "f", "ff", "t", "t", "t", "tt", "ft")
    return (3 @ green + 2 @ yellow + 4 @ purple).map(lambda s, a: s > 0 and a > 0, star=True)


def skill_challenge():
    return (12 @ (d20 >= 6)).map(lambda n: "PASSED" if n >= 10 else "FAILED")


def infinity_face_to_face():
    def strength(target):
        return d20.map(lambda x: 21 if x == target else x if x < target else 0)

    active = strength(13)
    return strength(11).highest(2).map(lambda to_beat: 5 @ (active > to_beat).if_else(1, 0))


def roll_through_the_ages_food():
    die = Die([Vector(face) for face in ((3, 0), (2, 0), (0, 1), (0, 0), (0, 0), (0, 0))])
    return (7 @ die).map(lambda food, skulls: max(0, 5 - food) + {2: 2, 4: 4}.get(skulls, 0), star=True)


def martian_dice():
    class Score(MultisetEvaluator):
        def initial_state(self, order, outcomes, size):
            return 0, 0, True

        def next_state(self, state, order, face, count):
            margin, captives, every_kind = state
            if face <= 3:
                return margin + (-count if face == 1 else count), captives, every_kind
            return margin, captives + count, every_kind and count > 0

        def final_outcome(self, state, order, outcomes, size):
            margin, captives, every_kind = state
            return captives + 3 * every_kind if margin >= 0 else 0

    return Score().evaluate(d6.pool(13))


def champions_stun():
    die = d6.map(lambda x: Vector((x, (x > 1) + (x == 6))))
    return (14 @ die).map(lambda stun, body: max(0, stun - 25) if body > 14 else 0, star=True)


def seventh_sea_raises():
    # The grouping takes dice from both ends, so this visits each of the 48,620 sorted rolls.
    def raises(dice):
        low, high, count = 0, len(dice), 0
        while low < high:
            high -= 1
            total = dice[high]
            while total < 10 and low < high:
                total += dice[low]
                low += 1
            count += total >= 10
        return count

    return d10.pool(9).expand().map(raises, star=False)


def archers_drop_ogres():
    damage = (d20 >= 12).if_else(d8 + 2, 0)

    def shoot(state, dealt):
        dropped, left = state
        return (dropped + 1, 29) if dealt >= left else (dropped, left - dealt)

    return Die([(0, 29)]).map(shoot, damage, star=False, repeat=12).marginals[0]


if __name__ == "__main__":
    result = globals()[sys.argv[1]]()
    print(json.dumps([[outcome, str(result.probability(outcome))] for outcome in result], default=list))
