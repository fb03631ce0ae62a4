"""Writes random functions that change lists, sets, dicts and objects through aliases, closures and iterators.

Each has two variables of each kind that it uses, which may be one object, and returns all their contents.
"""
# ruff: noqa: E501

import re
import textwrap

from random_programs.expressions import chosen
from random_programs.grammar import SIGNS

# What a program starts with if it mentions the word.
PRELUDE = {
    "": "import copy, heapq, operator\nfrom bisect import *\nfrom collections import *\n"
    "from functools import cache, partial, reduce\nfrom itertools import *",
    "Box": "@dataclass\nclass Box:\n    n: int\n    items: list = field(default_factory=list)\n"
    "    def put(self, k):\n        self.items.append(k)\n        self.n += 1\n        return self",
    "push": "def push(into, k):\n    into.append(k)\n    return len(into)",
    "fresh": "def fresh(k):\n    return [k]",
    "remember": "def remember(k, seen=[]):\n    seen.append(k)\n    return len(seen)",
    "size": "def size(items):\n    return len(items) + sum(items)",
    "same": "def same(items):\n    return items",
    "down": "def down(k):\n    return 0 if k <= 0 else k + down(k - 2)",
    "twice": "@cache\ndef twice(k):\n    return 2 * k",
    "evens": "def evens(items):\n    for k in items:\n        if k % 2 == 0:\n            yield k\n    yield from (7,)",
    "spread": "def spread(first=5, *rest, last=1):\n    return first * 3 + len(rest) - last",
    "counter": "def counter(k):\n    def step(by):\n        nonlocal k\n        k += by\n        return k\n    return step",
    "picky": "def picky(into, k):\n    into.append(1)\n    if k > 0:\n        raise KeyError(f'no {k}')\n"
    "    into.append(2)\n    return 6 // k",
    "TESTS": "TESTS = (lambda k: k + 1, lambda k: -k, (lambda j: lambda k: j * k)(3))",
    "SHARED": "SHARED = [[0]] * 2",
}
# The two names of a kind, how they start, and how their contents are returned.
KINDS = {
    "list": (
        "xs ys",
        "<list(p)|[n, 1]|[]|[0] * 3>",
        "<xs|xs|xs[:]|xs.copy()|xs if b else [2]|copy.copy(xs)>",
        "*{}",
    ),
    "rows": (
        "rs qs",
        "<[[n], [1]]|[[0]] * 2|[[0] for _ in p]|copy.deepcopy(SHARED)>",
        "<rs|rs[:]|copy.deepcopy(rs)|[rs[-1], rs[b - 1]]|copy.deepcopy([rs[0], rs[-b]])>",
        "*chain(*{})",
    ),
    "set": (
        "ss ts",
        "<set(p)|set()|{n, 1}|{n * 500, 0}>",
        "<ss|ss|set(ss)|ss.union()|ss if b else {2}>",
        "*sorted({})",
    ),
    "dict": (
        "ds es",
        "<{}|{1: n, 2: 0}|{n: 1, 0: 2}|Counter(p)|defaultdict(int)|dict.fromkeys(p, 1)|dict(zip(p, (n, 4)))>",
        "<ds|ds|ds.copy()|dict(ds)|{**ds, 2: n}|ds if b else {}>",
        "*{0}, *{0}.values()",
    ),
    "box": (
        "os us",
        "<Box(n)|Box(1, list(p))>",
        "<os|copy.copy(os)|copy.deepcopy(os)|replace(os, n=2)|os if b else Box(0)>",
        "{0}.n, *{0}.items",
    ),
    "queue": ("dq eq", "deque(p)", "<dq|dq.copy()>", "*{}"),
    "tally": ("cs fs", "Counter(p)", "<cs|Counter((n, 1))>", "*{0}, *{0}.values()"),
}
# `$kind` is one of its two names, or one of these forms.
PARTS = {
    "int": "n ; n ; t ; 1 ; 2 ; 0 ; -1 ; p[-1] ; (n + <1|t>) ; len($list)",
    "test": "b ; b ; not b ; n <‹|›|==> <0|1> ; t % 2 ; $int in $list ; len(p) › 1",
    "items": "p ; $list ; $list ; (n, 2, t) ; [k for k in p if k != n]",
}
# `~` starts a new line, each `»` indents it, and `$do` stands for further statements.
STATEMENTS = {
    "lists": """
        $list.append($int) ; $list.extend($items) ; $list += $items ; $list = $list + [$int] ; $list *= <2|b>
        $list.insert($int, $int) ; t += $list.pop(<|0|$int>) ; $list.remove($int) ; $list.reverse() ; $list.clear()
        $list.sort(<|reverse=True|key=lambda k: k % 2>) ; $list[$int] <=|+=> $int ; del $list[<$int|:1|$int:>]
        $list[<|$int>:<|$int>] = $items ; $list[0], $list[-1] = $list[-1], $list[0] ; t += $list is $list
        t += push($list, $int) ; $list = fresh(1) ; t += size($list)~$do~t += size($list) ; t, *$list = 1, *$items
        t += $test and push($list, 3) ; t += any(push($list, k) › 2 for k in p) ; $list = same($list)
        [push($list, k) for k in p if k › n] ; xs, ys = fresh(n), fresh(n)~xs.append(2)
    """,
    "rows": "$rows[$int].append($int) ; $rows[0][0] += 1 ; $rows.append($list) ; $list = $rows[-b] ; $rows.pop()",
    "sets": """
        $set.<add|discard|remove>($int) ; $set <¦|&|-|^>= <{$int, 1}|$set> ; t += len($set) ; t += $set ‹= $set
        $set.<update|difference_update|intersection_update>($items) ; t += len({(k, n) for k in p} ¦ {(1, t)})
        for k in $set:~»if k › n:~»»return () ; t += $set.pop() ; for k in $set:~»$list.append(k)
        some = <list($set)|[k for k in $set if k › n]>~$do~t += <len(some)|sum(some)|some[0]|(5 if some else 0)|(some == [1, 2])>
        for k in $set:~»$dict[<k|k|1>] = $dict.get(<k|k|1>, 0) + k~$dict = dict(sorted($dict.items())) ; for k in set(p):~»$set.add(k + len($list))
    """,
    "entries": "for k, v in $dict.items():~»$dict[k] = v + t~»t += v ; for k, _ in $dict.items():~»$do",
    "dicts": """
        $dict[$int] <=|=|+=> $int ; del $dict[$int] ; t += $dict.pop($int<|, 5>) ; t += $dict.setdefault($int, 4)
        $dict.update({$int: 7}) ; $dict ¦= {$int: 3} ; t += $dict == $dict ; t += $dict[$int] ; $dict.clear()
        for k in $dict:~»$dict[k] = t ; t += max($dict, key=$dict.get, default=0) ; t += len($dict.keys() & {1, n})
        match <$dict|$dict if b else p>:~»case {1: j, 2: <0|_>}:~»»t += j~»case {<1: 1|>}:~»»t += 7
        view = $dict.<values|keys>()~$do~t += sum(view) ; $dict = {k: v for v, k in enumerate($items)}
        $tally.<update|subtract>($items) ; $tally = $tally <+|-|&|¦> $tally ; $tally <+|->= $tally
        t += $tally.most_common(1)[0][0] ; t += $tally.total() + ($tally <==|‹=> $tally) ; $list = list($tally.elements())
    """,
    "objects": """
        $box.n <=|+=> $int ; $box.put($int)<|.put(1)> ; $box.items = $list ; $list = $box.items ; t += $box == $box
        $queue.<append|appendleft>($int) ; t += $queue.<pop|popleft>() ; $queue.rotate($int)
        t += isinstance(<$box|$list|n|b> if b else None, <int|Box|(list, bool)|int ¦ None>)
    """,
    "control": """
        if $test:~»$do ; if $test:~»$do~else:~»$do ; if $test:~»$do~»return RESULT ; for k in p:~»$do~»t += k
        for k in p:~»$do~»if $test:~»»<break|continue>~»$do ; for k in <$list|$list|list($list)|$dict>:~»$do
        for k in $list:~»if k == n:~»»$list.remove(k)~»»break ; for k, _ in enumerate($list):~»$do
    """,
    "loops": """
        while t ‹ 2:~»t += <1|2><|~else:~»t += 5> ; while $list:~»t += 1~»xs.pop() ; t += down($int) ; t += twice($int)
        j = n~while j › <0|-2>:~»j -= 1~»if $test:~»»<break|continue>~»$do~else:~»t += 5
        i = 0~while True:~»i += 1~»if i › n:~»»break~»$do
    """,
    "closures": """
        def bump(by=$int):~»nonlocal t~»t += by~if $test:~»bump()~$do~bump(1) ; look = lambda: t~t += 1~t += look()
        gs = [lambda<| k=k>: k for k in p]~t += gs[0]() ; step = counter(n)~t += step(1) * step(b) ; t += TESTS[n](t)
        t += b and (t := t + 3) ; t += sum(t := k for k in p if k › n) + t ; t += remember(n) ; STEPS.append(n)
        t += spread(*$items<|, last=n>) ; t += partial(spread, n)(2)
        def up():~»nonlocal t~»t += 2~for j in (k for k in (3, 1, 2) if k › t):~»up()
        look = lambda: len($list)~t += look()~$do~t += look()
    """,
    "iterators": """
        it = iter($items)~t += next(it<|, 5>)~$do~t += <next(it, 7)|sum(it)> ; t += next((6 // k for k in $items), 4)
        it = (k + t for k in $items)~$do~t += sum(it)<| + sum(it)> ; t += next(k for k in $items if k › n)
        $list = list(<map(abs|map(lambda k: k * n|filter(None|filter(lambda k: k › n>, $items)) ; t += math.prod($items)
        $list = list(<takewhile|dropwhile>(lambda k: k != n, $items)) ; $list = list(evens($items))
        $list = list(accumulate($items<|, max|, initial=n>)) ; t += reduce(operator.<sub|mul>, $items<|, 2>)
        $list = [a - c for a, c in <product(p, $items)|combinations($items, 2)|permutations(p, 2)|pairwise($items)>]
        $list = list(<chain(p, $items)|islice($items, $int)|repeat(t, n)|compress($items, (b, 1))>)
        $list = [a * c for a, c in zip_longest(p, $items, fillvalue=5)] ; $list = heapq.<nlargest|nsmallest>(n, $items)
        t += bisect_<left|right>($items, $int) ; t += max(enumerate(p), key=operator.itemgetter(1))[0]
    """,
    "exceptions": """
        try:~»$do~»t += picky($list, $int)~»$do~except <KeyError|ZeroDivisionError|Exception>:~»$do
        try:~»t += 1~»t += <$list[$int]|$dict[$int]|$list.index(n)|6 // n|min($list)>~except <LookupError|ValueError|Exception>:~»t += 9~else:~»$do
        for k in p:~»try:~»»return (6 // (k - n),)~»except ZeroDivisionError:~»»continue
    """,
    "numbers": """
        t = <int|round|math.ceil|math.floor>(<$int / 2|$int / 3|$int * 1.5|7 / $int|$int / 4 + 0.25|$int / 3 * 3>)
        t += $int / <2|3> <‹|==> <1|0.5> ; t += $int ‹ (<|->math.inf if b else 1) ; t = min(math.inf, $int)
        t = $int <&|¦|^> $int ; t = $int <‹‹|››> n ; t = ~$int ; t += 2 ** abs(n) ; t += math.<gcd|lcm|comb>(n + 3, 2)
    """.replace("~", "¬"),
}


