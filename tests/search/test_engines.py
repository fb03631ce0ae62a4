import pytest
from support import ROOT

from aswritten.project.catalogue import read_catalogue
from aswritten.search.build_index import build_index
from aswritten.search.rank import rank
from benchmarks.finding import ranked_in_browser, read_queries

QUERIES = {
    query: right
    for each in read_queries(ROOT / "benchmarks/queries/tuning.toml").values()
    for query, right in each.items()
}
ODD_ONES = [
    *(
        "",
        " ",
        "constructor",
        "__proto__",
        "toString",
        "</script>",
        "7.2",
        "2W6",
        "½",
        "２ｄ６",
        "İSTANBUL",
        "ẞ",
    ),
    *(
        "💎 Zug",
        "Ge\u0301ant",
        "Nah\u00adkampf",
        "突撃",
        "a" * 500,
        "tunnel " * 100,
        "assault:deckung.2",
        "energief",
    ),
]


@pytest.fixture(scope="module")
def index():
    catalogue = read_catalogue(ROOT)
    return build_index(catalogue.books, catalogue.outline, {})


@pytest.fixture(scope="module")
def rankings(index):
    return {query: rank(index, query) for query in (*QUERIES, *ODD_ONES)}


@pytest.mark.slow
def test_the_tuning_queries_keep_finding_their_paragraphs(rankings):
    missed = [query for query, right in QUERIES.items() if set(right).isdisjoint(rankings[query][:3])]
    assert len(missed) <= 0.09 * len(QUERIES), missed


def test_the_browser_ranks_as_python_does(index, rankings, chromium):
    assert dict(zip(rankings, ranked_in_browser(chromium, index, list(rankings)))) == rankings


def test_an_id_finds_its_paragraph_first(index):
    assert [id for id in index["ids"][::9] if rank(index, id)[0] != id] == []


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("degats", "skirmish:zusaetzlicher-schaden.1"),
        ("Faust", "assault:spezialwaffen.1"),
        ("schiesst", "activation:schiessen.1"),
        ("1w10", "combat:pech-und-verschleiss.6"),
        ("d10", "combat:pech-und-verschleiss.6"),
    ],
)
def test_spelling_does_not_hide_a_paragraph(index, query, wanted):
    assert wanted in rank(index, query)[:3]


def test_one_book_is_searched_on_its_own_scale(index):
    found = rank(index, "Energiefaust Stärke verdoppeln Waffe", "combat")
    assert found
    assert all(id.startswith("combat:") for id in found)
