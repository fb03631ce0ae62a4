"""Each chance that follows from a finite roll in the five texts, as worked out from the texts."""

from contextlib import suppress
from fractions import Fraction

import pytest
from support import ROOT

import aswritten
from aswritten.authoring.declarations import rule_of
from aswritten.authoring.shapes import has_dice
from aswritten.problems import Refusal
from aswritten.project.catalogue import read_catalogue

FUMBLE = ["0", "0", "0", "0", "1/6", "1/3", "1/2", "2/3", "5/6", "1"]
COLLAPSE = ["0", "1/36", "1/12", "1/6", "5/18", "5/12", "7/12", "13/18", "5/6", "11/12", "35/36", "1", "1"]
CLAWS = {2: "35/36", 3: "8/9", 4: "3/4", 5: "5/9", 6: "11/36"}
IN_A_ROW = {1: "0", 2: "1/6", 3: "5/8", 4: "65/72", 5: "425/432", 10: "1"}

CHANCES = {
    "activation": [
        (
            "roll_off_with_dice rolls=2d6 on_a_tie=ROLL_AGAIN",
            {"ROLL_AGAIN": "1/6", "ATTACKER_STARTS": "5/12", "DEFENDER_STARTS": "5/12"},
        ),
        ("repeated_roll_off roll_once_more.rolls=2d6", {"ATTACKER_STARTS": "1/2", "DEFENDER_STARTS": "1/2"}),
    ],
    "assault": [
        ("pursuit_catches", {True: "575/1296", False: "721/1296"}),
        ("flight_outcome", {"ESCAPES_ON_A_TIE": "73/648"}),
        ("caught_out_of_two", {2: "4345/15552", 1: "2555/7776", 0: "6097/15552"}),
        ("poison_wounds", {True: "1/2"}),
        ("poison_wounds strong_poison=yes", {True: "5/6"}),
        ("rends", {True: "1/6"}),
        *((f"lightning_claw_wounds score_to_wound={score}+", {True: each}) for score, each in CLAWS.items()),
        ("armour_holds save=2+ weapon=ORDINARY", {True: "5/6"}),
        ("armour_holds save=2+ weapon=HEAVY_CLOSE_COMBAT", {True: "1/2"}),
        ("reaches_through_terrain distance=6in", {True: "13/18"}),
        ("reaches_through_terrain distance=6in --reading TerrainRoll.HIGHER_DIE", {True: "11/36"}),
    ],
    "combat": [
        *((f"fumble_destroys_weapon wear={wear}", {True: each}) for wear, each in enumerate(FUMBLE)),
        *((f"fumbles_destroy_weapon wear=0 wear_rolls={n}d6", {True: each}) for n, each in IN_A_ROW.items()),
        ("found_weapon_destroyed", {True: "1/10"}),
        ("found_weapon_outlasts_a_fumble", {False: "9/20"}),
        ("fumble_destroys_intact_find", {True: "7/18"}),
        ("fumble_result weapon=FIREARM wear=6", {"DESTROYED": "1/2", "JAMMED": "1/4", "ONLY_WEAR": "1/4"}),
        *(
            (
                f"looted_armour_protection full_protection=3 penetrating_damage={extra} stopped_damage=0",
                {3: 1 - Fraction(extra + 1, 10)},
            )
            for extra in range(10)
        ),
    ],
    "tunnels": [
        *((f"tunnel_collapses total_modifier={-total}", {True: each}) for total, each in enumerate(COLLAPSE)),
        ("ricochets distance=50cm barrage=yes", {True: "0"}),
        ("ricochets distance=50.1cm barrage=yes", {True: "1/2"}),
        ("debris_distance distance=60", {str(30 - k): Fraction(6 - abs(k - 7), 36) for k in range(2, 13)}),
        ("debris_of_barrage distance=60", {"23": "1/12", "18": "1/72"}),
        ("barrage_flight distance=60 indirect=no scatter=HIT", {"CEILING": "1/2"}),
        ("ceiling_struck_with_dice distance=60 hit_faces=1", {True: "1/12"}),
        ("ceiling_struck_with_dice distance=60 hit_faces=2", {True: "1/6"}),
    ],
}


