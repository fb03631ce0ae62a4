"""`cite`, and `ask` with full facts, against a bare start of Python. The cache is warm."""

import sys
from statistics import median

from benchmarks.harness import ASWRITTEN, SHARED, Row, cost

_BARE = [sys.executable, "-c", "pass"]
CALLS = {
    "`cite` by id": "cite assault:spezialwaffen.1",
    "`cite` with a whole question": "cite Darf mein Trupp nach dem Schuss mit schweren Waffen angreifen?",
    "`ask`, one step": "ask assault.power_fist_strength strength=6",
    "`ask`, many steps and an open question": (
        "ask tunnels.may_pass model=SUPER_HEAVY width=6cm skimmer=no burrows=no collapsed=no"
    ),
}


def measure() -> list[Row]:
    variables = {"ASWRITTEN_SOURCES": str(SHARED / "sources"), "PYTHONDONTWRITEBYTECODE": ""}
    rows = []
    for what, call in CALLS.items():
        command = [*ASWRITTEN, *call.split()]
        cost(command, variables=variables, repeat=1)
        # In turns, so that a busy moment slows both.
        pairs = [
            [cost(each, variables=variables, repeat=1).seconds for each in (command, _BARE)]
            for _ in range(15)
        ]
        seconds, bare = map(median, zip(*pairs))
        rows.append(Row(f"{what}, against a bare Python start", seconds, bare, "s", 25))
    return rows
