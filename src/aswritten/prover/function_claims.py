"""Decides a rule, an invariant, or a `possible` without a machine."""

from aswritten.authoring.declarations import Claim, Rule
from aswritten.compiler.program import Program, program_of
from aswritten.problems import Problem
from aswritten.prover import findings
from aswritten.prover.findings import Evidence, Finding, decided
from aswritten.solver.query import SolverAnswer, solve
from aswritten.terms.sorted_rows import without_swaps
from aswritten.terms.terms import Term, and_, not_, or_


def decide_function(subject: Rule | Claim, finding: Finding) -> None:
    program = program_of(subject)
    finding.reaches = program.reaches
    findings.settle_doubts(program)
    admitted = [program.domain, program.applies]
    finding.questions = findings.covered(program.readings, admitted)

    if subject.kind == "possible":
        goal = [*admitted, not_(program.fails), program.result[0]]
        answer = solve([*goal, *findings.defaults(program.readings)], small=True, purpose="witness")
        if answer.status != "sat" and program.readings:
            answer = solve(goal, small=True, purpose="witness")
        if decided(answer).status == "sat":
            finding.status, finding.evidence = "proved", _evidence(answer, program)
        else:
            remedy = "Loosen the claim, or state its opposite as an @invariant."
            finding.status = "refuted"
            finding.reason = Problem(subject.place, "No input makes it true, under any reading.", remedy)
        return

    wrong = program.fails
    if subject.kind == "invariant":
        wrong = or_(wrong, and_(program.applies, not_(program.result[0])))
    answer = _ruled_out(program, wrong) or decided(
        solve([program.domain, wrong], small=True, purpose="counterexample")
    )
    if answer.status == "sat":
        finding.status, finding.evidence = "refuted", _evidence(answer, program)
    elif decided(solve(admitted, purpose="premises")).status == "unsat":
        finding.status = "vacuous"
        message = "No input meets its types and premises, so it says nothing."
        finding.reason = Problem(
            subject.place, message, "Loosen its `assume` or `require`, or widen its types."
        )
    else:
        finding.status = "proved"
        finding.follows_from_types = subject.kind == "invariant" and not program.reaches


def _ruled_out(program: Program, condition: Term) -> SolverAnswer | None:
    """Try to show from the properties of its long sorts that no input meets the condition."""
    for weaker in without_swaps(and_(program.domain, condition), program.effects.sorts):
        if solve([weaker], hasty=True).status == "unsat":
            return solve([weaker], hasty=True, purpose="counterexample")
    return None


def _evidence(answer: SolverAnswer, program: Program) -> Evidence:
    return Evidence(findings.facts_in(answer, program.inputs), findings.readings_in(answer, program.readings))
