"""`play_oracle.py ROOT FOLDER COUNT [PROCEDURE...]` writes random plays and their terms to FOLDER.

CPython makes each play, and `play` must agree with it. Then `play` gets the same steps with facts left out.
It runs in a process of its own, since a process loads one project.
"""

import json
import random
import sys
from pathlib import Path

from site_oracle import drawn, plain

import aswritten
from aswritten.authoring import shapes
from aswritten.authoring.run import run
from aswritten.check.check_project import check_project
from aswritten.compiler.machine import state_shape
from aswritten.project.specs import amended_by
from aswritten.reference.addresses import play_fragment
from aswritten.reference.contents import Contents
from aswritten.reference.localised import LocalisedView
from aswritten.site.export_procedure import export_procedure
from aswritten.site.procedure_data import procedure_data

LONGEST = 14
TRIES = 25


def choices_of(step, state):
    return dict(list(step.signature.parameters.items())[len(state) :])


def attempt(step, state, readings, chance, worked):
    """Returns facts with which CPython takes the step, and the next state, or None if none were found."""
    choices, defaults = choices_of(step, state), step.signature.defaults
    for number in range(TRIES * (1 if state else 40) if choices else 1):
        # Facts near those of a worked play get past more conditions.
        near = chance.choice([defaults, *(each.facts for each in worked if each.step is step)])
        facts = {name: drawn(shape, chance, near.get(name)) for name, shape in choices.items()}
        for name, shape in choices.items():
            # A pool of dice needs one length.
            if isinstance(shape, shapes.SequenceShape) and getattr(shape.item, "dice", None):
                length = min(max(shape.shortest, number), shape.longest)
                facts[name] = tuple(drawn(shape.item, chance) for _ in range(length))
            elif isinstance(shape, shapes.IntShape) and shape.high is None and chance.random() < 0.9:
                facts[name] = (shape.low or 0) + chance.randint(0, 4)
        outcome = run(step, {**dict(zip(step.signature.parameters, state)), **facts}, readings)
        assert outcome.failure is None, (step.short_name, state, facts, outcome.failure)
        if outcome.applies:
            return facts, outcome.value
    return None


def random_play(procedure, readings, chance, worked):
    """Yields each move with its state, whether that is the end, and the steps found available then."""
    start, *steps = procedure.moves
    options = {start: attempt(start, [], readings, chance, worked)}
    for _ in range(chance.randint(1, max(LONGEST, 2 * len(steps)))):
        if not (options := {step: found for step, found in options.items() if found}):
            return
        step = chance.choice(list(options))
        facts, state = options[step]
        end = procedure.end and run(
            procedure.end, dict(zip(procedure.end.signature.parameters, [state])), readings
        )
        over = bool(end and end.value)
        options = {} if over else {each: attempt(each, [state], readings, chance, worked) for each in steps}
        yield step, facts, state, over, [each.short_name for each, found in options.items() if found]


def partly(shape, value):
    """A state as the browser holds it. `play` gives a record that is known in part as a dict."""
    if not isinstance(value, dict):
        return plain(shape, value)
    fields = getattr(shape, "inner", shape).fields
    return [partly(part, value[name]) if name in value else "?" for name, part in fields]


def said(play, shape):
    """What `play` says of each move, and of the end."""

    def of(move):
        state = "?" if move.missing and move.state is None else partly(shape, move.state)
        return {
            "state": state,
            "status": move.status,
            "paragraphs": move.paragraphs,
            "presumed": move.presumed,
        }

    assert play.stopped is None, play.stopped
    return {
        "moves": [of(each) for each in (play.start, *play.steps)],
        "available": play.available,
        "over": play.over,
    }


def cases_for(project, procedure, contents, exported, count):
    chance, shape = random.Random(procedure.name), state_shape(procedure)
    worked = [move for plays in contents.report.plays.values() for each in plays for move in each.moves]
    for number in range(count):
        readings = {
            question: chance.choice(list(question.readings))
            if number % 4 == 3
            else contents.in_force(question)
            for question in exported.questions
        }
        made = list(random_play(procedure, readings.values(), chance, worked))
        moves = [(step.short_name, facts) for step, facts, *_ in made]

        def played(moves, readings=readings):
            tried = [each for question, each in readings.items() if each is not contents.in_force(question)]
            return project.play(procedure.name, moves[0][1], moves[1:], readings=tried)

        whole = played(moves)
        assert [each.state for each in (whole.start, *whole.steps)] == [each[2] for each in made], moves
        assert whole.over == made[-1][3] and set(made[-1][4]) <= set(whole.available), moves
        case = {"link": play_fragment(procedure, moves, readings, exported.version), "forgotten": []}
        yield {**case, **said(whole, shape), "found": [each[4] for each in made]}

        facts = [
            (at, name)
            for at, each in enumerate(made)
            for name in each[1]
            if name not in each[0].signature.defaults
        ]
        if facts and number % 2:
            forgotten = chance.sample(facts, min(len(facts), chance.randint(1, 2)))
            thinned = [
                (step, {name: value for name, value in given.items() if (at, name) not in forgotten})
                for at, (step, given) in enumerate(moves)
            ]
            yield {
                **case,
                **said(played(thinned), shape),
                "forgotten": forgotten,
                "found": [each[4] for each in made],
            }


def main(root, folder, count, names):
    report = check_project(root, hypothesis=False)
    contents, project = Contents(report, with_quotes=False), aswritten.load(root)
    view = LocalisedView(contents, "en")
    for name in names or report.code.procedures:
        procedure = report.code.procedures[name]
        exported = export_procedure(procedure, amended_by(contents.books), never_fails=False)
        written = {
            "procedure": procedure_data(view, procedure, exported, lambda rule: None),
            "programs": {step: move.data for step, move in exported.moves.items()},
            "cases": list(cases_for(project, procedure, contents, exported, count)),
        }
        (folder / f"{name}.json").write_text(json.dumps(written))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
