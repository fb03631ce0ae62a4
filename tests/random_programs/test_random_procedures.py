"""Random plays of random procedures, with facts left out, against every reading and every filling."""

import os
import random
import re
from collections import Counter

import pytest

import aswritten
from aswritten.compiler.machine import system_of
from aswritten.diff.play_comparison import compare_procedures, parts_of, versions_of
from aswritten.project.code import load_code
from aswritten.prover.dead_ends import dead_end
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


def hold_step(step, rows, switch, whole, seen):
    states = [row[0] for row in rows]
    fixed = {name: value for name, value in states[0].items() if all(each[name] == value for each in states)}
    assert step["state"] == {name: switch.in_json[it] if name == "on" else it for name, it in fixed.items()}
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
        hold_step(step, rows, reference.switch, whole, seen)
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
    seen = hold(tmp_path, range(12), 2)
    assert seen.keys() >= {"settled", "needs_facts", "text_silent", "depends_on_reading"}


@pytest.mark.soak
@pytest.mark.parametrize("part", range(10))
def test_many_plays_say_what_brute_force_finds(tmp_path, part):
    first = int(os.environ.get("SOAK_SEED", "1")) * 10_000 + part * 20
    seen = hold(tmp_path, range(first, first + 20), 8)
    assert any(key.startswith("dropped") and key != "dropped settled" for key in seen)


def explored(reference, other):
    """Tell whether some play gets stuck, and whether one tells the two versions apart."""
    is_stuck = differs = False
    for readings in reference.readings():
        reference.under(readings)
        other.under(readings)
        for state in (states := [None]):
            functions = zip(reference.steps, other.steps) if state else [(reference.start, other.start)]
            after = [
                (reference.after(state, ours, facts), other.after(state, theirs, facts))
                for ours, theirs in functions
                for facts in reference.fillings(reference.facts_of(ours))
            ]
            is_over = bool(state) and reference.is_over(state)
            differs |= any(a != b for a, b in after) or (bool(state) and is_over != other.is_over(state))
            is_stuck |= bool(state) and not is_over and not any(each for each, _ in after)
            for each, _ in after:
                states += [each] if each and each not in states else []
    return is_stuck, differs


@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(100, 220), marks=pytest.mark.soak)])
def test_dead_ends_and_differences_are_those_that_brute_force_finds(tmp_path, seeds):
    edits = [("<=", "<"), ("!=", "<"), ("max(", "min("), ("+ 1", "+ 2"), ("== 3", ">= 2"), (" or ", " and ")]
    seen = Counter()
    for seed in seeds:
        source, rng = source_of(seed), random.Random(seed)
        places = [
            (found.start(), *edit) for edit in edits for found in re.finditer(re.escape(edit[0]), source)
        ]
        at, old, new = rng.choice(places or [(0, "", "")])
        edited = source[:at] + new + source[at + len(old) :]
        before = versions_of(
            parts_of(load_code(write_project(tmp_path, [edited])).procedures[f"pond.p{seed}"]), {}
        )
        code = load_code(write_project(tmp_path, [source]))
        [procedure] = code.procedures.values()
        is_stuck, differs = explored(Reference(source), Reference(edited))
        found = compare_procedures(
            before, versions_of(parts_of(procedure), {}), procedure, code.questions, []
        )
        assert (dead_end(procedure, system_of(procedure), []) is not None) == is_stuck, source
        assert (found.change, bool(found.moves)) == ("differs" if differs else "equivalent", differs), (
            source,
            edited,
        )
        seen[f"stuck {is_stuck}"] += 1
        seen["unreached" if found.notes and not differs else found.change] += 1
    print(seen)
