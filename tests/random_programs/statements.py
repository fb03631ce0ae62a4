"""Writes random statements. A new one is a method that returns its lines, named in SIMPLE or COMPOUND."""

import re

from random_programs.expressions import ExpressionWriter
from random_programs.grammar import LEAVES

# A name that stands twice is twice as likely.
SIMPLE = ["define", "assign", "assign", "augment", "augment", "unpack", "leave", "leave"]
COMPOUND = ["branch", "branch", "branch", "loop", "loop", "loop", "match", "match"]


class StatementWriter(ExpressionWriter):
    result = None
    """The kind of value that the current function returns."""
    may_assume = False
    loops = 0

    def block(self, depth):
        lines = []
        for _ in range(self.random.randint(1, 2)):
            lines += self.statement(depth)
        return [f"    {line}" for line in lines]

    def nested(self, depth, **bound):
        """Names that it binds are mostly forgotten; where not, reading one may raise."""
        outer = dict(self.names)
        self.names.update(bound)
        lines = self.block(depth - 1)
        if self.chance(0.85):
            self.names = outer
        return lines

    def statement(self, depth):
        name = self.random.choice(SIMPLE + ["assume"] * self.may_assume + (COMPOUND if depth else []))
        return getattr(self, name)(depth) if name in COMPOUND else getattr(self, name)()

    def define(self):
        kind, name = self.random.choice([*LEAVES, "int", "int", "int"]), self.new_name()
        line = self.line(f"{name} = ${kind}")
        self.names[name] = kind
        return [line]

    def assign(self):
        if not self.names:
            return self.define()
        name = self.random.choice(list(self.names))
        return [self.line(f"{name} = ${self.names[name]}")]

    def augment(self):
        signs = {"int": "<+|+|-|*>", "pool": "+", "set": "<¦|->"}
        if not (names := [name for name, kind in self.names.items() if kind in signs]):
            return self.define()
        name = self.random.choice(names)
        return [self.line(f"{name} {signs[self.names[name]]}= ${self.names[name]}")]

    def unpack(self):
        a, b = self.new_name(), self.new_name()
        form, kind = self.random.choice(
            [
                (f"{a}, {b} = $spot", "int"),
                (f"{a}, {b} = $pool", "int"),
                (f"{a}, *{b} = 1, *$seq", "list"),
                (f"*{b}, {a} = $iter", "list"),
                (f"{a}, {b} = $int, $int", "int"),
            ]
        )
        line = self.line(form)
        self.names.update({a: "int", b: kind})
        return [line]

    def leave(self):
        exits = [f"return ${self.result}"] * 4
        exits += ["raise ValueError('no')", "assert $any, 'no'", "assert_never($int)"]
        exits += ["break", "continue"] * 4 * self.loops
        return [self.line("if $bool:"), "    " + self.line(self.random.choice(exits))]

    def assume(self):
        return [self.line("assume($bool or $bool)")]

    def branch(self, depth):
        lines = [self.line("if $any:"), *self.nested(depth)]
        for word in ("elif $any:", "else:"):
            lines += [self.line(word), *self.nested(depth)] if self.chance(0.4) else []
        return lines

    def loop(self, depth):
        a, b = self.new_name(), self.new_name()
        if self.chance(0.1):
            start, head = self.line(f"{b} = $int + 0"), self.line(f"for {a} in $set:")
            outer, self.names = self.names, {**self.names, a: "trait"}
            body = [self.line("    if $any: continue"), self.line(f"    {b} <+|->= {a}.bonus($int)")]
            self.names = {**outer, b: "int"}
            return [start, head, *body]
        head, bound = self.random.choice(
            [(f"for {a} in $iter:", {a: "int"})] * 3
            + [(f"for {a}, {b} in <enumerate($iter)|zip($iter, $seq)>:", {a: "int", b: "int"})]
            + [
                (f"for {a} in Trait:", {a: "trait"}),
                (f"for {a}, {b} in PENALTY.items():", {a: "trait", b: "int"}),
            ]
        )
        lines = [self.line(head)]
        self.loops += 1
        lines += self.nested(depth, **bound)
        self.loops -= 1
        return lines + (["else:", *self.nested(depth)] if self.chance(0.2) else [])

    def match(self, depth):
        a, b = self.new_name(), self.new_name()
        subject, patterns = self.random.choice(
            [
                ("$trait", ["Trait.FAST", "Trait.HEAVY ¦ Trait.CLOSE", "Trait.CLOSE"]),
                ("$opt", ["None", "0 ¦ 2", f"int({a})", f"1 as {a}", "-1", "Band.NEAR"]),
                (
                    "$seq",
                    [
                        "[]",
                        f"[{a}]",
                        f"[{a}, *_]",
                        f"[*_, {a}, 1]",
                        f"[{a}, 0] ¦ [1, _, {a}]",
                        f"[{a}, {b}]",
                        f"tuple([{a}])",
                        "list()",
                    ],
                ),
                ("$fighter", ["Fighter(0)", f"Fighter({a}, None)", f"Fighter(save=int({a}))", "Squad()"]),
                ("$spot", [f"Spot({a}, 1)", f"({a}, {b})", "Spot(x=0)"]),
                ("($bool, $int)", [f"True, {a}", "False, 1", "_, 0"]),
            ]
        )
        lines = [self.line(f"match {subject}:")]
        for pattern in [*self.random.sample(patterns, 2), *(["_"] if self.chance(0.4) else [])]:
            bound = {name: "int" for name in (a, b) if re.search(rf"\b{name}\b", pattern)}
            outer, self.names = self.names, {**self.names, **bound}
            lines.append(f"    case {pattern}{self.line(' if $bool') if self.chance(0.3) else ''}:")
            self.names = outer
            lines += [f"    {line}" for line in self.nested(depth, **bound)]
        return lines
