"""The random programs can fail: each fault that is planted in the toolkit makes one of them disagree."""

import inspect
import random
import re
import textwrap
from functools import cache

import pytest

from aswritten.ask.evaluate import relevance
from aswritten.authoring import annotations, decorators
from aswritten.compiler import (
    attributes,
    calls,
    comparisons,
    contracts,
    expressions,
    flags,
    machine,
    numbers,
    object_comparisons,
    paths,
    presumptions,
    program,
    records,
    result_shapes,
    sequences,
    sorting,
    special_methods,
    statements,
    texts,
)
from aswritten.dice import faces
from aswritten.diff import equivalence
from aswritten.prover import chance_claims, machine_claims, reachability
from aswritten.terms import bitvectors, layout, smtlib
from random_programs.declared_types import write_typed
from random_programs.families import hold_family
from random_programs.functions import write_function, write_machine
from random_programs.hold_terms import hold_function
from random_programs.hold_types import hold_typed
from random_programs.hold_verdicts import hold_machine
from random_programs.surroundings import write_surroundings

PROGRAMS = {write_function: 3_000, write_machine: 400}
# The fault, the function that it goes into, and the edit. A program must hold the last text to be tried.
IN_FUNCTIONS = {
    "truncating division": (
        numbers._whole_quotient,
        "terms.floordiv(a, b) if",
        "truncated(terms.div(a, b)) if",
        "//",
    ),
    "SMT-LIB's own division": (smtlib._operation, "if divisor.value > 0 else negative", "", "// -"),
    "a division that never raises": (
        numbers.arithmetic,
        "path.fail_if(eq(b.term, ZERO), ZeroDivisionError)",
        "pass",
        "//",
    ),
    "halves round up": (numbers.rounded, "terms.mod(up, const(2))", "ZERO", "round("),
    "an eager or": (
        expressions.Expressions._short_circuit,
        "stops = isinstance(operator, ast.Or)",
        "stops = isinstance(operator, ast.Or); [evaluate(each) for each in nodes[1:]]",
        " or ",
    ),
    "an eager any": (
        expressions.Expressions._comprehended,
        "TRUE if unordered else going_on",
        "TRUE",
        "(6 //",
    ),
    "no negative index": (sequences.from_front, "add(written, size)", "written", "[-"),
    "a slice that includes its end": (sequences.sliced, "lt(at, last)", "le(at, last)", ":1]"),
    "an unstable sort": (
        sorting._beats,
        "less(path, first, second)",
        "less(path, first, second, strict=False)",
        "key=",
    ),
    "the largest of nothing": (sorting.extreme, "path.fail_if(not_(found), ValueError)", "pass", "max(p"),
    "assumed bounds": (
        calls.Compiler.check,
        "self.fail_if(not_(contracts.fits(shape, value)))",
        "pass",
        "",
    ),
    "an assumed require": (statements.Body._premise, "self.path.fail_if(not_(holds))", "pass", "shared("),
    "an assume that hides a raise": (
        paths.Path.turn_away_if,
        ", not_(or_(*outcome.failures))",
        "",
        "assume(",
    ),
    "a break that continues": (statements.Body._statement, "isinstance(node, ast.Break)", "False", "break"),
    "tuples equal by their front": (comparisons._equal, "eq(length(x), length(y)), ", "", "=="),
    "a zero that is true": (comparisons._truth, "not_(eq(number.term, ZERO))", "TRUE", "or 2)"),
    "bits without a sign": (bitvectors._resized, "'sign' if _ends(term)[0] < 0 else 'zero'", "'zero'", ""),
    "one reading only": (calls.reading_variable, "len(question.readings) - 1", "0", "reading("),
}
IN_MACHINES = {
    "induction without its start": (
        reachability._at_start,
        "or_(target.start, and_(",
        "and_(FALSE, and_(",
        "",
    ),
    "a step that breaks unnoticed": (machine_claims.with_lemmas, ", system.breaks)", ")", ""),
    "a state narrowed to its texts": (
        program._translate,
        "gives_state=gives_state",
        "gives_state=False",
        "token: str",
    ),
    "an assume that bars no step": (machine._finishes, "program.applies, ", "", "assume("),
}
# The last item is the feature that a program must have to be tried.
IN_SURROUNDINGS = {
    "a parameter's type read late": (
        annotations.parameter_hint,
        "vars(inner).get(_RECORD, {}).get(name)",
        "None",
        "a rebound bound",
    ),
    "a field's type read late": (
        annotations.field_hint,
        "vars(base).get(_RECORD, {}).get(name)",
        "None",
        "a class from a factory",
    ),
    "an int taken for a Fraction": (
        program.translate,
        "loose_defaults(signature, shapes)",
        "None",
        "a default for a Fraction",
    ),
    "a subclass's own bounds unchecked": (
        contracts.fits,
        "own_fields=True",
        "own_fields=False",
        "a subclass",
    ),
    "a list among a dict's keys": (
        comparisons._contains,
        "is KeyStream",
        "is KeyStream and False",
        "an unhashable key",
    ),
    "a claim lost inside a function": (
        decorators._record,
        ".append(declared)",
        ".extend([declared] * ('<locals>' not in subject.__qualname__))",
        "a closure",
    ),
}
# The last items are the kind of type, and the template of the programs that are tried.
IN_TYPES = {
    "a Literal without its last value":
        (contracts._picked, "enumerate(values)", "enumerate(values[:-1])", "literal strings", "x or y"),
    "True taken for the literal 1":
        (contracts._is_constant, "const(class_of(option) is kind)", "TRUE", "mixed literals", "n > 0"),
    "texts in the order of their lengths":
        (texts.ranks, "key=str", "key=len", "literal strings", "max(x, y)"),
    "a StrEnum that equals its name":
        (texts.as_text, "str.__str__(each)", "each.name", "a StrEnum", "x == 'wool'"),
    "a text method that never raises":
        (texts.on_each, "path.fail(type(error))", "made = -1", "literal strings", "x.index('e')"),
    "any text taken for a known one":
        (texts.equal, "eq(code_of(x), code_of(y))", "TRUE", "any text", "ROWS.get(x.name)"),
    "a Flag in which one bit is enough":
        (flags.contains, "and_(*map(implies,", "or_(*map(and_,", "a Flag", "x in y"),
    "an attribute of the first member":
        (attributes._of_member, "(same, of(each))", "(same, of(members[0]))", "a rich Enum", "x.label"),
    "an own order with its sides swapped":
        (comparisons.compare, "(y, x) if swapped else (x, y)", "(x, y)", "a rich Enum", "x § y"),
    "total_ordering without equality":
        (object_comparisons._derived, "Truth(same())", "Truth(FALSE)", "a simple class", "x § y"),
    "an own __len__ that is ignored":
        (comparisons._own_truth, "path.call(Known(len), [value], {})", "value.fields[1]",
         "a simple class", "bool(x)"),
    "__add__ tried for __radd__":
        (special_methods.binary, "b, reflected, a)", "b, forward, a)", "a simple class", "n + x"),
    "a named tuple's own + ignored":
        (special_methods.written, " | Items", "", "a named tuple with operators", "x + y"),
    "a list taken for a tuple":
        (contracts._read, "size, concrete(shape.cls)", "size, tuple", "a list", "x + (1,)"),
    "a Sequence taken for a tuple":
        (program.translate, "abstract_classes(shapes)", "[]", "a Sequence", "x + (1,)"),
    "a set with strays": (contracts.fits, "not_(or_(*strays))", "TRUE", "a set", "x | {'abc'[n]}"),
    "a dict that has every key":
        (contracts._read, "tuple(guards)", "(TRUE,) * len(guards)", "a dict", "x['a']"),
    "a TypedDict without a required key":
        (contracts._size_fits, "*needed, ", "", "a TypedDict", "{'ward': True}"),
    "a Counter taken for a dict":
        (contracts._read, "shape.container", "dict", "a Counter", "x['a'] + x['b']"),
    "a __post_init__ that is not run":
        (records.construct, "post_init_of(cls)", "None", "a __post_init__", "Tile(x.high, n)"),
    "a __post_init__ that is no premise":
        (records.rejected, "and_(raising, not_(unknown))", "FALSE", "a record that is changed", "x == y"),
    "a union that forgets its class":
        (contracts._written, "(here, const(at))", "(here, ZERO)", "a union", "(x, y, $)[n]"),
    "a super() that skips a class":
        (attributes.inherited, "(within) + 1", "(within) + 2", "a family of subclasses", "x.harm()"),
    "a subclass cut down to its base":
        (result_shapes.settled, "(record_of(cls),", "(shape,", "any text", "Sub(x.name, n, #)"),
    "multiples of anything": (layout.within, "shape.step > 1", "False", "multiples and aliases", "x[0] % 5"),
}  # fmt: skip
# The last item is the family that must notice.
IN_COMMANDS = {
    "a chance that is decided for one length of a pool": (
        chance_claims._Search.run,
        "self._cases(deciding, admitted)",
        "[next(self._cases(deciding, admitted))]",
        "chances",
    ),
    "a presumption in a called rule that never counts": (
        presumptions._reached,
        "or_(*(reached[each] for each in term.args))",
        "FALSE",
        "marks",
    ),
    "a fact that seems not to matter": (
        relevance._can_change,
        "and_(*map(eq, result, other_result))",
        "TRUE",
        "ask",
    ),
    "all sums of dice equally likely": (
        faces.faces_within,
        "faces, low, high = faces_of(shape.dice),",
        "faces, low, high = dict.fromkeys(faces_of(shape.dice), 1),",
        "odds",
    ),
    "a mutant whose result is not compared": (
        equivalence._same_result,
        "and_(new.applies, equal)",
        "new.applies",
        "mutate",
    ),
    "an edit whose result is not compared": (
        equivalence._same_result,
        "and_(new.applies, equal)",
        "new.applies",
        "diff",
    ),
}


