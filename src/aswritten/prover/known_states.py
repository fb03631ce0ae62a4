"""What is known of every state that a play of a procedure reaches."""

from collections.abc import Container

from aswritten.authoring.declarations import Claim, Procedure
from aswritten.compiler.program import program_of
from aswritten.compiler.steps import procedure_terms
from aswritten.prover.reachability import bound
from aswritten.terms.evaluate import substitute
from aswritten.terms.terms import Term, and_, implies, not_


def state_claims(procedure: Procedure, proved: Container[str]) -> list[Claim]:
    """Return those of its proved `@always` claims that hold of each state, under every reading."""
    shape = procedure.moves[0].signature.result
    claims = () if procedure.readings else procedure.soundness.given
    return [it for it in claims if it.name in proved and list(it.signature.parameters.values()) == [shape]]


def known_of_states(procedure: Procedure, proved: Container[str]) -> Term:
    """Return what those claims say of `ProcedureTerms.before`. Raises UnsupportedError."""
    before, known = procedure_terms(procedure).before, []
    for claim in state_claims(procedure, proved):
        program = program_of(claim)
        (state,) = program.inputs.values()
        holds = implies(and_(program.applies, not_(program.fails)), program.result[0])
        known += substitute([holds], bound(state, before))
    return and_(*known)
