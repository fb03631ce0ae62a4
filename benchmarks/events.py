"""What five small events add to one bundled book: each has a house rule, its amendment and a ruling."""

import json
import shutil
import tempfile
from pathlib import Path

from benchmarks.harness import ASWRITTEN, ROOT, Cost, Row, cost

_BOOK = "combat"
_EVENTS = [
    (
        "wear_after_repair(wear: Wear, specialisation: Specialisation, success: bool) -> Wear",
        "wear_after_repair(wear, specialisation + 1, success)",
        "FumbleRoll.NATURAL",
        5,
    ),
    (
        "wear_after_fumble(wear: Wear, wear_roll: D6) -> Wear",
        "wear_after_fumble(wear, min(wear_roll, 3))",
        "FumbleRoll.MODIFIED",
        2,
    ),
    (
        "weapon_destroyed(wear: Wear, as_found: bool = False) -> bool",
        "weapon_destroyed(max(wear - 2, 0), as_found)",
        "ThrownFumble.LIKE_MELEE_WEAPON",
        2,
    ),
    (
        "materials_used(success: bool) -> Stock",
        "materials_used(success) if success else 0",
        "FoundWornOut.DESTROYED",
        5,
    ),
    (
        "is_fumble(roll: Annotated[int, Ge(1)], modifier: int = 0) -> bool",
        "roll <= 2",
        "RepairMaterials.NEVER",
        1,
    ),
]
_SPEC = """\
title = "Event {number}"
[[amendment]]
id = "house.1"
kind = "house_rule"
date = 2026-03-01
author = "The organiser"
amends = "pech-und-verschleiss.{paragraph}"
text = "Weapons wear and are repaired in another way here."
[[ruling]]
question = "{question}"
reading = "{reading}"
by = "The organiser"
date = 2026-03-01
why = "It is quicker."
"""
_RULE = """\
from aswritten import rule
from rules.combat.fumbles import *
from rules.combat.repair import *

@rule("combat:house.1", replaces={name})
def new_{signature}:
    return {result}
"""


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        plain, busy = _book(Path(name, "plain")), _with_events(_book(Path(name, "busy")))
        (cold, warm), (usual_cold, usual_warm) = _checks(busy), _checks(plain)
        return [
            Row("`check` with five events, cold, against none", cold.seconds, usual_cold.seconds, "s", 1.5),
            Row("The same, warm", warm.seconds, usual_warm.seconds, "s", 1.5),
            Row("The size of the site with five events, against none", _size(busy), _size(plain), "MB", 1.5),
        ]


def _book(root: Path) -> Path:
    for part in ("specs", "rules", "proofs"):
        shutil.copytree(ROOT / part / _BOOK, root / part / _BOOK, ignore=shutil.ignore_patterns("events"))
    return root


def _with_events(root: Path) -> Path:
    """Each event gives up whatever it breaks."""
    specs, rules = root / "specs" / _BOOK / "events", root / "rules" / _BOOK / "events"
    specs.mkdir()
    rules.mkdir()
    for number, (signature, result, ruling, paragraph) in enumerate(_EVENTS):
        question, reading = ruling.split(".")
        (specs / f"e{number}.toml").write_text(
            _SPEC.format(number=number, question=question, reading=reading, paragraph=paragraph)
        )
        name = signature.partition("(")[0]
        (rules / f"e{number}.py").write_text(_RULE.format(name=name, signature=signature, result=result))
    for event in json.loads(cost((*ASWRITTEN, "check", "--json"), cwd=root, repeat=1, exit_code=None).output)[
        "events"
    ]:
        broken = [each["name"] for each in event["claims"] if each["status"] != "proved"]
        file = specs / f"{event['id']}.toml"
        file.write_text(f"gives_up = {json.dumps(broken)}\n{file.read_text()}")
    return root


def _checks(root: Path) -> tuple[Cost, Cost]:
    command, cache = (*ASWRITTEN, "check"), root / ".aswritten_cache"
    cold = cost(command, cwd=root, before=lambda: shutil.rmtree(cache, ignore_errors=True))
    return cold, cost(command, cwd=root)


def _size(root: Path) -> float:
    cost((*ASWRITTEN, "site"), cwd=root, repeat=1)
    return sum(each.stat().st_size for each in (root / "build" / "site").rglob("*") if each.is_file()) / 1e6
