"""What the assault book's examples and claims cannot hold: a broken rule, and model-by-model oracles."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, aswritten, copy_book, edit

from aswritten import load, under
from aswritten.project.specs import read_book
from rules.assault.allocation import ArmourGroup, TiedArmour, allocate_wounds
from rules.assault.majority import Group, Majority, unit_toughness, unit_weapon_skill

WORST_FIRST = [None, 6, 5, 4, 3, 2]
FIRED_AS_STATIONARY = {"contact": "OWN_CHARGE", "has_fired": True, "fires_as_stationary": True, "weapons": 2}
seeded = settings(max_examples=100, derandomize=True, database=None, deadline=None)


def test_raising_the_strength_cap_refutes_its_claim(tmp_path):
    project = copy_book("assault", tmp_path)
    edit(project / "rules/assault/weapons.py", "MAX_STRENGTH = 10", "MAX_STRENGTH = 12")

    proof = aswritten("prove", "proofs/assault/weapons.py", "--json", cwd=project)
    claims = {claim["name"]: claim for claim in proof.json["claims"]}
    assert proof.code == 1
    assert claims["assault.strength_never_exceeds_ten"]["status"] == "refuted"
    assert claims["assault.strength_never_exceeds_ten"]["example"] == {"strength": 6, "weapon": "POWER_FIST"}
    assert claims["assault.no_weapon_improves_a_save"]["status"] == "proved"

    report = aswritten("prove", "proofs/assault/weapons.py", cwd=project).text
    assert "assault.power_fist_strength(strength=6) = 12" in report
    assert "assault:spezialwaffen.1" in report


@seeded
@given(
    st.lists(st.sampled_from(WORST_FIRST), min_size=1, max_size=40),
    st.integers(0, 50),
    st.sampled_from(TiedArmour),
)
def test_allocation_matches_dealing_wounds_model_by_model(saves, wounds, ties):
    sizes = Counter(saves)
    # Equal counts stay in the order in which Counter first met them.
    met = saves if ties is TiedArmour.AS_OWNER_LISTS else sorted(saves, key=WORST_FIRST.index)
    queue = [save for save, size in Counter(met).most_common() for _ in range(size)]
    dealt = Counter(queue[:wounds])

    with under(ties):
        allocation = allocate_wounds(tuple(ArmourGroup(save, size) for save, size in sizes.items()), wounds)

    assert allocation.per_group == tuple(dealt[save] for save in sizes)
    assert allocation.left_over == wounds - dealt.total()


@seeded
@given(st.lists(st.integers(2, 7), min_size=1, max_size=20), st.sampled_from(Majority))
def test_majorities_match_counting_model_by_model(values, majority):
    sizes = Counter(values)
    commonest, size = sizes.most_common(1)[0]
    if majority is Majority.MORE_THAN_HALF:
        has_majority = 2 * size > len(values)
    else:
        has_majority = list(sizes.values()).count(size) == 1
    groups = tuple(Group(value, count) for value, count in sizes.items())

    with under(majority):
        assert unit_weapon_skill(groups) == (commonest if has_majority else min(values))
        assert unit_toughness(groups) == ((commonest,) if has_majority else tuple(sorted(sizes)))


@pytest.mark.parametrize(
    ("rule", "facts", "line"),
    [
        ("number_of_attacks", FIRED_AS_STATIONARY | {"base_attacks": 1, "distance_to_enemy": 0}, 23),
        ("number_of_attacks", FIRED_AS_STATIONARY | {"base_attacks": 1, "distance_to_enemy": 1}, 24),
        ("bonus_attacks", FIRED_AS_STATIONARY | {"in_base_contact": True}, 23),
        ("bonus_attacks", {"in_base_contact": True, "contact": "PURSUIT", "weapons": 2}, 22),
        ("may_consolidate", {"transport": "OPEN_TOPPED"}, 67),
        ("may_consolidate", {"transport": "CLOSED", "round_end": "LOSER_ESCAPES"}, 67),
        ("may_consolidate", {"transport": "OPEN_TOPPED", "round_end": "LOSER_ESCAPES", "distance": 4}, 65),
    ],
)
def test_an_answer_leads_with_the_line_that_decides(rule, facts, line):
    index = read_book(ROOT / "specs/assault", []).index
    first = load(ROOT).ask(f"assault.{rule}", facts).paragraphs[0]
    assert [entry.line for entry in index.entries if first.endswith(entry.id)] == [line]
