"""`cite`, and `ask` with full facts, against a bare start of Python. The cache is warm."""

import sys

from benchmarks.harness import ASWRITTEN, SHARED, Row, cost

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
        bare = cost([sys.executable, "-c", "pass"], repeat=15).seconds
        seconds = cost(command, variables=variables, repeat=9).seconds
        rows.append(Row(f"{what}, against a bare Python start", seconds, bare, "s", 25))
    return rows
