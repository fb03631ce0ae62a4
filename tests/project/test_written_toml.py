"""The quick parser of an index gives what tomllib gives, or leaves the text to it."""

import tomllib
from itertools import product

from support import ROOT

from aswritten.project.written_toml import parse_written

LINES = [
    *("[[a]]", "[[b]]", "[a]", "a = 1", "b = 0", "b = 01", "a = true", "# note", "# \x01", "", "b = []"),
    *(
        'b = ["é", "\\"x\\n"]',
        'a = "\\/"',
        'a = "\\ud800"',
        'a = "\x7f"',
        'a = "x" y',
        'a = "\\\\"',
        'b = ""',
    ),
]


def test_any_three_lines():
    texts = map("\n".join, product(LINES, repeat=3))
    parsed = {text: found for text in texts if (found := parse_written(text)) is not None}
    assert "[[a]]\na = 1\n[[a]]" in parsed
    assert parsed == {text: tomllib.loads(text) for text in parsed}


def test_an_index_is_in_its_style():
    text = (ROOT / "specs/assault/index.toml").read_text("utf-8")
    assert parse_written(text) == tomllib.loads(text)
