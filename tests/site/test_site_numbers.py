"""The page and the command read a typed number alike."""

import json
import random
from fractions import Fraction

import pytest
from support import ROOT

from aswritten.ask.parse.value_text import plain_value
from aswritten.ask.speech import Speech
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Dice, Supplier
from aswritten.authoring.shapes import FractionShape, IntShape
from aswritten.i18n.messages import Messages
from aswritten.problems import Refusal
from aswritten.project.catalogue import read_catalogue
from aswritten.project.labels import Labels
from aswritten.site.assets import STATIC
from aswritten.site.form_data import shape_data
from aswritten.site.pack_terms import terms_script

TABLE = {
    FractionShape(unit="in"): {
        **{".5": "1/2", ",5": "1/2", "-.5": "-1/2", "2,50": "5/2", "7/2": "7/2", " 3 ": "3", "−2": "-2"},
        **{"5½": "11/2", "5 ½": "11/2", "½": "1/2", "5 1/2": "11/2", "-1¾": "-7/4", "1⁄3": "1/3"},
        **{'6"': "6", "6″": "6", "6”": "6", "6''": "6", "6in": "6", "6 Zoll": "6", "6 Inches": "6"},
        **{'5½"': "11/2", '.5"': "1/2", "6 in.": "6", "6 pouces": "6"},
        **dict.fromkeys(["6cm", "6'", "4+", "1/0", "1e3", "1,000", "1.500", "2 5", "5.", "1.2.3", "-", "½½"]),
    },
    FractionShape(unit="cm"): {"6 cm": "6", "6 Centimètres": "6", '6"': None},
    IntShape(): {"4+": "4", "+4": "4", "2.0": "2", "4/2": "2", "2.5": None, "½": None, '6"': None},
    IntShape(dice=Dice(1, 6)): {"4": "4", "4+": None},
}


@pytest.fixture(scope="module")
def speech():
    catalogue = read_catalogue(ROOT)
    return Speech(Labels(catalogue.books["tunnels"], "en"), Messages("en"), catalogue)


def test_the_command(speech):
    def read(shape, text):
        try:
            return str(Fraction(plain_value(speech, Fact(("n",), shape, Supplier.PLAYER, ("", "")), text)))
        except Refusal:
            return None

    assert {shape: {text: read(shape, text) for text in texts} for shape, texts in TABLE.items()} == TABLE


def test_the_page(speech, browser):
    page = browser.new_page()
    for name in ("messages", "fractions", "typed"):
        page.add_script_tag(path=STATIC / "engine" / f"{name}.js")
    read = """([shape, texts]) => {
      aswritten.words = {};
      const numbers = texts.map((text) => aswritten.typed(text, shape).number);
      return numbers.map((number) => (number ? aswritten.fractions.show(number, ".", 0) : null));
    }"""
    for shape, texts in TABLE.items():
        assert dict(zip(texts, page.evaluate(read, [shape_data(speech, shape), list(texts)]))) == texts


def test_packed_terms_arrive_as_they_were(visit):
    draw, nodes = random.Random(1), [["var", "bool"], ["const", "bool", True], ["const", "int", "3"]]
    for at in range(3, 900):
        op = draw.choice(["and", "or", "ite"])
        among = range(at if at % 2 else min(at, 12))
        nodes.append([op, *draw.sample(among, 3 if op == "ite" else min(at, draw.randint(2, 9)))])
    program = {"nodes": nodes, "paragraphs": [["a:1", 700], ["a:2", 5], ["a:1", 5]]}
    page = visit("about:blank")
    page.add_script_tag(content="aswritten = {};" + terms_script(program).decode())
    arrived = page.evaluate("JSON.stringify(aswritten.program)")

    def meaning(given):
        """An `and` within an `and` counts as its operands, and likewise for `or`."""
        nodes = []
        for op, *rest in given["nodes"]:
            if op in ("and", "or"):
                rest = {it for each in rest for it in (nodes[each][1] if nodes[each][0] == op else [each])}
            nodes.append((op, rest))
        return nodes, given["paragraphs"]

    assert b"recent" in terms_script(program) and meaning(json.loads(arrived)) == meaning(program)
