"""Asks Z3 whether two versions of a rule give the same result for all facts, under every reading."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import partial
from typing import Any, Literal

from aswritten.ask.speech import Speech
from aswritten.authoring.classes import derivers_of
from aswritten.authoring.declarations import Question, Rule
from aswritten.authoring.run import run
from aswritten.authoring.shapes import RecordShape, Shape, has_any, walk
from aswritten.authoring.signatures import Signature
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import facts_from_json, show, to_json
from aswritten.authoring.variants import with_subclasses
from aswritten.compiler.for_odds import amounts_of
from aswritten.compiler.ground_terms import ground_terms
from aswritten.compiler.program import Program, program_of, role_of, translate
from aswritten.diff.moved_odds import SideOdds, odds_of
from aswritten.diff.type_comparison import (
    changes,
    comparable,
    holds,
    name_changes,
    same_layout,
    same_member,
    same_value,
    split,
)
from aswritten.light_dataclass import dataclass
from aswritten.prover.code_digest import Fingerprints
from aswritten.solver.query import SolverAnswer, solve
from aswritten.terms.evaluate import in_order, substitute, variables_of
from aswritten.terms.layout import between, decode, fresh
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, ite, not_, or_, variable

NOT_REPLAYED = "Z3 found a difference that CPython does not show, which is a fault of aswritten."


@dataclass(frozen=True)
class Readings:
    """The readings of an open question in one revision."""

    names: tuple[str, ...]
    in_force: str


@dataclass(frozen=True)
class Version:
    """One version of a rule, compiled to terms."""

    facts: RecordShape
    """The parameters, as the fields of one record."""
    result: Shape
    questions: dict[str, Readings]
    """The questions that the rule can consult, by full name. `readings` has a variable for each."""
    readings: dict[str, Term]
    inputs: list[Term]
    domain: Term
    applies: Term
    fails: Term
    doubt: Term
    """Where this is true, the other terms may not say what CPython does."""
    value: list[Term]
    wide: "Version | str | None" = None
    """If a fact's class has subclasses: the version that takes those too, or why it cannot be compiled."""
    grounds: dict[str, Term] = field(default_factory=dict)
    """Where each paragraph decides and each note is presumed. Only `with_grounds` fills this in."""
    dice: list[Term] = field(default_factory=list)
    """What each `Dice.of` gives."""
    derivations: frozenset[str | None] = frozenset()
    """A digest of how each class of a fact derives its fields, which terms do not show; or None."""

    @property
    def terms(self) -> list[Term]:
        conditions = [self.domain, self.applies, self.fails, self.doubt]
        more = [*self.grounds.values(), *self.dice]
        return [*self.inputs, *self.readings.values(), *conditions, *more, *self.value]

    def substituted(self, replacements: Mapping[Term, Term]) -> "Version":
        rest = iter(substitute(self.terms, replacements))
        return replace(
            self,
            inputs=[next(rest) for _ in self.inputs],
            readings={name: next(rest) for name in self.readings},
            domain=next(rest),
            applies=next(rest),
            fails=next(rest),
            doubt=next(rest),
            grounds={id: next(rest) for id in self.grounds},
            dice=[next(rest) for _ in self.dice],
            value=list(rest),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # Each term follows its arguments, so that pickle need not recurse through a deep graph.
        return _unpickled, (in_order(self.terms), vars(self))


def _unpickled(copies: list[Term], fields: dict[str, Any]) -> Version:
    """Rebuild the terms, because equal terms must be one object and pickle's copies are not."""
    leaves = {
        each: const(each.value) if each.op == "const" else variable(each.value, each.sort, *each.bounds)
        for each in copies
        if not each.args
    }
    return Version(**fields).substituted(leaves)


@dataclass(frozen=True)
class Inputs:
    """The facts of one call as JSON, and the reading of each question by the question's full name."""

    facts: dict[str, Any]
    readings: dict[str, str]
    are_wide: bool = False
    """Whether they are facts of `Version.wide`."""


@dataclass(frozen=True)
class Comparison:
    change: Literal["equivalent", "differs", "signature", "unknown"]
    notes: list[str] = field(default_factory=list)
    """Sentences on how the types or questions changed, and on why the change is unknown."""
    inputs: tuple[Inputs, Inputs] | None = None
    """Inputs of the old and the new version that give different results. Callers must replay them."""


@dataclass(frozen=True)
class RuleResult:
    """What one call of a rule gave in CPython."""

    status: Literal["result", "not_applicable", "fails"]
    value: Any = None
    shown: str = field(default="", compare=False)
    readings: dict[str, str] = field(default_factory=dict, compare=False)
    """The readings that the call consulted, by the question's short name."""
    odds: SideOdds | None = field(default=None, compare=False)
    """The odds for the same facts, with their dice still to roll."""
    is_undeclared: bool = field(default=False, compare=False)
    """Its type leaves classes open. Those count, and only `shown` has them."""

    def is_like(self, other: "RuleResult") -> bool:
        return self == other and not (
            self.is_undeclared and other.is_undeclared and self.shown != other.shown
        )

    def to_json(self) -> object:
        return self.value if self.status == "result" else {"status": self.status}


def version_of(rule: Rule, rulings: Mapping[str, str]) -> Version:
    """Compile a rule, or raise UnsupportedError."""
    signature = rule.signature
    version = _version(program_of(rule), signature, rulings)
    try:
        if (wide := wide_signature(rule)).parameters == signature.parameters:
            return version
        return replace(version, wide=_version(wide_program(rule), wide, rulings))
    except UnsupportedError as error:
        return replace(
            version, wide=f"It cannot be compared on the subclasses of its facts. {error.construct}"
        )


def with_grounds(version: Version, rule: Rule) -> Version:
    found, grounds = ground_terms(rule, program_of(rule), {}), dict[str, Term]()
    for id, guard in (*found.paragraphs, *found.presumed):
        grounds[id] = or_(grounds.get(id, FALSE), guard)
    return replace(version, grounds=grounds)


def wide_signature(rule: Rule) -> Signature:
    parameters = {name: with_subclasses(shape) for name, shape in rule.signature.parameters.items()}
    return replace(rule.signature, parameters=parameters)


def wide_program(rule: Rule) -> Program:
    return translate(rule.body, wide_signature(rule), role_of(rule), "")


def _version(program: Program, signature: Signature, rulings: Mapping[str, str]) -> Version:
    return Version(
        RecordShape(dict, tuple(signature.parameters.items()), dict(signature.defaults)),
        program.result_shape,
        readings_of(program.readings, rulings),
        {question.name: term for question, term in program.readings.items()},
        [term for terms in program.inputs.values() for term in terms],
        program.domain,
        program.applies,
        program.fails,
        or_(*(condition for condition, _ in program.doubts)),
        program.result,
        dice=list(_decided_dice(signature.parameters)),
        derivations=frozenset(_derivations(signature.parameters.values())),
    )


def _derivations(shapes: Iterable[Shape]) -> Iterator[str | None]:
    records = (each for shape in shapes for each in walk(shape) if isinstance(each, RecordShape))
    for methods in filter(None, {derivers_of(each.cls) for each in records if not each.is_dict}):
        yield fingerprint.digest if (fingerprint := Fingerprints().of([*methods])) else None


def _decided_dice(parameters: Mapping[str, Shape]) -> Iterator[Term]:
    for decided in (each.decided for shape in parameters.values() for each in walk(shape) if each.decided):
        yield const(decided.explodes)
        with suppress(UnsupportedError):
            yield from (amounts_of(decided, parameters) or [])[1:]


def readings_of(questions: Iterable[Question], rulings: Mapping[str, str]) -> dict[str, Readings]:
    """Return each question's readings. `rulings` maps a question's full name to the chosen reading."""
    found = {}
    for question in questions:
        names, chosen = tuple(each.name for each in question.readings), rulings.get(question.name, "")
        found[question.name] = Readings(names, chosen if chosen in names else names[0])
    return found


def result_of(rule: Rule, inputs: Inputs, speech: Speech | None = None) -> RuleResult:
    """Run a provable rule in CPython. With `speech`, also work out its odds."""
    questions = (wide_program(rule) if inputs.are_wide else program_of(rule)).readings
    readings = [question.readings[inputs.readings[question.name]] for question in questions]
    facts = partial(facts_from_json, rule.signature.parameters, {}, inputs.facts)
    ran, odds = run(rule, facts(), readings), odds_of(rule, facts(), readings, speech) if speech else None
    consulted = {type(each).__name__: each.name for each in ran.readings}
    if ran.failure:
        return RuleResult("fails", None, f"fails: {ran.failure.message}", consulted, odds)
    if not ran.applies:
        return RuleResult("not_applicable", None, "does not apply", consulted, odds)
    value, is_undeclared = to_json(ran.value, rule.signature.result), has_any(rule.signature.result)
    shown = show(ran.value, with_enums=is_undeclared)
    return RuleResult("result", value, shown, consulted, odds, is_undeclared)


def compare(
    old: Version, new: Version, kept: Collection[str], examples: Sequence[Mapping[str, Any]] = ()
) -> Comparison:
    """Compare two versions of a rule. `kept` names the questions that both revisions declare.

    A difference is shown on the facts of one of the `examples` if possible, since players know those.
    """
    found = _compare(old, new, kept, examples)
    if found.change != "equivalent" or not (old.wide or new.wide):
        return found
    earlier, later = old.wide or old, new.wide or new
    if isinstance(earlier, str) or isinstance(later, str):
        return Comparison("unknown", [each for each in (later, earlier) if isinstance(each, str)][:1])
    wide = _compare(earlier, later, kept, ())
    if wide.inputs:
        return replace(
            wide, inputs=(replace(wide.inputs[0], are_wide=True), replace(wide.inputs[1], are_wide=True))
        )
    # A subclass that only one version has changes no ruling, but one that cannot be compared might.
    return found if wide.change != "unknown" and _are_comparable(earlier, later) else wide


def shared_inputs(
    old: Version, new: Version, kept: Collection[str], examples: Sequence[Mapping[str, Any]]
) -> tuple[Inputs, Inputs] | None:
    """Return facts to which both versions apply, those of an example if possible."""
    if not _are_comparable(old, new):
        return None
    old = _with_own_variables(old, new)
    facts = same_value(old.facts, old.inputs, new.facts, new.inputs)
    goal = [old.domain, new.domain, old.applies, new.applies, facts, _pairings(old, new, kept)[0]]
    for each in ([*goal, _among(examples, new)], goal):
        if (answer := solve(each, small=True)).status == "sat":
            return _inputs(old, answer), _inputs(new, answer)
    return None


def moved_grounds(old: Version, new: Version, kept: Collection[str]) -> list[str]:
    """Return the paragraphs and notes that take part in other situations, though the result is the same."""
    if not _are_comparable(old, new):
        return []
    old = _with_own_variables(old, new)
    facts = same_value(old.facts, old.inputs, new.facts, new.inputs)
    readings = or_(*_pairings(old, new, kept))
    alike = [old.domain, new.domain, not_(new.fails), facts, readings, _same_result(old, new)]
    return [
        id
        for id in sorted(old.grounds | new.grounds)
        if (before := old.grounds.get(id, FALSE)) is not (after := new.grounds.get(id, FALSE))
        and solve([*alike, not_(eq(before, after))]).status != "unsat"
    ]


def difference_of(old: Version, new: Version, questions: Mapping[str, Question]) -> Term | None:
    """Return where two versions may differ, over the variables of the new one, if both have the same ones."""
    alike = all(
        each == new.questions.get(name, each)
        and name in questions
        and each.names == tuple(questions[name].readings.__members__)
        for name, each in old.questions.items()
    )
    if not (alike and same_layout(old.facts, new.facts) and old.inputs == new.inputs) or old.wide or new.wide:
        return None
    return and_(old.domain, new.domain, or_(old.doubt, new.doubt, not_(_same_result(old, new))))


def accepted_by(old: Version, new: Version) -> Term:
    """Return a condition on the new version's facts that holds wherever the old one accepts them too."""
    if [each.sort for each in old.inputs] != [each.sort for each in new.inputs]:
        return TRUE
    if (old.inputs, old.domain) == (new.inputs, new.domain) or not comparable(old.facts, new.facts):
        return TRUE
    old = _with_own_variables(old, new)
    pairs = list(zip(old.inputs, new.inputs))
    (domain,) = substitute([old.domain], {ours: theirs for ours, theirs in pairs if ours.op == "var"})
    guess = and_(domain, *(between(theirs, *ours.bounds) for ours, theirs in pairs if ours.sort != "bool"))
    # It pairs slots by position, which is wrong where members or fields have moved.
    shared = [old.domain, new.domain, same_value(old.facts, old.inputs, new.facts, new.inputs)]
    return guess if solve([*shared, not_(guess)]).status == "unsat" else TRUE


def _are_comparable(old: Version, new: Version) -> bool:
    return comparable(old.facts, new.facts) and comparable(old.result, new.result)


def _compare(
    old: Version, new: Version, kept: Collection[str], examples: Sequence[Mapping[str, Any]]
) -> Comparison:
    notes = list(_notes(old, new, kept))
    if not _are_comparable(old, new):
        return Comparison("signature", notes)
    old = _with_own_variables(old, new)
    doubtful = any(solve([each.domain, each.doubt]).status != "unsat" for each in (old, new))
    undecided = "On some facts it may leave the Python that can be proved." if doubtful else ""
    different = and_(old.domain, new.domain, not_(or_(old.doubt, new.doubt, _same_result(old, new))))
    # A difference that needs a fact which only one version has counts as a change of signature.
    sides = old.facts, old.inputs, new.facts, new.inputs
    searches: dict[Term, Literal["differs", "signature"]] = {same_value(*sides, at_defaults=True): "differs"}
    searches.setdefault(same_value(*sides), "signature")
    for facts, change in searches.items():
        for readings in _pairings(old, new, kept):
            goal = [and_(different, facts), readings]
            answer = solve(goal, small=True)
            if answer.status == "sat":
                if examples and (familiar := solve([*goal, _among(examples, new)])).status == "sat":
                    answer = familiar
                return Comparison(change, notes, (_inputs(old, answer), _inputs(new, answer)))
            if answer.status != "unsat":
                undecided = undecided or answer.why or "Z3 could not decide."
    if old.derivations != new.derivations or None in new.derivations:
        undecided = undecided or "The class of a fact may derive its fields in another way than before."
    if undecided:
        return Comparison("unknown", [*notes, undecided])
    alike = [] if same_layout(old.facts, new.facts) else [same_value(*sides), _typed(old), _typed(new)]
    if solve([*alike, not_(eq(old.domain, new.domain))]).status != "unsat":
        notes.append("The class of a fact accepts other values than before.")
    if old.dice and new.dice and old.dice != new.dice:
        same_dice = and_(const(len(old.dice) == len(new.dice)), *map(eq, old.dice, new.dice))
        if solve([old.domain, new.domain, same_value(*sides), not_(same_dice)]).status != "unsat":
            notes.append("A Dice.of gives other dice than before.")
    return Comparison("signature" if notes else "equivalent", notes)


def _typed(version: Version) -> Term:
    """Return the condition that the inputs are of their types, whether or not their classes accept them."""
    conditions = []
    for shape, inputs in split(version.facts, version.inputs).values():
        variables, typed = fresh(shape, "typed")
        conditions += substitute([typed], {it: own for it, own in zip(variables, inputs) if it.op == "var"})
    return and_(*conditions)


def _among(examples: Sequence[Mapping[str, Any]], version: Version) -> Term:
    facts = split(version.facts, version.inputs)
    return or_(*(and_(*(holds(*facts[name], example[name]) for name in facts)) for example in examples))


def _notes(old: Version, new: Version, kept: Collection[str]) -> Iterator[str]:
    yield from changes(old.facts, new.facts, "")
    # A result's bounds are a claim about the rule, and change no ruling.
    yield from changes(old.result, new.result, "The result", with_limits=False)
    for name in old.questions | new.questions:
        if name in old.questions and name in new.questions:
            yield from name_changes(old.questions[name].names, new.questions[name].names, name)
        elif name not in kept:
            yield f"The question {name} is {'new' if name in new.questions else 'gone'}."


def _with_own_variables(old: Version, new: Version) -> Version:
    """Rename each variable of the old version whose namesake in the new one means something else."""
    shapes = dict(new.facts.fields)
    terms = [term for name, term in old.readings.items() if old.questions[name] != new.questions.get(name)]
    for name, (shape, own) in split(old.facts, old.inputs).items():
        if name not in shapes or not same_layout(shape, shapes[name]):
            terms += own
    renamed = {
        each: variable(f"before {each.value}", each.sort, *each.bounds) for each in variables_of(terms)
    }
    return old.substituted(renamed) if renamed else old


def _same_result(old: Version, new: Version) -> Term:
    equal = same_value(old.result, old.value, new.result, new.value)
    same_answer = ite(old.applies, and_(new.applies, equal), not_(new.applies))
    return ite(or_(old.fails, new.fails), and_(old.fails, new.fails), same_answer)


def _pairings(old: Version, new: Version, kept: Collection[str]) -> list[Term]:
    """Return the conditions on readings to try: those in force on each side, then each against itself."""
    ours, theirs = (
        {
            name: eq(version.readings[name], const(each.names.index(each.in_force)))
            for name, each in version.questions.items()
        }
        for version in (old, new)
    )
    alike = [
        same_member(old.questions[name].names, term, new.questions[name].names, new.readings[name])
        if set(old.questions[name].names) & set(new.questions[name].names)
        else and_(ours[name], theirs[name])
        for name, term in old.readings.items()
        if name in new.readings
    ]
    gone = [term for name, term in ours.items() if name not in kept and name not in theirs]
    come = [term for name, term in theirs.items() if name not in kept and name not in ours]
    # One may be the other under a new name, and nothing tells which of their readings belong together.
    renamed = [*gone, *come] if gone and come else []
    return list(dict.fromkeys([and_(*ours.values(), *theirs.values()), and_(*alike, *renamed)]))


def _inputs(version: Version, answer: SolverAnswer) -> Inputs:
    indexes = answer.values(list(version.readings.values()))
    readings = {name: each.names[int(at)] for (name, each), at in zip(version.questions.items(), indexes)}
    return Inputs(to_json(decode(version.facts, answer.values(version.inputs)), version.facts), readings)