@pytest.fixture
def plant(monkeypatch):
    def edit(function, old, new):
        source = textwrap.dedent(inspect.getsource(function))
        pattern = r"\s*".join(map(re.escape, old.split()))
        assert re.search(pattern, source), f"{old!r} is no longer in {function.__name__}"
        scope = dict(function.__globals__)
        exec(re.sub(pattern, new, source), scope)
        monkeypatch.setattr(function, "__code__", scope[function.__name__].__code__)

    return edit


@cache
def programs(write):
    """The shortest first: they are quick, and less in them hides a fault."""
    return sorted((write(random.Random(seed)) for seed in range(PROGRAMS[write])), key=len)


def first_disagreement(write, hold, needle):
    for text in programs(write):
        if needle in text:
            try:
                hold(text, random.Random(0))
            except AssertionError:
                return text
    return None


@pytest.mark.parametrize("fault", [*IN_FUNCTIONS, *IN_MACHINES])
def test_a_planted_fault_is_caught(fault, plant, monkeypatch):
    function, old, new, needle = (IN_FUNCTIONS | IN_MACHINES)[fault]
    write, hold = (write_function, hold_function)
    if fault in IN_MACHINES:
        write, hold = write_machine, hold_machine
    plant(function, old, new)
    text = first_disagreement(write, hold, needle)
    assert text is not None
    monkeypatch.undo()
    hold(text, random.Random(0))


