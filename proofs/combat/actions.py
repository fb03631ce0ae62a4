"""Claims about the actions of a round, over a fight of any length."""

from aswritten import always, possible
from rules.combat.actions import Action

from .fight import ATTACKS, Fight, any_fight


@always(any_fight)
def no_action_goes_unrecorded(fight: Fight) -> bool:
    """The rules keep track of exactly the paid actions that were taken, and of what is still owed."""
    so_far = fight.so_far
    return (
        so_far.adds_up
        and so_far.done == fight.tally.seen
        and so_far.unfinished == fight.working_on
        and so_far.points_owed == fight.work_left
        and fight.working_on != Action.FREE
    )


@always(any_fight, given=[no_action_goes_unrecorded])
def usable_points_are_two_less_those_spent(fight: Fight) -> bool:
    """A participant always has 0 to 2 points to use: 2, less those spent in this round."""
    left = fight.so_far.points_left
    return 0 <= left <= 2 and left == 2 - fight.tally.points_spent


@always(any_fight, given=[no_action_goes_unrecorded, usable_points_are_two_less_those_spent])
def every_paid_action_takes_a_point(fight: Fight) -> bool:
    """Every paid action takes at least 1 point in each round in which it is worked on."""
    return fight.tally.paid_actions <= fight.tally.points_spent


@always(
    any_fight,
    given=[
        no_action_goes_unrecorded,
        usable_points_are_two_less_those_spent,
        every_paid_action_takes_a_point,
    ],
)
def at_most_two_actions_per_round(fight: Fight) -> bool:
    """Nobody spends more than 2 points or takes more than 2 paid actions in a round, carry-over included."""
    return fight.tally.points_spent <= 2 and fight.tally.paid_actions <= 2


@always(any_fight, given=[no_action_goes_unrecorded])
def no_action_repeats_in_a_round(fight: Fight) -> bool:
    """Apart from reloading, nobody takes the same paid action twice in a round."""
    return fight.tally.seen_twice <= frozenset({Action.RELOAD})


@always(any_fight, given=[no_action_goes_unrecorded])
def no_attack_goes_unrecorded(fight: Fight) -> bool:
    """Once a participant has attacked, the rules remember it for the rest of the round."""
    return fight.tally.attacks == 0 or bool(fight.so_far.done & ATTACKS)


@always(any_fight, given=[no_action_goes_unrecorded, no_attack_goes_unrecorded])
def at_most_one_attack_per_round(fight: Fight) -> bool:
    """Nobody attacks more than once in a round, even if the first attack was carried over."""
    return fight.tally.attacks <= 1


@always(any_fight, given=[no_action_goes_unrecorded, at_most_two_actions_per_round])
def points_cannot_be_saved_up(fight: Fight) -> bool:
    """However long someone idles, in all they spend at most 2 points for each round played."""
    return fight.earlier_points <= 2 * fight.earlier_rounds


@always(any_fight, given=[no_action_goes_unrecorded, at_most_one_attack_per_round])
def never_more_attacks_than_rounds(fight: Fight) -> bool:
    """Nobody makes more attacks than there have been rounds, whoever posts when."""
    return fight.earlier_attacks <= fight.earlier_rounds


@possible(any_fight)
def a_round_can_start_with_one_point(before: Fight, after: Fight) -> bool:
    """Not every round offers 2 fresh actions: a carried action can leave just 1 point."""
    return after.earlier_rounds > before.earlier_rounds and after.so_far.points_left == 1
