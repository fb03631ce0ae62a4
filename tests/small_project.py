"""A small trilingual project for the upkeep tests."""

import subprocess

from support import write_files


def _entry(name, line):
    heading = "Sprünge" if name.startswith("jumps") else "Gruß"
    return (
        f'[[paragraph]]\nid = "{name}"\nheading = "{heading}"\nline = {line}\n'
        f'words = 5\nsigns = 1\nfingerprint = "{line:020}"\n'
    )


FILES = {
    "specs/pond/book.toml": """
        format = 1
        title = "Teich"
        language = "de"
        languages = ["de", "en"]
        complete = true
    """,
    "specs/pond/index.toml": "format = 1\n" + _entry("hello.1", 2) + _entry("jumps.1", 5),
    "specs/pond/paragraphs.toml": """
        ["hello.1"]
        no_rule = "flavour"
        de = "Eine Begrüßung."
        en = "A greeting."

        ["jumps.1"]
        de = "Ein Frosch springt 3 Felder, im Schilf -1."
        en = "A frog jumps 3 squares, -1 in reeds."
    """,
    "specs/pond/labels.toml": """
        [book]
        title = { en = "Pond" }
        [headings]
        "Gruß" = { en = "Greeting" }
        "Sprünge" = { en = "Jumps" }
        [rules]
        reach = { de = "Sprungweite", en = "Reach" }
        [facts]
        ground = { de = "Boden", en = "ground" }
        [values]
        Ground.BANK = { de = "Ufer", en = "bank" }
        Ground.REEDS = { de = "Schilf", en = "reeds" }
        [claims]
        never_far = { de = "Kein Sprung geht weiter als 3 Felder." }
        [summaries]
        reach = { de = "Wie weit ein Frosch springt." }
    """,
    "specs/pond/examples/jumps.toml": """
        [[example]]
        rule = "reach"
        paragraph = "jumps.1"
        facts = { ground = "BANK" }
        result = 3
    """,
    "rules/pond/__init__.py": "",
    "rules/pond/jumps.py": '''
        from enum import Enum, auto

        from aswritten import rule

        FULL_JUMP = 3


        class Ground(Enum):
            BANK = auto()
            REEDS = auto()


        @rule("pond:jumps.1")
        def reach(ground: Ground) -> int:
            """How far a frog jumps."""
            return FULL_JUMP - 1 if ground is Ground.REEDS else FULL_JUMP
    ''',
    "proofs/pond/__init__.py": "",
    "proofs/pond/jumps.py": '''
        from aswritten import invariant
        from rules.pond.jumps import Ground, reach


        @invariant
        def never_far(ground: Ground) -> bool:
            """No jump goes further than 3 squares."""
            return reach(ground) <= 3
    ''',
}


def make_pond(folder, **replaced):
    return write_files(folder, {name: text.rstrip(" ") for name, text in (FILES | replaced).items()})


def git(folder, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *map(str, words)], cwd=folder, check=True, capture_output=True)


def commit(folder):
    git(folder, "init")
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Rules")


def snapshot(folder):
    """Every file's content, less caches."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file: file.read_bytes() for file in files if ".aswritten_cache" not in file.parts}
