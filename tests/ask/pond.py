"""Pond Raid: a small game made up for these tests."""

TEXT = """
    # Pond Raid

    ## Sprünge

    7.1 Ein Frosch springt bis zu 30 cm weit, ein müder Frosch nur 20 cm.

    7.2 Aus dem Schlamm kommt ein Frosch mit einem Sprung nicht heraus.

    ## Schießen

    8.1 Eine Zunge fängt eine Fliege, wenn 1W6 mindestens den Zielwert zeigt.

    8.2 Energiefäuste verdoppeln die Wucht bis höchstens 10.

    ## Wettlauf

    9.1 Der Reiher holt den Frosch ein, wenn er mit 2W6 höher würfelt.

    9.2 Ob ein Frosch im Schilf versteckt ist, entscheidet die Spielleitung.

    9.3 Eine Laichgruppe ist so schwer wie alle ihre Frösche zusammen.

    ## Tauchen

    ## Schluss

    10.1 Viel Spaß am Teich.
    """

FILES = {
    "specs/pond/book.toml": """
        format = 1
        title = "Pond Raid"
        edition = "2"
        language = "de"
        languages = ["de", "en", "fr"]
        site = "https://example.org/pond/"
        """,
    "specs/pond/paragraphs.toml": """
        ["7.1"]
        de = "Sprünge reichen 30 cm, bei Müdigkeit 20 cm."
        en = "A jump reaches 30 cm, or 20 cm for a tired frog."
        fr = "Un saut porte à 30 cm, ou 20 cm pour une grenouille fatiguée."
        see_also = ["7.2"]
        notes = [{ en = "The text does not say how to measure." }]

        ["7.2"]
        en = "No frog jumps out of the swamp."

        ["8.1"]
        de = "Beim Schießen muss 1W6 den Zielwert erreichen."
        en = "A tongue catches a fly when the roll reaches the number needed."

        ["8.2"]
        de = "Energiefäuste geben doppelte Wucht, höchstens 10."
        fr = "Les Dégâts sont doublés, jusqu'à 10."

        ["9.1"]
        en = "The heron catches the frog on the higher roll."

        ["9.2"]
        en = "Score 2*gold + 3*gems if <unit> lives\\u001b[2J [here](http://example.org) </script>"

        ["10.1"]
        no_rule = "flavour"
        en = "A farewell."
        """,
    "specs/pond/labels.toml": """
        [headings]
        "Sprünge" = { en = "Jumps", fr = "Sauts" }
        "Tauchen" = { en = "Diving" }

        [rules]
        may_jump = { de = "Sprung erlaubt", en = "Jump allowed", fr = "Saut autorisé" }
        punch = { de = "Wucht der Faust", en = "Force of the punch" }
        hidden = { en = "Hidden *well*\\n# <b>\\u001b[31m" }

        [facts]
        distance = { de = "Weite des Sprungs", en = "length of the jump", fr = "portée" }
        ground = { de = "Boden" }
        force = { de = "Wucht" }
        Frog.tired = { de = "müde", fr = "fatiguée" }

        [values]
        Ground.SWAMP = { de = "Großer Schlamm", fr = "marécage" }
        Limit.EXCLUDED = { de = "Die Grenze zählt nicht", en = "The limit is out of reach" }

        [questions]
        Limit = { en = "Is the limit itself in reach?" }
        """,
    "specs/pond/glossary.toml": """
        [[term]]
        de = ["Reiher"]
        en = ["heron", "big bird"]
        fr = ["héron", "échassier"]
        """,
    "specs/pond/examples/jumps.toml": """
        [[example]]
        rule = "may_jump"
        paragraph = "7.1"
        facts = { distance = 12.5, frog = { tired = true }, ground = "GRASS" }
        result = true

        [[example]]
        rule = "may_jump"
        paragraph = "7.2"
        facts = { distance = 5, frog = { tired = false }, ground = "SWAMP" }
        result = false
        """,
    "rules/pond/__init__.py": "",
    "rules/pond/limits.py": "MOST_FORCE = 10\n",
    "rules/pond/play.py": """
        from dataclasses import dataclass
        from enum import Enum, auto
        from fractions import Fraction
        from typing import Annotated

        from annotated_types import Ge, Interval, MaxLen, Unit

        from aswritten import Dice, JudgesCall, NotInText, question, reading, require, rule

        from .limits import MOST_FORCE

        Distance = Annotated[Fraction, Ge(0), Unit("cm")]
        Force = Annotated[int, Interval(ge=1, le=10)]
        Small = Annotated[int, Interval(ge=0, le=2)]
        Needed = Annotated[int, Interval(ge=2, le=6)]
        Depth = Annotated[Small, NotInText]
        Legs = Annotated[tuple[Distance, ...], MaxLen(3)]
        D6 = Annotated[int, Dice(1, 6)]
        TwoD6 = Annotated[int, Dice(2, 6)]

        class Ground(Enum):
            GRASS = auto()
            REEDS = auto()
            SWAMP = auto()

        @dataclass(frozen=True)
        class Frog:
            tired: bool
            size: Small = 1

        @question("pond:7.1")
        class Limit(Enum):
            INCLUDED = auto()
            EXCLUDED = auto()

        @question("pond:9.1")
        class Ties(Enum):
            FROG = auto()
            HERON = auto()

        @rule("pond:7.1")
        def reach(tired: bool) -> Distance:
            return Fraction(20 if tired else 30)

        @rule("pond:7.1", "pond:7.2")
        def may_jump(distance: Distance, frog: Frog, ground: Ground) -> bool:
            if ground is Ground.SWAMP:
                return False
            if reading(Limit) is Limit.EXCLUDED:
                return distance < reach(frog.tired)
            return distance <= reach(frog.tired)

        @rule("pond:8.2")
        def punch(force: Force) -> Force:
            return min(2 * force, MOST_FORCE)

        @rule("pond:8.1")
        def flies_caught(needed: Needed, rolls: Annotated[tuple[D6, ...], MaxLen(8)]) -> int:
            return sum(1 for roll in rolls if roll >= needed)

        @rule("pond:9.1")
        def caught(heron: TwoD6, frog: TwoD6) -> bool:
            return heron > frog or (heron == frog and reading(Ties) is Ties.HERON)

        @rule("pond:9.1")
        def lead(heron: D6, frog: D6, stride: Annotated[int, Ge(0), Unit("in")]) -> int:
            require(frog > heron)
            return frog - heron + stride

        @rule("pond:9.2")
        def hidden(ground: Ground, seen: Annotated[bool, JudgesCall], depth: Depth) -> bool:
            if ground is Ground.SWAMP:
                return depth > 1 and not seen
            return ground is Ground.REEDS and not seen

        @rule("pond:9.3")
        def weight(frogs: Annotated[tuple[Frog, ...], MaxLen(2)], rider: Frog | None = None) -> int:
            return sum(frog.size for frog in frogs) + (0 if rider is None or rider.tired else rider.size)

        @rule("pond:9.3")
        def trail(legs: Legs, over: frozenset[Ground], turn: tuple[bool, Small]) -> Fraction:
            return sum(legs, Fraction(0)) + len(over) + (turn[1] if turn[0] else 0)

        @rule("pond:9.3")
        def tangle(a: Small, b: Small, lucky: bool, bonus: Small | None, ground: Ground) -> int:
            require(a <= b or lucky)
            if ground is Ground.SWAMP:
                return a - a + (1 if reading(Ties) is Ties.HERON and reading(Limit) is Limit.EXCLUDED else 0)
            if ground is Ground.REEDS and reading(Ties) is Ties.HERON:
                return b
            return min(a * b, 2) if bonus is None else max(bonus, a)

        @rule("pond:9.3", unproved="It loops until it is done.")
        def halvings(size: Force, spare: bool) -> int:
            count = 0
            while size > 1:
                size, count = size // 2, count + 1
            return count

        @rule("pond:9.3")
        def share(frogs: Small) -> int:
            return 6 // frogs
        """,
}

RULING = """
    [[ruling]]
    question = "Limit"
    reading = "EXCLUDED"
    by = "Head judge"
    date = 2026-03-14
    why = "So wurde es immer gespielt."
    """

ERRATUM = """
    [[amendment]]
    id = "erratum.1"
    kind = "erratum"
    date = 2026-04-01
    author = "Rules committee"
    amends = "7.2"
    text = { en = "Tadpoles may leave the swamp." }
    """
