"""Decides whether any play of a machine, however long, gets to a target; if so, finds the shortest.

It tries induction, short plays, Spacer, visiting every state, and long plays, in that order.
"""

from collections.abc import Sequence

from aswritten.authoring.declarations import Question
from aswritten.authoring.values import show
from aswritten.compiler.machine import System
from aswritten.light_dataclass import dataclass
from aswritten.prover import findings
from aswritten.prover.findings import Evidence, UndecidedError
from aswritten.prover.state_search import explore
from aswritten.solver.query import BUDGET, SolverAnswer, find_invariant, solve
from aswritten.terms.evaluate import in_order, substitute, variables_of
from aswritten.terms.layout import decode
from aswritten.terms.smtlib import Clause
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, not_, or_, variable

LONGEST_PLAY = 256
_SHORT_PLAY = 4
_LITTLE = 10
_LARGE_STEP = 1_000
_MOST_MISSES = 3
_HORN_BUDGET = BUDGET // 4
_MOST_EXPLORATION = 100_000_000


@dataclass(frozen=True)
class Target:
    """What a play should reach, as conditions over the machine's variables. Any one is enough."""

    state: Term = FALSE
    """Of `before`."""
    step: Term = FALSE
    """Of `before`, the step that is picked and its choices."""
    start: Term = FALSE
    """Of the start's choices."""


@dataclass(frozen=True)
class Search:
    system: System
    target: Target
    readings: dict[Question, Term]
    known_of_states: Term = TRUE
    known_of_steps: Term = TRUE
    """What lemmas have proved of every reachable state and step."""
    only: Term = TRUE
    """Narrows the readings."""

    def in_state(self, condition: Term, state: Sequence[Term]) -> Term:
        return substitute([condition], bound(self.system.before, state))[0]


def bound(variables: Sequence[Term], values: Sequence[Term]) -> dict[Term, Term]:
    return {each: value for each, value in zip(variables, values, strict=True) if each.op == "var"}


