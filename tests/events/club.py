"""A small book in two languages, and two events of it."""

from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO

from support import Result, write_files

from aswritten.cli.main import main

TEXT = """\
# Jumping

1.1 Roll 1D6 for your frog. It jumps that many squares, but never more than 4.

1.2 A frog that starts in the reeds jumps 1 square less, but always at least 1.

# Resting

2.1 A frog that jumps far must rest, says the unrepeatable wording.

2.2 A frog that has jumped 8 squares is home.
"""

BOOK = {
    "specs/pond/book.toml": """
        format = 2
        title = "Pond Hop"
        language = "en"
        languages = ["en", "de"]
        quote = "private"
        site = "https://example.org/pond/"
        licence = "CC BY 4.0"
        attribution = { en = "Written by the pond club.", de = "Vom Teichverein geschrieben." }
    """,
    "specs/pond/paragraphs.toml": """
        ["1.1"]
        en = "A jump is 1D6 squares long, up to 4."
        de = "Ein Sprung ist 1W6 Felder weit, höchstens 4."
        ["1.2"]
        en = "Reeds shorten a jump by 1 square, to no less than 1."
        de = "Schilf kürzt einen Sprung um 1 Feld, aber nicht unter 1."
        ["2.1"]
        en = "A long jump is followed by a rest."
        de = "Auf einen weiten Sprung folgt eine Rast."
        ["2.2"]
        en = "Home is 8 squares away."
        de = "Das Ziel ist 8 Felder entfernt."
    """,
    "specs/pond/labels.toml": """
        [book]
        title = { de = "Teichhüpfen" }
        [headings]
        Jumping = { de = "Springen" }
        Resting = { de = "Rasten" }
        [rules]
        jump_length = { en = "Squares jumped", de = "Gesprungene Felder" }
        must_rest = { en = "Must rest", de = "Muss rasten" }
        is_home = { en = "Is home", de = "Ist am Ziel" }
        [summaries]
        jump_length = { de = "Ein Frosch springt bis zu 4 Felder." }
        [facts]
        roll = { en = "roll", de = "Wurf" }
        in_reeds = { en = "in the reeds", de = "im Schilf" }
        [questions]
        Far = { en = "How far is far?", de = "Wie weit ist weit?" }
        [values]
        Far.FOUR = { en = "4 squares or more", de = "ab 4 Feldern" }
        Far.THREE = { en = "3 squares or more", de = "ab 3 Feldern" }
        [claims]
        never_past_four = { de = "Kein Sprung geht weiter als 4 Felder." }
        [procedures]
        race = { en = "The race", de = "Das Rennen" }
        [steps]
        on_the_bank = { en = "On the bank", de = "Am Ufer" }
        hop = { en = "Hop", de = "Hüpfen" }
    """,
    "specs/pond/amendments.toml": """
        [[amendment]]
        id = "faq.1"
        kind = "faq"
        date = 2026-01-05
        author = "The designer"
        amends = "1.1"
        text = { en = "A jump may bend.", de = "Ein Sprung darf abbiegen." }

        [[amendment]]
        id = "faq.2"
        kind = "faq"
        date = 2026-02-09
        author = "The designer"
        amends = ["2.1", "2.2"]
        text = { en = "A frog at home never rests.", de = "Ein Frosch am Ziel rastet nie." }
    """,
    "specs/pond/examples/jumping.toml": """
        [[example]]
        rule = "jump_length"
        paragraph = "1.1"
        facts = { roll = 6, in_reeds = false }
        result = 4
    """,
    "rules/pond/__init__.py": "",
    "rules/pond/jumping.py": '''
        from dataclasses import dataclass
        from enum import Enum, auto
        from typing import Annotated

        from annotated_types import Interval

        from aswritten import Dice, because, procedure, question, reading, rule

        D6 = Annotated[int, Dice(1, 6)]
        Squares = Annotated[int, Interval(ge=0, le=20)]
        LIMITS = {"jump": 4}


        @question("pond:2.1")
        class Far(Enum):
            FOUR = auto()
            THREE = auto()


        @rule("pond:1.1", "pond:1.2")
        def jump_length(roll: D6, in_reeds: bool) -> int:
            """A frog jumps up to 4 squares."""
            squares = min(roll, LIMITS["jump"])
            if in_reeds:
                because("pond:1.2")
                return max(squares - 1, 1)
            because("pond:1.1")
            return squares


        @rule("pond:2.1")
        def must_rest(roll: D6) -> bool:
            return jump_length(roll, False) >= (4 if reading(Far) is Far.FOUR else 3)


        @rule("pond:2.2")
        def is_home(squares: Squares) -> bool:
            return squares >= 8


        @dataclass(frozen=True)
        class Race:
            squares: Squares


        def on_the_bank() -> Race:
            because("pond:2.2")
            return Race(0)


        def hop(race: Race, roll: D6) -> Race:
            because("pond:1.1")
            return Race(race.squares + jump_length(roll, False))


        def has_arrived(race: Race) -> bool:
            return is_home(race.squares)


        race = procedure("pond:1.1", "pond:2.2", start=on_the_bank, steps=[hop], until=has_arrived)
    ''',
    "proofs/pond/__init__.py": "",
    "proofs/pond/claims.py": '''
        from aswritten import always, invariant
        from rules.pond.jumping import D6, Race, is_home, jump_length, race


        @invariant
        def never_past_four(roll: D6, in_reeds: bool) -> bool:
            """No jump goes further than 4 squares."""
            return jump_length(roll, in_reeds) <= 4


        @invariant
        def the_bank_is_not_home() -> bool:
            """A frog on the bank is not home."""
            return not is_home(0)


        @always(race)
        def every_hop_gains_ground(before: Race, after: Race) -> bool:
            """Every hop gains ground."""
            return after.squares > before.squares
    ''',
}

