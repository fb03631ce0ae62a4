"""The cap on Harm is proved from the rule itself, so raising it must be noticed."""

from support import aswritten, copy_book, edit


def headline_claim(project):
    result = aswritten("prove", "proofs/skirmish/harm.py", "--json", cwd=project)
    claims = {claim["name"]: claim for claim in result.json["claims"]}
    return result.code, claims["skirmish.harm_never_exceeds_three"]


def test_the_cap_is_proved_under_every_reading(tmp_path):
    code, claim = headline_claim(copy_book("skirmish", tmp_path))

    assert (code, claim["kind"], claim["status"]) == (0, "always", "proved")
    assert {name: len(readings) for name, readings in claim["covers"].items()} == {
        "HarmAfterInjury": 4,
        "LastHealth": 2,
    }


def test_a_cap_of_four_is_refuted_by_a_replayed_play(tmp_path):
    project = copy_book("skirmish", tmp_path)
    edit(project / "rules/skirmish/harm.py", "MAX_HARM = 3", "MAX_HARM = 4")

    code, claim = headline_claim(project)

    assert (code, claim["status"]) == (1, "refuted")
    [hit] = claim["steps"]
    assert hit["step"] == "take_a_hit"
    assert hit["choices"]["points"] >= 4
    assert [each["state"]["patient"]["harm"] for each in (claim["start"], hit)] == [0, 4]