def _forms(text):
    return [form.strip() for form in re.split("[;\n]", text) if form.strip()]


def _statement(random, topics, depth):
    """The lines of one statement."""
    forms = [each for each in _forms(STATEMENTS[random.choice(topics)]) if depth or "$do" not in each]
    lines = []
    for line in chosen(random.choice(forms or ["t += 1"]), random).split("~"):
        text = line.lstrip("»")
        inner = _statement(random, topics, depth - 1) if text == "$do" else [text]
        lines += ["    " * (len(line) - len(text)) + each for each in inner]
    return lines


def write_mutation(random, topics=None):
    """A module with a rule `subject`, whose statements are of the given topics, or of any."""
    topics = topics or ["lists", "control", *random.sample(list(STATEMENTS), 2) * 2]
    body = "\n".join(line for _ in range(random.randint(1, 3)) for line in _statement(random, topics, 2))

    def part(found):
        if found[1] in KINDS:
            return random.choice(KINDS[found[1]][0].split())
        return chosen(random.choice(_forms(PARTS[found[1]])), random)

    while "$" in body:
        body = re.sub(r"\$([a-z]+)", part, body)
    start, shown = ["t = n"], ["t"]
    for names, first, second, show in KINDS.values():
        if re.search(rf"\b({names.replace(' ', '|')})\b", body):
            start += [
                f"{name} = {chosen(form, random)}" for name, form in zip(names.split(), (first, second))
            ]
            shown += [f"{show.format(name)}, 99" for name in names.split()]
    body = "\n".join([*start, body, "return RESULT"]).replace("RESULT", f"({', '.join(shown)},)")
    head = (
        "@rule()\ndef subject(n: Annotated[int, Interval(ge=-1, le=2)], b: bool, p: Hand) -> tuple[int, ...]:"
    )
    used = [text for word, text in PRELUDE.items() if word in body]
    return "\n".join([*used, head, textwrap.indent(body, "    "), ""]).translate(SIGNS).replace("¬", "~")
