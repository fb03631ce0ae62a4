"""Holds an answer's grounds, `permitted`, `agreed` and `ways` against every completion of a situation.

The rules are run with stand-ins that follow docs/rules.md. A presumption takes part if another result of the
call that passed it would change the outcome.
"""

import itertools
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import aswritten
from random_programs.loading import project_of

A, B = "pond:jumps.1", "pond:hello.1"
FACTS = {"a": (False, True), "b": (False, True), "n": (0, 1, 2)}
HEAD = """
from enum import Enum
from typing import Annotated, NamedTuple
from annotated_types import Interval
from aswritten import because, presume, question, reading, rule
N = Annotated[int, Interval(ge=0, le=2)]
@question('pond:jumps.1')
class Edge(Enum):
    IN = 1
    OUT = 2
class Result(NamedTuple):
    allowed: bool
    cost: int
"""


def write_marked(random, tag):
    def test(names):
        leaves = ["a", "b", "n > 0", "n == 2", "reading(Edge) is Edge.OUT", *names, *names]
        first, second = random.choices(leaves, k=2)
        return random.choice([first, f"not {first}", f"({first} and {second})", f"({first} or {second})"])

    def function(name, callees, result, value):
        cites, lines, names = random.choice([[A], [A, B], [B, A]]), [], []
        for _ in range(random.randint(1, 4)):
            kind = random.choice(["because", "because", "presume", "return", *["call"] * 3 * bool(callees)])
            if kind == "call":
                lines.append(f"x{len(names)} = {random.choice(callees)}({test(names)}, b, n)")
                names.append(f"x{len(names)}")
                continue
            id = random.choice(cites) if kind == "because" else f"{A}/{name[0]}"
            lines += [
                f"if {test(names)}:",
                f"    return {value(names)}" if kind == "return" else f"    {kind}({id!r})",
            ]
        permits = "[True]" if result == "bool" else "{'allowed': [True]}"
        head = f"@rule({repr(cites)[1:-1]}, permits={permits})\n"
        head += f"def {name}(a: bool, b: bool, n: N) -> {result}:\n"
        return head + "".join(f"    {line}\n" for line in [*lines, f"return {value(names)}"])

    def record(names):
        return f"Result({test(names)}, n if {test(names)} else 1)"

    text = HEAD + function("first", [], "bool", test) + function("second", ["first"], "bool", test)
    return text + function("top", ["first", "second"], *random.choice([("bool", test), ("Result", record)]))


@dataclass
class Call:
    cites: tuple
    steps: list = field(default_factory=list)
    value: object = None

    @property
    def notes(self):
        return {each for each in self.steps if isinstance(each, str) and "/" in each}

    def everything(self):
        return [
            self,
            *(inner for each in self.steps if isinstance(each, Call) for inner in each.everything()),
        ]

    def grounds(self):
        """The paragraphs, whether they are estimated, and whether a `because` gave any."""
        steps = [each for each in reversed(self.steps) if isinstance(each, Call) or "/" not in each]
        marks = [each for each in steps if isinstance(each, str)]
        later = [each.grounds() for each in itertools.takewhile(lambda it: isinstance(it, Call), steps)]
        lone = self.cites if len(self.cites) == 1 else ()
        if not marks and later and later[0][2] and steps[0].value is self.value:
            return (*later[0][0], *lone), later[0][1], True
        ids = (*(marks or self.cites), *(id for each in later for id in each[0]))
        return (
            ids,
            not (marks or lone) or any(each[1] for each in later),
            any([*marks, *(it[2] for it in later)]),
        )


