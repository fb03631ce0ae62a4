"""The odds of random procedures, against Storm's exact engine on the states that brute force finds."""

import os
from fractions import Fraction

import pytest

import aswritten
from aswritten.problems import Refusal
from random_programs.procedures import Reference, source_of, write_project

pytestmark = pytest.mark.soak


class DiceDecideError(Exception):
    pass


def chances(reference, state, function, chosen):
    rolls = reference.fillings([name for name in reference.facts_of(function) if name == "roll"])
    after = [reference.after(state, function, chosen | roll) for roll in rolls]
    if None in after and any(after):
        raise DiceDecideError
    return [tuple(each.values()) for each in after if each]


def prism_model(reference, facts):
    """The model as text, and the value of `b` in each state that is the end. State 0 is before the start."""
    numbers, commands, ends = {None: 0}, [], {}
    for number, values in enumerate(queue := [None]):
        state = values and dict(zip(("a", "b", "on"), values))
        if state and reference.is_over(state):
            ends[number] = state["b"]
            continue
        for function in reference.steps if state else [reference.start]:
            names = [name for name in reference.facts_of(function) if name != "roll"]
            for chosen in reference.fillings(names) if state else [facts]:
                if row := chances(reference, state, function, chosen):
                    for each in row:
                        queue += [each] if numbers.setdefault(each, len(queue)) == len(queue) else []
                    moves = " + ".join(f"1/{len(row)}:(s'={numbers[each]})" for each in row)
                    commands.append(f"[] s={number} -> {moves};")
    module = "\n".join([f"s : [0..{len(queue)}] init 0;", *dict.fromkeys(commands)])
    return f"mdp\nmodule game\n{module}\nendmodule\nrewards s>0 : 1; endrewards\n", ends if commands else None


def storm_range(file, operator, states):
    stormpy = pytest.importorskip("stormpy")
    program = stormpy.parse_prism_program(str(file))
    goal = " | ".join(f"s={each}" for each in states) or "s<0"
    found = []
    for best in ("min", "max"):
        question = stormpy.parse_property(f"{operator}{best}=? [F {goal}]", program)
        model = stormpy.build_model[stormpy.Rational](program, [question])
        found.append(
            Fraction(str(stormpy.model_checking(model, question).get_value(model.initial_states[0])))
        )
    return tuple(found)


@pytest.mark.parametrize("part", range(5))
def test_storm_finds_the_same_odds(tmp_path, part):
    first = int(os.environ.get("SOAK_SEED", "1")) * 10_000 + part * 60
    sources = {seed: source_of(seed, ends=True) for seed in range(first, first + 60)}
    project, file, compared = (
        aswritten.load(write_project(tmp_path, sources.values())),
        tmp_path / "game.prism",
        0,
    )
    for seed, source in sources.items():
        reference = Reference(source)
        reference.under(reference.readings()[0])
        facts = reference.fillings([name for name in reference.facts_of(reference.start) if name != "roll"])[
            0
        ]
        try:
            odds = project.odds(f"p{seed}", facts, of="b")
        except Refusal as refused:
            assert "turns on its dice" in str(refused) or "cannot begin" in str(refused), source
            continue
        text, ends = prism_model(reference, facts)
        file.write_text(text)
        assert {each.value: (each.least, each.most) for each in odds.outcomes} == {
            value: storm_range(file, "P", [at for at in ends if ends[at] == value])
            for value in set(ends.values())
        }, source
        least, most = storm_range(file, "P", ends)
        assert (odds.least_unending, odds.most_unending) == (1 - most, 1 - least), source
        steps = storm_range(file, "R", ends) if least == 1 else (None, None)
        assert (odds.least_steps, odds.most_steps) == steps, source
        compared += 1
    print(f"{compared} of {len(sources)} procedures have odds, and agree with Storm")
    assert compared > len(sources) // 2
