"""Pond Race: a small game with a procedure, made up for these tests."""

from small_project import FILES as POND
from support import write_files

FILES = {
    "specs/pond/book.toml": """
        format = 2
        title = "Pond Race"
        language = "en"
        languages = ["en", "de"]
    """,
    "specs/pond/index.toml": POND["specs/pond/index.toml"],
    "specs/pond/paragraphs.toml": """
        ["hello.1"]
        en = "A frog that rests is no longer tired. A race ends at the far bank."

        ["jumps.1"]
        en = "A rested frog jumps as far as its roll. A roll of 5 or more tires it."
        notes = [{ id = "splash", en = "The text does not say how loud a 1 is. It counts as silent." }]
    """,
    "specs/pond/labels.toml": """
        [procedures]
        race = { en = "Race", de = "Wettlauf" }
        [steps]
        on_the_bank = { en = "On the bank", de = "Am Ufer" }
        jump = { en = "Jump", de = "Ein Sprung" }
        rest = { en = "Rest", de = "Rast" }
        [facts]
        to_go = { en = "squares to go", de = "Restfelder" }
        jump.roll = { en = "roll", de = "Wurf" }
    """,
    "specs/pond/examples/race.toml": """
        [[play]]
        name = "A short race"
        procedure = "race"
        paragraph = "jumps.1"
        facts = { length = 8 }
        state = { to_go = 8, tired = false, noise = 0 }
        over = true

        [[play.steps]]
        step = "jump"
        facts = { roll = 6 }
        state = { to_go = 2, tired = true }
        paragraph = "jumps.1"
        presumed = []

        [[play.steps]]
        step = "jump"
        facts = { roll = 1 }
        available = false

        [[play.steps]]
        step = "rest"
        state = { tired = false, noise = 0 }
        paragraph = "hello.1"

        [[play.steps]]
        step = "jump"
        facts = { roll = 3 }
        state = { to_go = 0 }
    """,
    "rules/pond/race.py": """
        from dataclasses import dataclass, replace
        from enum import Enum, auto
        from typing import Annotated

        from annotated_types import Interval

        from aswritten import Dice, assume, because, presume, procedure, question, reading, rule

        D6 = Annotated[int, Dice(1, 6)]
        Squares = Annotated[int, Interval(ge=0, le=20)]


        @question("pond:jumps.1")
        class Five(Enum):
            TIRES = auto()
            IS_FREE = auto()


        @dataclass(frozen=True)
        class Race:
            to_go: Squares
            tired: bool
            noise: Squares


        @rule("pond:jumps.1")
        def noise_of(roll: D6) -> Squares:
            if roll == 1:
                presume("pond:jumps.1/splash")
                return 0
            return roll


        def on_the_bank(length: Annotated[int, Interval(ge=1, le=20)]) -> Race:
            because("pond:hello.1")
            return Race(length, False, 0)


        def jump(race: Race, roll: D6) -> Race:
            because("pond:jumps.1")
            assume(not race.tired)
            tired = roll == 6 or (roll == 5 and reading(Five) is Five.TIRES)
            return Race(max(race.to_go - roll, 0), tired, noise_of(roll))


        def rest(race: Race) -> Race:
            because("pond:hello.1")
            return replace(race, tired=False, noise=0)


        def has_arrived(race: Race) -> bool:
            return race.to_go == 0


        race = procedure(
            "pond:jumps.1", "pond:hello.1", start=on_the_bank, steps=[jump, rest], until=has_arrived
        )
    """,
}
RULES, PLAYS = "rules/pond/race.py", "specs/pond/examples/race.toml"


def make_race(folder, **more):
    return write_files(folder, {name: text.rstrip(" ") for name, text in (FILES | more).items()})


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")
