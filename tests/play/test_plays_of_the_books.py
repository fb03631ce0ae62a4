"""Each worked play of the bundled books, typed as the command that `play_words` writes for it."""

import pytest
from support import ROOT

from aswritten.ask.explain.to_command import play_words
from aswritten.authoring.values import facts_to_json, to_json
from aswritten.check.play_checks import played
from aswritten.project.code import load_code
from aswritten.project.example_files import example_tables
from aswritten.project.specs import read_books
from aswritten.project.worked_plays import plays_from


@pytest.mark.soak
@pytest.mark.parametrize("book", sorted(each.name for each in (ROOT / "specs").iterdir()))
def test_the_command_goes_through_the_states_that_cpython_does(book, command, isolated, monkeypatch):
    monkeypatch.chdir(ROOT)
    own = read_books(ROOT, [], [book])[book]
    expected = []
    for play in plays_from(example_tables(own, [], "play"), own, load_code(ROOT, [book])):
        taken = [(move, step) for move, _, step in played(play) if move.available]
        (_, start), *steps = (
            (move.step.short_name, facts_to_json(move.step.signature.parameters, move.facts))
            for move, _ in taken
        )
        readings = [f"{type(each).__name__}.{each.name}" for each in play.readings]
        states = [to_json(step.run.value, play.moves[0].step.signature.result) for _, step in taken]
        expected.append((play_words(play.procedure.name, start, steps, readings)[1:], states, play.over))
    assert expected
    for words, states, over in expected:
        done = command("", *words, "--json")
        assert done.code == 0, done.text
        assert [each["state"] for each in (done.json["start"], *done.json["steps"])] == states
        assert over in (None, done.json["over"])
        assert command("", *words, "--lang", "fr").code == 0
