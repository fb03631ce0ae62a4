"""Breaking the rule behind a headline claim must refute that claim, by a real play."""

from support import aswritten, copy_book, edit

ATTACKS = {"SHOOT", "STRIKE", "THROW"}


def play_that_refutes(claim, folder, file, old, new):
    """The choices of each step of the play that refutes a claim once `old` has become `new`."""
    project = copy_book("combat", folder)
    edit(project / "rules/combat" / file, old, new)
    result = aswritten("prove", "proofs/combat/actions.py", "--json", cwd=project)
    verdict = next(each for each in result.json["claims"] if each["name"] == f"combat.{claim}")
    assert (result.code, verdict["status"]) == (1, "refuted")
    assert verdict["message"] is None, (
        "the claim itself must be false, with no bound broken and nothing raised"
    )
    assert verdict["example"] == {"fight": verdict["steps"][-1]["state"]}
    assert {step["step"] for step in verdict["steps"]} == {"act"}, "the shortest play stays in one round"
    return [step["choices"] for step in verdict["steps"]]


def test_a_third_point_refutes_the_limit_of_two(tmp_path):
    (only,) = play_that_refutes(
        "at_most_two_actions_per_round",
        tmp_path,
        "points.py",
        "ACTION_POINTS_PER_ROUND = 2",
        "ACTION_POINTS_PER_ROUND = 3",
    )
    assert only["action"] != "FREE"
    assert only["cost"] >= 3


def test_without_the_ban_on_repeats_an_action_is_repeated(tmp_path):
    first, second = play_that_refutes(
        "no_action_repeats_in_a_round",
        tmp_path,
        "actions.py",
        "if is_banned_repeat(action, done):",
        "if False:",
    )
    assert first["action"] == second["action"]
    assert first["action"] not in {"FREE", "RELOAD", *ATTACKS}
    assert first["cost"] == 1


def test_without_the_ban_on_a_second_attack_there_are_two(tmp_path):
    first, second = play_that_refutes(
        "at_most_one_attack_per_round",
        tmp_path,
        "actions.py",
        "if is_banned_second_attack(action, done, just_attacked):",
        "if False:",
    )
    assert len({first["action"], second["action"]} & ATTACKS) == 2
    assert first["cost"] == 1
