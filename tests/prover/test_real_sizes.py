"""Long sorts and large tables. The verdicts of claims/sorts.py follow from what sorting means."""

import sys

import pytest
from support import ROOT

from aswritten.authoring.declarations import declared_in
from aswritten.mutate.affected_code import Mentions
from aswritten.mutate.mutants import mutants_of
from aswritten.mutate.sample_tables import sampled
from aswritten.project.code import load_code
from aswritten.prover.decide import prove
from prover.claims import sorts

FALSE = {"scores_rise_strictly", "the_least_wounded_act_first"}
QUICK = {"scores_rise", "the_total_is_kept", "the_order_of_rolls_does_not_matter", "scores_rise_strictly"}


@pytest.mark.parametrize(
    "claim",
    [
        pytest.param(each, id=each.name, marks=[] if each.short_name in QUICK else pytest.mark.soak)
        for each in declared_in(sorts)
    ],
)
def test_a_claim_about_a_whole_sort_is_decided(claim):
    (verdict,) = prove([claim], cache=None, parallel=False)
    assert verdict.status == ("refuted" if claim.short_name in FALSE else "proved")


def test_each_row_of_a_large_table_is_read_rightly(tmp_path, isolated, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT), *sys.path])
    from benchmarks.army_game import write_game

    write_game(tmp_path, 100, as_constants=False)
    (tmp_path / "proofs/army/lists.py").write_text(
        "from aswritten import invariant\nfrom rules.army.units import PROFILES, Unit\n"
        "POINTS = tuple(each.points for each in PROFILES.values())\n"
        "@invariant\ndef agree(unit: Unit) -> bool:\n"
        "    return PROFILES[unit].points == POINTS[unit.value - 1]\n"
        "LAST = PROFILES[Unit.U98]\n"
        "@invariant\ndef no_such_row(unit: Unit) -> bool:\n    return PROFILES[unit] != LAST\n"
    )
    agree, no_such_row = prove(list(load_code(tmp_path).claims.values()), cache=None, parallel=False)
    assert (agree.status, no_such_row.case.facts["unit"].name) == ("proved", "U98")


def test_mutate_samples_a_large_table_and_keeps_other_constants(tmp_path):
    rows = "".join(f"ROW{n} = dict(a={n}, b=2)\n" for n in range(60))
    file, source = tmp_path / "table.py", f"{rows}LIMIT = 7\n"
    kept, (table,) = sampled(mutants_of(file, source, {}), Mentions({file: source}).by_file)
    assert (table.mutants, table.left_out, len(kept)) == (240, 190, 52)
    assert [each.after for each in kept[-2:]] == ["8", "6"]
