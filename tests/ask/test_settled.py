"""An answer is settled only if no missing fact can change it, under any open reading."""

import textwrap

import pytest
from support import write_files

import aswritten
from aswritten.problems import Refusal
from random_programs.loading import project_of

RULES = """
    from enum import Enum
    from aswritten import question, reading, require, rule

    @question("pond:1.2")
    class Weary(Enum):
        MAY_HOP = 1
        MAY_NOT = 2

    @rule("pond:1.2")
    def hop(tired: bool, wet: bool) -> int:
        require(%s)
        return 2
    """


@pytest.mark.parametrize(
    ("condition", "status", "provided", "needed_otherwise"),
    [
        ("reading(Weary) is Weary.MAY_HOP or not tired", "depends_on_reading", (), [(), ("tired",)]),
        (
            "not (wet if reading(Weary) is Weary.MAY_HOP else tired)",
            "depends_on_reading",
            ("wet",),
            [(), ("tired",)],
        ),
        ("reading(Weary) is Weary.MAY_NOT or not tired", "settled", ("tired",), []),
    ],
)
def test_a_require_that_binds_only_under_another_reading(
    own_pond, condition, status, provided, needed_otherwise
):
    write_files(own_pond, {"rules/pond/hopping.py": RULES % condition})
    answer = aswritten.load().ask("pond.hop")
    assert (answer.status, answer.value, answer.provided) == (status, 2, provided)
    assert [each.missing for each in answer.alternatives] == needed_otherwise


def test_a_presumption_counts_where_it_decides_whether_another_is_passed():
    text = textwrap.dedent("""
        @rule('pond:jumps.1', permits=[True])
        def first(b: bool) -> bool:
            presume('pond:jumps.1/f')
            return b
        @rule('pond:jumps.1', permits=[True])
        def second(b: bool) -> bool:
            if first(b):
                presume('pond:jumps.1/s')
            return False
        @rule('pond:jumps.1', permits=[True])
        def top(b: bool) -> bool:
            return second(b)
        """)
    head = "from aswritten import presume, rule\n"
    with project_of({"rules.pond.marked": head + text}) as root:
        answer = aswritten.load(root).ask("pond.top", {"b": False})
    assert (answer.status, list(answer.presumed)) == ("text_silent", ["pond:jumps.1/f"])


def test_a_generator_cannot_hide_a_reading(own_pond):
    text = RULES.replace("-> int", "-> object").replace("return 2", "yield reading(Weary)")
    write_files(own_pond, {"rules/pond/hopping.py": text % "True"})
    with pytest.raises(Refusal, match="returns an iterator"):
        aswritten.load().ask("pond.hop", {"tired": True, "wet": True})


@pytest.mark.parametrize("facts", [{}, {"tired": True, "wet": True}])
@pytest.mark.parametrize(
    ("declared", "status"), [("Any", "depends_on_reading"), ("Sequence[int]", "settled")]
)
def test_a_list_is_no_tuple_where_no_type_is_declared(own_pond, declared, status, facts):
    text = RULES.replace("-> int", f"-> {declared}").replace(
        "from enum", "from typing import *\n    from enum"
    )
    text = text.replace("return 2", "return [1] if reading(Weary) is Weary.MAY_HOP else (1,)")
    write_files(own_pond, {"rules/pond/hopping.py": text % "True"})
    assert aswritten.load().ask("pond.hop", facts).status == status