@pytest.mark.parametrize("book", CHANCES)
def test_the_chances_of_a_book(isolated, command, monkeypatch, book):
    monkeypatch.chdir(ROOT)
    for line, expected in CHANCES[book]:
        outcomes = command(f"odds {book}.{line} --json").json["outcomes"]
        found = {each["value"]: Fraction(each["probability"]) for each in outcomes}
        assert {value: found.get(value, 0) for value in expected} == {
            value: Fraction(chance) for value, chance in expected.items()
        }, line


def test_rending_penetration(isolated):
    project = aswritten.load(ROOT)
    plain = project.odds("assault.rending_penetration")
    chained = project.odds("assault.rending_penetration", readings=["RendingDice.EVERY_SIX"])
    assert plain.mean == Fraction(49, 12)
    high = [sum(each.probability for each in odds.outcomes if each.value >= 13) for odds in (plain, chained)]
    assert high == [0, Fraction(1, 36)]
    means = [each.mean for each in project.odds("assault.rending_chain").alternatives]
    assert means == [Fraction(49, 12), Fraction(21, 5)]


def test_the_mean_life_of_a_new_weapon(isolated, command, monkeypatch):
    monkeypatch.chdir(ROOT)
    odds = command("odds combat.unrepaired_weapon --of destroyed --json").json
    assert (odds["mean_steps"], odds["unending"]) == ("33495175/10077696", "0")


@pytest.mark.slow
def test_a_whole_close_combat(isolated):
    """One attack a side, the charger's first, each killing with chance 1/4; a draw starts another round."""
    model = {"engaged": 1, "weapon_skill": 3, "strength": 3, "toughness": 3, "base_attacks": 1, "save": None}
    facts = {
        "distance": 3,
        "fired": "ONE_SHOT",
        "move_into_contact.charger": {"groups": [model | {"initiative": 4}]},
        "move_into_contact.defender": {"groups": [model | {"initiative": 3}]},
        "count_attacks.supporting": 0,
        "roll_to_hit.score_to_hit": 4,
        "roll_to_wound.score_to_wound": 4,
        "remove_casualties.invulnerable_saves": 0,
        "consolidate.distance": 0,
    }
    odds = aswritten.load(ROOT).odds("assault.close_combat", facts, of="winner")
    # The charger wins with p = 1/4 + (3/4)(3/4)p.
    assert {each.value.name: each.probability for each in odds.outcomes} == {
        "CHARGER": Fraction(4, 7),
        "DEFENDER": Fraction(3, 7),
    }


@pytest.mark.parametrize("fact", ["weapons", pytest.param(None, marks=pytest.mark.soak)])
def test_the_terms_say_all_that_running_each_roll_says(fact, monkeypatch):
    """The dice of each rule's first worked example are rolled again, in both ways."""
    project, examples, compared = aswritten.load(ROOT), read_catalogue(ROOT).examples, 0
    for name, function in project.rules.items():
        shapes = rule_of(function).signature.parameters
        if not (fact in (None, *shapes) and any(map(has_dice, shapes.values()))):
            continue
        facts = {
            key: ["?"] * min(len(value), 3) if isinstance(value, list) and has_dice(shapes[key]) else value
            for key, value in examples[name][0].facts.items()
            if isinstance(value, list) or not has_dice(shapes[key])
        }
        answers = []
        for few in (0, 3_000):
            monkeypatch.setattr("aswritten.ask.evaluate.odds.FEW_CASES", few)
            with suppress(Refusal):
                odds = project.odds(name, facts)
                grounds = odds.status, set(odds.paragraphs), odds.estimated, odds.presumed
                answers.append((odds.to_json()["outcomes"], odds.alternatives, grounds))
        assert answers[:1] == answers[1:], name
        compared += bool(answers)
    assert compared >= (1 if fact else 30)
