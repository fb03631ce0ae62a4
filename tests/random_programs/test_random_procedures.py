"""Random plays of random procedures, with facts left out, against every reading and every filling."""

import os
import random
from collections import Counter

import pytest

import aswritten
from random_programs.procedures import FACTS, NOTE, Reference, source_of, write_project

WORLDS = [(number, guess) for number in range(len(Reference.readings())) for guess in (1, 0, 3)]
"""The readings and what is presumed. The first is the book's own."""


def advanced(reference, rows, function, given):
    """For each way to fill in the facts left out so far, the state in each world."""
    left_out = [name for name in reference.facts_of(function) if name not in given]
    found = []
    for row in rows:
        for filling in reference.fillings(left_out):
            states = []
            for (number, guess), state in zip(WORLDS, row):
                reference.under(reference.readings()[number], guess)
                states.append(reference.after(state, function, given | filling))
            found += [states] if states[0] is not None and states not in found else []
    return found


def draw_play(reference, rng):
    moves, history, rows = [], [], [[None] * len(WORLDS)]
    gives = rng.choice([1, 1, 0.7])
    for number in range(rng.randint(1, 7)):
        function = rng.choice(reference.steps) if number else reference.start
        given = {
            name: rng.choice(FACTS[name][1]) for name in reference.facts_of(function) if rng.random() < gives
        }
        moves.append((function, given))
        if not (rows := advanced(reference, rows, function, given)):
            break
        history.append(rows)
    return moves, history, gives == 1


def hold_step(step, rows, whole, seen):
    states = [row[0] for row in rows]
    fixed = {name: value for name, value in states[0].items() if all(each[name] == value for each in states)}
    assert step["state"] == fixed
    assert step["missing"] or len(fixed) == 3
    by_reading = any(state != row[0] for row in rows for (_, guess), state in zip(WORLDS, row) if guess == 1)
    by_note = any(state != row[0] for row in rows for (number, _), state in zip(WORLDS, row) if number == 0)
    if not step["missing"]:
        assert NOTE in step["presumed"] or not by_note
        assert bool(step["alternatives"]) == by_reading or (step["alternatives"] and not whole)
    if step["status"] == "settled":
        assert all(state == states[0] for row in rows for state in row)
    if whole:
        assert step["status"] == (
            "text_silent" if step["presumed"] else "depends_on_reading" if by_reading else "settled"
        )
    seen[step["status"]] += 1


def hold_play(project, seed, reference, rng, seen):
    moves, history, whole = draw_play(reference, rng)
    steps = [(function.__name__, given) for function, given in moves[1:]]
    play = project.play(f"p{seed}", moves[0][1], steps).to_json()
    taken = [play["start"], *play["steps"]] if play["start"] else []
    assert len(taken) == len(history)
    assert bool(play["stopped"]) == (len(history) < len(moves))
    for number, (step, rows) in enumerate(zip(taken, history)):
        hold_step(step, rows, whole, seen)
        assert step["choices"] == moves[number][1]
        assert step["paragraphs"][0] in moves[number][0].__code__.co_consts
        if number and step["status"] == "settled":
            seen[f"dropped {taken[number - 1]['status']}"] += 1
    if not history:
        return
    rows, ends = history[-1], []
    assert play["available"] == [
        step.__name__ for step in reference.steps if advanced(reference, rows, step, {})
    ]
    for (number, guess), states in zip(WORLDS, zip(*rows)):
        reference.under(reference.readings()[number], guess)
        ends.append({reference.is_over(state) for state in states if state})
    assert play["over"] is None if len(ends[0]) > 1 else play["over"] in ends[0]
    assert play["status"] != "settled" or all(each == ends[0] for each in ends)


def hold(folder, seeds, plays):
    sources, seen = {seed: source_of(seed) for seed in seeds}, Counter()
    project = aswritten.load(write_project(folder, sources.values()))
    for seed, source in sources.items():
        for number in range(plays):
            try:
                hold_play(project, seed, Reference(source), random.Random(f"{seed} {number}"), seen)
            except AssertionError as error:
                error.add_note(f"Play {number} of:\n{source}")
                raise
    return seen


def test_a_play_says_what_brute_force_finds(tmp_path):
    seen = hold(tmp_path, range(12), 3)
    assert seen.keys() >= {"settled", "needs_facts", "text_silent", "depends_on_reading"}


@pytest.mark.soak
@pytest.mark.parametrize("part", range(10))
def test_many_plays_say_what_brute_force_finds(tmp_path, part):
    first = int(os.environ.get("SOAK_SEED", "1")) * 10_000 + part * 20
    seen = hold(tmp_path, range(first, first + 20), 8)
    assert any(key.startswith("dropped") and key != "dropped settled" for key in seen)
