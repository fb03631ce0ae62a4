"""The cache saves work, and never changes a verdict."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import aswritten, edit, write_files

from aswritten.project.code import load_lone_file
from aswritten.prover import decide
from aswritten.prover.code_digest import Fingerprints
from aswritten.solver import z3_backend

FILES = {
    "limits.py": """
        import json
        from dataclasses import dataclass, field
        from enum import Enum, IntEnum
        from pathlib import Path
        from typing import Annotated, NamedTuple
        from annotated_types import Interval
        from aswritten import question, reading, rule

        LIMIT = 7
        FROM_DISK = json.loads((Path(__file__).parent / "bonus.json").read_text())
        Level = Annotated[int, Interval(ge=0, le=3)]

        class Size(IntEnum):
            SMALL = 0
            LARGE = 1

        @question()
        class Edge(Enum):
            ROUND = 0
            SQUARE = -1

        TABLE = {Size.SMALL: (0, 0), Size.LARGE: (0, 1)}

        def nothing():
            return 0

        @dataclass(frozen=True)
        class Base:
            def inherited(self):
                return 0 + 0

        @dataclass(frozen=True)
        class Gear(Base):
            wear: int = 0
            made: int = field(default_factory=nothing)

            @property
            def extra(self):
                return self.wear * 1

        class Pair(NamedTuple):
            left: int = 0

        def adding(amount):
            def add(number, more=0, *, most=0):
                return number + amount + more + most
            return add

        unchanged = adding(0)

        @rule()
        def total(level: Level, size: Size) -> int:
            gear = Gear()
            zero = gear.extra + gear.made + gear.inherited() + Pair().left + FROM_DISK + reading(Edge).value
            return unchanged(min(level * 3, LIMIT) + zero + TABLE[size][1] - 1 + size - 1 + abs(1))
    """,
    "bonus.json": "0",
    "claims.py": """
        from aswritten import invariant
        from limits import Level, Size, total

        @invariant
        def at_most_eight(level: Level, size: Size) -> bool:
            return total(level, size) <= 8

        @invariant
        def unrelated(a: int, b: int) -> bool:
            return max(a, b) + min(a, b) == a + b
    """,
}


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path, FILES)


def statuses(folder):
    code = load_lone_file(folder / "claims.py")
    assert not code.problems
    verdicts = decide.prove(list(code.checked.values()), cache=folder / "cache", parallel=False)
    return [verdict.status for verdict in verdicts]


@pytest.fixture
def work(monkeypatch):
    """The names that are translated, and "z3" for each query."""
    done = []
    check, function = z3_backend.check, decide.decide_function
    monkeypatch.setattr(z3_backend, "check", lambda *given: done.append("z3") or check(*given))
    monkeypatch.setattr(
        decide, "decide_function", lambda it, into: done.append(it.name) or function(it, into)
    )
    return done


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("limits.py", "LIMIT = 7", "LIMIT = 8"),
        ("limits.py", "LARGE = 1", "LARGE = 2"),
        ("limits.py", "SQUARE = -1", "SQUARE = +1"),
        ("limits.py", "(0, 1)}", "(0, 2)}"),
        ("limits.py", "wear: int = 0", "wear: int = 1"),
        ("limits.py", "left: int = 0", "left: int = 1"),
        ("limits.py", "return 0\n", "return 1\n"),
        ("limits.py", "0 + 0", "0 + 1"),
        ("limits.py", "wear * 1", "wear + 1"),
        ("limits.py", "adding(0)", "adding(1)"),
        ("limits.py", "more=0", "more=1"),
        ("limits.py", "most=0", "most=1"),
        ("limits.py", "-> int:", "-> Level:"),
        ("limits.py", "level: Level,", "level: Size,"),
        ("limits.py", "LIMIT = 7", "LIMIT = 7; min = max"),
        ("claims.py", "(level: Level,", "(level: int,"),
        ("bonus.json", "0", "1"),
    ],
)
def test_any_change_that_a_claim_can_read_is_seen(folder, file, old, new):
    assert statuses(folder) == ["proved", "proved"]
    before = (folder / file).stat()
    edit(folder / file, old, new)
    os.utime(folder / file, ns=(before.st_atime_ns, before.st_mtime_ns))
    # A process keeps modules whose files are unchanged, so data that they read needs a fresh start.
    edit(folder / "claims.py", "from aswritten", "from  aswritten")
    assert statuses(folder) == ["refuted", "proved"]


def test_an_edit_redoes_only_what_it_reaches(folder, work):
    statuses(folder)
    assert work == ["at_most_eight", "z3", "unrelated", "z3"]
    work.clear()
    statuses(folder)
    assert work == []
    edit(folder / "limits.py", "0 + 0", "0 - 0")
    assert (statuses(folder), work) == (["proved", "proved"], ["at_most_eight"])


def test_another_solver_version_proves_afresh(folder, work, monkeypatch):
    statuses(folder)
    monkeypatch.setattr(z3_backend, "VERSION", "another")
    statuses(folder)
    assert work.count("z3") == 4


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"\xff" + data,
     lambda data: data.replace(b"\x03sat", b"\x05unsat")],
)  # fmt: skip
def test_a_damaged_entry_is_redone(folder, damage):
    edit(folder / "limits.py", "LIMIT = 7", "LIMIT = 8")
    assert statuses(folder) == ["refuted", "proved"]
    entries = [each for each in (folder / "cache" / "entries").rglob("*") if each.is_file()]
    changed = [
        each.write_bytes(damage(data)) for each in entries if damage(data := each.read_bytes()) != data
    ]
    assert changed
    assert statuses(folder) == ["refuted", "proved"]


def test_an_entry_under_another_name_is_not_believed(folder):
    edit(folder / "limits.py", "LIMIT = 7", "LIMIT = 8")
    statuses(folder)
    entries = [each for each in (folder / "cache" / "entries").rglob("*") if each.is_file()]
    proof = next(data for each in entries if b"unsat" in (data := each.read_bytes()))
    for each in entries:
        each.write_bytes(proof)
    assert statuses(folder) == ["refuted", "proved"]


def test_runs_at_once_agree(folder):
    def run(_):
        return aswritten("prove", "claims.py", "--json", cwd=folder, ASWRITTEN_CACHE=folder / "cache").json

    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(run, range(4))
    assert first["ok"] and others == [first] * 3


def test_a_class_that_is_refused_has_no_fingerprint(folder):
    edit(folder / "limits.py", "wear: int = 0", "wear: int = 0; worn: InitVar[int] = 0")
    edit(folder / "limits.py", "import dataclass,", "import InitVar, dataclass,")
    assert statuses(folder) == ["unsupported", "proved"]


def test_a_quoted_type_means_its_own_modules(tmp_path):
    module = """
        from typing import Annotated, Optional
        from annotated_types import Le
        from aswritten import invariant
        Level = Annotated[int, Le(%d)]
        @invariant
        def low(level: Optional["Level"]) -> bool:
            return level is None or level <= 3
    """
    assert statuses(write_files(tmp_path / "a", {"claims.py": module % 3})) == ["proved"]
    assert statuses(write_files(tmp_path / "b", {"claims.py": module % 4})) == ["refuted"]


def test_questions_of_one_name_are_not_taken_for_one(tmp_path):
    module = """
        from enum import Enum
        from aswritten import question, reading
        @question()
        class Edge(Enum):
            ROUND = 0
            SQUARE = 1
        def edge() -> int:
            return reading(Edge).value
    """
    claims = """
        import one, other
        from aswritten import always, machine
        def wait(state: int) -> int:
            return state
        @always(machine(start=one.edge, steps=[wait]))
        def alike(state: int) -> bool:
            return state == other.edge()
    """
    write_files(tmp_path, {"one.py": module, "other.py": module, "claims.py": claims})
    assert statuses(tmp_path) == ["unsupported"]


def test_a_cache_that_cannot_be_written_costs_only_time(folder):
    (folder / "cache").write_text("a file, not a folder")
    assert statuses(folder) == ["proved", "proved"]


@pytest.mark.parametrize(("read", "is_kept"), [("limits.LIMIT", True), ('getattr(limits, "LIMIT")', False)])
def test_a_claim_that_reads_from_a_module_by_name(tmp_path, read, is_kept):
    claims = f"""
        import limits
        from aswritten import invariant

        @invariant
        def low() -> bool:
            return {read} < 8
    """

    def digest(limit):
        files = {"claims.py": claims, "limits.py": f"LIMIT = {limit}"}
        code = load_lone_file(write_files(tmp_path / str(limit), files) / "claims.py")
        found = Fingerprints().of(code.claims["low"])
        return found and found.digest

    first, second = digest(7), digest(8)
    assert (first and second and first != second) if is_kept else (first, second) == (None, None)
