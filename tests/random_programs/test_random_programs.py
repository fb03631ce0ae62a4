"""A seeded sample of each family of random programs. `make soak` runs many more."""

from collections import Counter

import pytest

from random_programs.families import FAMILIES, Tally, hold_family


@pytest.mark.parametrize("name", FAMILIES)
def test_random_programs_agree_with_brute_force(name):
    tally = hold_family(name, range(FAMILIES[name].sample))
    assert not tally.disagreements, min(tally.disagreements.values(), key=len)
    assert not tally.below(FAMILIES[name].floors), tally.statuses


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_fails_if_half_of_its_programs_are_refused(name):
    tally = Tally(Counter(unsupported=50, proved=25, refuted=25), set(range(100)))
    assert "decided" in tally.below(FAMILIES[name].floors)
