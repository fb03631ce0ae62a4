"""Decides claims about machines, and whether each step can ever be taken."""

from collections.abc import Sequence
from dataclasses import replace

from aswritten.authoring.declarations import Claim, Machine, Procedure
from aswritten.authoring.signatures import place_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.calls import need_distinct_names
from aswritten.compiler.machine import System, Transition, claim_program
from aswritten.compiler.program import Program
from aswritten.compiler.steps import procedure_terms
from aswritten.problems import Problem
from aswritten.prover import findings
from aswritten.prover.findings import Evidence, Finding, UndecidedError, decided
from aswritten.prover.kept_steps import Systems
from aswritten.prover.reachability import Search, Target, bound, is_reached, shortest_play
from aswritten.solver.query import recording, solve
from aswritten.terms.evaluate import substitute
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, not_, or_


def decide_play(claim: Claim, lemmas: Sequence[Claim], finding: Finding, systems: Systems) -> None:
    """Decide a claim about a machine. The lemmas must have been proved."""
    assert claim.machine is not None
    system = systems.of(claim.machine)
    if claim.kind == "procedure" and isinstance(claim.machine, Procedure) and claim.machine.readings:
        # Players may take the other readings too, so their code must be provable.
        terms = procedure_terms(claim.machine)
        for part in terms.parts:
            findings.settle_doubts(part.program, terms.typed)
    # A procedure claims nothing of its states, so its start stands in for the claim's program.
    program = system.start if claim.kind == "procedure" else _program(system, claim)
    readings = system.readings | program.readings
    finding.reaches = tuple(dict.fromkeys([*system.reaches, *program.reaches]))
    admitted = [system.start.domain, system.start.applies]
    finding.questions = findings.covered(
        readings, [*admitted, system.typed, system.typed_after, program.applies]
    )

    def search_for(condition: Term) -> Search:
        return Search(system, _target(system, claim, condition), readings)

    if decided(solve(admitted, purpose="premises")).status == "unsat":
        finding.status = "vacuous"
        message = f"No play can begin: no input meets the premises of {claim.machine.start.__name__}."
        finding.reason = Problem(place_of(claim.machine.start), message, "Loosen its `assume`.")
    elif claim.kind == "procedure":
        if not lemmas:
            finding.evidence = shortest_play(with_lemmas(search_for(FALSE), ()))
        finding.status = "refuted" if finding.evidence else "proved"
    elif claim.kind == "possible":
        _decide_possible(
            claim, search_for(and_(program.applies, not_(program.fails), program.result[0])), finding
        )
    else:
        search = with_lemmas(search_for(_wrong(program)), lemmas)
        finding.evidence = shortest_play(search)
        finding.status = "refuted" if finding.evidence else "proved"
        if not finding.evidence and _never_applies(claim, program, search_for(program.applies)):
            finding.status = "vacuous"
            message = "No play gets to anything that meets its premises, so it says nothing."
            finding.reason = Problem(
                claim.place, message, "Loosen its `assume`, or add the steps that lead there."
            )
        elif not finding.evidence and not program.reaches:
            anywhere = [system.typed, system.typed_after, _wrong(program)]
            finding.follows_from_types = solve(anywhere).status == "unsat"


def _program(system: System, claim: Claim) -> Program:
    program = claim_program(system, claim)
    findings.settle_doubts(program, system.typed, system.typed_after)
    return program


def _wrong(program: Program | Transition) -> Term:
    return or_(program.fails, and_(program.applies, not_(program.result[0])))


def _is_about_steps(claim: Claim) -> bool:
    return len(claim.signature.parameters) == 2


def _of_next(system: System, condition: Term) -> Term:
    return substitute([condition], bound(system.after, system.next))[0]


def _target(system: System, claim: Claim, condition: Term) -> Target:
    if _is_about_steps(claim):
        return Target(step=and_(system.moves, _of_next(system, condition)))
    return Target(state=condition)


def with_lemmas(search: Search, lemmas: Sequence[Claim]) -> Search:
    system, target = search.system, search.target
    if not lemmas:
        # A proved lemma has already shown that no start or step breaks.
        start = and_(system.start.domain, system.start.fails)
        return replace(search, target=replace(target, start=start, step=or_(target.step, system.breaks)))
    programs = {lemma: _program(system, lemma) for lemma in lemmas}
    need_distinct_names([*search.readings, *(key for each in programs.values() for key in each.readings)])
    of_states = [not_(_wrong(each)) for lemma, each in programs.items() if not _is_about_steps(lemma)]
    of_steps = [not_(_wrong(each)) for lemma, each in programs.items() if _is_about_steps(lemma)]
    return replace(
        search,
        readings={key: term for each in programs.values() for key, term in each.readings.items()}
        | search.readings,
        known_of_states=and_(*of_states),
        known_of_steps=_of_next(system, and_(*of_steps)),
    )


def _never_applies(claim: Claim, program: Program | Transition, search: Search) -> bool:
    if program.applies is TRUE and not _is_about_steps(claim):
        return False
    return not is_reached(search)


def _decide_possible(claim: Claim, search: Search, finding: Finding) -> None:
    evidence: Evidence | None = None
    if defaults := findings.defaults(search.readings):
        try:
            evidence = shortest_play(replace(search, only=and_(*defaults)), likely=True)
        except UndecidedError:
            evidence = None
    finding.evidence = evidence or shortest_play(search, likely=True)
    finding.status = "proved" if finding.evidence else "refuted"
    if not finding.evidence:
        remedy = "Loosen the claim, or state its opposite with @always."
        finding.reason = Problem(claim.place, "No play of any length gets there.", remedy)


def idle_step(machine: Machine, position: int, systems: Systems) -> Problem | None:
    """Report a step that no play can take, since it makes every claim weaker than it reads."""
    step = machine.steps[position]
    try:
        system = systems.of(machine)
        program = system.steps[position]
        taken = and_(eq(system.pick, const(position)), program.domain, program.applies)
        with recording(None):
            if is_reached(Search(system, Target(step=taken), system.readings)):
                return None
    except UnsupportedError:
        return None  # The machine's claims say why.
    except UndecidedError as error:
        message = f"It is not known whether the step {step.__name__} can ever be taken. {error}"
        return Problem(place_of(step), message, "Let `start` begin nearer to where the step is available.")
    message = f"The step {step.__name__} can never be taken: no play meets its `assume`."
    return Problem(place_of(step), message, "Loosen its `assume`, or remove it from the machine.")
