"""Finds, for an open question, a small situation in which its readings give different results."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from aswritten.authoring.declarations import Claim, Procedure, Question, Rule
from aswritten.authoring.run import run
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import show
from aswritten.compiler.program import Program, program_of
from aswritten.compiler.steps import procedure_terms
from aswritten.problems import Problem
from aswritten.prover import findings
from aswritten.prover.findings import Evidence
from aswritten.prover.replay import chosen_readings, decoded
from aswritten.prover.verdicts import Parting, Verdict
from aswritten.solver.query import solve
from aswritten.terms.evaluate import substitute
from aswritten.terms.terms import Term, and_, const, eq, not_, or_

Found = tuple[Rule, Evidence] | Problem | None
"""None where only a step shows it, or a rule that may consult the question has no verdict."""


def find_parting(verdicts: Mapping[str, Verdict], question: Question) -> Found:
    rules = [each for each in verdicts.values() if isinstance(each.subject, Rule)]
    consulting = [each for each in rules if question in each.questions]
    # The rule that asks the question itself, on the question's own paragraph, shows it best.
    consulting.sort(key=lambda each: (len(each.reaches), not set(question.cites) & set(each.paragraphs)))
    undecided = ""
    for verdict in consulting:
        rule = verdict.subject
        assert isinstance(rule, Rule)
        try:
            program = program_of(rule)
            goals = _goals(program, question)
        except UnsupportedError as error:
            undecided = error.construct
            continue
        for goal in goals:
            answer = solve([program.domain, goal], small=True)
            if answer.status == "sat":
                facts = findings.facts_in(answer, program.inputs)
                return rule, Evidence(facts, findings.readings_in(answer, program.readings))
        undecided = answer.why or undecided
    procedures = [each for each in verdicts.values() if each.subject.kind == "procedure"]
    if any(question in each.questions and _parts_a_step(each, question) for each in procedures):
        return None
    own = [each for each in (*rules, *procedures) if each.subject.book == question.book]
    if any(each.status in ("unsupported", "unproved", "fault") for each in own) and not consulting:
        return None
    if undecided:
        message = f"It is not known whether {question.name} can change a result. {undecided}"
        return Problem(question.place, message, "Consult the question in a smaller rule.")
    cause = "its readings give every rule the same result" if consulting else "no rule consults it"
    remedy = f"Let a rule turn on reading({question.short_name}), or make it a note on its paragraph."
    return Problem(question.place, f"The question {question.name} never matters: {cause}.", remedy)


def _parts_a_step(verdict: Verdict, question: Question) -> bool:
    assert isinstance(verdict.subject, Claim) and isinstance(verdict.subject.machine, Procedure)
    terms = procedure_terms(verdict.subject.machine)
    programs = (part.program for part in terms.parts if question in part.program.readings)
    return any(
        solve([terms.typed, each.domain, _goals(each, question)[-1]]).status != "unsat" for each in programs
    )


def _goals(program: Program, question: Question) -> list[Term]:
    """Return the goals, best first: all readings differ, two differ, or the rule applies under only one."""
    roots = [program.fails, program.applies, *program.result]
    variable = program.readings[question]
    versions = [substitute(roots, {variable: const(index)}) for index in range(len(question.readings))]
    sound = and_(*(not_(version[0]) for version in versions))

    def differ(a: Sequence[Term], b: Sequence[Term]) -> Term:
        return and_(a[1], b[1], not_(and_(*map(eq, a[2:], b[2:]))))

    pairs = list(combinations(versions, 2))
    every, some = and_(*(differ(*pair) for pair in pairs)), or_(*(differ(*pair) for pair in pairs))
    applying = or_(*(not_(eq(a[1], b[1])) for a, b in pairs))
    return list(dict.fromkeys(and_(sound, goal) for goal in (every, some, or_(some, applying))))


def replay_parting(question: Question, rule: Rule, evidence: Evidence) -> Parting | Problem:
    facts = decoded(rule.signature, evidence.facts)
    others = [
        each
        for each in chosen_readings(evidence)
        if type(each) is not question.readings and each is not next(iter(type(each)))
    ]
    runs = {reading: run(rule, facts, [reading, *others]) for reading in question.readings}
    if len({(each.applies, show(each.value)) for each in runs.values()}) < 2:
        message = f"The solver's situation for {question.name} behaves otherwise in CPython."
        return Problem(question.place, message, "This is a fault of aswritten. Please report it.")
    return Parting(question, rule, facts, runs, tuple(others))
