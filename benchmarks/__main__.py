"""`python -m benchmarks [NAME…]` prints each ratio beside its target, and exits 1 on a miss."""

import sys
from importlib import import_module
from math import isfinite

NAMES = (
    "proving",
    "first_drafts",
    "large_tables",
    "battles",
    "answering",
    "odds",
    "odds_in_browser",
    "importing",
    "typesetting",
    "publishing",
    "whole_book",
    "events",
    "editing",
    "stepping",
)

missed = False
print("| What | Measured | Against | Ratio | Target |\n|---|---|---|---|---|")
for name in sys.argv[1:] or NAMES:
    for row in import_module(f"benchmarks.{name}").measure():
        met = row.ratio <= row.at_most
        missed |= not met
        target = f"at most {row.at_most:g}" if isfinite(row.at_most) else "none"
        print(
            f"| {row.what} | {row.measured:.3g} {row.unit} | {row.against:.3g} {row.unit} "
            f"| {row.ratio:.3g} | {target}{'' if met else ': MISSED'} |",
            flush=True,
        )
raise SystemExit(missed)
