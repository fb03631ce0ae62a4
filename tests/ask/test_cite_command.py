import os
import shutil
import subprocess
import sys

import pytest
from ask.pond import ERRATUM, RULING
from markdown_it import MarkdownIt
from support import aswritten, edit, environment, write_files

import aswritten as toolkit
from aswritten.problems import Refusal


def flowed(text):
    return " ".join(text.split())


def ids(result):
    return [each["id"] for each in result.json["results"]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("pond:8.2", ["pond:8.2"]),
        ("POND:8.2", ["pond:8.2"]),
        ("pond:7", ["pond:7.1", "pond:7.2"]),
        ("pond.may_jump", ["pond:7.1", "pond:7.2"]),
        ("flies_caught", ["pond:8.1"]),
        ("pond.Ties", ["pond:9.1"]),
    ],
)
def test_an_id_or_a_name_gives_just_its_paragraphs(pond, command, query, expected):
    assert ids(command("cite --json", query)) == expected


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("degats", "8.2"),
        ("Faust", "8.2"),
        ("Energiefaeuste", "8.2"),
        ("schiesst", "8.1"),
        ("d6", "8.1"),
        ("W6", "8.1"),
        ("7.2", "7.2"),
        ("rule 7.2", "7.2"),
        ("Sauts", "7.1"),
        ("cathces fly", "8.1"),
        ("echassier", "9.1"),
        ("does the big bird win", "9.1"),
        ("Wie weit darf mein müder Frosch springen?", "7.1"),
        ("Fliegenzunge", "8.1"),
    ],
)
def test_a_players_words_find_the_paragraph(pond, command, query, first):
    assert ids(command("cite --json", query))[0] == f"pond:{first}"


def test_the_json_holds_the_place_the_words_and_what_rests_on_them(pond, command):
    [found] = command("cite pond:7.1 --json").json["results"]
    assert found == {
        "id": "pond:7.1",
        "book": "pond",
        "edition": "2",
        "heading": "Sprünge",
        "headings": ["Sprünge"],
        **dict.fromkeys(("id_is_number_of", "mark", "file")),
        "references": [],
        "footnotes": [],
        "number": "7.1",
        "line": 5,
        "page": None,
        "quote": "Ein Frosch springt bis zu 30 cm weit, ein müder Frosch nur 20 cm.",
        "text": "A jump reaches 30 cm, or 20 cm for a tired frog.",
        "unreviewed": False,
        "empty": False,
        "no_rule": None,
        "not_yet": False,
        "translation": None,
        "notes": ["The text does not say how to measure."],
        "presumptions": [],
        "amendments": [],
        "see_also": ["pond:7.2"],
        "rules": ["pond.reach", "pond.may_jump"],
        "procedures": [],
        "questions": ["pond.Limit"],
        "citation": "Pond Raid, edition 2, Sprünge, rule 7.1, line 5 (pond:7.1)",
        "link": "https://example.org/pond/en/pond/index.html#7.1",
    }
    assert toolkit.load().cite("pond:7.1")[0].to_json() == found


def test_the_screen_has_a_command_that_can_be_run(pond, command):
    shown = command("cite pond:7.1 --lang de").out
    assert "„Ein Frosch springt" in shown
    assert "Sinngemäß" not in shown
    assert "Die Grenze zählt nicht" in shown
    [line] = [each for each in shown.replace("\\\n", "").splitlines() if "ask pond.may_jump" in each]
    assert command(line.replace("aswritten", ""), "--json").json["value"] is True


@pytest.mark.parametrize(
    ("query", "facts"),
    [
        ("wie weit springt ein müder Frosch", "distance=12.5 frog.tired=yes"),
        ("how far does a jump reach without tired legs", "distance=5 frog.tired=no"),
        ("saut de 5 cm dans le marécage", "distance=5 frog.tired=no"),
    ],
)
def test_the_example_is_the_one_nearest_to_the_question(own_pond, command, query, facts):
    edit(own_pond / "specs/pond/examples/jumps.toml", '"7.2"', '"7.1"')
    assert f"ask pond.may_jump {facts}" in flowed(command("cite --limit 2", query).out.replace("\\\n", ""))