class Rules:
    def __init__(self, text):
        self._stack, self._flips, self._reading = [], iter(()), 0
        names = {
            "Enum": Enum,
            "NamedTuple": NamedTuple,
            "N": int,
            "rule": self._rule,
            "question": lambda _: lambda it: it,
        }
        names["because"] = names["presume"] = lambda id: self._stack[-1].steps.append(id)
        names["reading"] = lambda question: list(question)[self._reading]
        exec(text[text.index("@question") :], names)
        self._top = names["top"]

    def _rule(self, *cites, permits):
        def decorate(body):
            def call(*arguments, **keywords):
                self._stack[-1].steps.append(this := Call(cites))
                self._stack.append(this)
                this.value = body(*arguments, **keywords)
                self._stack.pop()
                return (
                    not this.value
                    if this.notes and self._stack[1:] and next(self._flips, False)
                    else this.value
                )

            return call

        return decorate

    def run(self, facts, reading, flips=()):
        self._stack, self._flips, self._reading = [Call(())], iter(flips), reading
        self._top(**facts)
        return self._stack[0].steps[0]

    def rests_on_a_note(self, facts, reading):
        call = self.run(facts, reading)
        flipped = (
            self.run(facts, reading, each).value for each in itertools.product((False, True), repeat=4)
        )
        return bool(call.notes) or any(each != call.value for each in flipped)


def _allows(value):
    return getattr(value, "allowed", value)


def hold_marks(text, random):
    rules, statuses = Rules(text), []
    with project_of({"rules.pond.marked": text}) as root:
        project = aswritten.load(root)
        for chance_known in (1, 0.6):
            known = {
                name: random.choice(each) for name, each in FACTS.items() if random.random() < chance_known
            }
            want = random.choice(["yes", "no"])
            answer = project.ask("pond.top", known, want=want, lang="en")
            try:
                _hold_answer(answer, rules, known)
                _hold_ways(answer.ways, rules, known, want == "yes")
            except AssertionError as error:
                error.add_note(f"ask top {known} --want {want}\n{answer}")
                raise
            statuses.append(answer.status)
    return statuses[0]


def _completions(known):
    choices = [[known[name]] if name in known else values for name, values in FACTS.items()]
    return [dict(zip(FACTS, each)) for each in itertools.product(*choices)]


def _hold_answer(answer, rules, known):
    cases = [(facts, reading) for reading in (0, 1) for facts in _completions(known)]
    calls = [rules.run(*each) for each in cases]
    verdicts = {_allows(each.value) for each in calls}
    assert answer.permitted == (verdicts.pop() if len(verdicts) == 1 else None)
    fields = calls[0].value._asdict() if isinstance(calls[0].value, tuple) else None
    same = fields and {k: v for k, v in fields.items() if all(getattr(each.value, k) == v for each in calls)}
    assert answer.agreed == same
    assert set(answer.presumed) <= {
        note for call in calls for each in call.everything() for note in each.notes
    }
    if answer.status == "settled":
        assert not answer.presumed and not any(rules.rests_on_a_note(*each) for each in cases)
    elif answer.status == "depends_on_reading":
        assert not answer.presumed and not any(rules.rests_on_a_note(each, 0) for each in _completions(known))
    elif answer.status == "text_silent":
        assert answer.presumed and answer.value == calls[0].value
    grounds = [each.grounds() for each in calls[: len(calls) // 2]]
    assert answer.estimated == any(estimated for _, estimated, _ in grounds)
    if answer.permitted is not None or not answer.missing:
        firsts, listed = {ids[0] for ids, *_ in grounds}, {id for ids, *_ in grounds for id in ids}
        assert answer.paragraphs[0] in firsts and firsts <= set(answer.paragraphs) <= listed
    assert len(grounds) > 1 or answer.paragraphs == tuple(dict.fromkeys(grounds[0][0]))


def _hold_ways(ways, rules, known, wanted):
    def gives(facts):
        return _allows(rules.run(facts, 0).value) is wanted

    changes = {frozenset(k for k in known if each[k] != known[k]) for each in _completions({}) if gives(each)}
    fewest = {each for each in changes if len(each) == min(map(len, changes))}
    assert len(ways) == len(fewest) and {frozenset(way) & frozenset(known) for way in ways} == fewest
    for way in ways:
        assert all(map(gives, _completions(known | way)))
        if len(known) == len(FACTS) and abs(way.get("n", known["n"]) - known["n"]) == 2:
            assert not gives(known | way | {"n": 1})
