"""Each chance that follows from a finite roll in the five texts, as worked out from the texts."""

from collections import Counter
from fractions import Fraction

import pytest
from support import ROOT

import aswritten

FUMBLE = ["0", "0", "0", "0", "1/6", "1/3", "1/2", "2/3", "5/6", "1"]
COLLAPSE = ["0", "1/36", "1/12", "1/6", "5/18", "5/12", "7/12", "13/18", "5/6", "11/12", "35/36", "1", "1"]
CLAWS = {2: "35/36", 3: "8/9", 4: "3/4", 5: "5/9", 6: "11/36"}
IN_A_ROW = {1: "0", 2: "1/6", 3: "5/8", 4: "65/72", 5: "425/432"}

CHANCES = {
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


def test_a_found_weapon(isolated):
    at_once, by_fumble, _ = (
        each.probability for each in aswritten.load(ROOT).odds("combat.found_weapon_fate").outcomes
    )
    assert (at_once, at_once + by_fumble, by_fumble / (1 - at_once)) == (
        Fraction(1, 10),
        Fraction(9, 20),
        Fraction(7, 18),
    )


def test_ten_fumbles_one_at_a_time(isolated):
    """Ten dice at once are past the limit, so the odds of single fumbles are chained."""
    project = aswritten.load(ROOT)
    after = {wear: project.odds("combat.wear_after_fumble", wear=wear).outcomes for wear in range(10)}
    intact, mean = Counter({0: Fraction(1)}), 0
    for _ in range(10):
        mean += intact.total()
        before, intact = intact, Counter()
        for wear, chance in before.items():
            intact.update({each.value: chance * each.probability for each in after[wear] if each.value < 10})
    assert (intact.total(), mean) == (0, Fraction(33495175, 10077696))