def test_without_the_text_the_restatement_is_marked_as_one(own_pond, command):
    shutil.rmtree(own_pond / "sources")
    assert "Reformulation : Un saut porte" in command("cite pond:7.1 --lang fr").out
    assert "Look it up in the book" in flowed(command("cite pond:9.3").out)


def test_a_text_that_differs_is_not_quoted(own_pond, command):
    assert "30 cm weit" in command("cite pond:7.1").out
    [text] = (own_pond / "sources").glob("*.md")
    edit(text, "30 cm", "31 cm")
    shown = flowed(command("cite pond:7.1").out)
    assert "cm weit" not in shown
    assert "reads differently" in shown


def test_a_heading_without_text_is_found_and_said_to_be_empty(pond, command):
    assert command("cite diving --json").json["results"][0]["empty"] is True
    assert "This section is empty" in command("cite Tauchen").out


def test_amendments_and_rulings_are_shown_with_who_and_when(own_pond, command):
    write_files(own_pond / "specs/pond", {"rulings.toml": RULING, "amendments.toml": ERRATUM})
    for query in ("pond:7.2", "pond:erratum.1", "tadpoles", "pond:7.2 --format text"):
        assert "Erratum (Rules committee, 2026-04-01): Tadpoles" in flowed(command(f"cite {query}").out)
    assert "Ruling by Head judge, 2026-03-14: The limit is out" in flowed(command("cite pond:7.1").out)


@pytest.mark.parametrize(
    "query", ["xylophone", "the of", "???", "pond:7.9", "swamp:7.1", "x" * 100_000], ids=lambda q: q[:9]
)
def test_no_match_says_so_and_exits_1(pond, command, query):
    result = command("cite", query)
    assert (result.code, "paragraph" in result.out) == (1, True)
    assert command("cite --json", query).json == {"results": []}


def test_a_mistyped_id_names_the_nearest(pond, command):
    assert "Did you mean pond:10.1" in flowed(command("cite pond:10.11").out)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("cite ''", "nothing to look for"),
        ("cite frog --book lake", "The books are: pond."),
        ("cite frog --limit 0", "1 or more"),
        ("cite frog --lang xx", "de, en, fr"),
        ("cite frog --json --format text", "exclude each other"),
    ],
)
def test_a_wrong_call_is_refused(pond, command, line, says):
    result = command(line)
    assert result.code == 2
    assert says in flowed(result.err)


def test_broken_specs_are_refused_since_they_could_hide_an_erratum(own_pond, command):
    write_files(own_pond, {"specs/pond/amendments.toml": ERRATUM.replace('"erratum"', "erratum")})
    for line in ("cite pond:7.2", "ask punch force=3"):
        result = command(line)
        assert (result.code, result.out) == (2, "")
        assert "amendments.toml:3" in result.err
    with pytest.raises(Refusal):
        toolkit.load().cite("pond:7.2")


def test_a_broken_rule_file_leaves_the_paragraph_readable(own_pond, command):
    write_files(own_pond, {"rules/pond/draft.py": "def broken(:\n"})
    result = command("cite pond:7.2")
    assert (result.code, "swamp" in result.out, "draft.py:1" in result.err) == (0, True, True)


@pytest.mark.parametrize(
    ("variables", "word"),
    [
        ({"LANG": "de_CH.UTF-8"}, "Zeile"),
        ({"LANG": "de_DE", "LC_ALL": "fr_FR"}, "ligne"),
        ({"LANG": "ja_JP"}, "line"),
    ],
)
def test_the_locale_picks_the_language(pond, command, monkeypatch, variables, word):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert f"{word} 5" in flowed(command("cite pond:7.1").out)


def test_markup_and_control_characters_stay_text(pond, command):
    written = "Score 2*gold + 3*gems if <unit> lives\\x1b[2J [here](http://example.org) </script>"
    assert written in flowed(command("cite pond:9.2").out)
    assert "\x1b" not in command("cite", "\x1b]0;xylophone\x07").text
    for line in ("cite pond:9.2", "ask hidden ground=grass seen=no depth=0"):
        markdown = command(f"{line} --format markdown").out
        blocks = MarkdownIt("commonmark").enable(["strikethrough", "table"]).parse(markdown)
        inline = [token for block in blocks for token in block.children or ()]
        assert written in "".join(token.content for token in inline)
        assert {token.type for token in inline} <= {
            "text",
            "strong_open",
            "strong_close",
            "link_open",
            "link_close",
        }
        links = [token.attrs["href"] for token in inline if token.type == "link_open"]
        assert links == ["https://example.org/pond/en/pond/index.html#9.2"]
        assert not any(block.type in ("heading_open", "html_block") for block in blocks)


