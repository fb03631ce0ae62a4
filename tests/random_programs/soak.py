"""Runs many random programs, and prints the counts for each family."""

import argparse
import os
import sys
import traceback
from collections import defaultdict

from aswritten.runtime.process_pool import run_jobs
from random_programs.families import FAMILIES, Tally, hold_family

CHUNK = 50
SEEDS_APART = 1_000_000


def _hold_chunk(chunk):
    started = sum(os.times()[:4])
    try:
        tally = hold_family(*chunk)
    except Exception:
        # One chunk that cannot be written or loaded must not cost the results of the others.
        name, seeds = chunk
        tally = Tally(disagreements={seeds[0]: f"{name}, seeds {list(seeds)}:\n{traceback.format_exc()}"})
    tally.seconds = sum(os.times()[:4]) - started
    for each in tally.disagreements.values():
        print(each, flush=True)
    return tally


def _lost(chunk):
    name, [seed] = chunk
    print(report := f"{name}, seed {seed}: its process ended.", flush=True)
    return Tally(disagreements={seed: report})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=f"only these, of {', '.join(FAMILIES)}")
    parser.add_argument("--part", default="1/1", metavar="K/N", help="only the Kth of N equal parts")
    parser.add_argument("--seed", type=int, help="only the program that a disagreement names")
    arguments = parser.parse_args()
    if unknown := set(arguments.families) - set(FAMILIES):
        parser.error(f"there is no family {unknown.pop()}")
    part, parts = map(int, arguments.part.split("/"))
    first, chunks = int(os.environ.get("SOAK_SEED", "1")) * SEEDS_APART, []
    for name in arguments.families or FAMILIES:
        seeds = range(first, first + FAMILIES[name].soak)[part - 1 :: parts]
        seeds = seeds if arguments.seed is None else [arguments.seed]
        chunks += [(name, seeds[start : start + CHUNK]) for start in range(0, len(seeds), CHUNK)]

    tallies = defaultdict(Tally)
    found = run_jobs(_hold_chunk, chunks, lost=lambda _: None)
    # Z3 can end a process that is out of memory. The programs of its chunk then run one by one.
    singly = [(name, [seed]) for (name, seeds), tally in zip(chunks, found) if not tally for seed in seeds]
    for (name, _), tally in zip(chunks + singly, found + run_jobs(_hold_chunk, singly, lost=_lost)):
        tallies[name].add(tally or Tally())
    return _report(tallies, with_floors=arguments.seed is None)


def _report(tallies, with_floors):
    """Prints the table, and gives the exit code."""
    row = "{:15}{:>8}{:>10}{:>9}{:>9}{:>10}{:>8}  {}".format
    print(row("family", "run", "distinct", "decided", "refused", "disagree", "CPU s", "statuses"))
    rows, failed = [], False
    for name, it in tallies.items():
        rows.append(
            (it.run, len(it.digests), it.decided, it.refused, len(it.disagreements), round(it.seconds))
        )
        print(row(name, *rows[-1], ", ".join(f"{n} {status}" for status, n in it.statuses.most_common())))
        if missed := with_floors and it.below(FAMILIES[name].floors):
            print(f"  It is below its floors: {missed}")
        failed |= bool(missed or it.disagreements)
    print(row("all", *map(sum, zip(*rows)), ""))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
