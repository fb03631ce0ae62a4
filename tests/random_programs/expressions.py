"""Fills the grammar's templates with random expressions."""

import re

from random_programs.grammar import FORMS, LEAVES, MIXTURES


def chosen(form, random):
    """The template with one choice made at each `<a|b>`, the innermost first."""
    count = 1
    while count:
        form, count = re.subn(r"<([^<>]*\|[^<>]*)>", lambda found: random.choice(found[1].split("|")), form)
    return form


class ExpressionWriter:
    """`names` holds the kind of each variable in scope. `tag` ends each new name."""

    def __init__(self, random, tag=""):
        self.random = random
        self.tag = tag
        self.names = {}
        self.functions = []
        self.count = 0

    def new_name(self, prefix="v"):
        self.count += 1
        return f"{prefix}{self.count}{self.tag}"

    def chance(self, probability):
        return self.random.random() < probability

    def expression(self, kind, depth):
        choose = self.random.choice
        if kind in MIXTURES:
            return self.filled(choose(MIXTURES[kind]), depth + 1)
        if self.chance(0.01):
            kind = choose(list(LEAVES))
        named = [name for name, its_kind in self.names.items() if its_kind == kind]
        if depth <= 0 or self.chance(0.15):
            return choose(named) if named and self.chance(0.85) else f"({choose(LEAVES[kind])})"
        calls = [form for its_kind, form in self.functions if its_kind == kind]
        if calls and self.chance(0.3):
            return self.filled(choose(calls), depth)
        return self.filled(
            f"(${kind} if $any else ${kind})" if self.chance(0.1) else choose(FORMS[kind]), depth
        )

    def filled(self, form, depth):
        form = chosen(form, self.random)
        outer = self.names

        def part(found):
            if found["bound"]:
                name = self.new_name()
                inside = re.sub(r"%([a-z]+)", lambda it: self.expression(it[1], depth - 1), found["inside"])
                self.names = {**outer, name: found["bound"]}
                text = self.filled(inside.replace("@", name), depth)
                self.names = outer
                return text
            return self.expression(found["kind"], depth - 1)

        pattern = r"@(?P<bound>[a-z]+):\{(?P<inside>[^{}]*)\}|\$(?P<kind>[a-z]+)"
        return re.sub(pattern, part, form)

    def line(self, form):
        return self.filled(form, self.random.choice([2, 2, 3]))
