"""Warns of a procedure's dead ends, and of its steps that name no paragraph."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from aswritten.authoring.declarations import Procedure
from aswritten.authoring.values import show, show_facts
from aswritten.compiler.ground_terms import deciding_terms
from aswritten.compiler.steps import procedure_terms
from aswritten.problems import Problem
from aswritten.prover.dead_ends import dead_end
from aswritten.prover.findings import UndecidedError
from aswritten.prover.kept_steps import Systems
from aswritten.prover.replay import chosen_readings, play_of
from aswritten.prover.verdicts import Verdict
from aswritten.runtime.cache import Cache, digest
from aswritten.runtime.process_pool import LOST, run_jobs
from aswritten.solver.query import solve


def procedure_warnings(
    procedures: Sequence[Procedure],
    verdicts: Mapping[str, Verdict],
    amended: Mapping[str, str],
    cache: Path | None,
) -> list[Problem]:
    keys: dict[Procedure, str | None] = {}
    for procedure in (each for each in procedures if verdicts[each.name].status == "proved"):
        found = verdicts[procedure.name].digest
        key = found and digest("procedure", found, *procedure.cites, *sorted(map(str, amended.items())))
        if not (key and Cache(cache).recall(key)):
            keys[procedure] = key
    results = run_jobs(
        partial(_warnings, verdicts, amended, Systems(cache)),
        list(keys),
        progress="Looking for dead ends",
        lost=lambda each: [_undecided(each, LOST)],
    )
    for key, warnings in zip(keys.values(), results):
        if key and not warnings:
            Cache(cache).keep(key, True)
    return [each for warnings in results for each in warnings]


def _warnings(
    verdicts: Mapping[str, Verdict], amended: Mapping[str, str], systems: Systems, procedure: Procedure
) -> list[Problem]:
    return [*_unmarked_steps(procedure, amended), *_dead_end(procedure, systems, verdicts)]


def _unmarked_steps(procedure: Procedure, amended: Mapping[str, str]) -> Iterator[Problem]:
    terms = procedure_terms(procedure)
    for part in (terms.start, *terms.steps.values()):
        unmarked = deciding_terms(part.step, part.program, amended).unmarked
        if solve([terms.typed, part.program.domain, part.program.applies, unmarked]).status != "unsat":
            message = (
                f"No mark says which of the citations of {procedure.name} decides {part.step.short_name}."
            )
            yield Problem(
                part.step.place, message, 'Write because("book:paragraph") at its top.', warning=True
            )


def _dead_end(procedure: Procedure, systems: Systems, verdicts: Mapping[str, Verdict]) -> Iterator[Problem]:
    lemmas = [each for each in procedure.soundness.given if verdicts[each.name].status == "proved"]
    try:
        evidence = dead_end(procedure, systems.of(procedure), lemmas)
    except UndecidedError as error:
        yield _undecided(procedure, str(error))
        return
    if evidence and (play := play_of(procedure, evidence)):
        moves = ", ".join(f"{each.function.__name__}({show_facts(each.choices)})" for each in play)
        others = [
            f"{type(it).__name__}.{it.name}"
            for it in chosen_readings(evidence)
            if it is not next(iter(type(it)))
        ]
        under = f", under {', '.join(others)}" if others else ""
        message = (
            f"{procedure.name} can get stuck: after {moves}{under}, it is not over and no step is available. "
            f"The state is {show(play[-1].run.value)}."
        )
        remedy = "Add the step that follows, or let `until` be true there."
        yield Problem(procedure.place, message, remedy, warning=True)


def _undecided(procedure: Procedure, why: str) -> Problem:
    message = f"It is not known whether {procedure.name} can get stuck. {why}"
    remedy = "State with @always what holds in every state, or give each state that is not the end a step."
    return Problem(procedure.place, message, remedy, warning=True)
