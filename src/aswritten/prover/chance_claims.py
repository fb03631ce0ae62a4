"""Decides a `chance` claim, for every value of the facts that are no dice.

The parts that read only dice get their exact distribution. That makes the chance a term over the other
facts, and Z3 looks for facts that put it out of bounds. Where dice and facts are too entangled for that,
the facts are split into cases first.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain, product
from math import inf, lcm, prod

from aswritten.authoring.declarations import Claim
from aswritten.authoring.run import run
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler.for_odds import endless_program
from aswritten.compiler.program import Program, program_of
from aswritten.dice.faces import DiceToRoll, deciding_dice, dice_in
from aswritten.dice.rolling import distribution
from aswritten.dice.tails import Tails, faces_with_edge
from aswritten.problems import Problem
from aswritten.prover import findings
from aswritten.prover.findings import Evidence, Finding, decided
from aswritten.prover.function_claims import decide_function
from aswritten.prover.replay import chosen_readings, decoded
from aswritten.solver.query import SolverAnswer, solve
from aswritten.terms.evaluate import evaluate, in_order, substitute, variables_of
from aswritten.terms.terms import ZERO, Scalar, Term, add, and_, const, eq, ite, le, lt, not_, or_

Faces = Mapping[Term, Mapping[int, int]]

MOST_CASES = 2_000
_MOST_OPERATIONS = 30_000
"""How large the chance may get as a term."""
_MOST_REPLAYED = 10_000


def decide_chance(claim: Claim, finding: Finding) -> None:
    # First as a rule: it must give a result for every roll.
    decide_function(claim, finding)
    if finding.status == "proved":
        _Search(claim, program_of(claim), finding).run()


class _Search:
    def __init__(self, claim: Claim, program: Program, finding: Finding) -> None:
        self.claim, self.program, self.finding = claim, program, finding
        self.cases = 0

    def run(self) -> None:
        program, parameters = self.program, self.claim.signature.parameters
        admitted, has_dice = and_(program.domain, program.applies), False
        deciding = deciding_dice(parameters, program.inputs)
        for known, case in self._cases(deciding, admitted):
            dice = dice_in(parameters, program.inputs, known)
            has_dice |= bool(dice)
            self._take_in_idle_tails(dice, known)
            certain = {die: min(faces) for die, faces in dice.items() if len(faces) == 1}
            premise, goal = substitute([admitted, program.result[0]], _constants({**known, **certain}))
            premise = and_(case, _whatever_is_rolled(premise, dice))
            # A lost case would pass for a proof, as where an `assume` denies the count that Dice.of gives.
            if decided(solve([premise])).status == "unsat":
                raise _assumes_a_roll()
            if found := self._out_of_bounds(goal, premise, dice):
                return self._refute(*found, dice, deciding)
        if not has_dice:
            raise UnsupportedError(
                "It has no dice, so it has no chance.",
                "Mark a parameter as in Annotated[int, Dice(1, 6)], or make it an @invariant.",
            )

    @cached_property
    def _endless(self) -> tuple[Program, list[Term]] | None:
        with suppress(UnsupportedError):
            return endless_program(self.claim, self.claim.signature.parameters)
        return None

    def _take_in_idle_tails(self, dice: DiceToRoll, known: Mapping[Term, Scalar]) -> None:
        if not (dice.cut and self._endless):
            return
        endless, spoilers = self._endless
        ours, theirs = (chain(*each.inputs.values()) for each in (self.program, endless))
        wide = dict(zip(ours, theirs, strict=True))
        cut, given = {wide[it]: dice.cut[it] for it in dice.cut}, {wide[it]: known[it] for it in known}
        idle = Tails([*spoilers, *endless.result], cut, given).idle()
        dice |= {die: faces_with_edge(dice.cut.pop(die)) for die in list(dice.cut) if wide[die] in idle}

    def _cases(self, terms: Sequence[Term], premise: Term) -> Iterator[tuple[dict[Term, Scalar], Term]]:
        """Yield each row of values that the terms can have, with the condition under which they have it."""
        others = [premise]
        while (answer := decided(solve(others, purpose="cases"))).status == "sat":
            self.cases += 1
            if self.cases > MOST_CASES:
                raise LimitError(
                    f"Its facts act on its dice in more than {MOST_CASES:,} ways.",
                    "Bound the facts that decide the dice or that each die is compared with.",
                )
            values = dict(zip(terms, answer.values(terms)))
            case = _having(values)
            # A term may be outside its own bounds where it does not matter.
            if not answer.values([case])[0]:
                free = variables_of(terms)
                case = _having(dict(zip(free, answer.values(free))))
            yield values, case
            others.append(not_(case))

    def _out_of_bounds(
        self, goal: Term, premise: Term, dice: DiceToRoll
    ) -> tuple[SolverAnswer, Fraction] | None:
        """Return facts for which the goal's chance is out of bounds, and its chance where none is cut off."""
        rolled, given, mixed = _parts(goal, dice)
        rolls = prod(len(dice[each]) for each in variables_of(rolled))
        if given and min(rolls, prod(map(_size, rolled))) * mixed > _MOST_OPERATIONS:
            for values, case in self._cases([max(given, key=given.__getitem__)], premise):
                (simpler,) = substitute([goal], _constants(values))
                if found := self._out_of_bounds(simpler, and_(premise, case), dice):
                    return found
            return None
        chances: dict[Term, Fraction] = {}
        for row, chance in distribution(rolled, dice).items():
            (holds,) = substitute([goal], _constants(dict(zip(rolled, row))))
            chances[holds] = chances.get(holds, 0) + chance
        assert self.claim.bounds
        # The rolls that are cut off may all go either way. So these bounds hold for sure, or fail for sure.
        (least, most), kept, cut = self.claim.bounds, dice.followed, 1 - dice.followed
        sure, possible = (least / kept, (most - cut) / kept), ((least - cut) / kept, most / kept)
        whole = lcm(*(each.denominator for each in (*sure, *possible, *chances.values())))
        ways = ZERO
        for holds, chance in chances.items():
            ways = add(ways, ite(holds, const(int(chance * whole)), ZERO))

        def outside(low: Fraction, high: Fraction) -> SolverAnswer:
            beyond = or_(lt(ways, const(int(low * whole))), lt(const(int(high * whole)), ways))
            return decided(solve([premise, beyond], small=True, purpose="counterexample"))

        if (answer := outside(*possible)).status == "sat":
            return answer, Fraction(answer.values([ways])[0], whole)
        if cut and outside(*sure).status == "sat":
            raise UnsupportedError(
                f"It turns on the {cut} of rolls in which a die explodes more often than is followed.",
                "Follow more explosions with `explodes`, and leave room for them in `at_least` or `at_most`.",
            )
        return None

    def _refute(
        self, answer: SolverAnswer, chance: Fraction, dice: DiceToRoll, deciding: Sequence[Term]
    ) -> None:
        claim, program, finding = self.claim, self.program, self.finding
        readings = findings.readings_in(answer, program.readings)

        def with_roll(roll: Sequence[int]) -> Evidence:
            model = {**answer.model, **{die.value: face for die, face in zip(dice, roll)}}
            return Evidence({name: evaluate(each, model) for name, each in program.inputs.items()}, readings)

        if prod(map(len, dice.values())) <= _MOST_REPLAYED:
            weights = Counter[object]()
            for roll in product(*dice.values()):
                evidence = with_roll(roll)
                outcome = run(claim, decoded(claim.signature, evidence.facts), chosen_readings(evidence))
                weights[outcome.value] += prod(faces[face] for faces, face in zip(dice.values(), roll))
            if Fraction(weights[True], weights.total()) != chance or weights[None]:
                raise ArithmeticError("the chance is another one in CPython")
        facts = with_roll([min(faces) for faces in dice.values()]).facts
        told = {
            name: facts[name]
            for name, slots in program.inputs.items()
            if any(each in deciding or each not in dice for each in variables_of(slots))
        }
        assert claim.bounds
        chance, cut = chance * dice.followed, 1 - dice.followed
        side, bound = ("below", claim.bounds[0]) if chance < claim.bounds[0] else ("above", claim.bounds[1])
        more = f", and at most {cut} more where a die explodes further" if cut else ""
        finding.status, finding.evidence, finding.chance = "refuted", Evidence(told, readings), chance
        finding.reason = Problem(
            claim.place, f"The chance is {chance} ({float(chance):.1%}){more}, {side} {bound}.", ""
        )


