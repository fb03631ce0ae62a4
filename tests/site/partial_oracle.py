"""`partial_oracle.py ROOT FOLDER COUNT` writes `ask`'s answers to partial situations to FOLDER/partial.

It runs in a process of its own, since a process loads one project.
"""

import json
import random
import sys
from pathlib import Path

from site_oracle import drawn, plain

from aswritten.ask.evaluate.ask import ask
from aswritten.ask.parse.build_inquiry import inquiry_about
from aswritten.ask.situation import Blank, KnownFacts
from aswritten.authoring import shapes
from aswritten.i18n.messages import Messages
from aswritten.project.catalogue import read_catalogue
from aswritten.project.code import load_code
from aswritten.project.examples import read_examples
from aswritten.reference.addresses import entries


def thinned(shape, value, path, forgets):
    """Yields (path, entry for `ask`, text for the page), with some facts forgotten. Either may be missing."""
    inner = shape.inner if isinstance(shape, shapes.OptionalShape) and value is not None else shape
    fixed = isinstance(inner, shapes.SequenceShape) and inner.shortest == inner.longest
    always_there = inner is shape and (fixed or isinstance(shape, shapes.RecordShape | shapes.TupleShape))
    if not always_there and forgets():
        yield path, Blank.UNKNOWN, "?"
    elif isinstance(inner, shapes.RecordShape):
        for name, part in inner.fields:
            yield from thinned(part, getattr(value, name), (*path, name), forgets)
    elif isinstance(inner, shapes.TupleShape | shapes.SequenceShape):
        if isinstance(inner, shapes.SequenceShape):
            yield path, len(value), str(len(value))
        for at, item in enumerate(value):
            part = inner.item if isinstance(inner, shapes.SequenceShape) else inner.items[at]
            yield from thinned(part, item, (*path, at), forgets)
    else:
        yield path, value, next(entries(shape, value, ""))[1]


def cases_for(inquiry, examples, count):
    parameters, chance = inquiry.rule.signature.parameters, random.Random(inquiry.rule.name)
    starts = [tuple(each.facts[name] for name in parameters) for each in examples]
    answers = {}
    for _ in range(count):
        near = chance.choice(starts) if starts and chance.random() < 0.6 else None
        values, share = drawn(shapes.TupleShape(tuple(parameters.values())), chance, near), chance.random()
        given = []
        # Few are forgotten more often than many: it takes more to show that the rest cannot matter.
        while parameters and all(text != "?" for _, _, text in given):
            given = [
                each
                for (name, shape), value in zip(parameters.items(), values)
                for each in thinned(shape, value, (name,), lambda p=0.1 + 0.6 * share**2: chance.random() < p)
            ]
        texts = tuple((".".join(map(str, path)), text) for path, _, text in given)
        if texts not in answers:
            known = KnownFacts(inquiry.situation.top, {path: entry for path, entry, _ in given})
            answers[texts] = said(ask(inquiry.knowing(known)), inquiry.rule.signature.result)
        yield {"facts": texts, **answers[texts]}


def said(answer, shape):
    decided = not answer.missing and answer.status != "not_applicable"
    return {
        "status": answer.status,
        "value": [plain(shape, answer.value)] if decided else None,
        "missing": answer.missing,
        "permitted": answer.permitted,
        "agreed": {
            name: plain(dict(shape.fields)[name], each) for name, each in (answer.agreed or {}).items()
        },
        "presumed": answer.presumed,
        "paragraph": answer.paragraphs[0] if decided and not answer.estimated else None,
    }


def main(root, folder, count):
    catalogue, code = read_catalogue(root), load_code(root)
    examples = [each for book in catalogue.books.values() for each in read_examples(book, code, [])]
    (folder / "partial").mkdir(exist_ok=True)
    for name, rule in code.rules.items():
        if not rule.unproved:
            inquiry = inquiry_about(catalogue, name, [], [], Messages("en"))
            cases = list(cases_for(inquiry, [each for each in examples if each.rule is rule], count))
            page = f"en/{rule.book}/rules/{rule.short_name}.html"
            (folder / "partial" / f"{name}.json").write_text(json.dumps({"page": page, "cases": cases}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