EVENTS = {
    "specs/pond/events/winter.toml": """
        title = { en = "Winter cup", de = "Winterpokal" }
        date = 2026-12-05
        gives_up = ["never_past_four"]

        [[amendment]]
        id = "winter.1"
        kind = "house_rule"
        date = 2026-11-01
        author = "The organiser"
        amends = ["1.1", "1.2"]
        text.en = "On the ice, every jump slides 1 square further."
        text.de = "Auf dem Eis rutscht jeder Sprung 1 Feld weiter."

        [[ruling]]
        question = "Far"
        reading = "FOUR"
        by = "The head judge"
        date = 2026-11-02
        why = { en = "Sliding is no effort.", de = "Rutschen strengt nicht an." }
    """,
    "rules/pond/events/winter.py": '''
        from aswritten import rule
        from rules.pond.jumping import D6, jump_length


        @rule("pond:winter.1", replaces=jump_length)
        def jump_in_winter(roll: D6, in_reeds: bool) -> int:
            """A frog slides 1 square further than it jumps."""
            return jump_length(roll, in_reeds) + 1
    ''',
    "specs/pond/events/summer-fair.toml": """
        title = "Summer fair"

        [[amendment]]
        id = "summer.1"
        kind = "house_rule"
        date = 2026-06-01
        author = "The organiser"
        amends = "2.2"
        text = "The pond has dried up to 6 squares."
    """,
    "rules/pond/events/summer_fair.py": """
        from aswritten import rule
        from rules.pond import jumping


        @rule("pond:summer.1", replaces=jumping.is_home)
        def is_home_in_summer(squares: jumping.Squares) -> bool:
            return squares >= 6
    """,
}


def command(root, *words):
    """Run the command line in this process, which is quick."""
    out, err = StringIO(), StringIO()
    with chdir(root), redirect_stdout(out), redirect_stderr(err):
        code = main([str(word) for word in words])
    return Result(code, out.getvalue(), err.getvalue())


def make_book(root):
    write_files(root, {"pond.md": TEXT, "specs/pond/book.toml": BOOK["specs/pond/book.toml"]})
    done = command(root, "import", "pond.md", "--book", "pond", "--language", "en")
    assert done.code == 0, done.text
    return write_files(root, BOOK)