def _whatever_is_rolled(premise: Term, dice: Faces) -> Term:
    """Return the premise without its dice. They must not matter to it."""
    (plain,) = substitute([premise], _constants({die: min(faces) for die, faces in dice.items()}))
    on_faces = (and_(le(const(min(each)), die), le(die, const(max(each)))) for die, each in dice.items())
    if decided(solve([*on_faces, not_(eq(premise, plain))], purpose="premises")).status == "sat":
        raise _assumes_a_roll()
    return plain


def _assumes_a_roll() -> UnsupportedError:
    return UnsupportedError(
        "Its premises leave out some rolls of its dice.",
        "Let `assume` speak of the other facts alone, and return what the dice must do.",
    )


def _parts(goal: Term, dice: Faces) -> tuple[list[Term], Counter[Term], int]:
    """Return the largest parts that read only dice; those that read only facts, with how often a roll meets
    each; and the number of terms that read both.
    """
    reads: dict[Term, frozenset[bool]] = {}
    rolled: dict[Term, None] = {}
    given, mixed = Counter[Term](), 0
    for term in in_order([goal]):
        own = [term in dice] if term.op == "var" else []
        reads[term] = frozenset(own).union(*(reads[each] for each in term.args))
        if len(reads[term]) == 2:
            mixed += 1
            rolled.update((each, None) for each in term.args if reads[each] == {True})
            given.update(each for each in term.args if reads[each] == {False})
    return [goal] if reads[goal] == {True} else list(rolled), given, mixed


def _size(term: Term) -> float:
    if term.sort == "bool":
        return 2
    if term.low is None or term.high is None or term.sort == "real":
        return term.cases or inf
    return min(term.cases or inf, int(term.high - term.low) + 1)


def _having(values: Mapping[Term, Scalar]) -> Term:
    return and_(*(eq(term, value) for term, value in _constants(values).items()))


def _constants(values: Mapping[Term, Scalar]) -> dict[Term, Term]:
    return {term: const(Fraction(each) if term.sort == "real" else each) for term, each in values.items()}
