"""`site_oracle.py ROOT FOLDER` builds FOLDER/site, and writes what CPython rules to FOLDER/cases.

It runs in a process of its own, since a process loads one project.
"""

import json
import random
import sys
from fractions import Fraction
from itertools import chain, combinations, islice, product
from pathlib import Path

from aswritten.authoring import shapes
from aswritten.authoring.run import run
from aswritten.authoring.values import misfit
from aswritten.check.check_project import check_project
from aswritten.reference.addresses import entries, reading_key, rule_page
from aswritten.reference.contents import Contents
from aswritten.reference.localised import LocalisedView
from aswritten.site.build import build_site
from aswritten.terms.layout import text_code

INPUTS = 200


class Endless(Exception):
    pass


def every(shape):
    """All values of the shape, if there are no more than INPUTS."""
    match shape:
        case shapes.BoolShape():
            values = [False, True]
        case shapes.EnumShape():
            values = shape.members
        case shapes.IntShape(low=int(), high=int()):
            values = range(shape.low, shape.high + 1)
        case shapes.OptionalShape():
            values = [None, *every(shape.inner)]
        case shapes.RecordShape():
            values = (record(shape, each) for each in product(*map(every, shapes.parts(shape))))
        case shapes.TupleShape():
            values = product(*map(every, shape.items))
        case shapes.SequenceShape():
            lengths = range(shape.shortest, shape.longest + 1)
            values = chain.from_iterable(product(every(shape.item), repeat=n) for n in lengths)
        case shapes.SetShape():
            members = shape.item.members
            sets = (frozenset(each) for n in range(len(members) + 1) for each in combinations(members, n))
            values = (each for each in sets if not misfit(shape, each, ""))
        case _:
            raise Endless
    found = list(islice(values, INPUTS + 1))
    if len(found) > INPUTS:
        raise Endless
    return found


def record(shape, values):
    return shape.cls(**dict(zip(dict(shape.fields), values)))


def drawn(shape, chance, near=None):
    """A value of the shape. Given one to stay `near`, it keeps most parts, which gets past `require`."""
    if near is not None and not shapes.parts(shape) and chance.random() < 0.7:
        return near
    match shape:
        case shapes.IntShape() | shapes.FractionShape():
            while misfit(shape, number := drawn_number(shape, chance, near), ""):
                pass
            return number
        case shapes.OptionalShape():
            return None if chance.random() < 0.25 else drawn(shape.inner, chance, near)
        case shapes.RecordShape():
            return record(shape, [drawn(part, chance, getattr(near, n, None)) for n, part in shape.fields])
        case shapes.TupleShape():
            return tuple(drawn(part, chance, near and near[n]) for n, part in enumerate(shape.items))
        case shapes.SequenceShape():
            length = (
                len(near) if near and chance.random() < 0.6 else chance.randint(shape.shortest, shape.longest)
            )
            return tuple(
                drawn(shape.item, chance, near[n] if n < len(near or ()) else None) for n in range(length)
            )
        case shapes.SetShape():
            members = shape.item.members
            most = min(len(members), len(members) if shape.longest is None else shape.longest)
            return frozenset(chance.sample(members, chance.randint(shape.shortest, most)))
    return chance.choice(shape.members if isinstance(shape, shapes.EnumShape) else [False, True])


def drawn_number(shape, chance, near):
    ends = [end for end in (shape.low, shape.high) if end is not None]
    start = chance.choice([*ends, *([] if near is None else [near])] or [0])
    spread = int(shape.high - shape.low) + 1 if len(ends) == 2 else chance.choice([8, 8, 30, 120, 10**20])
    below = chance.choice([1, 1, 2, 3, 10]) if isinstance(shape, shapes.FractionShape) else 1
    step = chance.randint(-spread * below, spread * below) if chance.random() < 0.8 else chance.randint(-1, 1)
    return start + (Fraction(step, below) if isinstance(shape, shapes.FractionShape) else step)


