"""Computes the exact odds of how a procedure ends, loops and players' choices included."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from math import prod

from aswritten.ask.dice_to_roll import asked_for
from aswritten.ask.evaluate.ask import are_in_force, rulings_followed, status_with
from aswritten.ask.evaluate.certainty import Certainty
from aswritten.ask.evaluate.compare_readings import compare_readings
from aswritten.ask.evaluate.each_roll import Counted, field_of
from aswritten.ask.evaluate.odds import chances_of
from aswritten.ask.evaluate.step_chances import CUT_OFF, NoOddsError, StepChances
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.notes import amendments_on, notes_named
from aswritten.ask.plays import Move, Script, facts_of_step
from aswritten.ask.results import Ending, OtherEndings, ProcedureOdds, mean_of
from aswritten.ask.situation import KnownFacts
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import OptionalShape, RecordShape, Shape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import canonical
from aswritten.compiler.grounds import Grounds
from aswritten.compiler.steps import procedure_terms
from aswritten.dice.by_state import Effort, State, TooMuchWorkError
from aswritten.dice.joins import TooLargeError
from aswritten.dice.markov import Budget, Process, Range, Solution
from aswritten.problems import Refusal, refusal
from aswritten.runtime.progress import progress
from aswritten.terms.layout import decode, width
from aswritten.terms.limits import MOST_BITS
from aswritten.terms.terms import Scalar, Term

MOST_STATES = 60_000
_FEW_TRIALS = 32


def procedure_odds(script: Script, field: Fact | None) -> ProcedureOdds:
    """The script has the start, and then each step once with the facts that are not left to the players."""
    procedure, speech = script.procedure, script.speech
    if procedure.end is None:
        raise speech.say.refuse(
            "{name} has no end, so it has no odds.",
            "Its author can give it one with until=.",
            name=procedure.name,
        )
    inquiry = Inquiry(speech, procedure.moves[0], script.moves[0].situation, script.ruled, script.tried)
    game = None
    try:
        game = _Game(script, inquiry, field)
        return _odds(inquiry, game, field)
    except NoOddsError as error:
        raise _no_odds(script, inquiry, error) from None
    except TooMuchWorkError:
        widest = ", ".join(game.widest_fields()) if game else ""
        raise speech.say.refuse(
            "The odds of {name} are too much work: {n} states or more.{fields}",
            "Start smaller, ask for one field with --of, or fix the facts of steps as step.fact=value.",
            name=procedure.name,
            n=len(game.states) if game else 0,
            fields=f" {speech.say.pair(speech.say('Fields with the most values'), widest)}."
            if widest
            else "",
        ) from None
    except TooLargeError as error:
        raise refusal(error.construct, error.instead) from None
    except UnsupportedError as error:
        raise Refusal(error.at(procedure.place).problem) from None


class _Game:
    def __init__(self, script: Script, inquiry: Inquiry, field: Fact | None) -> None:
        self.procedure, self._inquiry, self._field = script.procedure, inquiry, field
        terms, self._effort, self._budget = procedure_terms(script.procedure), Effort(), Budget()
        assert terms.until
        end = Move(terms.until.step, KnownFacts(facts_of_step(terms.until.step, takes_state=True)))
        self.parts = [
            StepChances(part, move, self._effort) for part, move in zip(terms.parts, (*script.moves, end))
        ]
        self.rules = [rule for part in terms.parts for rule in part.program.reaches]
        self._questions = {
            term: it.readings for part in terms.parts for it, term in part.program.readings.items()
        }
        self._state, self.shape = terms.shape, field.shape if field else terms.shape
        self._kept = self._slots_that_matter(terms.before)
        self.states: list[State] = []
        self.notes: dict[bool, set[str]] = {True: set(), False: set()}
        """Those that take part under the readings in force, and under others."""

    def _slots_that_matter(self, before: list[Term]) -> list[int]:
        """States that differ only in the other slots, such as a count of rounds, have the same odds."""
        kept = set(_slots_of(self._state, self._field))
        *steps, end = self.parts[1:]
        while True:
            needed = end.needs({0}).union(*(step.needs(kept) for step in steps))
            if kept >= (more := {at for at, slot in enumerate(before) if slot in needed}):
                return sorted(kept)
            kept |= more

    def solved(self, changed: Readings) -> tuple[Solution, dict[Hashable, object], list[type[Enum]]]:
        """Return the solution, the value of each of its outcomes, and the questions that were consulted."""
        readings: dict[Term, Scalar] = {
            term: list(each).index(changed.get(each, self._inquiry.in_force(each)))
            for term, each in self._questions.items()
        }
        start, *steps, end = self.parts
        numbers: dict[Hashable, int] = {}
        self.states, asked, notes = [], dict[Term, None](), self.notes[not changed]

        def rows(part: StepChances, state: State) -> list[dict[State, Fraction]]:
            options, consulted = part.options(state, readings)
            asked.update(dict.fromkeys(consulted))
            notes.update(options.notes)
            return options.rows

        def numbered(row: dict[State, Fraction]) -> dict[int, Fraction]:
            found: dict[int, Fraction] = {}
            for state, chance in row.items():
                key = state if state is CUT_OFF else tuple([state[at] for at in self._kept])
                number = numbers.setdefault(key, len(numbers))
                if number == len(self.states):
                    self.states.append(state)
                    if state is not CUT_OFF and any(
                        each.numerator.bit_length() + each.denominator.bit_length() > MOST_BITS
                        for each in state
                    ):
                        raise TooMuchWorkError
                found[number] = found[number] + chance if number in found else chance
            self._effort.spend(len(row) * (2 + len(self._kept) // 8))
            return found

        if not (first := rows(start, ())):
            if changed:
                return (
                    Solution({}, Range(Fraction(0), Fraction(0)), None),
                    {},
                    [self._questions[it] for it in asked],
                )
            raise NoOddsError("no start")
        opening, ends, values = numbered(first[0]), dict[int, Hashable](), {}
        choices: list[list[dict[int, Fraction]]] = []
        with progress(self._inquiry.speech.say("Odds")) as advance:
            for number, state in enumerate(self.states):
                advance(number)
                if len(self.states) > MOST_STATES:
                    raise TooMuchWorkError
                if state is CUT_OFF:
                    ends[number] = CUT_OFF
                    choices.append([])
                    continue
                [[(is_over,)]] = rows(end, state)
                if is_over:
                    value = field_of(decode(self._state, state), self._field)
                    values[ends.setdefault(number, canonical(value, self.shape))] = value
                found = [] if is_over else [numbered(row) for step in steps for row in rows(step, state)]
                choices.append(
                    list({frozenset(it.items()): it for it in found}.values()) if found[1:] else found
                )
        solution = Process(opening, choices, ends, self._budget).solve()
        return solution, values, [self._questions[each] for each in asked]

    def widest_fields(self) -> list[str]:
        """The fields that take the most values in the states found so far."""
        if not isinstance(self._state, RecordShape):
            return []
        counts, at = {}, 0
        for name, part in self._state.fields:
            slots = [each for each in self._kept if at <= each < at + width(part)]
            counts[name], at = (
                len({tuple(state[n] for n in slots) for state in self.states if state is not CUT_OFF}),
                at + width(part),
            )
        return [f"{name} ({counts[name]})" for name in sorted(counts, key=lambda name: -counts[name])[:3]]


def _slots_of(shape: Shape, field: Fact | None) -> Iterable[int]:
    """The slots that decide a field's value."""
    start, present = 0, list[int]()
    for step in field.lineage if field else ():
        assert step.whole
        if isinstance(step.whole.shape, OptionalShape):
            present, start = [*present, start], start + 1
        siblings = step.whole.parts()
        start += sum(width(each.shape) for each in siblings[: siblings.index(step)])
    return [*present, *range(start, start + width(field.shape if field else shape))]


