"""The families of random programs: how each is written and checked, and how much of it must be decided."""

import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from random import Random
from unittest import mock

from aswritten.ask.evaluate import odds
from aswritten.prover import reachability
from aswritten.solver import query
from random_programs.chances import hold_chance, write_chance
from random_programs.declared_types import write_typed
from random_programs.dice_programs import hold_dice_program, write_dice_program
from random_programs.functions import write_function, write_machine
from random_programs.hold_answers import hold_ask, hold_odds
from random_programs.hold_changes import hold_diffs, hold_mutants
from random_programs.hold_marks import hold_marks, write_marked
from random_programs.hold_terms import hold_function
from random_programs.hold_types import hold_typed
from random_programs.hold_verdicts import hold_machine, hold_projects
from random_programs.mutation import write_mutation
from random_programs.projects import write_project, write_versions
from random_programs.surroundings import write_surroundings

REFUSED = ("unsupported", "unknown", "refused", "undecided")


@dataclass(frozen=True)
class Family:
    write: Callable
    """Gives a program, from a source of randomness and a suffix for its names."""
    hold: Callable
    """Gives the program's status, or fails an assertion."""
    floors: dict[str, float]
    """The least share of programs that are decided, and that have each named status."""
    sample: int
    """How many programs `make test` runs."""
    soak: int
    """How many programs `make soak` runs."""
    batched: bool = False
    """If so, `hold` takes all the programs, and gives for each a function that finishes its check."""


@dataclass
class Tally:
    statuses: Counter = field(default_factory=Counter)
    digests: set = field(default_factory=set)
    disagreements: dict = field(default_factory=dict)
    """A report on each, by its seed."""
    seconds: float = 0

    def add(self, other):
        self.statuses += other.statuses
        self.digests |= other.digests
        self.disagreements |= other.disagreements
        self.seconds += other.seconds

    @property
    def run(self):
        return self.statuses.total() + len(self.disagreements)

    @property
    def refused(self):
        return sum(self.statuses[each] for each in REFUSED)

    @property
    def decided(self):
        return self.statuses.total() - self.refused

    def below(self, floors):
        """The floors that it misses. Agreement means little if programs are refused or all alike."""
        counts = self.statuses + Counter(decided=self.decided, distinct=len(self.digests))
        return {
            name: each for name, each in {"distinct": 0.9, **floors}.items() if counts[name] < each * self.run
        }


def _write_finite_machine(random, tag):
    while "Share" in (text := write_machine(random)):
        pass
    return text


def _hold_by_visiting_states(text, random):
    """Machines this small get as far as the later methods only if the earlier ones give up."""
    plays = reachability._Plays.shortest_up_to
    with (
        mock.patch.object(reachability._Plays, "shortest_up_to", lambda it, _, budget: plays(it, 0, budget)),
        mock.patch.object(reachability, "_induction", lambda search: query.SolverAnswer("unknown")),
        mock.patch.object(reachability, "_HORN_BUDGET", 10),
    ):
        return hold_machine(text, random)


def _hold_by_plays_in_bits(text, random):
    with mock.patch.object(query, "_FIRST_SHARE", query.BUDGET // 10):
        return hold_machine(text, random)


def _hold_odds_by_terms(sources, random):
    with mock.patch.object(odds, "FEW_CASES", 0):
        return hold_odds(sources, random)


VERDICTS = {"decided": 0.9, "proved": 0.1, "refuted": 0.15}
FAMILIES = {
    "functions": Family(
        lambda random, _: write_function(random), hold_function, VERDICTS | {"decided": 0.97}, 250, 12_000
    ),
    "machines": Family(lambda random, _: write_machine(random), hold_machine, VERDICTS, 70, 1_200),
    "visited-states": Family(_write_finite_machine, _hold_by_visiting_states, VERDICTS, 25, 200),
    "plays-in-bits": Family(_write_finite_machine, _hold_by_plays_in_bits, VERDICTS, 25, 200),
    # Many of these change a global, or what they are going through, and are refused.
    "mutation": Family(
        lambda random, _: write_mutation(random),
        hold_function,
        VERDICTS | {"decided": 0.7, "refuted": 0.1},
        20,
        7_000,
    ),
    "types": Family(write_typed, hold_typed, VERDICTS | {"distinct": 0.7}, 120, 7_000),
    # Many of these are written to be refused.
    "surroundings": Family(
        lambda random, tag: write_surroundings(random, tag)[0],
        hold_projects,
        VERDICTS | {"decided": 0.55},
        200,
        74_000,
        batched=True,
    ),
    "ask": Family(write_project, hold_ask, {"decided": 0.75, "settled": 0.2, "needs_facts": 0.15}, 40, 1_200),
    "odds": Family(
        partial(write_project, with_dice=True), hold_odds, {"decided": 0.75, "uncertain": 0.25}, 30, 800
    ),
    "odds-by-terms": Family(
        partial(write_project, with_dice=True),
        _hold_odds_by_terms,
        {"decided": 0.75, "uncertain": 0.25},
        15,
        800,
    ),
    "dice": Family(write_dice_program, hold_dice_program, {"decided": 0.95, "uncertain": 0.6}, 60, 10_000),
    "chances": Family(write_chance, hold_chance, VERDICTS, 10, 400),
    "marks": Family(write_marked, hold_marks, {"decided": 0.9, "settled": 0.2, "text_silent": 0.05}, 20, 600),
    "diff": Family(
        write_versions,
        hold_diffs,
        {"decided": 0.75, "equivalent": 0.2, "differs": 0.15},
        20,
        600,
        batched=True,
    ),
    # A program counts once, with all its mutants, and is `equivalent` if one of them is.
    "mutate": Family(
        partial(write_project, may_fail=0), hold_mutants, {"decided": 0.6, "equivalent": 0.3}, 3, 60
    ),
}


def hold_family(name, seeds):
    """Writes and checks one program for each seed."""
    family, tally = FAMILIES[name], Tally()
    randoms = [Random(seed) for seed in seeds]
    programs = [family.write(random, f"_{seed}") for seed, random in zip(seeds, randoms)]
    checks = (
        family.hold(programs) if family.batched else map(partial(partial, family.hold), programs, randoms)
    )
    for seed, program, check in zip(seeds, programs, checks):
        text = _shown(program)
        tally.digests.add(sha256(text.replace(f"_{seed}", "").encode()).digest()[:8])
        try:
            tally.statuses[check()] += 1
        except Exception:
            tally.disagreements[seed] = f"{name}, seed {seed}:\n{text}\n{traceback.format_exc(-2)}"
    return tally


def _shown(program):
    if isinstance(program, tuple):
        return "\n".join(map(_shown, program))
    if isinstance(program, dict):
        return "\n".join(
            f"# {name}\n{text}" for name, text in program.items() if not name.endswith(".shared")
        )
    return program
