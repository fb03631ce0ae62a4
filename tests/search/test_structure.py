"""Search uses a book's own structure, and knows no word of its game."""

import pytest

from aswritten.project.catalogue import read_catalogue
from aswritten.search.rank import rank
from aswritten.search.stored_index import index_of
from benchmarks.finding import ranked_in_browser

BEASTS = ["Badger", "Stoat", "Owl", "Snow Fox", "Fox", "Weasel", "Heron", "Otter", "Pike", "Crow"]
ENTRY = """## {0}

Burrow Rating {1}

Worm Points {1}

### Actions

Claw. The beast digs in clay, and the target loses {1} worms.

"""
TEXT = (
    "# Rules\n\n## Soil\n\nA mole that digs in clay is slowed by 1 square for the rest of that level.\n\n"
    "## Luck\n\n**Dice:** none\n\nThe Lucky Number (LN) is rolled first.\n\n"
    "The winner has the lucky number.\n\n"
    "## Shop\n\nA shovel is worth 3 worms.\n\nA shovel is made of 1 bone.\n\n"
    "## 移動\n\n粘土のマスでは停止しなければならない。\n\n每位玩家有一瓶魔法药水。\n\n# Beasts\n\n"
    + "".join(ENTRY.format(name, at + 1) for at, name in enumerate(BEASTS))
)
FIRST = {
    "fox claw attack": "fox-actions.1",
    "snow fox claw": "snow-fox-actions.1",
    "dig in clay": "soil.1",
    "owl dig in clay": "owl-actions.1",
    "heron wp": "heron.2",
    "heron br": "heron.1",
    "ln winner": "luck.3",
    "luck": "luck.2",
    "lvl": "soil.1",
    "shovel price": "shop.1",
    "粘土": "section.1",
    "マス": "section.1",
    "药水": "section.2",
    "药": "section.2",
}


@pytest.fixture
def index(desk):
    desk.take(TEXT, "--public", name="rules.md")
    return index_of(read_catalogue(desk.root))


def test_headings_abbreviations_and_unspaced_scripts_lead_to_the_paragraph(index):
    assert {query: rank(index, query)[0].removeprefix("pond:") for query in FIRST} == FIRST


def test_the_browser_agrees(index, chromium):
    assert ranked_in_browser(chromium, index, list(FIRST)) == [rank(index, query) for query in FIRST]
