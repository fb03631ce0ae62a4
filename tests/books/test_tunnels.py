"""What the examples and claims of `tunnels` cannot hold: broken rules, and geometry with real angles."""

import cmath
import math
from fractions import Fraction

import pytest
from support import ROOT, aswritten, copy_book, edit

from aswritten import load, under
from rules.tunnels.barrage import barrage_impact
from rules.tunnels.templates import DeflectionOrigin, Measured, Scatter

BREAKS = {
    "access": [
        ("regions", "SMALL_TUNNEL_FROM = 2", "SMALL_TUNNEL_FROM = 3", "only_six_and_ten_fit_two_regions"),
        (
            "access",
            "return Entry.NO_TITANS_IN_TUNNELS",
            "return Entry.ALLOWED",
            "no_titan_changes_cavern_by_tunnel",
        ),
    ],
    "barrage": [
        (
            "ricochet",
            "distance / 2 - debris_roll",
            "distance / 2 + debris_roll",
            "a_deflected_shot_always_falls_short",
        ),
        ("templates", "return points // 2", "return (points + 1) // 2", "a_plain_ricochet_adds_no_points"),
    ],
    "stalagmites": [
        (
            "burrowing",
            "narrowest < diameter",
            "narrowest <= diameter",
            "thin_stalagmites_stop_every_named_burrower",
        ),
        ("scenery", "THICKEST_STALAGMITE = 4", "THICKEST_STALAGMITE = 7", "a_hellbore_crosses_no_stalagmite"),
    ],
}


@pytest.mark.parametrize("topic", BREAKS)
def test_breaking_a_rule_refutes_its_claim(topic, tmp_path):
    copy_book("tunnels", tmp_path)
    for module, old, new, _ in BREAKS[topic]:
        edit(tmp_path / "rules" / "tunnels" / f"{module}.py", old, new)
    result = aswritten("prove", f"proofs/tunnels/{topic}.py", "--json", cwd=tmp_path)
    statuses = {claim["name"]: claim["status"] for claim in result.json["claims"]}
    assert result.code == 1
    assert [statuses[f"tunnels.{claim}"] for *_, claim in BREAKS[topic]] == ["refuted", "refuted"]


def landing(distance, debris_roll, degrees):
    """The deflected shot's place in the plane, with the firer at 0 and the target on the real axis."""
    impact = barrage_impact(8, 0, Fraction(distance), False, 2, debris_roll, Scatter.ARROW, False)
    start = impact.debris.distance if impact.shot.measured is Measured.ARROW_FROM_DEBRIS else 0
    return start + cmath.rect(impact.shot.distance, math.radians(degrees))


def test_the_diagram_read_with_a_diagonal_arrow():
    # Two legs of 23 cm that meet at 135 degrees, by the law of cosines.
    assert abs(landing(60, 7, 45)) == pytest.approx(23 * math.sqrt(2 + math.sqrt(2)))


def test_an_arrow_straight_back_lands_on_the_firer():
    assert abs(landing(60, 7, 180)) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("origin", DeflectionOrigin)
def test_no_arrow_brings_a_deflected_shot_within_4_cm_of_its_target(origin):
    with under(origin):
        misses = [
            abs(landing(distance, roll, degrees) - distance)
            for distance in (51, 60, 150)
            for roll in range(2, 13)
            for degrees in range(0, 360, 15)
        ]
    assert min(misses) == pytest.approx(4 if origin is DeflectionOrigin.DEBRIS else 27.5)


@pytest.mark.parametrize(
    ("rule", "facts"),
    [
        ("may_attempt_collapse", {"region": "LARGE_TUNNEL"}),
        ("collapse_attempt", {"region": "LARGE_TUNNEL"}),
        ("collapse_attempt", {"region": "CAVERN"}),
        ("barrage_flight", {"distance": 60, "indirect": True, "ricochet_die": 5}),
    ],
)
def test_the_text_is_silent_even_with_facts_left_out(rule, facts):
    assert load(ROOT).ask(f"tunnels.{rule}", facts).status == "text_silent"


@pytest.mark.parametrize("rule", ["may_pass", "may_enter"])
def test_with_facts_missing_only_paragraphs_that_can_still_decide_are_cited(rule):
    # A Titan is kept out by its own paragraph or by solid rock, never by a tunnel's size.
    answer = load(ROOT).ask(f"tunnels.{rule}", model="TITAN")
    assert answer.status == "needs_facts"
    assert list(answer.paragraphs) == ["tunnels:regles-concernant-les-figurines.1", "tunnels:environement.8"]
