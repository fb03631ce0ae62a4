"""Generates a game whose rules read a table of units, from a CSV file or from constants."""

import random
from pathlib import Path

_ROLES = ("LEADER", "CORE", "CORE", "ELITE", "SUPPORT")
_HEAD = """
import csv
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

Role = Enum("Role", "LEADER CORE ELITE SUPPORT")
Faction = Enum("Faction", "NORTH EAST SOUTH WEST")


@dataclass(frozen=True)
class Profile:
    faction: Faction
    role: Role
    points: int
    smallest: int
    largest: int
    strength: int
    toughness: int
"""
_FROM_CSV = """
with Path(__file__).with_name("units.csv").open(encoding="utf-8") as file:
    ROWS = list(csv.reader(file))
Unit = Enum("Unit", [row[0] for row in ROWS])
PROFILES = {
    Unit[name]: Profile(Faction[faction], Role[role], *map(int, numbers))
    for name, faction, role, *numbers in ROWS
}
"""
_RULES = '''
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval, MaxLen

from aswritten import rule
from rules.army.units import PROFILES, Role, Unit


@dataclass(frozen=True)
class Entry:
    unit: Unit
    models: Annotated[int, Interval(ge=1, le=20)]


Army = Annotated[tuple[Entry, ...], MaxLen(12)]
Limit = Annotated[int, Interval(ge=500, le=2000)]


@rule("army:lists.1")
def cost(entry: Entry) -> int:
    """What an entry costs."""
    return PROFILES[entry.unit].points * entry.models


@rule("army:lists.1")
def wounds_on(attacker: Unit, target: Unit) -> int:
    """The roll that wounds."""
    return min(6, max(2, 4 + PROFILES[target].toughness - PROFILES[attacker].strength))


@rule("army:lists.1")
def is_legal(army: Army, limit: Limit) -> bool:
    """Whether an army list is legal."""
    profiles = [PROFILES[entry.unit] for entry in army]
    leaders = sum(each.role is Role.LEADER for each in profiles)
    core = sum(each.role is Role.CORE for each in profiles)
    return (
        leaders == 1
        and core >= 2
        and all(each.faction is profiles[0].faction for each in profiles)
        and all(each.smallest <= entry.models <= each.largest for each, entry in zip(profiles, army))
        and limit - 50 <= sum(cost(entry) for entry in army) <= limit
    )
'''
_CLAIMS = '''
from aswritten import possible
from rules.army.lists import Army, Limit, is_legal


@possible
def some_list_is_legal(army: Army, limit: Limit) -> bool:
    """Some army list is legal."""
    return is_legal(army, limit)
'''
_INDEX = """
format = 1
[[paragraph]]
id = "lists.1"
heading = "Lists"
line = 1
words = 5
signs = 1
fingerprint = "00000000000000000001"
"""


def write_game(folder: Path, units: int, *, as_constants: bool) -> Path:
    rows = [_row(random.Random(n), n) for n in range(units)]
    lines = [
        f"    Unit.{name}: Profile(Faction.{a}, Role.{b}, {', '.join(rest)})," for name, a, b, *rest in rows
    ]
    names = " ".join(row[0] for row in rows)
    constants = "\n".join(["", f'Unit = Enum("Unit", "{names}")', "PROFILES = {", *lines, "}", ""])
    files = {
        "specs/army/book.toml": 'format = 1\ntitle = "Army"\nlanguage = "en"\n',
        "specs/army/index.toml": _INDEX,
        "rules/army/__init__.py": "",
        "rules/army/units.csv": "".join(",".join(row) + "\n" for row in rows),
        "rules/army/units.py": _HEAD + (constants if as_constants else _FROM_CSV),
        "rules/army/lists.py": _RULES,
        "proofs/army/__init__.py": "",
        "proofs/army/lists.py": _CLAIMS,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text.lstrip("\n"), "utf-8")
    return folder


def _row(chance: random.Random, n: int) -> list[str]:
    role = _ROLES[n % len(_ROLES)]
    smallest = 1 if role == "LEADER" else chance.choice((3, 5, 10))
    points, largest = (
        (chance.randint(60, 200), 1) if role == "LEADER" else (chance.randint(6, 45), 2 * smallest)
    )
    numbers = points, smallest, largest, chance.randint(2, 8), chance.randint(2, 8)
    return [f"U{n}", ("NORTH", "EAST", "SOUTH", "WEST")[n % 4], role, *map(str, numbers)]