def test_the_text_format_is_short_and_has_the_link(pond, command):
    assert command("cite Sprünge --format text --lang de").out.splitlines() == [
        "„Ein Frosch springt bis zu 30 cm weit, ein müder Frosch nur 20 cm.“",
        "— Pond Raid, Ausgabe 2, Sprünge, Regel 7.1, Zeile 5 (pond:7.1) https://example.org/pond/de/pond/index.html#7.1",
    ]


def edit_unnoticed(path, old, new):
    before = path.stat()
    edit(path, old, new)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def test_no_stale_cache_answers(own_pond, command):
    assert ids(command("cite farewell --json"))[0] == "pond:10.1"
    assert command("ask punch force=6 --json").json["value"] == 10
    edit_unnoticed(own_pond / "specs/pond/paragraphs.toml", "farewell", "greeting")
    assert "pond:10.1" not in ids(command("cite farewell --json"))
    edit_unnoticed(own_pond / "rules/pond/play.py", '"pond:8.2"', '"pond:8.1"')
    assert ids(command("cite pond.punch --json")) == ["pond:8.1"]
    edit_unnoticed(own_pond / "rules/pond/limits.py", "= 10", "=  9")
    assert command("ask punch force=6 --json").json["value"] == 9


def test_a_computed_citation_is_followed_into_other_files(own_pond, command):
    write_files(own_pond, {"places.py": 'PUNCH = "pond:8.2"\n'})
    edit(own_pond / "rules/pond/play.py", '@rule("pond:8.2")', "from places import PUNCH\n@rule(PUNCH)")
    assert ids(command("cite pond.punch --json")) == ["pond:8.2"]
    edit_unnoticed(own_pond / "places.py", "8.2", "8.1")
    assert ids(command("cite pond.punch --json")) == ["pond:8.1"]
    assert "rules.pond.play" not in sys.modules


def test_a_damaged_or_unwritable_cache_only_costs_time(own_pond, command, monkeypatch):
    command("cite heron")
    files = list((own_pond / ".aswritten_cache").glob("entries/*/*"))
    assert files
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"heron", b"moron"))
    assert "The heron" in command("cite heron").out
    monkeypatch.setenv("ASWRITTEN_CACHE", str(own_pond / "specs/pond/book.toml/cache"))
    assert "The heron" in command("cite heron").out


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["cite", "tired", "frog"], {"z3", "sphinx", "hypothesis", "rules", "proofs"}),
        (["ask", "caught", "heron=7", "frog=7"], {"z3", "sphinx", "hypothesis", "proofs"}),
    ],
)
def test_nothing_heavy_is_imported_even_with_a_cold_cache(pristine_pond, tmp_path, words, unwanted):
    script = (
        "import sys; from aswritten.cli.main import main; code = main(); print(*sys.modules); sys.exit(code)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *words],
        cwd=pristine_pond,
        env=environment(ASWRITTEN_CACHE=tmp_path / "cold"),
        capture_output=True,
        text=True,
        check=True,
    )
    assert unwanted.isdisjoint(name.partition(".")[0] for name in done.stdout.splitlines()[-1].split())


def test_outside_a_project_the_bundled_books_answer_and_say_so(tmp_path):
    result = aswritten("cite", "assault.power_fist_strength", "--json", cwd=tmp_path)
    assert ids(result) == ["assault:spezialwaffen.1"]
    assert "bundled books" in result.err
    assert aswritten("ask", "power_fist_strength", "strength=3", "--save", cwd=tmp_path).code == 2
    assert list(tmp_path.iterdir()) == []


def test_a_warm_cache_is_used(own_pond, command, monkeypatch):
    write_files(own_pond / "specs/pond", {"rulings.toml": RULING, "amendments.toml": ERRATUM})
    cold = command("cite heron").out
    monkeypatch.delattr("aswritten.project.specs.read_books")
    monkeypatch.delattr("aswritten.search.build_index.build_index")
    assert command("cite heron").out == cold
