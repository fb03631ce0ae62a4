"""Claims about the combat result and pursuit."""

from aswritten import assume, invariant, possible
from rules.assault.profile import Count, TwoD6
from rules.assault.pursuit import FlightRolls, RoundEnd, end_of_round, pursuit_catches, units_caught
from rules.assault.regrouping import fight_goes_on
from rules.assault.result import LossesPerUnit, Result, combat_result, multiple_combat_result


@invariant
def both_sides_agree_on_the_result(
    own_losses: Count, enemy_losses: Count, own_wiped_out: bool, enemy_wiped_out: bool
) -> bool:
    """One side wins just when the other loses. Otherwise it is a draw for both, or nobody is left."""
    ours = combat_result(own_losses, enemy_losses, own_wiped_out, enemy_wiped_out)
    theirs = combat_result(enemy_losses, own_losses, enemy_wiped_out, own_wiped_out)
    if ours is Result.NOBODY_LEFT:
        return theirs is Result.NOBODY_LEFT and own_wiped_out and enemy_wiped_out
    return (ours, theirs) in (
        (Result.WON, Result.LOST),
        (Result.LOST, Result.WON),
        (Result.DRAW, Result.DRAW),
    )


@invariant
def one_on_one_is_a_single_combat(
    own_losses: Count,
    enemy_losses: Count,
    own_wiped_out: bool,
    enemy_wiped_out: bool,
    pursuit_roll: TwoD6,
    flight_roll: TwoD6,
) -> bool:
    """With one unit a side, the rules for multiple combats give the usual result and the usual pursuit."""
    single = combat_result(own_losses, enemy_losses, own_wiped_out, enemy_wiped_out)
    multiple = multiple_combat_result((own_losses,), (enemy_losses,), own_wiped_out, enemy_wiped_out)
    caught = pursuit_catches(pursuit_roll, flight_roll)
    return single is multiple and units_caught(pursuit_roll, (flight_roll,)) == (caught,)


@invariant
def only_total_losses_matter(
    own_losses: LossesPerUnit, own_losses_rearranged: LossesPerUnit, enemy_losses: LossesPerUnit
) -> bool:
    """While both sides survive, moving losses between one side's units never changes the winner."""
    assume(sum(own_losses) == sum(own_losses_rearranged))
    before = multiple_combat_result(own_losses, enemy_losses, False, False)
    return before is multiple_combat_result(own_losses_rearranged, enemy_losses, False, False)


@invariant
def a_higher_pursuit_frees_nobody(pursuit_roll: TwoD6, higher_roll: TwoD6, flight_rolls: FlightRolls) -> bool:
    """A higher pursuit roll catches every unit that a lower one would have caught."""
    assume(higher_roll > pursuit_roll)
    lower, higher = units_caught(pursuit_roll, flight_rolls), units_caught(higher_roll, flight_rolls)
    return all(still_caught for caught, still_caught in zip(lower, higher) if caught)


@invariant
def a_caught_unit_fights_on(
    own_losses: Count, enemy_losses: Count, pursuit_roll: TwoD6, flight_roll: TwoD6
) -> bool:
    """A fleeing unit that is caught is not destroyed: the fight goes on."""
    assume(own_losses != enemy_losses and pursuit_roll > flight_roll)
    round_end = end_of_round(
        own_losses,
        enemy_losses,
        own_wiped_out=False,
        enemy_wiped_out=False,
        morale_test_passed=False,
        winner_pursues=True,
        pursuit_roll=pursuit_roll,
        flight_roll=flight_roll,
    )
    return round_end is RoundEnd.LOSER_CAUGHT and fight_goes_on(round_end)


@possible
def heavier_losses_can_win(
    own_losses: Count, enemy_losses: Count, own_wiped_out: bool, enemy_wiped_out: bool
) -> bool:
    """The side that lost more wounds can still win."""
    result = combat_result(own_losses, enemy_losses, own_wiped_out, enemy_wiped_out)
    return own_losses > enemy_losses > 0 and result is Result.WON


@possible
def pursuit_is_not_even_odds(pursuit_roll: TwoD6, flight_roll: TwoD6) -> bool:
    """Pursuit is no fair coin: some rolls let the fleeing unit escape whichever side rolled which."""
    return not pursuit_catches(pursuit_roll, flight_roll) and not pursuit_catches(flight_roll, pursuit_roll)
