"""Compares two versions of a rule with Z3: the same ruling everywhere, or a situation that parts them.

The two may come from different processes, so a version holds terms and names, and no class.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from aswritten.authoring.declarations import Rule
from aswritten.authoring.run import run
from aswritten.authoring.values import facts_from_json, show, to_json
from aswritten.compiler.program import program_of
from aswritten.diff.type_comparison import (
    Form,
    changes,
    comparable,
    form_of,
    holds,
    json_of,
    name_changes,
    named_forms,
    record_of,
    same_member,
    same_value,
)
from aswritten.project.code import Code
from aswritten.solver.query import Answer, solve
from aswritten.terms.evaluate import in_order, substitute, variables_of
from aswritten.terms.layout import encode
from aswritten.terms.terms import FALSE, Term, and_, const, eq, ite, not_, or_, variable


@dataclass(frozen=True)
class Readings:
    """An open question, as one revision has it."""

    names: tuple[str, ...]
    in_force: str


@dataclass(frozen=True)
class Version:
    facts: dict[str, Form]
    result: Form
    inputs: dict[str, list[Term]]
    readings: dict[str, Term]
    """By the full name of each question that it can consult."""
    domain: Term
    applies: Term
    fails: Term
    doubt: Term
    """Where this is true, the other terms may not say what CPython does."""
    value: list[Term]

    @property
    def all_facts(self) -> Form:
        return record_of(self.facts)

    @property
    def all_inputs(self) -> list[Term]:
        return [term for name in self.facts for term in self.inputs[name]]

    @property
    def terms(self) -> list[Term]:
        inputs = [term for terms in self.inputs.values() for term in terms]
        conditions = [self.domain, self.applies, self.fails, self.doubt]
        return [*inputs, *self.readings.values(), *conditions, *self.value]

    def with_terms(self, terms: Sequence[Term]) -> "Version":
        """The inverse of `terms`."""
        rest = iter(terms)
        return replace(
            self,
            inputs={name: [next(rest) for _ in own] for name, own in self.inputs.items()},
            readings={name: next(rest) for name in self.readings},
            domain=next(rest),
            applies=next(rest),
            fails=next(rest),
            doubt=next(rest),
            value=list(rest),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # Arguments go first, so that pickle need not recurse through a deep graph.
        return _unpickled, (in_order(self.terms), vars(self))


def _unpickled(copies: list[Term], fields: dict[str, Any]) -> Version:
    """Equal terms must be one object, which pickle's copies are not."""
    leaves = {
        each: const(each.value) if each.op == "const" else variable(each.value, each.sort, *each.bounds)
        for each in copies
        if not each.args
    }
    version = Version(**fields)
    return version.with_terms(substitute(version.terms, leaves))


@dataclass(frozen=True)
class Situation:
    """Facts as in JSON, and each side's readings by the question's full name."""

    facts: dict[str, Any]
    old_facts: dict[str, Any]
    """The same, but for the facts that only one side has."""
    old_readings: dict[str, str]
    new_readings: dict[str, str]


@dataclass(frozen=True)
class Comparison:
    change: Literal["equivalent", "differs", "signature", "unknown"]
    situation: Situation | None = None
    notes: list[str] = field(default_factory=list)
    """How its facts, its result's type or its questions changed."""


@dataclass(frozen=True)
class Outcome:
    """What a rule made of a situation in CPython."""

    status: Literal["result", "not_applicable", "fails"]
    value: Any = None
    shown: str = field(default="", compare=False)
    readings: dict[str, str] = field(default_factory=dict, compare=False)
    """Those that it consulted, by the question's own name."""

    def to_json(self) -> object:
        return self.value if self.status == "result" else {"status": self.status}


def version_of(rule: Rule) -> Version:
    """Raises UnsupportedError."""
    program, signature = program_of(rule), rule.signature
    return Version(
        named_forms(signature.parameters, signature.defaults),
        form_of(program.result_shape),
        program.inputs,
        {question.name: term for question, term in program.readings.items()},
        program.domain,
        program.applies,
        program.fails,
        or_(*(condition for condition, _ in program.doubts)),
        program.result,
    )


def readings_of(code: Code, picked: Mapping[str, str]) -> dict[str, Readings]:
    """`picked` holds the rulings, by the question's full name."""
    found = {}
    for name, question in code.questions.items():
        names = tuple(each.name for each in question.readings)
        found[name] = Readings(names, picked[name] if picked.get(name) in names else names[0])
    return found


def outcome_of(rule: Rule, facts: Mapping[str, Any], readings: Mapping[str, str], code: Code) -> Outcome:
    values = facts_from_json(rule.signature.parameters, {}, facts)
    ran = run(rule, values, [code.questions[name].readings[each] for name, each in readings.items()])
    consulted = {type(each).__name__: each.name for each in ran.readings}
    if ran.failure:
        return Outcome("fails", None, f"fails: {ran.failure.message}", consulted)
    if not ran.applies:
        return Outcome("not_applicable", None, "does not apply", consulted)
    return Outcome("result", to_json(ran.value), show(ran.value), consulted)