def _odds(inquiry: Inquiry, game: _Game, field: Fact | None) -> ProcedureOdds:
    solved: dict[Hashable, tuple[OtherEndings, list[type[Enum]]]] = {}

    def trial(changed: Readings) -> tuple[OtherEndings, list[type[Enum]]]:
        if (key := frozenset((type(each), each.name) for each in changed.values())) not in solved:
            solution, values, consulted = game.solved(changed)
            solved[key] = _endings(solution, values, game.shape), consulted
        return solved[key]

    # Once one reading alone changes the odds they are not settled, and many combinations add little.
    compared = compare_readings(inquiry, lambda changed: (trial(changed)[0], () if changed else trial({})[1]))
    if (
        not compared.others
        or prod(len(each) for each in compared.consulted if inquiry.is_open(each)) <= _FEW_TRIALS
    ):
        compared = compare_readings(inquiry, trial)
    found, catalogue, say = compared.result, inquiry.speech.catalogue, inquiry.speech.say
    cites = tuple(dict.fromkeys(inquiry.amended.get(id, id) for id in game.procedure.cites))
    grounds = Grounds(cites, False, tuple(sorted(game.notes[True])))
    certainty = Certainty(grounds, tuple(sorted(game.notes[True] | game.notes[False])))
    status, presumed = status_with(inquiry, certainty, bool(compared.others))
    notes, cited = (
        notes_named(catalogue, presumed, say),
        [*cites, *(id for it in game.rules for id in it.cites)],
    )

    def named(part: StepChances, fact: Fact) -> str:
        return fact.name if part is game.parts[0] else f"{part.name}.{fact.name}"

    return ProcedureOdds(
        **{
            name: value
            for name, value in vars(found).items()
            if name not in ("readings", "in_force", "_shapes")
        },
        rule=game.procedure.name,
        status="text_silent" if any(part.is_left_open for part in game.parts) else status,
        paragraphs=cites,
        estimated=False,
        presumed=presumed,
        notes=notes,
        dice=tuple(named(part, die) for part in game.parts for die in part.dice),
        of=field.name if field else None,
        mean=None if any(each.probability is None for each in found.outcomes) else mean_of(found.outcomes),
        assumed={
            named(part, it.fact): it.value for part in game.parts for it in part.situation.leaves("assumed")
        },
        readings=tuple(map(inquiry.in_force, compared.consulted)),
        rulings=rulings_followed(inquiry, compared.consulted, notes),
        amendments=amendments_on(catalogue, cited, say),
        unreviewed=catalogue.unreviewed(cited),
        alternatives=tuple(
            replace(other, readings=readings, in_force=are_in_force(inquiry, readings))
            for readings, other in compared.others
        ),
    )


