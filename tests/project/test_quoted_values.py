"""A value with quotes that it must not have, or without quotes that it needs."""

import pytest
from support import write_files

from aswritten.project.code import load_code
from aswritten.project.examples import read_examples
from aswritten.project.specs import read_book

RULES = """
from enum import Enum
from aswritten import rule

class Call(Enum):
    TRUE = 1
    BLUFF = 2

@rule("pond:1")
def score(size: int = 1, tired: bool = False, call: Call = Call.BLUFF) -> int:
    return size
"""


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ('result = "3"', "Drop the quotes: 3."),
        ('result = 1\nfacts = { size = "-2" }', "Drop the quotes: -2."),
        ('result = 1\nfacts = { tired = "True" }', "Drop the quotes: true."),
        ('result = 1\napplies = "true"', "Drop the quotes: true."),
        ("result = 1\nfacts = { call = true }", 'Put the name in quotes: "TRUE".'),
        ("result = 1\nname = 3", "Write text in quotes."),
        ('result = "three"', "Give a value of its type"),
    ],
)
def test_the_remedy_speaks_of_quotes_only_where_they_are_the_fault(tmp_path, typed, remedy):
    files = {
        "rules/pond/play.py": RULES,
        "specs/pond/book.toml": 'format = 1\ntitle = "Pond"\nlanguage = "en"',
        "specs/pond/examples/a.toml": f'[[example]]\nrule = "score"\nparagraph = "1"\n{typed}',
    }
    write_files(tmp_path, files)
    problems = []
    read_examples(read_book(tmp_path / "specs/pond", []), load_code(tmp_path), problems)
    assert [each.remedy[: len(remedy)] for each in problems] == [remedy]
