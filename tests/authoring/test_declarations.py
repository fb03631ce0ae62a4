"""The authoring API, as ordinary Python."""

import inspect
from enum import Enum, auto

import pytest

import aswritten
from aswritten import Dice, always, machine, question, reading, require, rule, under


@question()
class Edge(Enum):
    INSIDE = auto()
    OUTSIDE = auto()


@rule()
def reaches(distance: int, *, reach: int = 4) -> bool:
    """Within reach."""
    require(distance >= 0)
    return distance < reach or (distance == reach and reading(Edge) is Edge.INSIDE)


def test_the_exports_are_those_of_the_design():
    names = "rule require question reading under Dice JudgesCall NotInText"
    names += " invariant possible assume machine always chance load because presume procedure"
    assert sorted(dir(aswritten)) == sorted(names.split())
    assert all(getattr(aswritten, name) for name in names.split())


def test_a_rule_stays_an_ordinary_function():
    assert (reaches(3), reaches(5), reaches(5, reach=6)) == (True, False, True)
    assert str(inspect.signature(reaches)) == "(distance: int, *, reach: int = 4) -> bool"
    assert (reaches.__name__, reaches.__doc__) == ("reaches", "Within reach.")
    with pytest.raises(ValueError, match="`require` in reaches"):
        reaches(-1)


def test_under_picks_a_reading_for_its_block_only():
    with pytest.raises(KeyError), under(Edge.OUTSIDE):
        assert not reaches(4)
        with under(Edge.INSIDE):
            assert reaches(4)
        raise KeyError
    assert reaches(4)


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda: under(Edge.INSIDE, Edge.OUTSIDE).__enter__(), "choose one"),
        (lambda: reading(Enum("Plain", "A B")), "@question"),
        (lambda: question()(Enum("Lone", "A")), "two readings"),
        (lambda: Dice(0, 6), "from 1"),
        (lambda: machine(start=reaches, steps=[]), "at least one"),
        (lambda: always(reaches), "machine"),
        (lambda: always(machine(start=reaches, steps=[reaches]), given=[reaches]), "same machine"),
    ],
)
def test_misuse_names_its_remedy(misuse, words):
    with pytest.raises((TypeError, ValueError), match=words):
        misuse()