def shortest_play(search: Search, *, likely: bool = False, brief: bool = False) -> Evidence | None:
    """Return the shortest play to the target, or None. `likely` only changes the order of attempts.

    With `brief`, it gives up once each method has had a little effort.
    """
    plays = _Plays(search)
    if likely and (found := plays.shortest_up_to(_SHORT_PLAY, BUDGET // _LITTLE)):
        return found
    if (induction := _induction(search)).status == "unsat":
        return None
    if found := plays.shortest_up_to(_SHORT_PLAY, BUDGET // _LITTLE):
        return found
    # Each method suits other machines, so all get a little effort before any gets much.
    answer = _excluded_by_invariant(search, _HORN_BUDGET // _LITTLE)
    for share, longest in ((_LITTLE, 8 * _SHORT_PLAY), (1, LONGEST_PLAY))[: 1 if brief else 2]:
        if answer.status == "unsat":
            return None
        settled, found = _explore(search, _MOST_EXPLORATION // share)
        if settled:
            return found
        if share == 1 and answer.status == "unknown":
            answer = _excluded_by_invariant(search, _HORN_BUDGET)
        if answer.status != "unsat" and (found := plays.shortest_up_to(longest, BUDGET // share)):
            return found
    if answer.status == "unsat":
        return None
    searched = (
        f"No play of up to {plays.cleared} steps settles it" if plays.cleared >= 0 else "No play was found"
    )
    why = [f"{searched} (the limit is {LONGEST_PLAY}).", answer.why or plays.why]
    raise UndecidedError(" ".join(filter(None, [*why, "" if likely else _missing_lemma(search, induction)])))


def is_reached(search: Search) -> bool:
    """Whether some play gets to the target. Any will do, so none is shortened or shrunk."""
    plays = _Plays(search)
    if any(plays.within(length, BUDGET // _LITTLE) for length in range(1, _SHORT_PLAY + 1)):
        return True
    return shortest_play(search, likely=True) is not None


def _missing_lemma(search: Search, induction: SolverAnswer) -> str:
    system = search.system
    if induction.status != "sat":
        return ""
    picked, breaks, *scalars = induction.values([system.pick, system.breaks, *system.before])
    state, step = show(decode(system.shape, scalars)), system.machine.steps[picked].__name__
    harm = "raises or breaks a bound" if breaks else "breaks the claim"
    return f"A lemma would have to rule out the state {state}, from which {step} {harm}."


def _at_start(search: Search) -> Term:
    system, target = search.system, search.target
    return or_(target.start, and_(system.started, search.in_state(target.state, system.start.result)))


def _induction(search: Search) -> SolverAnswer:
    """Try induction. `unsat` rules the target out; a model may start from an unreachable state."""
    system, target = search.system, search.target
    if solve([search.only, _at_start(search)], purpose="start").status != "unsat":
        return SolverAnswer("unknown")
    here = [search.only, system.typed, search.known_of_states, not_(target.state)]
    known_next = search.in_state(search.known_of_states, system.next)
    arrives = and_(system.moves, known_next, search.in_state(target.state, system.next))
    step = and_(or_(not_(system.moves), search.known_of_steps), or_(target.step, arrives))
    if len(in_order([step])) <= _LARGE_STEP:
        return solve([*here, step], purpose="induction")
    # The same question, asked of each step apart.
    for picked in map(const, range(len(system.steps))):
        (alone,) = substitute([step], bound([system.pick], [picked]))
        answer = solve([*here, eq(system.pick, picked), alone], purpose="induction")
        if answer.status != "unsat":
            break
    return answer


def _clauses(search: Search) -> tuple[list[Term], Clause, Clause, Clause, Clause]:
    """Return the Horn clauses for the start, the step and the target, over the state and the readings."""
    system, target = search.system, search.target
    readings = [each for each in search.readings.values() if each.op == "var"]
    state = [*system.before, *readings]
    here = and_(system.typed, search.known_of_states)
    return (
        state,
        Clause(None, and_(search.only, system.started), [*system.start.result, *readings]),
        Clause(state, and_(here, system.moves, search.known_of_steps), [*system.next, *readings]),
        Clause(None, and_(search.only, target.start), None),
        Clause(state, and_(here, or_(target.state, target.step)), None),
    )


def _excluded_by_invariant(search: Search, budget: int) -> SolverAnswer:
    state, *clauses = _clauses(search)
    return find_invariant([clause for clause in clauses if clause.condition is not FALSE], state, budget)


def _explore(search: Search, work: int) -> tuple[bool, Evidence | None]:
    """Visit every state. Return whether that decided it, and the play if there is one."""
    system, target = search.system, search.target
    state, start, step, *forbidden = _clauses(search)
    # Asked of the step that arrives, so that the first hit is a shortest play whichever kind it is.
    hit = or_(target.step, and_(system.moves, search.in_state(target.state, system.next)))
    if solve([search.only, _at_start(search)]).status != "unsat":
        return False, None
    explored = explore(state, start, step, system.pick, hit, work)
    if explored.play:
        opening, *moves = (SolverAnswer("sat", model) for model in explored.play)
        return True, _evidence(search, opening, moves)
    if explored.states is None:
        return False, None

    def inside(scalars: Sequence[Term] | None) -> Term:
        assert explored.states is not None
        return FALSE if scalars is None else substitute([explored.states], bound(state, scalars))[0]

    breaches = [
        [TRUE if clause.before is None else explored.states, clause.condition, not_(inside(clause.after))]
        for clause in (start, step, *forbidden)
    ]
    return all(solve(each, purpose="visited-states").status == "unsat" for each in breaches), None


def _evidence(search: Search, opening: SolverAnswer, moves: Sequence[SolverAnswer]) -> Evidence:
    """Read a play from the model, leaving out steps that only lead back to an earlier state."""
    system, steps = search.system, []
    for move in moves:
        (picked,) = move.values([system.pick])
        steps.append((picked, findings.facts_in(move, system.steps[picked].inputs)))
    start = findings.facts_in(opening, system.start.inputs)
    return Evidence(start, findings.readings_in(opening, search.readings), tuple(steps))


class _Plays:
    """All plays at once, unrolled as far as they are asked for."""

    def __init__(self, search: Search) -> None:
        system = search.system
        self.search = search
        self.cleared = -1
        """No play of up to this many steps gets there."""
        self.why = ""
        self._states, self._alive = [system.start.result], system.started
        self._hits = [_at_start(search)]
        self._renamings: list[dict[Term, Term]] = []
        self._roots = [system.moves, search.target.step, *system.next]
        self._choices = variables_of(
            [system.pick, *(t for s in system.steps for ts in s.inputs.values() for t in ts)]
        )

    def shortest_up_to(self, longest: int, budget: int) -> Evidence | None:
        """Search plays up to a length. Lengths that the solver cannot rule out quickly are skipped."""
        found, tried, misses = None, self.cleared, 0
        while found is None and tried < longest and misses < _MOST_MISSES:
            tried = min(max(2 * tried, _SHORT_PLAY), longest)
            found = self.within(tried, budget)
            misses += self.cleared < tried
        if found is None:
            return None
        tried = self.cleared
        while tried + 1 < found[0]:
            middle = (tried + found[0]) // 2
            shorter = self.within(middle, BUDGET)
            found, tried = shorter or found, tried if shorter else middle
        steps, answer = found
        shrunk = solve([self.search.only, self._hits[steps]], small=True, hasty=True, purpose="play")
        return self._evidence(steps, shrunk if shrunk.status == "sat" else answer)

    def within(self, length: int, budget: int) -> tuple[int, SolverAnswer] | None:
        while len(self._hits) <= length:
            self._unroll()
        hits = or_(*self._hits[self.cleared + 1 : length + 1])
        answer = solve([self.search.only, hits], budget=budget, hasty=True)
        if answer.status == "sat":
            return answer.values(self._hits[: length + 1]).index(True), answer
        self.cleared, self.why = length if answer.status == "unsat" else self.cleared, answer.why
        return None

    def _unroll(self) -> None:
        search, turn = self.search, len(self._hits)
        renaming = {v: variable(f"{v.value}@{turn}", v.sort, v.low, v.high) for v in self._choices}
        moves, hit, *state = substitute(self._roots, renaming | bound(search.system.before, self._states[-1]))
        self._renamings.append(renaming)
        self._hits.append(
            and_(self._alive, or_(hit, and_(moves, search.in_state(search.target.state, state))))
        )
        self._states.append(state)
        self._alive = and_(self._alive, moves)

    def _evidence(self, length: int, answer: SolverAnswer) -> Evidence:
        """Read a play from the model, leaving out steps that only lead back to an earlier state."""
        scalars = iter(answer.values([scalar for state in self._states[:length] for scalar in state]))
        states = [tuple(next(scalars) for _ in state) for state in self._states[:length]]
        last_visit = {state: turn for turn, state in enumerate(states)}
        moves, turn = [], 0
        while turn < length:
            turn = last_visit[states[turn]]
            names = [each.value for each in self._renamings[turn]]
            moves.append(
                SolverAnswer("sat", dict(zip(names, answer.values(list(self._renamings[turn].values())))))
            )
            turn += 1
        return _evidence(self.search, answer, moves)
