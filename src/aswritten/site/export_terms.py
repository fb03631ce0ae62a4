"""Exports the terms that the prover reasons about as JSON, for static/engine/partial.js."""

import hashlib
from collections.abc import Container, Iterator, Mapping
from typing import Any

from aswritten.authoring.declarations import Question, Rule
from aswritten.authoring.replacements import is_replaced
from aswritten.authoring.shapes import (
    EnumShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TupleShape,
    UnionShape,
    describe,
    parts,
    walk,
)
from aswritten.authoring.variants import variants_of
from aswritten.compiler.ground_terms import GroundTerms, ground_terms, permitted_term
from aswritten.compiler.program import Program, program_of
from aswritten.conditions.conjuncts import conditions_of
from aswritten.light_dataclass import dataclass
from aswritten.site.export_dice import dice_data
from aswritten.solver import query  # noqa: F401 - it tells the compiler how far to unroll a loop.
from aswritten.terms.evaluate import variables_of
from aswritten.terms.layout import fresh
from aswritten.terms.terms import FALSE, TRUE, Term, and_, conjuncts, ranked_among, unnarrowed

_COMMUTATIVE = ("and", "or", "eq", "add", "mul")


@dataclass(frozen=True)
class Export:
    data: dict[str, Any]
    version: str
    """This changes whenever a result could change, but not with comments, labels or line numbers."""
    called: tuple[Rule, ...]
    results: tuple[tuple[Rule, Shape], ...]
    """The shape of the terms of its own result, and then of each call's."""


def export(rule: Rule, amended: Mapping[str, str] | None = None) -> Export:
    """`amended` maps each amendment to the paragraph that it stands for."""
    program = program_of(rule)
    readings = dict(sorted(program.readings.items(), key=lambda each: each[0].name))
    graph = Graph()
    found = export_program(rule, program, ground_terms(rule, program, amended or {}), graph, [], readings)
    found.data.update(dice_data(rule, program, graph, found.data["facts"]))
    return found


def export_program(
    rule: Rule,
    program: Program,
    grounds: GroundTerms,
    graph: "Graph",
    states: list[object],
    readings: Mapping[Question, Term],
) -> Export:
    """`states` has the tree of a step's state, which stands before its other facts."""
    data: dict[str, Any] = {
        "facts": [*states, *graph.facts(rule, program.inputs)],
        "readings": {question.name: graph.number(term) for question, term in readings.items()},
        "applies": graph.number(program.applies),
        "result": graph.tree(program.result_shape, iter(program.result)),
    }
    permitted = permitted_term(rule, program)
    data["permitted"] = None if permitted is None else graph.number(permitted)
    data["paragraphs"] = [[id, graph.number(guard)] for id, guard in grounds.paragraphs]
    data["estimated"] = graph.number(grounds.estimated)
    data["presumed"] = [[id, graph.number(guard)] for id, guard in grounds.presumed]
    places = ((each.test.lineno, each.test.col_offset) for each in conditions_of(rule.body))
    data["unmet"] = [graph.number(program.unmet.get(place, FALSE)) for place in places]
    calls = list(program.calls())
    data["calls"] = [
        {
            "rule": call_key(call.rule),
            "depth": call.depth,
            "guard": graph.number(call.guard),
            "facts": graph.facts(call.rule, call.inputs),
            "result": graph.tree(call.result_shape, iter(call.result)),
        }
        for call in calls
    ]
    data["valid"] = [[name, graph.number(term)] for name, term in _validity(rule, program).items()]
    data["nodes"] = graph.nodes
    results = (rule, program.result_shape), *((call.rule, call.result_shape) for call in calls)
    return Export(
        data, _version(rule, program, graph), tuple(dict.fromkeys(call.rule for call in calls)), results
    )


def call_key(rule: Rule) -> str:
    """Returns the name of a called rule, with a mark if its replacement has taken that name."""
    return f"{rule.name} as in the book" if is_replaced(rule) else rule.name


def _validity(rule: Rule, program: Program) -> dict[str, Term]:
    """Returns where each fact is one that its classes accept. The form itself holds the bounds."""
    bounds = {
        part for name, shape in rule.signature.parameters.items() for part in conjuncts(fresh(shape, name)[1])
    }
    further = [each for each in conjuncts(program.domain) if each not in bounds]
    found = {
        name: and_(*(each for each in further if not set(terms).isdisjoint(variables_of([each]))))
        for name, terms in program.inputs.items()
    }
    return {name: term for name, term in found.items() if term is not TRUE}


