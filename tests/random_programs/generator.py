"""Writes random programs over the whole provable subset. A few are ill-typed on purpose, so that they raise."""

import re

ANNOTATIONS = {
    "int": ["Small", "Small", "Tiny"],
    "bool": ["bool"],
    "frac": ["Share"],
    "trait": ["Trait"],
    "band": ["Band"],
    "opt": ["Small | None", "Tiny | None"],
    "pool": ["Pool", "Pool", "Hand", "tuple[Tiny, Small]"],
    "spot": ["Spot"],
    "fighter": ["Fighter"],
    "set": ["frozenset[Trait]", "Annotated[frozenset[Trait], Len(1, 2)]"],
}
RESULTS = {
    **ANNOTATIONS,
    "int": ["int", "int", "int", "Small", "Fraction"],
    "frac": ["Fraction", "Fraction", "Share"],
    "opt": ["int | None", "Small | None"],
    "pool": ["tuple[int, ...]", "tuple[int, ...]", "tuple[int, ...]", "Pool", "tuple[int, int]"],
    "squad": ["Squad"],
}
LEAVES = {
    "int": ["0", "1", "2", "3", "-1", "-2", "5"],
    "bool": ["True", "False"],
    "frac": ["HALF", "Fraction(-3, 2)", "Fraction(2)", "Fraction(5, 2)", "Fraction(-1, 3)"],
    "trait": ["Trait.FAST", "Trait.HEAVY", "Trait.CLOSE", "Trait.SWIFT"],
    "band": ["Band.NONE", "Band.NEAR", "Band.FAR"],
    "opt": ["None", "2", "0"],
    "pool": ["()", "(1, 2)", "(3, -1, 3)", "GRID[1]"],
    "list": ["STEPS", "[]", "[1, 0]"],
    "spot": ["Spot(0)", "Spot(1, 2)"],
    "fighter": ["Fighter(1)", "Fighter(2, save=3)"],
    "set": ["frozenset()", "frozenset({Trait.FAST})", "frozenset(Trait)"],
    "squad": ["Squad(Fighter(0))"],
}
# `$kind` is an expression, `<a|b>` one of the choices, and `@kind:{…}` binds a new name, `@`, inside the braces.
FORMS = {
    "int": """
        ($int <+|-|*> $int) ; ($int <+|-|*> $int) ; ($int <//|%> <2|3|-2|-3>) ; ($int <//|%> $int)
        ($int <//|%> ($int or <2|-2>)) ; (<-|+>$whole) ; ($int ** <0|1|2|3>) ; ($whole <+|*> $whole)
        abs($whole) ; <min|max>($int, $int) ; <min|max>($whole, $int, $int) ; <min|max>($seq)
        <min|max>($iter, default=$int) ; <min|max>($seq, key=abs, default=0) ; sum($iter) ; sum($iter, $int)
        <min|max>($iter, key=lambda @int:{@: $int}, default=0) ; len($seq) ; len($set) ; len($range)
        sum(@int:{$whole for @ in %iter}) ; sum(@int:{$int for @ in %iter if $any}) ; $seq.count($int)
        sum(@trait:{@.value for @ in %set}) ; $seq.index($int) ; $seq[<0|-1|1|-2>] ; $seq[$int] ; $range[$int]
        (*$seq, 1, 2)[<0|-1|1|-2>] ; <round|int|math.floor|math.ceil>($frac) ; round($int * 5, -1)
        ($frac // $frac) ; divmod($int, <2|-3>)[<0|1>] ; PENALTY[$trait] ; PENALTY.get($trait, $int)
        BY_NUMBER[$int] ; GRID[$bool][$int % 3] ; $trait.value ; $trait.bonus(<|level=2>) ; $band.value
        $spot.<x|y|away()> ; $spot[$bool] ; $fighter.wounds ; $squad.leader.wounds ; ($int <and|or> $int)
        ($opt or $int) ; capped($int) ; capped(bonus=$int, level=$int) ; loosely($int) ; triangle($int)
        int($bool) ; sum(PENALTY.values()) ; len(frozenset($pool)) ; $spot.count($int)
        sum(@int:{@ * $int for @, _ in zip(%seq, %iter)}) ; sum(@int:{@ * $int for @, _ in enumerate(%iter, 1)})
        <min|max>(<|$int, >*$seq) ; $seq.index($int, <$int|$short, $int>) ; GUNS[$trait].value[1]
        <sum|len|max>([@trait:{@.bonus($int) for @ in %set}]) ; {k: k * k for k in <STEPS|range(3)>}[$int]
    """,
    "bool": """
        ($int <==|!=|‹|‹=|›|›=> $int) ; ($int <‹|‹=|›|›=> $whole) ; ($int <‹|‹=|==> $int <‹|‹=|!=> $int)
        ($number <==|‹|‹=|›> $number) ; (not $any) ; bool($any) ; ($bool <and|or> $bool) ; ($bool <and|or> $bool)
        ($bool <&|¦|^|==|is> $bool) ; ($opt <is|is not> None) ; ($opt <==|!=> $opt) ; ($opt ‹ $int)
        ($trait <is|is not|==|!=> $trait) ; ($band <is|‹|›=|==> $band) ; ($band == $int) ; ($any == $any)
        ($number <in|not in> $iter) ; ($trait <in|not in> $set) ; ($trait in PENALTY) ; ($int in {1, $int})
        ($trait in (Trait.FAST, $trait)) ; ($pool <==|!=|‹|‹=|›|›=> $pool) ; ($seq == $seq) ; ($spot <==|‹> $pool)
        ($set <==|‹|‹=|›=|!=> $set) ; $set.<isdisjoint|issubset|issuperset>($set) ; ($fighter <==|‹|›=> $fighter)
        <any|all>($iter) ; <any|all>(@int:{$any for @ in %iter}) ; <any|all>(@int:{$bool for @ in %iter if $any})
        <any|all>([@int:{$bool for @ in %iter}]) ; <any|all>(@trait:{@.slow for @ in %set}) ; $fighter.alive
        <any|all>(@int:{6 // @ > 1 for @ in %iter}) ; $trait.slow ; within($number) ; (reading(Edge) is Edge.OUTSIDE)
        ($squad == $squad) ; (@int:{[@ for @ in %seq]} == $list) ; ($int == 0 or 6 // $int > 1)
        (($trait, $int) in BEATS) ; ($opt in BEATS)
    """,
    "frac": """
        Fraction($int, <2|-2|3|4>) ; Fraction($int, $int) ; Fraction($number) ; ($frac <+|-|*|/|%> $number)
        ($int <+|-|*|/> $frac) ; ($frac / <2|-3>) ; (-$frac) ; abs($frac) ; <min|max>($frac, $frac)
        ($frac ** <2|-1|0>) ; shared($int, $int) ; round($frac, <0|1>) ; Fraction(<min|max>($frac, $int))
    """,
    "trait": "Trait($int) ; tuple(Trait)[$int % 3] ; <min|max>(Trait, key=lambda @trait:{@: $int}) ; <min|max>($set, key=Trait.bonus)",
    "band": "Band($int) ; <min|max>($band, $band)",
    "opt": "$int ; $fighter.save ; BY_NUMBER.get($int) ; <min|max>($iter, default=None) ; ($opt <and|or> $opt)",
    "pool": """
        ($int, $int) ; ($int,) ; (*$iter, $int) ; ($pool + $pool) ; ($pool * <2|0|$bool|$int>) ; tuple($iter)
        $pool[$cut] ; $pool[$cut] ; tuple(@int:{$int for @ in %iter if $any}) ; divmod($int, $int) ; tuple($spot)
        tuple(@int:{@ * other for @ in %seq for other in range(@)}) ; ($spot + $pool) ; ($pool or $pool)
        tuple(@trait:{@.value for @ in Trait if @ in $set}) ; tuple(sorted(@trait:{@.value for @ in %set}))
    """,
    "list": """
        [$int, $int] ; sorted($iter) ; sorted($iter, reverse=$bool) ; sorted($iter, key=abs<|, reverse=True>)
        sorted($iter, key=lambda @int:{@: ($int, $bool)}) ; [@int:{$int for @ in %iter}] ; $list[$cut]
        [@int:{@ for @ in %iter if $any}] ; ($list + $list) ; list($iter) ; sorted(($opt, $opt)[:$int])
    """,
    "spot": "Spot($int, $int) ; Spot(y=$int, x=$int) ; $spot._replace(x=$int) ; <min|max>($spot, $spot)",
    "fighter": """
        Fighter($int, $opt) ; $fighter.hit(<|times=$int>) ; replace($fighter, save=$opt) ; $squad.leader
        <min|max>($fighter, $fighter) ; Fighter(Veteran($int, scars=$int).hit($int).wounds)
    """,
    "set": """
        ($set <¦|&|-|^> $set) ; ($set <¦|-> {$trait}) ; frozenset({$trait, $trait}) ; $squad.traits
        frozenset(@trait:{@ for @ in Trait if $bool}) ; frozenset({@trait:{@ for @ in %set if not @.slow}})
        $set.<union|difference|intersection>(($trait,)<|, $set>)
    """,
    "squad": "Squad($fighter, $set) ; replace($squad, leader=$fighter)",
}
FORMS = {
    kind: [form.strip() for form in re.split("[;\n]", text) if form.strip()] for kind, text in FORMS.items()
}
MIXTURES = {
    "whole": ["$int", "$int", "$bool", "$band"],
    "number": ["$int", "$frac", "$frac", "$whole"],
    "seq": ["$pool", "$pool", "$list"],
    "iter": [
        "$seq",
        "$seq",
        "$seq",
        "$range",
        "reversed($seq)",
        "reversed($range)",
        "(g + 1 for g in tuple($seq) if g)",
    ],
    "range": [
        "range($short)",
        "range($short, $short)",
        "range($short, $short, <2|-1|-2|$short>)",
        "around($int, $short)",
    ],
    "short": ["<0|1|3|-1>", "($int % 4)", "max(min($int, 3), -3)"],
    "cut": ["$end:$end", "$end:$end", "$end:$end:<2|-1|-2|$short>"],
    "end": ["", "", "<1|2|-1>", "$int", "$opt"],
    "any": ["$bool", "$bool", "$bool", *(f"${kind}" for kind in LEAVES)],
}
SIGNS = str.maketrans("‹›¦", "<>|")


