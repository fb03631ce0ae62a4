"""`play_oracle.py ROOT FOLDER COUNT ASKED [PROCEDURE...]` writes random plays and their terms to FOLDER.

CPython makes COUNT plays of each procedure. `play`, which is far slower, must agree on the first ASKED, and
gets some of those again with facts left out.
It runs in a process of its own, since a process loads one project.
"""

import json
import random
import sys
from contextlib import suppress
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

from site_oracle import drawn, plain

import aswritten
from aswritten.authoring import shapes
from aswritten.authoring.run import run
from aswritten.check.check_project import check_project
from aswritten.compiler.grounds import grounds_of
from aswritten.problems import Refusal
from aswritten.project.books import amended_by
from aswritten.reference.addresses import play_fragment
from aswritten.reference.contents import Contents
from aswritten.reference.localised import LocalisedView
from aswritten.site.export_procedure import export_procedure
from aswritten.site.procedure_data import procedure_data

LONGEST = 14
TRIES = 25

THINNED_AMONG = 20
"""Facts are left out of half of this many plays. In a large procedure, each takes half a minute."""


@dataclass
class Turn:
    step: object
    facts: dict
    before: list
    """Holds the state before the step, or nothing for the start."""
    run: object
    over: bool = False
    found: tuple = ()
    """The steps for which facts were found that CPython takes next."""


def arguments(step, before, facts):
    return {**dict(zip(step.signature.parameters, before)), **facts}


def attempt(step, before, readings, chance, worked):
    """Returns a turn that CPython takes, or None if no facts for one were found."""
    choices = dict(list(step.signature.parameters.items())[len(before) :])
    for number in range(TRIES * (1 if before else 40) if choices else 1):
        # Facts near those of a worked play get past more conditions, and a pool of dice needs one length.
        near = chance.choice([step.signature.defaults, *(each.facts for each in worked if each.step is step)])
        facts = {name: drawn(shape, chance, near.get(name)) for name, shape in choices.items()}
        for name, shape in choices.items():
            if isinstance(shape, shapes.SequenceShape) and getattr(shape.item, "dice", None):
                length = min(max(shape.shortest, number), shape.longest)
                facts[name] = tuple(drawn(shape.item, chance) for _ in range(length))
        outcome = run(step, arguments(step, before, facts), readings)
        assert outcome.failure is None, (step.short_name, before, facts, outcome.failure)
        if outcome.applies:
            return Turn(step, facts, before, outcome)
    return None


def is_over(procedure, state, readings):
    return bool(procedure.end and run(procedure.end, arguments(procedure.end, [state], {}), readings).value)


def random_play(procedure, readings, chance, worked):
    start, *steps = procedure.moves
    # Most random starts of some procedures are already the end, and would make no play.
    starts = (attempt(start, [], readings, chance, worked) for _ in repeat(None))
    options = [
        next(it for it in starts if chance.random() < 0.03 or not is_over(procedure, it.run.value, readings))
    ]
    for _ in range(chance.randint(1, max(LONGEST, 2 * len(steps)))):
        turn = chance.choice(options)
        turn.over = is_over(procedure, turn.run.value, readings)
        tried = (attempt(each, [turn.run.value], readings, chance, worked) for each in steps)
        options = [] if turn.over else [each for each in tried if each]
        turn.found = [each.step.short_name for each in options]
        yield turn
        if not options:
            return


def disputed_turns(procedure, turns, readings):
    """Yields the number of each turn that ends otherwise, or is not reached, under these readings."""
    before = []
    for number, turn in enumerate(turns):
        outcome = run(turn.step, arguments(turn.step, before, turn.facts), readings)
        over = outcome.finished and is_over(procedure, outcome.value, readings)
        if not outcome.finished or (outcome.value, over) != (turn.run.value, turn.over):
            yield number
        if not outcome.finished or over:
            yield from range(number + 1, len(turns))
            return
        before = [outcome.value]


