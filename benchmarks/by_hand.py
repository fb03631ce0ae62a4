"""The six claims of tests/prover/claims/speed.py, written directly for Z3: what a prover cannot beat."""

from z3 import And, Bool, If, Implies, Int, Not, Or, Solver, Sum, sat

MOVE, STAY, SHOOT, RELOAD, COVER, CHARGE, GUARD, RETREAT, PSY, SPECIAL, CALL, PISTOL = range(12)


def between(numbers, low, high):
    return And([And(low <= each, each <= high) for each in numbers])


def least(a, b):
    return If(a < b, a, b)


def greatest(a, b):
    return If(a < b, b, a)


def count(items, wanted):
    return Sum([If(each == wanted, 1, 0) for each in items])


def capped_doubling():
    strength = Int("strength")
    return between([strength], 1, 10), If(Bool("doubled"), least(2 * strength, 10), strength) <= 10


def twelve_events():
    harm, health = Int("harm"), Int("health")
    domain = And(between([harm], 0, 3), between([health], 0, 5))
    for turn in range(12):
        harm = If(Bool(f"hit{turn}"), If(harm < 3, harm + 1, harm), greatest(harm - 2, 0))
    return domain, harm <= 3


def two_shots_need_a_reload():
    plan = [Int(f"act{at}") for at in range(3)]
    loaded, legal = True, []
    for at, act in enumerate(plan):
        limit = If(Or(act == MOVE, act == SHOOT), 2, If(Or(act == PSY, act == SPECIAL), 3, 1))
        legal += [count(plan, act) <= limit, act != RETREAT, Implies(act == SHOOT, loaded)]
        legal += [act != STAY, act != CALL] if at else []
        loaded = Or(act == RELOAD, And(loaded, act != SHOOT))
    return between(plan, 0, 11), Or(Not(And(legal)), count(plan, SHOOT) < 2, plan[1] == RELOAD)


def ten_models_take_wounds():
    unit, hits = [Int(f"wounds{at}") for at in range(10)], Int("hits")
    left = hits
    for wounds in unit:
        left = If(left >= wounds, left - wounds, 0)
    return And(between(unit, 0, 3), between([hits], 0, 40)), hits - left == least(hits, Sum(unit))


def majority_of_ten():
    skills = [Int(f"skill{at}") for at in range(10)]
    lowest = skills[0]
    for skill in skills[1:]:
        lowest = least(skill, lowest)
    used = lowest
    for skill in skills:
        used = If(2 * count(skills, skill) > 10, skill, used)
    return between(skills, 1, 10), And(Or([used == each for each in skills]), used >= lowest)


def one_failure_in_a_million():
    a, b, c = Int("a"), Int("b"), Int("c")
    return between([a, b, c], 0, 100), Not(And(a + 2 * b == 157, c - a == 41, b / 7 == 9, c % 5 == 3))


if __name__ == "__main__":
    claims = [
        capped_doubling,
        twelve_events,
        two_shots_need_a_reload,
        ten_models_take_wounds,
        majority_of_ten,
    ]
    for claim in [*claims, one_failure_in_a_million]:
        domain, holds = claim()
        solver = Solver()
        solver.add(domain, Not(holds))
        status = solver.check()
        print(
            claim.__name__, "refuted" if status == sat else "proved" if str(status) == "unsat" else "unknown"
        )