def _endings(solution: Solution, values: dict[Hashable, object], shape: Shape) -> OtherEndings:
    ends = {key: each for key, each in solution.outcomes.items() if key is not CUT_OFF}
    cut_off = next((each.most for key, each in solution.outcomes.items() if key is CUT_OFF), Fraction(0))
    tally = {key: Counted(True, values[key], each.most) for key, each in ends.items()}
    is_sure = all(each.sure is not None for each in ends.values())
    outcomes = []
    for each in chances_of(dict(tally), shape):
        chance = solution.outcomes[canonical(each.value, shape)]
        fields = {**vars(each), "probability": chance.sure, "at_least": each.at_least if is_sure else None}
        outcomes.append(Ending(**fields, least=chance.least, most=chance.most))
    steps, unending = None if cut_off else solution.steps, solution.unending
    return OtherEndings(
        (),
        True,
        tuple(outcomes),
        cut_off,
        mean_steps=steps.sure if steps else None,
        least_steps=steps.least if steps else None,
        most_steps=steps.most if steps else None,
        unending=unending.sure,
        least_unending=unending.least,
        most_unending=unending.most,
    )


def _no_odds(script: Script, inquiry: Inquiry, error: NoOddsError) -> Refusal:
    say, procedure, facts = script.speech.say, script.procedure, list(dict.fromkeys(error.facts))
    if error.why == "no start":
        return say.refuse("The play cannot begin.", "`aswritten play` with the same facts says why.")
    if error.why == "open" and error.step == procedure.moves[0].short_name:
        return say.refuse(
            "The odds turn on facts for which the text gives no die.",
            "Add:\n{facts}",
            facts=asked_for(inquiry, facts),
        )
    if error.why == "open":
        return say.refuse(
            "The step {step} leaves too many choices to try them all.",
            "Fix some for the whole play: {facts}",
            step=error.step,
            facts=" ".join(f"{error.step}.{each.name}=…" for each in facts),
        )
    if error.why == "dice decide":
        return say.refuse(
            "Whether the step {step} is available turns on its dice, which fall after it is chosen.",
            "Its author can let the step deal with every roll.",
            step=error.step,
        )
    cause = say("The step {step} fails in some play.", step=error.step)
    return refusal(
        cause,
        say("This is a fault in the rule; `aswritten check` shows it to its author."),
        procedure.place,
    )
