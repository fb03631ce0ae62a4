"""States the premises of a rule, a claim or a machine in a player's words."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice

from aswritten.ask.explain.chart import percent
from aswritten.authoring.classes import validator_of
from aswritten.authoring.declarations import Claim, Machine, Rule, rule_of
from aswritten.authoring.replacements import cached_by_event
from aswritten.authoring.shapes import IntShape, RecordShape, Shape, walk
from aswritten.authoring.signatures import Function
from aswritten.compiler.machine import part_signature, state_shape, translate_step
from aswritten.conditions.conjuncts import Condition, conditions_of
from aswritten.conditions.wording import in_words
from aswritten.i18n.format_values import Formatter
from aswritten.i18n.messages import Messages
from aswritten.light_dataclass import dataclass
from aswritten.terms import layout
from aswritten.terms.terms import Term, unnarrowed

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class Premises:
    """What narrows the inputs of one function."""

    bounds: Pairs
    conditions: list[str]


@dataclass(frozen=True)
class Game:
    """The premises of a machine."""

    start: tuple[str, Premises]
    fixed: Pairs
    """The parts of the first state that are the same whatever is chosen."""
    steps: list[tuple[str, Premises]]


def premises_of(subject: Rule | Claim, wording: Formatter) -> Premises:
    shapes = subject.signature.parameters
    states = len(shapes) if isinstance(subject, Claim) and subject.machine else 0
    conditions = conditions_of(subject.body)
    if isinstance(subject, Claim):
        conditions = tuple(each for each in conditions if not each.picks_a_reading)
    stated = _premises(subject.body.__name__, shapes, conditions, states, wording)
    if isinstance(subject, Claim) and subject.bounds:
        pairs = zip(stated.bounds, shapes.values())
        rolled = [(label, text + _as_rolled(shape, wording)) for (label, text), shape in pairs]
        return Premises(rolled, stated.conditions)
    return stated


def chance_in_words(claim: Claim, say: Messages) -> str:
    """State the bounds of a `chance` claim. Other claims get an empty text."""
    least, most = claim.bounds or (Fraction(0), Fraction(1))
    low, high = (f"{each} ({percent(say, each)})" for each in (least, most))
    if least == most:
        return say("The chance is exactly {chance}.", chance=low)
    if least and most < 1:
        return say("The chance is from {low} to {high}.", low=low, high=high)
    if least:
        return say("The chance is at least {chance}.", chance=low)
    return say("The chance is at most {chance}.", chance=high) if most < 1 else ""


def _as_rolled(shape: Shape, wording: Formatter) -> str:
    if any(each.decided for each in walk(shape)):
        return ", " + wording.say("rolled as the other facts decide")
    dice = [wording.dice(each.dice) for each in walk(shape) if isinstance(each, IntShape) and each.dice]
    return ", " + wording.say("rolled with {dice}", dice=", ".join(dict.fromkeys(dice))) if dice else ""


def premises_of_step(function: Function, states: int, wording: Formatter) -> tuple[str, Premises]:
    """Returns the title and premises of a step, which takes one state, or of a start, which takes none."""
    shapes = part_signature(function).parameters
    # The `require` of a rule that serves as a step is proved, and so is no premise.
    conditions, name = () if rule_of(function) else conditions_of(function), function.__name__
    return wording.labels.step(name), _premises(name, shapes, conditions, states, wording)


def game_of(machine: Machine, wording: Formatter) -> Game:
    steps = [premises_of_step(each, 1, wording) for each in machine.steps]
    return Game(premises_of_step(machine.start, 0, wording), list(_fixed(machine, wording)), steps)


def condition_in_words(condition: Condition, wording: Formatter, states: int = 0) -> str:
    """Word a condition. If it has neither words nor a label, say that there is one."""
    words = in_words(condition, wording, states=states)
    return words or wording.say("a condition is met that only the code states")


def _premises(
    owner: str, shapes: Mapping[str, Shape], conditions: Iterable[Condition], states: int, wording: Formatter
) -> Premises:
    free = dict(islice(shapes.items(), states, None))
    texts = [condition_in_words(each, wording, states) for each in conditions]
    texts += [
        wording.say(
            "“{fact}” passes the checks that the code makes of it", fact=wording.labels.fact(owner, name)
        )
        for name, shape in free.items()
        if any(isinstance(part, RecordShape) and validator_of(part.cls) for part in walk(shape))
    ]
    return Premises(wording.fact_bounds(owner, free), texts)


@cached_by_event
def _first_state(machine: Machine) -> list[Term]:
    return translate_step(machine.start, state_shape(machine), None, "start:", machine.readings).result


def _fixed(machine: Machine, wording: Formatter) -> Iterator[tuple[str, str]]:
    whole, terms = state_shape(machine), map(unnarrowed, _first_state(machine))
    if isinstance(whole, RecordShape):
        fields = [(wording.labels.fact(whole.cls.__name__, name), shape) for name, shape in whole.fields]
    else:
        fields = [(wording.say("state of the game"), whole)]
    for label, shape in fields:
        own = list(islice(terms, layout.width(shape)))
        if all(term.op == "const" for term in own):
            yield label, wording.value(shape, layout.decode(shape, [term.value for term in own]), nested=True)