def assert_caught(family, seeds, batch, monkeypatch):
    """Some program disagrees with the planted fault, and agrees without it."""
    batches = (seeds[start : start + batch] for start in range(0, len(seeds), batch))
    caught = next(filter(None, (hold_family(family, each).disagreements for each in batches)), None)
    assert caught
    monkeypatch.undo()
    assert not hold_family(family, list(caught)[:1]).disagreements


@cache
def features_by_seed():
    return {seed: write_surroundings(random.Random(seed))[1] for seed in range(4_000)}


@pytest.mark.parametrize("fault", IN_SURROUNDINGS)
def test_a_fault_planted_around_a_function_is_caught(fault, plant, monkeypatch):
    *edit, feature = IN_SURROUNDINGS[fault]
    plant(*edit)
    seeds = [seed for seed, names in features_by_seed().items() if names == [feature]]
    assert_caught("surroundings", seeds, 8, monkeypatch)


@pytest.mark.parametrize("fault", IN_TYPES)
def test_a_fault_planted_in_a_type_is_caught(fault, plant, monkeypatch):
    *edit, name, template = IN_TYPES[fault]
    plant(*edit)
    for seed in range(20):
        written = write_typed(random.Random(seed), name=name, template=template)
        try:
            hold_typed(written, random.Random(0))
        except AssertionError:
            monkeypatch.undo()
            hold_typed(written, random.Random(0))
            return
    pytest.fail("No program disagrees.")


@pytest.mark.parametrize("fault", IN_COMMANDS)
@pytest.mark.slow
def test_a_fault_planted_in_a_command_is_caught(fault, plant, monkeypatch):
    *edit, family = IN_COMMANDS[fault]
    plant(*edit)
    assert_caught(family, range(60), 12 if family == "diff" else 1, monkeypatch)
