from aswritten import machine, possible
from rules.river.crossing import D6, Crossing, Stage, cross, gather, set_out, swim


@possible(cross)
def all_four_can_score(crossing: Crossing) -> bool:
    """All 4 frogs can score."""
    return crossing.score == 4


def gather_one() -> Crossing:
    return gather(1, 12, 3)


def set_out_alone(crossing: Crossing, roll: D6) -> Crossing:
    return set_out(crossing, (roll,))


def swim_twice(crossing: Crossing, roll: D6) -> Crossing:
    return swim(swim(crossing, roll, False), roll, False)


@possible(machine(start=gather_one, steps=[set_out_alone, swim_twice]))
def twelve_squares_take_two_strokes(crossing: Crossing) -> bool:
    """A frog can swim 12 squares in 2 strokes."""
    return crossing.stage is Stage.SHORE
