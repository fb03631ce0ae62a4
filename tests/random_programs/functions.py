"""Writes modules of random functions: a rule or claim with its helpers, or a machine."""

from random_programs.grammar import ANNOTATIONS, RESULTS, SIGNS
from random_programs.statements import StatementWriter

TOKENS = {
    "Trait | None": ("None", "Trait.FAST", "Trait.HEAVY"),
    "str": ("'move'", "'fight'", "'a'"),
    "str | None": ("None", "''", "'rest'"),
    "Literal['b', 'a', 4]": ("'a'", "4", "'b'"),
    "Tiny | Literal['all', False]": ("1", "'all'", "False"),
    "Spot | Fighter": ("Spot(1)", "Fighter(1)", "Fighter(1, 2)"),
    "dict[Trait, Tiny]": ("{}", "{Trait.FAST: 1}", "{Trait.HEAVY: 1, Trait.FAST: 2}"),
    "set[Trait]": ("set()", "{Trait.CLOSE}", "{Trait.FAST}"),
    "Annotated[list[str], MaxLen(2)]": ("[]", "['x']", "['y', 'x']"),
    "Marks": ("Marks(0)", "Marks.WORN", "~Marks(0)"),
    "Purse": ("Purse(1, 'Kit')", "Purse(1, 'Ash')", "Purse(2, 'Kit')"),
}
"""The types that a machine's state can also hold, each with three values."""
TALLY = """@dataclass(frozen=True)
class Tally:
    count: Annotated[int, Interval(ge=-4, le=4)]
    flag: bool
    token: {}

K0, K1, K2 = {}, {}, {}"""


class FunctionWriter(StatementWriter):
    annotations = ANNOTATIONS
    tokens = ()

    def opening(self):
        """The lines that follow a function's `require`."""
        return []

    def helpers(self, count):
        """The lines of functions that later expressions may call."""
        functions = []
        for _ in range(count):
            result = self.random.choice(["int", "int", "bool", "pool", "opt"])
            name, decorator = self.new_name("f"), self.random.choice([None, "rule()"])
            lines, call = self.function(name, decorator, result, depth=1)
            functions.append(lines)
            self.functions.append((result, call))
        return functions

    def function(self, name, decorator, result, *, state=(), most=2, depth=2):
        kinds = [
            self.random.choice([*self.annotations, "int", "int", "pool"])
            for _ in range(self.random.randint(most > 1, most))
        ]
        self.names = {self.new_name("p"): kind for kind in kinds}
        parameters = [f"{each}: Tally" for each in state]
        parameters += [
            f"{each}: {self.random.choice(self.annotations[kind])}" for each, kind in self.names.items()
        ]
        for each in state:
            self.names |= {f"{each}.count": "int", f"{each}.flag": "bool"}
            self.names[f"({each}.token == K{self.random.randrange(3)})"] = "bool"
        lines = [f"@{decorator}"] if decorator and decorator != "step" else []
        returns = "Tally" if result == "tally" else self.random.choice(RESULTS[result])
        lines.append(f"def {name}({', '.join(parameters)}) -> {returns}:")
        if decorator == "rule()" and self.chance(0.25):
            lines.append(self.line("    require($bool or $bool)"))
        self.result, self.may_assume = result, decorator not in (None, "rule()")
        lines += self.opening()
        if result == "tally" or state:
            lines += [self.line("    assume($bool or $bool)")] if self.chance(0.3) else []
        elif self.chance(0.7):
            lines += self.block(depth)
        if result == "tally":
            count = "<max(min($int, 4), -4)|$int % 5|min(STATE + 1, 4)|"
            count += "min(STATE + 1, <4|5>)|max(STATE - $bool, -4)>"
            count = count.replace("<4|5>", self.random.choice("445")).replace(
                "STATE", f"{state[0]}.count" if state else "0"
            )
            one, other = self.random.sample([*self.tokens, *(f"{each}.token" for each in state)], 2)
            token = f"{one} if {self.line('$bool')} else {other}"
            lines.append(f"    return Tally({self.line(f'{count}, $bool')}, {token})")
        elif state and self.chance(0.7):
            lines.append(
                self.line(
                    f"    return {state[-1]}.count <!=|‹|›> <3|4|-3|{state[0]}.count + 2|$int> or $bool"
                )
            )
        else:
            lines.append(self.line(f"    return ${result}"))
        return lines, f"{name}({', '.join(f'${kind}' for kind in kinds)})"


class RuleWriter(FunctionWriter):
    annotations = {kind: each for kind, each in ANNOTATIONS.items() if kind != "frac"} | {
        "int": ["Small", "Die", "Die", "Roll"],
        "pool": ["Hand", "tuple[Die, Tiny]", "tuple[Die, Die]"],
    }

    def opening(self):
        """A test of the facts, since random expressions alone mostly give one result for all of them."""
        tests = {"int": "{} <‹|›=|==> <2|3>", "pool": "sum({}) <‹|›> <3|4>"}
        conditions = [tests.get(kind, "{0} == $" + kind).format(name) for name, kind in self.names.items()]
        if not conditions or self.chance(0.2):
            return []
        condition = " <and|or> ".join([*conditions, *["$bool"] * self.chance(0.4)])
        return [self.filled(f"    if {condition}:", 2), self.line(f"        return ${self.result}")]


def text_of(functions):
    return "\n\n".join("\n".join(lines) for lines in functions).translate(SIGNS) + "\n"


def write_function(random):
    """A module whose last declaration, `subject`, is a rule or a claim."""
    writer = FunctionWriter(random)
    functions = writer.helpers(random.choice([0, 0, 1, 2]))
    decorator = random.choice(["rule()", "rule()", "rule()", "invariant", "possible"])
    result = (
        random.choice([*RESULTS, "int", "int", "int", "pool", "pool"]) if decorator == "rule()" else "bool"
    )
    return text_of([*functions, writer.function("subject", decorator, result)[0]])


def write_machine(random):
    """A module with a machine, a lemma that may be false, and a claim `subject`."""
    writer = FunctionWriter(random)
    steps = [f"step{number}" for number in range(random.randint(1, 3))]
    kind, writer.tokens = random.choice(list(TOKENS.items()))
    functions = [[TALLY.format(kind, *writer.tokens)], writer.function("start", "step", "tally", most=1)[0]]
    functions += [writer.function(name, "step", "tally", state=["state"], most=1)[0] for name in steps]
    readings = random.choice(["", "", "Edge.OUTSIDE"])
    functions.append([f"game = machine(start=start, steps=[{', '.join(steps)}], readings=[{readings}])"])
    decorators = [
        "always(game)",
        random.choice(["always(game)", "always(game, given=[lemma])", "possible(game)"]),
    ]
    for name, decorator in zip(["lemma", "subject"], decorators):
        states = random.choice([["state"], ["state"], ["before", "after"]])
        functions.append(writer.function(name, decorator, "bool", state=states, most=0)[0])
    return text_of(functions)


def write_rule(random, tag):
    """A module whose rule `subject<tag>` has finite facts, among them dice, and consults questions."""
    writer = RuleWriter(random, tag)
    writer.functions.append(("bool", "(reading(Cover) <is|is not> Cover.<SOFT|HARD>)"))
    functions = writer.helpers(random.choice([0, 0, 1]))
    result = random.choice([*RESULTS, "int", "int", "int", "bool", "bool"])
    return text_of([*functions, writer.function(f"subject{tag}", "rule()", result, most=3, depth=1)[0]])
