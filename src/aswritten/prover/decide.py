"""Gives each rule and claim its verdict: the solver decides, and CPython replays what it found.

A proof is kept under the fingerprint of all that its function can read. Where that has changed, the function
is translated again, and the solver is asked only the queries that it has not answered before.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from importlib import import_module
from pathlib import Path

from aswritten.authoring.declarations import Claim, Question, Rule
from aswritten.authoring.run import Run
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.problems import Problem
from aswritten.prover import findings
from aswritten.prover.chance_claims import decide_chance
from aswritten.prover.code_digest import Fingerprint, Fingerprints
from aswritten.prover.findings import Finding, UndecidedError
from aswritten.prover.function_claims import decide_function
from aswritten.prover.machine_claims import decide_play
from aswritten.prover.refusals import refusals_of
from aswritten.prover.replay import chosen_readings, decoded, replay
from aswritten.prover.verdicts import Case, Verdict
from aswritten.runtime.cache import Cache, digest
from aswritten.runtime.process_pool import run_jobs
from aswritten.solver.query import Obligation, answers_kept_in, recording

Subject = Rule | Claim
_KEPT = (Finding, findings.Evidence, Fraction)


def prove(
    subjects: Sequence[Subject],
    *,
    cache: Path | None,
    parallel: bool = True,
    obligations: dict[str, list[Obligation]] | None = None,
) -> list[Verdict]:
    """Return a verdict for each subject. `obligations`, if given, receives its queries by its name."""
    # Once here, rather than in every worker.
    solver = import_module("aswritten.solver.z3_backend").VERSION
    fingerprints = Fingerprints()
    found: dict[Subject, Finding] = {}
    prints: dict[Subject, Fingerprint | None] = {}
    waiting = _with_lemmas(subjects)
    while waiting:
        ready = [each for each in waiting if all(lemma in found for lemma in _lemmas(each))]
        ready.sort(key=lambda each: not (isinstance(each, Claim) and each.machine))
        prints |= {each: fingerprints.of(each) for each in ready if cache and obligations is None}
        keys = {
            subject: digest(
                "finding", solver, each.digest, *(found[lemma].status for lemma in _lemmas(subject))
            )
            for subject in ready
            if (each := prints.get(subject))
        }
        for subject, key in keys.items():
            if kept := Cache(cache).recall(key, classes=_KEPT, live=_declarations(prints[subject])):
                found[subject] = kept
        ready = [each for each in ready if each not in found]
        decide = partial(_decide, found, cache, obligations is not None)
        results = run_jobs(decide, ready, progress="Proving", lost=_lost) if parallel else map(decide, ready)
        for subject, finding in zip(ready, results):
            found[subject] = finding
            if subject in keys and finding.status == "proved":
                Cache(cache).keep(keys[subject], finding, live=_declarations(prints[subject]))
        waiting = [each for each in waiting if each not in found]
    if obligations is not None:
        obligations.update({subject.name: finding.obligations for subject, finding in found.items()})
    verdicts = [_verdict(subject, found[subject]) for subject in subjects]
    for verdict in verdicts:
        if fingerprint := prints.get(verdict.subject):
            verdict.reads = frozenset(fingerprint.declarations)
    return verdicts


def _declarations(fingerprint: Fingerprint | None) -> Sequence[Rule | Question]:
    return fingerprint.declarations if fingerprint else ()


def _lemmas(subject: Subject) -> list[Claim]:
    """Return the lemmas that a claim is given, and their lemmas in turn."""
    found = list(subject.given) if isinstance(subject, Claim) else []
    for lemma in found:
        found += [each for each in lemma.given if each not in found]
    return found


def _with_lemmas(subjects: Sequence[Subject]) -> list[Subject]:
    return list(dict.fromkeys(each for subject in subjects for each in [subject, *_lemmas(subject)]))


def _decide(found: dict[Subject, Finding], cache: Path | None, record: bool, subject: Subject) -> Finding:
    finding = Finding("unknown")
    try:
        if isinstance(subject, Rule) and subject.unproved is not None:
            subject.signature  # noqa: B018 - it is still tested, which takes its types.
            return Finding("unproved", reason=Problem(subject.place, subject.unproved, ""))
        with answers_kept_in(cache), recording(finding.obligations if record else None):
            if isinstance(subject, Claim) and subject.machine:
                decide_play(
                    subject, [each for each in _lemmas(subject) if found[each].status == "proved"], finding
                )
            elif isinstance(subject, Claim) and subject.bounds:
                decide_chance(subject, finding)
            else:
                decide_function(subject, finding)
    except UnsupportedError as error:
        finding.refusals = refusals_of(subject, error)
        finding.status, finding.reason = "unsupported", finding.refusals[0]
    except UndecidedError as error:
        finding.status, finding.reason = "unknown", findings.unknown(subject, str(error))
    except MemoryError:
        return _lost(subject)
    except Exception as error:
        return Finding(
            "fault", reason=_fault(subject, f"The prover failed: {type(error).__name__}: {error}.")
        )
    return finding


def _lost(subject: Subject) -> Finding:
    why = "The solver's process was ended at the limit of its time or memory."
    return Finding("unknown", reason=findings.unknown(subject, why))


def _fault(subject: Subject, message: str) -> Problem:
    return Problem(subject.place, message, "This is a fault of aswritten, not a verdict. Please report it.")


def _verdict(subject: Subject, finding: Finding) -> Verdict:
    questions = {
        question: tuple(list(question.readings)[index] for index in kept)
        for question, kept in finding.questions.items()
    }
    verdict = Verdict(subject, finding.status, None, finding.reason, finding.reaches, questions)
    verdict.refusals = finding.refusals
    if finding.evidence and finding.chance is not None:
        facts, readings = (
            decoded(subject.signature, finding.evidence.facts),
            chosen_readings(finding.evidence),
        )
        verdict.case, verdict.chance = Case(facts, Run(), tuple(readings)), finding.chance
    elif finding.evidence and finding.status in ("proved", "refuted"):
        verdict.case = replay(subject, finding.evidence)
        if verdict.case is None:
            verdict.status = "fault"
            verdict.reason = _fault(subject, "The solver's example behaves otherwise in CPython.")
    if finding.follows_from_types:
        message = f"{subject.name} follows from its parameters' types alone."
        remedy = "Let it call a rule, or widen the types so that the claim is what holds the limit."
        verdict.warnings.append(Problem(subject.place, message, remedy, warning=True))
    return verdict
