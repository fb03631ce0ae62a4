from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aswritten.ask.parse.build_inquiry import inquiry_from_words
from aswritten.i18n.messages import Messages
from aswritten.problems import Refusal
from aswritten.project.catalogue import read_catalogue

JUMP = {"distance": "5/2", "frog": {"tired": True, "size": 1}, "ground": "SWAMP"}
FROGS = [{"tired": True, "size": 2}, {"tired": False, "size": 0}]


def understood(command, line):
    result = command(f"ask {line} --json")
    assert result.code == 0, result.err
    return result.json["trace"][0]["facts"]


@pytest.mark.parametrize(
    "line",
    [
        "pond.may_jump distance=2.5 frog.tired=yes ground=SWAMP",
        "MAY_JUMP DISTANCE=2,5 Frog.Tired=JA ground=swamp",
        "may_jump distance=5/2cm tired=oui ground=marecage",
        "may_jump distance=2,5 cm müde=true Boden=grosser Schlamm",
        "may_jump distance = 2½ frog=tired=yes,size=1 ground = 'Großer Schlamm'",
        "may_jump 'distance=2 1/2 Zentimeter' 'frog=yes;1' ground=swamp",
        """may_jump distance=2.50 'frog={"tired": true}' ground=swamp""",
        "Sprung erlaubt Weite des Sprungs=2,5 cm muede=j Boden=Großer Schlamm",
        "'saut autorise' portee=2,5 frog.fatiguée=vrai ground=marécage",
        "pond:7.2 distance=2.5 tired=y ground=swamp",
        "pond:7.1 distance=2.5 tired=y ground=swamp",
        "7.2 distance=2.5 --lang de tired=y ground=swamp",
    ],
)
def test_one_situation_as_players_type_it(pond, command, line):
    assert understood(command, line) == JUMP


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("flies_caught needed=4+ rolls=1", "needed", 4),
        ("flies_caught needed=+4 rolls=1,5", "rolls", [1, 5]),
        ("flies_caught needed=4 'rolls=1; 5;'", "rolls", [1, 5]),
        ("flies_caught needed=4 rolls=[1,5]", "rolls", [1, 5]),
        ("flies_caught needed=4 rolls=3x6,1", "rolls", [6, 6, 6, 1]),
        ("flies_caught needed=4 rolls=", "rolls", []),
        ("flies_caught needed=4 rolls=keine", "rolls", []),
        ("flies_caught needed=4 rolls.2=3 rolls[1]=2", "rolls", [2, 3]),
        ("""lead heron=1 frog=2 'stride=6"'""", "stride", 6),
        ("lead heron=1 frog=2 stride=6 Zoll", "stride", 6),
        ("lead heron=1 frog=2 stride=6”", "stride", 6),
        ("trail 'legs=2,5;3 cm' over= turn=no,0", "legs", ["5/2", "3"]),
        ("trail 'legs=2.5, 3' over= turn=no,0", "legs", ["5/2", "3"]),
        ("trail legs= over=swamp,grass turn=no,0", "over", ["GRASS", "SWAMP"]),
        ("trail legs= over= turn.1=yes turn.2=2", "turn", [True, 2]),
        ("weight 'frogs=tired=yes size=2; size=0, tired=no'", "frogs", FROGS),
        ("weight 'frogs=yes,2;no,0'", "frogs", FROGS),
        ("weight frogs.1.müde=ja frogs.1.size=2 frogs.2=no,0", "frogs", FROGS),
        ("weight 'frogs=yes;no,0'", "frogs", [{"tired": True, "size": 1}, FROGS[1]]),
        ("pond:9.1 heron=12 frog=2", "heron", 12),
        ("weight frogs= rider=none", "rider", None),
        ("weight frogs= rider.tired=no", "rider", {"tired": False, "size": 1}),
    ],
)
def test_units_lists_and_records(pond, command, line, name, value):
    assert understood(command, line)[name] == value


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("may_jmup distance=1", "pond.may_jump"),
        ("heron chases frog", "pond.caught"),
        ("pond:9.1", "pond.lead"),
        ("pond:9.1 heron=12", "several rules"),
        ("pond:10.1", "No rule rests on pond:10.1"),
        ("may_jump distnace=1", "Did you mean distance?"),
        ("may_jump ground=SWMAP", "Did you mean SWAMP? The choices are: grass; reeds; swamp."),
        ("may_jump tired=maybe", "yes or no"),
        ("may_jump distance=6in", "wrong unit"),
        ("may_jump distance=1 m", "wrong unit"),
        ("may_jump distance=4+", "wrong unit"),
        ("may_jump distance=-1", "at least 0 cm"),
        ("may_jump distance=1/0", "cannot be"),
        ("may_jump distance=1e3", "cannot be"),
        ("may_jump distance=nan", "cannot be"),
        ("may_jump distance=2²", "wrong unit"),
        ("may_jump distance=1,000", "thousands"),
        ("may_jump distance=2 5", "cannot be"),
        ("may_jump distance=", "cannot be"),
        ("may_jump distance=1 portée=1", "distance is given twice"),
        ("may_jump frog=no,1 tired=no", "frog.tired is given twice"),
        ("may_jump 12", "fact=value"),
        ("punch force=11", "1 to 10"),
        ("punch force=11 --lang de", "1 bis 10"),
        ("punch force=2,5", "not a whole number"),
        ("punch force=4cm", "this fact has none"),
        ("punch force=d6", "no die for this"),
        ("punch force=" + "9" * 5000, "cannot be"),
        ("caught heron=4+", "this fact has none"),
        ("caught heron=3d6", "other dice"),
        ("flies_caught rolls=9x1", "0 to 8"),
        ("flies_caught rolls=1,7", "rolls.2=7 is out of range"),
        ("flies_caught rolls=1,,2", "rolls.2 cannot be"),
        ("flies_caught rolls.9=1", "no fact"),
        ("trail legs=2,5", "decimal"),
        ("trail over=grass,grass", "once"),
        ("trail turn=yes", "cannot be"),
        ("weight frogs=" + "[" * 5000, "cannot be"),
        ("""may_jump 'frog={"tired": true, "tired": false}'""", "given twice"),
        ("caught --reading Ties.HERRON", "Did you mean Ties.HERON"),
        ("caught --reading Ties.HERON --reading Ties.FROG", "Two readings"),
        ("share frogs=0", "ZeroDivisionError"),
    ],
    ids=lambda each: each[:40],
)
def test_what_is_unclear_is_refused_and_explained(pond, command, line, says):
    result = command(f"ask {line}")
    assert (result.code, result.out) == (2, "")
    assert says in " ".join(result.err.split())


def test_nothing_typed_gets_past_the_types(pond):
    catalogue = read_catalogue(Path.cwd())
    pieces = st.sampled_from(
        [*'012,;.=/-+x?[](){}" ', "d6", "cm", "yes", "none", "size", "grass", "½", "null"]
    )
    facts = [
        "trail legs",
        "trail over",
        "trail turn",
        "weight frogs",
        "weight rider",
        "flies_caught rolls",
        "tangle bonus",
    ]

    @settings(max_examples=200, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(facts), st.lists(pieces, max_size=7).map("".join))
    def check(fact, text):
        rule, name = fact.split()
        try:
            inquiry = inquiry_from_words(catalogue, [rule, f"{name}={text}"], [], Messages("en"), None)
        except Refusal:
            return
        outcome = inquiry.run(inquiry.facts({}), {})
        assert isinstance(outcome.value, int | Fraction) or not outcome.applies

    check()
