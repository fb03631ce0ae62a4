"""Counts the legal activations, against totals that were worked out apart from the rules."""

from contextlib import suppress
from itertools import product

import pytest

from aswritten import under
from rules.activation import action_phase as steps
from rules.activation.actions import Action, Verdict
from rules.activation.restrictions import LoneReload, MeleeLock
from rules.activation.sequences import may_take_actions

READINGS = {
    "literal": [MeleeLock.BARS_NOTHING],
    "default": [],
    "strict": [LoneReload.FORBIDDEN],
}
ACTIONS = [
    (steps.move, [1]),
    (steps.stay_stationary, []),
    (steps.shoot, []),
    (steps.shoot_in_melee, [False]),
    (steps.cast_a_power, []),
    (steps.reload, []),
    (steps.take_cover, [1, 1]),
    (steps.charge, [1, False]),
    (steps.defend, []),
    (steps.retreat, [6, 6, 6]),
    (steps.use_an_ability, []),
]


def legal_sequences(length, *, full, engaged):
    """A plain unit has no powers, abilities or reinforcements; a full one has three uses, and Reinforce."""
    choices = [action for action in Action if full or action is not Action.REINFORCE]
    facts = {
        "starts_engaged": engaged,
        "pistols_end_melee": False,
        "psychic_powers": 3 if full else 0,
        "ability_uses": 3 if full else 0,
        "acted_in_earlier_phase": False,
    }
    plans = product(choices, repeat=length)
    return sum(may_take_actions(plan, **facts) is Verdict.ALLOWED for plan in plans)


@pytest.mark.parametrize(
    ("readings", "unit", "start", "by_length", "total"),
    [
        ("literal", "plain", "free", [1, 7, 35, 148], 191),
        ("literal", "plain", "engaged", [1, 9, 48, 249], 307),
        ("literal", "full", "free", [1, 10, 73, 493], 577),
        ("literal", "full", "engaged", [1, 12, 91, 698], 802),
        ("default", "plain", "free", [1, 7, 33, 124], 165),
        ("default", "plain", "engaged", [1, 6, 16, 36], 59),
        ("default", "full", "free", [1, 10, 71, 455], 537),
        ("default", "full", "engaged", [1, 9, 44, 216], 270),
        ("strict", "plain", "free", [1, 6, 22, 61], 90),
        ("strict", "plain", "engaged", [1, 5, 9, 12], 27),
        ("strict", "full", "free", [1, 9, 55, 302], 367),
        ("strict", "full", "engaged", [1, 8, 32, 130], 171),
    ],
)
def test_number_of_legal_activations(readings, unit, start, by_length, total):
    with under(*READINGS[readings]):
        counts = [legal_sequences(n, full=unit == "full", engaged=start == "engaged") for n in range(4)]
    assert (counts, sum(counts)) == (by_length, total)


def sequences_from(phase):
    """How many ways there are to finish the activation, where the table allows every action."""
    ways = 0
    with suppress(ValueError):
        steps.end_the_activation(phase)
        ways += 1
    for step, facts in ACTIONS:
        with suppress(ValueError):
            ways += sequences_from(step(phase, *facts))
    return ways


@pytest.mark.parametrize(
    ("readings", "engaged", "total"),
    [("literal", False, 191), ("default", False, 165), ("default", True, 59), ("strict", True, 27)],
)
def test_the_procedure_offers_just_the_legal_activations(readings, engaged, total):
    with under(*READINGS[readings]):
        phase = steps.roll_for_the_start(steps.open_the_phase(1, 1), 2, 1, None)
        assert sequences_from(steps.activate_a_unit(phase, 6, starts_engaged=engaged)) == total