def partly(shape, value):
    """A state as the browser holds it. `play` gives a record that is known in part as a dict."""
    if not isinstance(value, dict):
        return plain(shape, value)
    fields = getattr(shape, "inner", shape).fields
    return [partly(part, value[name]) if name in value else "?" for name, part in fields]


def said(play, shape):
    """What `play` says of each move, and of the end."""
    assert play.stopped is None, play.stopped
    moves = [
        {
            "state": "?" if move.missing and move.state is None else partly(shape, move.state),
            **{key: getattr(move, key) for key in ("status", "paragraphs", "presumed")},
        }
        for move in (play.start, *play.steps)
    ]
    return {"moves": moves, "available": play.available, "over": play.over}


def as_run(turn, shape, amended):
    grounds = grounds_of(turn.step, arguments(turn.step, turn.before, turn.facts), turn.run, amended)
    return {
        "state": plain(shape, turn.run.value),
        "paragraphs": grounds.paragraphs,
        "presumed": grounds.presumed,
    }


def cases_for(project, procedure, contents, exported, count, asked):
    chance, shape = random.Random(procedure.name), exported.terms.shape
    worked = [move for plays in contents.report.plays.values() for each in plays for move in each.moves]
    for number in range(count):
        readings = {each: contents.in_force(each) for each in exported.questions}
        if number % 4 == 3:
            readings = {each: chance.choice(list(each.readings)) for each in readings}
        turns = list(random_play(procedure, list(readings.values()), chance, worked))
        moves = [(turn.step.short_name, turn.facts) for turn in turns]
        consulted = {type(each) for turn in turns for each in turn.run.readings}
        others = (
            {**readings, question: each}.values()
            for question, own in readings.items()
            for each in question.readings
            if question.readings in consulted and each is not own and not contents.ruling_on(question)
        )
        case = {
            "link": play_fragment(procedure, moves, readings, exported.version),
            "forgotten": [],
            "found": [turn.found for turn in turns],
            "disputed": sorted(
                {at for each in others for at in disputed_turns(procedure, turns, list(each))}
            ),
            "moves": [as_run(turn, shape, amended_by(contents.books)) for turn in turns],
            "over": turns[-1].over,
        }
        if number >= asked:
            yield case
            continue

        def played(moves, readings=readings):
            tried = [each for question, each in readings.items() if each is not contents.in_force(question)]
            return said(project.play(procedure.name, moves[0][1], moves[1:], readings=tried), shape)

        whole = played(moves)
        for key in ("state", "paragraphs"):
            assert [each[key] for each in whole["moves"]] == [each[key] for each in case["moves"]], moves
        assert whole["over"] == case["over"] and set(turns[-1].found) <= set(whole["available"]), moves
        yield {**case, **whole}

        facts = [
            (at, name)
            for at, it in enumerate(turns)
            for name in it.facts
            if name not in it.step.signature.defaults
        ]
        if facts and number % 2 and number < THINNED_AMONG:
            forgotten = chance.sample(facts, min(len(facts), chance.randint(1, 2)))
            thinned = [
                (step, {name: value for name, value in given.items() if (at, name) not in forgotten})
                for at, (step, given) in enumerate(moves)
            ]
            # `play` may refuse, since too much is left open.
            with suppress(Refusal):
                yield {**case, **played(thinned), "forgotten": forgotten}


def main(root, folder, count, asked, names):
    report = check_project(root, hypothesis=False)
    contents, project = Contents(report, with_quotes=False), aswritten.load(root)
    view = LocalisedView(contents, "en")
    for name in names or report.code.procedures:
        procedure = report.code.procedures[name]
        exported = export_procedure(procedure, amended_by(contents.books), never_fails=False)
        written = {
            "procedure": procedure_data(view, procedure, exported, lambda rule: None),
            "programs": {step: move.data for step, move in exported.moves.items()},
            "cases": list(cases_for(project, procedure, contents, exported, count, asked)),
        }
        (folder / f"{name}.json").write_text(json.dumps(written))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]), sys.argv[5:])