def compare(
    old: Version,
    old_questions: Mapping[str, Readings],
    rule: Rule,
    new_questions: Mapping[str, Readings],
    familiar: Sequence[Mapping[str, Any]] = (),
) -> Comparison:
    """An earlier version against a rule. A situation is the solver's word until it has been replayed.

    One of the `familiar` facts is shown if it will do, as those say more to a player than the smallest.
    """
    new = version_of(rule)
    asked = list(old.readings | new.readings)
    notes = list(_notes(old, new, asked, old_questions, new_questions))
    if not (comparable(old.all_facts, new.all_facts) and comparable(old.result, new.result)):
        return Comparison("signature", notes=notes)

    unlike = [name for name, form in old.facts.items() if form != new.facts.get(name)]
    apart = [name for name in old.readings if old_questions[name] != new_questions.get(name)]
    old = _renamed(
        old, [*(t for name in unlike for t in old.inputs[name]), *map(old.readings.__getitem__, apart)]
    )
    parted = and_(old.domain, new.domain, not_(or_(old.doubt, new.doubt, _same_ruling(old, new))))
    doubted = (each for each in (old, new) if each.doubt is not FALSE)
    undecided = any(solve([each.domain, each.doubt]).status != "unsat" for each in doubted)
    same_call, same_shared = (
        same_value(old.all_facts, old.all_inputs, new.all_facts, new.all_inputs, whole)
        for whole in (True, False)
    )
    # Where only a fact that one side lacks parts them, no question that both take has another answer.
    searches: dict[Term, Literal["differs", "signature"]] = {same_call: "differs"}
    searches.setdefault(same_shared, "signature")
    for facts, change in searches.items():
        goal = and_(parted, facts)
        for readings in _pairings(old, old_questions, new, new_questions) if goal is not FALSE else ():
            answer = solve([goal, readings], small=True)
            if answer.status == "sat":
                if (
                    familiar
                    and (told := solve([goal, readings, _among(familiar, rule, new)])).status == "sat"
                ):
                    answer = told
                sides = [json_of(each.all_facts, answer.values(each.all_inputs)) for each in (new, old)]
                chosen = _chosen(old, old_questions, answer), _chosen(new, new_questions, answer)
                return Comparison(change, Situation(sides[0], sides[1], *chosen), notes)
            undecided |= answer.status != "unsat"
    return Comparison("unknown" if undecided else "signature" if notes else "equivalent", notes=notes)


def _among(familiar: Sequence[Mapping[str, Any]], rule: Rule, version: Version) -> Term:
    shapes = rule.signature.parameters
    return or_(
        *(
            and_(*(holds(version.inputs[name], encode(shape, facts[name])) for name, shape in shapes.items()))
            for facts in familiar
        )
    )


def _notes(
    old: Version,
    new: Version,
    asked: Sequence[str],
    old_questions: Mapping[str, Readings],
    new_questions: Mapping[str, Readings],
) -> Iterator[str]:
    yield from name_changes(list(old.facts), list(new.facts), "The facts")
    for name in (name for name in old.facts if name in new.facts):
        yield from changes(old.facts[name], new.facts[name], name)
    # A result's bounds are a claim about the rule, and change no ruling.
    yield from changes(old.result, new.result, "The result", with_limits=False)
    for name in asked:
        if name in old_questions and name in new_questions:
            yield from name_changes(old_questions[name].names, new_questions[name].names, name)
        else:
            yield f"The question {name} is {'new' if name in new_questions else 'gone'}."


def _renamed(version: Version, terms: Sequence[Term]) -> Version:
    """With variables of its own where the other version's mean something else."""
    own = {
        each: variable(f"before {each.value}", each.sort, each.low, each.high) for each in variables_of(terms)
    }
    return version.with_terms(substitute(version.terms, own)) if own else version


def _same_ruling(old: Version, new: Version) -> Term:
    same_result = same_value(old.result, old.value, new.result, new.value)
    same_answer = ite(old.applies, and_(new.applies, same_result), not_(new.applies))
    return ite(or_(old.fails, new.fails), and_(old.fails, new.fails), same_answer)


def _pairings(
    old: Version, old_questions: Mapping[str, Readings], new: Version, new_questions: Mapping[str, Readings]
) -> list[Term]:
    """First each side's readings in force, as players meet them; then every reading against itself."""
    sides = [(old, old_questions), (new, new_questions)]
    in_force = [
        {
            name: eq(term, const(questions[name].names.index(questions[name].in_force)))
            for name, term in version.readings.items()
        }
        for version, questions in sides
    ]
    alike = [
        same_member(old_questions[name].names, term, new_questions[name].names, new.readings[name])
        if set(old_questions[name].names) & set(new_questions[name].names)
        else and_(in_force[0][name], in_force[1][name])
        for name, term in old.readings.items()
        if name in new.readings
    ]
    gone = [term for name, term in in_force[0].items() if name not in new_questions]
    come = [term for name, term in in_force[1].items() if name not in old_questions]
    # One may be the other under a new name, and nothing tells which of their readings belong together.
    renamed = [*gone, *come] if gone and come else []
    return list(dict.fromkeys([and_(*in_force[0].values(), *in_force[1].values()), and_(*alike, *renamed)]))


def _chosen(version: Version, questions: Mapping[str, Readings], answer: Answer) -> dict[str, str]:
    indexes = answer.values(list(version.readings.values()))
    return {name: questions[name].names[int(index)] for name, index in zip(version.readings, indexes)}
