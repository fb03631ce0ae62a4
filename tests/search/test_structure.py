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
    "| Tool | Weight |\n|---|---|\n| Trowel | 2 |\n| Rake | 5 |\n\nAny trowel may be lent for 1 turn.\n\n"
    "## Dens\n\nOnly 1 wolf fits.\n\n**Nap.** Regain 2 worms.\n\nNo nap is had in 1 turn of rain.\n\n"
    "## Rain\n\nIt lasts 2 turns.\n\nUnderground, it floods 1 tunnel.\n\n## Snow\n\nIt lasts 3 turns.\n\n"
    "Roots freeze.\n\n## Call of the Wild\n\nThe frightened flee 2 squares.\n\n"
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
    "trowel weight": "shop.3",
    "nap": "dens.2",
    "wolves": "dens.1",
    "under ground": "rain.2",
    "scared": "call-of-the-wild.1",
    "ran away": "call-of-the-wild.1",
    "cotw": "call-of-the-wild.1",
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


def test_a_word_counts_a_little_for_the_rest_of_its_section_but_lists_no_more_of_it(index):
    found = rank(index, "lasts freeze")
    assert found.index("pond:snow.1") < found.index("pond:rain.1")
    assert rank(index, "floods") == ["pond:rain.2"]


def test_a_real_word_that_the_book_lacks_is_not_taken_for_a_typo(index):
    assert rank(index, "clai") and not rank(index, "boots")


def test_the_browser_agrees(index, chromium):
    assert ranked_in_browser(chromium, index, list(FIRST)) == [rank(index, query) for query in FIRST]