class Writer:
    def __init__(self, random):
        self.random = random
        self.names = {}
        self.functions = []
        self.count = 0
        self.loops = 0

    def new_name(self, prefix="v"):
        self.count += 1
        return f"{prefix}{self.count}"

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
        form = re.sub(r"<([^<>]*\|[^<>]*)>", lambda found: self.random.choice(found[1].split("|")), form)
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

    def block(self, result, depth, premise=None):
        lines = []
        for _ in range(self.random.randint(1, 2)):
            lines += self.statement(result, depth, premise)
        return [f"    {line}" for line in lines]

    def nested(self, result, depth, premise, **bound):
        """Names that it binds are mostly forgotten; where not, reading one may raise."""
        outer = dict(self.names)
        self.names.update(bound)
        lines = self.block(result, depth - 1, premise)
        if self.chance(0.85):
            self.names = outer
        return lines

    def statement(self, result, depth, premise):
        choose = self.random.choice
        simple = [
            "new",
            "set",
            "set",
            "add",
            "add",
            "unpack",
            "leave",
            "leave",
            *(["premise"] if premise else []),
        ]
        match choose(simple + (["if", "if", "if", "for", "for", "for", "match", "match"] if depth else [])):
            case "set" if self.names:
                name = choose(list(self.names))
                return [self.line(f"{name} = ${self.names[name]}")]
            case "add" if names := [
                name for name, kind in self.names.items() if kind in ("int", "pool", "set")
            ]:
                name = choose(names)
                sign = {"int": "<+|+|-|*>", "pool": "+", "set": "<¦|->"}[self.names[name]]
                return [self.line(f"{name} {sign}= ${self.names[name]}")]
            case "unpack":
                a, b = self.new_name(), self.new_name()
                form, kind = choose(
                    [
                        ("{}, {} = $spot", "int"),
                        ("{}, {} = $pool", "int"),
                        ("{}, *{} = 1, *$seq", "list"),
                        ("*{1}, {0} = $iter", "list"),
                        ("{}, {} = $int, $int", "int"),
                    ]
                )
                line = self.line(form.format(a, b))
                self.names.update({a: "int", b: kind})
                return [line]
            case "leave":
                exits = [f"return ${result}"] * 4 + [
                    "raise ValueError('no')",
                    "assert $any, 'no'",
                    "assert_never($int)",
                ]
                return [
                    self.line("if $bool:"),
                    "    " + self.line(choose(exits + ["break", "continue"] * 4 * self.loops)),
                ]
            case "premise":
                return [self.line(f"{premise}($bool or $bool)")]
            case "if":
                lines = [self.line("if $any:"), *self.nested(result, depth, premise)]
                for word in ("elif $any:", "else:"):
                    lines += (
                        [self.line(word), *self.nested(result, depth, premise)] if self.chance(0.4) else []
                    )
                return lines
            case "for":
                return self.loop(result, depth, premise)
            case "match":
                return self.match(result, depth, premise)
        kind, name = choose([*LEAVES, "int", "int", "int"]), self.new_name()
        line = self.line(f"{name} = ${kind}")
        self.names[name] = kind
        return [line]

    def loop(self, result, depth, premise):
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
        lines += self.nested(result, depth, premise, **bound)
        self.loops -= 1
        return lines + (["else:", *self.nested(result, depth, premise)] if self.chance(0.2) else [])

    def match(self, result, depth, premise):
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
            lines += [f"    {line}" for line in self.nested(result, depth, premise, **bound)]
        return lines

    def function(self, name, decorator, result, *, state=(), most=2, depth=2):
        kinds = [
            self.random.choice([*ANNOTATIONS, "int", "int", "pool"])
            for _ in range(self.random.randint(most > 1, most))
        ]
        self.names = {self.new_name("p"): kind for kind in kinds}
        parameters = [f"{each}: Tally" for each in state]
        parameters += [
            f"{each}: {self.random.choice(ANNOTATIONS[kind])}" for each, kind in self.names.items()
        ]
        for each in state:
            self.names |= {f"{each}.count": "int", f"{each}.flag": "bool"}
        lines = [f"@{decorator}"] if decorator and decorator != "step" else []
        returns = "Tally" if result == "tally" else self.random.choice(RESULTS[result])
        lines.append(f"def {name}({', '.join(parameters)}) -> {returns}:")
        if decorator == "rule()" and self.chance(0.25):
            lines.append(self.line("    require($bool or $bool)"))
        premise = "assume" if decorator and decorator != "rule()" else None
        if result == "tally" or state:
            lines += [self.line("    assume($bool or $bool)")] if self.chance(0.3) else []
        elif self.chance(0.7):
            lines += self.block(result, depth, premise)
        if result == "tally":
            count = "<max(min($int, 4), -4)|$int % 5|min(STATE + 1, 4)|min(STATE + 1, <4|5>)|max(STATE - $bool, -4)>"
            count = count.replace("<4|5>", self.random.choice("445")).replace(
                "STATE", f"{state[0]}.count" if state else "0"
            )
            lines.append(self.line(f"    return Tally({count}, $bool, <None|$trait>)"))
        elif state and self.chance(0.7):
            lines.append(
                self.line(
                    f"    return {state[-1]}.count <!=|‹|›> <3|4|-3|{state[0]}.count + 2|$int> or $bool"
                )
            )
        else:
            lines.append(self.line(f"    return ${result}"))
        return lines, f"{name}({', '.join(f'${kind}' for kind in kinds)})"


def text_of(functions):
    return "\n\n".join("\n".join(lines) for lines in functions).translate(SIGNS) + "\n"


def write_function(random):
    """A module whose last declaration, `subject`, is a rule or a claim."""
    writer, functions = Writer(random), []
    for _ in range(random.choice([0, 0, 1, 2])):
        result = random.choice(["int", "int", "bool", "pool", "opt"])
        lines, call = writer.function(writer.new_name("f"), random.choice([None, "rule()"]), result, depth=1)
        functions.append(lines)
        writer.functions.append((result, call))
    decorator = random.choice(["rule()", "rule()", "rule()", "invariant", "possible"])
    result = (
        random.choice([*RESULTS, "int", "int", "int", "pool", "pool"]) if decorator == "rule()" else "bool"
    )
    return text_of([*functions, writer.function("subject", decorator, result)[0]])


def write_machine(random):
    """A module with a machine, a lemma that may be false, and a claim `subject`."""
    writer = Writer(random)
    steps = [f"step{number}" for number in range(random.randint(1, 3))]
    functions = [writer.function("start", "step", "tally", most=1)[0]]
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
