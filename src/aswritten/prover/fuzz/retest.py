"""Asks Hypothesis about verdicts, and lets a counterexample overrule them."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from aswritten.authoring.declarations import Question
from aswritten.problems import Problem
from aswritten.project.code import Code
from aswritten.prover.replay import replay
from aswritten.prover.verdicts import Verdict
from aswritten.runtime.cache import Cache, digest
from aswritten.runtime.process_pool import run_jobs

if TYPE_CHECKING:
    from aswritten.prover.fuzz.run_hypothesis import Opinion


def retest(
    verdicts: Sequence[Verdict],
    code: Code,
    cache_folder: Path | None,
    *,
    parallel: bool,
    usual: Mapping[str, Verdict] | None = None,
) -> None:
    """Under an event, what is proved again is tested on the inputs drawn for its `usual` verdict."""
    tester = f"hypothesis {version('hypothesis')}"
    keys: dict[str, str] = {}
    waiting = []
    for verdict in filter(_is_open, verdicts):
        name = verdict.subject.name
        # What is not decided could read anything, so it always runs.
        if verdict.status in ("proved", "refuted") and verdict.digest:
            keys[name] = digest(tester, verdict.digest)
            verdict.tested = Cache(cache_folder).recall(keys[name])
        if verdict.tested is None:
            waiting.append(verdict)
    if not waiting:
        return
    opinions = import_module("aswritten.prover.fuzz.run_hypothesis")

    def ask(verdict: Verdict) -> "Opinion | None":
        if parallel:
            opinions.keep_files_in(cache_folder)
        before = usual.get(verdict.subject.name) if usual and verdict.status == "proved" else None
        is_same = before and before.subject in (verdict.subject, getattr(verdict.subject, "replaces", None))
        draws = before.draws if before and is_same else None
        opinion: Opinion = opinions.opinion_on(verdict.subject, _questions(verdict, code), draws)
        return opinion

    results = (
        run_jobs(ask, waiting, progress="Testing", lost=lambda _: None) if parallel else map(ask, waiting)
    )
    for verdict, opinion in zip(waiting, results):
        _weigh(verdict, opinion, opinions.SECONDS)
        if opinion and opinion.evidence is None and verdict.subject.name in keys:
            Cache(cache_folder).keep(keys[verdict.subject.name], verdict.tested)


def _is_open(verdict: Verdict) -> bool:
    """Whether to test it: a replayed case needs no test, and unsupported code may never return."""
    return verdict.case is None and verdict.status in ("proved", "refuted", "unknown", "unproved")


def _questions(verdict: Verdict, code: Code) -> list[Question]:
    """Return the questions to vary. An unproved rule may consult any of its book's."""
    own = [each for each in code.questions.values() if each.book == verdict.subject.book]
    return list(dict.fromkeys([*verdict.questions, *(own if verdict.status == "unproved" else [])]))


def _weigh(verdict: Verdict, opinion: "Opinion | None", seconds: int) -> None:
    subject = verdict.subject
    if opinion is None:
        message = f"Running it in CPython was ended at the limit of {seconds} seconds, or for lack of memory."
        verdict.status = "unknown"
        verdict.reason = Problem(subject.place, message, "Look for a loop that does not end on some input.")
        return
    verdict.tested, verdict.draws = opinion.outcome, opinion.draws
    if opinion.evidence is None:
        return
    case = replay(subject, opinion.evidence)
    if case is None:
        verdict.status = "unknown"
        message = "It gave two different results for one input."
        verdict.reason = Problem(
            subject.place, message, "Take rolls and other changing things as parameters."
        )
        return
    contradicted = verdict.status in ("proved", "refuted")
    verdict.status, verdict.case, verdict.reason = "refuted", case, None
    if subject.kind == "possible":
        verdict.status, verdict.tested = "fault" if contradicted else "proved", "passed"
    if contradicted:
        message = "Hypothesis found this case, which the prover had ruled out."
        verdict.reason = Problem(
            subject.place, message, "That is a fault of aswritten too. Please report it."
        )