def inputs_for(rule, examples):
    parameters = rule.signature.parameters
    whole = shapes.TupleShape(tuple(parameters.values()))
    try:
        found = every(whole)
    except Endless:
        chance, found = random.Random(rule.name), {}
        starts = [None, *(tuple(each.facts[name] for name in parameters) for each in examples)]
        while len(found) < INPUTS:
            found[drawn(whole, chance, chance.choice(starts) if chance.random() < 0.6 else None)] = None
    return [dict(zip(parameters, each)) for each in found]


def plain(shape, value):
    """A value as the browser holds it, with BigInts as text."""
    match shape:
        case shapes.OptionalShape():
            return None if value is None else plain(shape.inner, value)
        case shapes.BoolShape():
            return value
        case shapes.IntShape():
            return str(int(value))
        case shapes.TextShape():
            return str(text_code(value))
        case shapes.FractionShape():
            return {"n": str(int(value.numerator)), "d": str(value.denominator)}
        case shapes.EnumShape():
            return str(shape.members.index(value))
        case shapes.RecordShape():
            return [plain(part, getattr(value, name)) for name, part in shape.fields]
        case shapes.TupleShape():
            return [plain(part, item) for part, item in zip(shape.items, value)]
        case shapes.SequenceShape():
            return [plain(shape.item, item) for item in value]
    return [member in value for member in shape.item.members]


def ruling(rule, outcome, wording):
    """Status, value, words and steps."""
    assert outcome.failure is None
    steps = [
        [call.rule.name, call.depth, plain(call.rule.signature.result, call.value)] for call in outcome.calls
    ]
    if not outcome.applies:
        words = wording.say.name_of("not_applicable")
        return ["not_applicable", None, words[0].upper() + words[1:], steps]
    shape = rule.signature.result
    return [
        "value",
        plain(shape, outcome.value),
        wording.value(shape, outcome.value, name=rule.short_name),
        steps,
    ]


def cases_for(rule, view):
    examples = view.contents.examples_of[rule]
    questions = view.contents.questions_of(rule)
    chance = random.Random(rule.name)
    situations = [(each.facts, each.readings) for each in examples]
    situations += [(facts, ()) for facts in inputs_for(rule, examples)]
    for facts, chosen in situations:
        picked = {type(each): each for each in chosen}
        usual = [picked.get(each.readings, next(iter(each.readings))) for each in questions]
        variants = [usual, [chance.choice(list(each.readings)) for each in questions]]
        for at, question in enumerate(questions):
            variants += [[*usual[:at], reading, *usual[at + 1 :]] for reading in question.readings]
        first = run(rule, facts, usual)
        rulings, readings = [ruling(rule, first, view.wording(rule))], []
        for variant in dict.fromkeys(map(tuple, variants)):
            # A run that consulted none of the changed readings would only repeat itself.
            repeats = all(any(each is other for other in variant) for each in first.readings)
            if not repeats:
                rulings.append(ruling(rule, run(rule, facts, variant), view.wording(rule)))
            pairs = [[reading_key(rule, question), each.name] for question, each in zip(questions, variant)]
            readings.append([pairs, 0 if repeats else len(rulings) - 1])
        parameters = rule.signature.parameters.items()
        given = [entry for name, shape in parameters for entry in entries(shape, facts[name], name)]
        yield {"facts": given, "readings": readings, "rulings": rulings}


def main(root, folder):
    report = check_project(root, hypothesis=False)
    assert report.ok, "the project fails its check"
    assert (problems := build_site(report, folder / "site")) == [], problems
    view = LocalisedView(Contents(report, with_quotes=False), "de")
    (folder / "cases").mkdir()
    for name, rule in report.code.rules.items():
        if not rule.unproved:
            written = {"page": f"de/{rule_page(view.contents, rule)}", "cases": list(cases_for(rule, view))}
            (folder / "cases" / f"{name}.json").write_text(json.dumps(written))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
