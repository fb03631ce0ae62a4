from aswritten import always, assume, invariant, machine, possible, reading
from rules.pond.fighting import after_hit
from rules.pond.moving import Frog, Ground, Reeds, reach


@invariant
def no_jump_exceeds_three(frog: Frog, ground: Ground) -> bool:
    """No jump goes further than 3 squares."""
    return reach(frog, ground) <= 3


@invariant
def the_spared_reach_two(frog: Frog, ground: Ground) -> bool:
    """Every frog reaches 2 squares."""
    assume(reading(Reeds) is Reeds.SPARE_THE_TIRED)
    return reach(frog, ground) >= 2


@possible
def a_frog_reaches_one_square(frog: Frog, ground: Ground) -> bool:
    """A frog may reach just 1 square."""
    return reach(frog, ground) == 1


def spawn() -> Frog:
    return Frog()


def take_hit(frog: Frog) -> Frog:
    return after_hit(frog)


fight = machine(start=spawn, steps=[take_hit])


@always(fight)
def a_hit_frog_is_tired(frog: Frog) -> bool:
    """A frog that was hit is tired."""
    return frog.tired or frog.hits == 0


@possible(fight)
def a_frog_can_leave(frog: Frog) -> bool:
    """A frog can take 3 hits."""
    return frog.hits == 3