def _version(rule: Rule, program: Program, graph: "Graph") -> str:
    shapes = [*rule.signature.parameters.values(), rule.signature.result]
    enums = [
        part.cls
        for shape in shapes
        for part in walk(shape)
        if isinstance(part, EnumShape) and part.cls is not object
    ]
    enums += [question.readings for question in sorted(program.readings, key=lambda each: each.name)]
    meaning = (
        list(rule.signature.parameters),
        [describe(shape) for shape in shapes],
        [part.unit for shape in shapes for part in walk(shape)],
        [list(each.__members__) for each in enums],
        [graph.digest(term) for term in (program.applies, program.fails, *program.result)],
    )
    # Names that neither the declared types nor the terms show, such as those of the texts that it returns.
    inside = [part for shape in (*shapes, program.result_shape) for part in walk(shape)]
    choices = [part.keys if isinstance(part, RecordShape) else part for part in inside]
    more: list[object] = [
        each.names
        for each in choices
        if isinstance(each, EnumShape) and (each.cls is object or each.cls not in enums)
    ]
    more += [list(variants_of(each)) for each in inside if isinstance(each, UnionShape)]
    return hashlib.sha256(repr((*meaning, *more)).encode()).hexdigest()[:8]


class Graph:
    """Numbers terms, arguments first. They keep the rule's order, since the odds are quickest in that."""

    def __init__(self) -> None:
        self.nodes: list[list[object]] = []
        self.digests: dict[Term, bytes] = {}
        self._numbers: dict[Term, int] = {}

    def digest(self, root: Term) -> bytes:
        root = unnarrowed(root)
        for term in _new_terms(root, self.digests):
            if ranked_among(term):
                self.digests[term] = self.digests[_plain_arguments(term)[0]]
                continue
            own = f"{term.op} {term.sort} {term.value}".encode()
            parts = [self.digests[each] for each in _plain_arguments(term)]
            below = b"".join(sorted(parts) if term.op in _COMMUTATIVE else parts)
            self.digests[term] = hashlib.blake2b(own + below, digest_size=16).digest()
        return self.digests[root]

    def number(self, root: Term) -> int:
        root = unnarrowed(root)
        for term in _new_terms(root, self._numbers):
            self._numbers[term] = len(self.nodes)
            if term.op == "const":
                self.nodes.append(
                    ["const", term.sort, term.value if term.sort == "bool" else str(term.value)]
                )
            elif term.op == "var":
                self.nodes.append(["var", term.sort])
            else:
                self.nodes.append([term.op, *(self._numbers[each] for each in _plain_arguments(term))])
        return self._numbers[root]

    def variables(self) -> list[Term]:
        return [term for term in self._numbers if term.op == "var"]

    def ranked(self) -> list[Term]:
        """Returns the terms that are marked with a rank."""
        return [term for term in self._numbers if ranked_among(term)]

    def facts(self, rule: Rule, inputs: Mapping[str, list[Term]]) -> list[object]:
        shapes = rule.signature.parameters.items()
        return [self.tree(shape, iter(inputs[name])) for name, shape in shapes if name in inputs]

    def tree(self, shape: Shape, terms: Iterator[Term]) -> object:
        """Nests a value's flat list of terms like its shape, so that the browser need not know any widths."""
        match shape:
            case OptionalShape():
                return [self.number(next(terms)), self.tree(shape.inner, terms)]
            case RecordShape() | TupleShape():
                return [self.tree(part, terms) for part in parts(shape)]
            case SequenceShape():
                length = self.number(next(terms))
                return [length, *(self.tree(shape.item, terms) for _ in range(shape.longest or 0))]
            case UnionShape():
                return [self.number(next(terms)), *(self.tree(each, terms) for each in shape.options)]
            case SetShape():
                return [self.number(next(terms)) for _ in shape.item.members]
        return self.number(next(terms))


def _plain_arguments(term: Term) -> list[Term]:
    """Returns the term's arguments without their bounds, which only the prover uses."""
    return [unnarrowed(each) for each in term.args]


def _new_terms(root: Term, known: Container[Term]) -> Iterator[Term]:
    """Yields unknown terms, arguments first. The caller must add each to `known` before taking the next."""
    stack = [root]
    while stack:
        if stack[-1] in known:
            stack.pop()
        elif waiting := [each for each in _plain_arguments(stack[-1]) if each not in known]:
            stack += reversed(waiting)
        else:
            yield stack.pop()
