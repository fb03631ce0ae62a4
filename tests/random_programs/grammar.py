"""The expressions of random programs, as tables. A few come out ill-typed on purpose, so that they raise.

A new expression is one more entry of FORMS. A new kind of value is a row in LEAVES and in FORMS, and in
ANNOTATIONS if a parameter can have it. A new statement goes into statements.py.
"""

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
# These stand for the signs that the templates use themselves.
SIGNS = str.maketrans({"‹": "<", "›": ">", "¦": "|", "→": "->"})
