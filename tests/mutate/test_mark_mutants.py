"""`mutate` removes and swaps marks, and only examples that name the grounds catch that."""

import pytest
from small_project import make_pond

from aswritten.mutate.run_mutants import mutate_book
from aswritten.project.specs import read_book

pytestmark = pytest.mark.usefixtures("isolated")

RULES = """
from aswritten import because, presume, rule

@rule("pond:jumps.1", "pond:hello.1")
def greets(tired: bool, alone: bool) -> bool:
    because("pond:jumps.1")
    if alone:
        presume("pond:jumps.1/alone")
    return tired
"""
EXAMPLE = '[[example]]\nrule = "greets"\nparagraph = "jumps.1"\nresult = true\n'
EXAMPLE += "facts = {{ tired = true, alone = {} }}\n"
MARKS = {"because('pond:jumps.1') → pass", "because('pond:jumps.1') → because('pond:hello.1')"}
NOTE = {"presume('pond:jumps.1/alone') → pass", "alone → False"}


@pytest.mark.parametrize(
    ("examples", "survivors"),
    [
        ("", {*MARKS, *NOTE, "alone → True"}),
        (EXAMPLE.format("true"), {*NOTE, "alone → True"}),
        (
            EXAMPLE.format("true")
            + 'presumed = ["jumps.1/alone"]\n'
            + EXAMPLE.format("false")
            + "presumed = []",
            set(),
        ),
    ],
)
def test_examples_catch_changed_grounds(tmp_path, examples, survivors):
    files = {
        "rules/pond/jumps.py": RULES,
        "proofs/pond/jumps.py": "",
        "specs/pond/examples/jumps.toml": examples,
    }
    result = mutate_book(make_pond(tmp_path, **files), read_book(tmp_path / "specs/pond", []))
    found = result.having("survived")
    assert {f"{each.mutant.before} → {each.mutant.after}" for each in found} == survivors
    assert len(result.having("killed")) == 5 - len(survivors)
    for fate in found:
        if fate.mutant.before == "alone":
            assert fate.inputs.facts["alone"] is (fate.mutant.after == "False")
