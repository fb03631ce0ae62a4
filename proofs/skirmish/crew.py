"""What a crew of any size can do in one round."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge

from aswritten import always, assume, machine
from rules.skirmish import model_round as played
from rules.skirmish.actions import Action
from rules.skirmish.fatigue import Fatigue
from rules.skirmish.measuring import Inches
from rules.skirmish.model_round import Round
from rules.skirmish.shooting import Count
from rules.skirmish.support import Gun, SupportFatigue

from .turns import Situation, after_action


@dataclass(frozen=True)
class Tally:
    models: Count
    fresh: Count
    weary: Count
    efforts: int
    """Actions taken plus support dice given."""


def has_a_model(crew: Tally, fatigue: Fatigue) -> bool:
    if fatigue is Fatigue.FRESH:
        return crew.fresh > 0
    if fatigue is Fatigue.WEARY:
        return crew.weary > 0
    return crew.fresh + crew.weary < crew.models


def after_effort(crew: Tally, before: Fatigue, after: Fatigue) -> Tally:
    fresh = crew.fresh - int(before is Fatigue.FRESH) + int(after is Fatigue.FRESH)
    weary = crew.weary - int(before is Fatigue.WEARY) + int(after is Fatigue.WEARY)
    return Tally(crew.models, fresh, weary, crew.efforts + 1)


def fresh_crew(models: Annotated[int, Ge(1)]) -> Tally:
    return Tally(models, fresh=models, weary=0, efforts=0)


def one_model_acts(crew: Tally, model: Round, action: Action, situation: Situation) -> Tally:
    """`model` stands anywhere in its own round."""
    assume(has_a_model(crew, model.fatigue))
    return after_effort(crew, model.fatigue, after_action(model, action, situation).fatigue)


def one_model_supports(
    crew: Tally,
    model: Round,
    gun: Gun,
    distance: Inches,
    weapon_range: Inches,
    sees_target: bool,
    in_control_range: bool,
) -> Tally:
    assume(has_a_model(crew, model.fatigue))
    after = played.give_support(model, gun, distance, weapon_range, sees_target, in_control_range)
    return after_effort(crew, model.fatigue, after.fatigue)


crew_round = machine(
    start=fresh_crew, steps=[one_model_acts, one_model_supports], readings=[SupportFatigue.SAME_AS_AN_ACTION]
)


@always(crew_round)
def every_effort_costs_fatigue(crew: Tally) -> bool:
    """Every action and every support die uses up one of the two steps of fatigue that each model has."""
    return crew.efforts + 2 * crew.fresh + crew.weary <= 2 * crew.models


@always(crew_round, given=[every_effort_costs_fatigue])
def at_most_two_efforts_per_model(crew: Tally) -> bool:
    """In a round, a crew's actions and support dice come to at most two per model, Fast weapons or not."""
    return crew.efforts <= 2 * crew.models
