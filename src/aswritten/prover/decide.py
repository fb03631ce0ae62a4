"""Gives each rule and claim its verdict: the solver decides, and CPython replays what it found.

A proof is kept under the fingerprint of all that its function can read. Where that has changed, the function
is translated again, and the solver is asked only the queries that it has not answered before.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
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
from aswritten.prover.kept_steps import Systems
from aswritten.prover.machine_claims import decide_play
from aswritten.prover.refusals import refusals_of
from aswritten.prover.replay import chosen_readings, decoded, replay
from aswritten.prover.verdicts import Case, Verdict
from aswritten.runtime.cache import Cache, digest
from aswritten.runtime.process_pool import cores, run_jobs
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
    systems = Systems(cache if obligations is None else None, fingerprints)
    found: dict[Subject, Finding] = {}
    waiting = sorted(_with_lemmas(subjects), key=lambda each: len(_lemmas(each)))
    prints = {each: fingerprints.of(each) for each in waiting if cache and obligations is None}

    def key_of(subject: Subject) -> str | None:
        known, lemmas = prints.get(subject), (found[each].status for each in _lemmas(subject))
        return digest("finding", solver, known.digest, *lemmas) if known else None

    def recalled(subject: Subject) -> Finding | None:
        key, live = key_of(subject), _declarations(prints.get(subject))
        return Cache(cache).recall(key, classes=_KEPT, live=live) if key else None

    def decide(job: Sequence[Subject]) -> list[Finding]:
        for each in job:
            kept = recalled(each)
            found[each] = finding = kept or _decide(found, cache, systems, obligations is not None, each)
            if not kept and finding.status == "proved" and (key := key_of(each)):
                Cache(cache).keep(key, finding, live=_declarations(prints[each]))
        return [found[each] for each in job]

    def lost(job: Sequence[Subject]) -> list[Finding]:
        # Of several claims, each gets another try on its own.
        return [_lost(job[0])] if len(job) == 1 else []

    for subject in waiting:
        if _is_ready(subject, found) and (kept := recalled(subject)):
            found[subject] = kept
    together = True
    while waiting := [each for each in waiting if each not in found]:
        jobs, together = _jobs(waiting, found, together), False
        results = run_jobs(decide, jobs, progress="Proving", lost=lost) if parallel else map(decide, jobs)
        for job, decided in zip(jobs, results):
            found.update(zip(job, decided))
    if obligations is not None:
        obligations.update({subject.name: finding.obligations for subject, finding in found.items()})
    verdicts = [_verdict(subject, found[subject]) for subject in subjects]
    for verdict in verdicts:
        if fingerprint := prints.get(verdict.subject):
            verdict.digest, verdict.reads = fingerprint.digest, frozenset(fingerprint.declarations)
    return verdicts


def _is_ready(subject: Subject, found: Mapping[Subject, Finding]) -> bool:
    return all(lemma in found for lemma in _lemmas(subject))


def _jobs(
    waiting: Sequence[Subject], found: Mapping[Subject, Finding], together: bool
) -> list[list[Subject]]:
    """Return what can be decided now, machines first. `waiting` has each lemma before what it serves.

    The claims of a machine share a job, which compiles it once, unless that would leave cores idle.
    """
    shared: dict[object, list[Subject]] = {}
    for each in waiting:
        shared.setdefault((isinstance(each, Claim) and each.machine) or each, []).append(each)
    jobs = list(shared.values())
    if not together or len(jobs) < 2 * cores():
        jobs = [[each] for each in waiting if _is_ready(each, found)]
    return sorted(jobs, key=lambda job: not (isinstance(job[0], Claim) and job[0].machine))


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


def _decide(
    found: dict[Subject, Finding], cache: Path | None, systems: Systems, record: bool, subject: Subject
) -> Finding:
    finding = Finding("unknown")
    try:
        if isinstance(subject, Rule) and subject.unproved is not None:
            subject.signature  # noqa: B018 - it is still tested, which takes its types.
            return Finding("unproved", reason=Problem(subject.place, subject.unproved, ""))
        with answers_kept_in(cache), recording(finding.obligations if record else None):
            if isinstance(subject, Claim) and subject.machine:
                lemmas = [each for each in _lemmas(subject) if found[each].status == "proved"]
                decide_play(subject, lemmas, finding, systems)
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
