"""Each kind of type in each command. The expected result is the rule's own, called as plain Python."""

import copy

import pytest
from every_type.game import situations
from small_project import commit
from support import edit

import aswritten
from aswritten.ask.explain.to_command import ask_command
from aswritten.authoring.values import canonical, facts_to_json, to_json
from aswritten.cli.complete import completions
from aswritten.cli.prompt import with_prompts
from aswritten.cli.screen import Screen
from aswritten.project.code import load_code


def words(result):
    return " ".join(result.text.split())


def test_each_situation_can_be_typed_saved_and_checked(fair, command):
    project = aswritten.load(fair)
    for name, rule in load_code(fair).rules.items():
        for facts in situations(rule, 3):
            expected = rule.body(**copy.deepcopy(facts))
            assert canonical(project.ask(name, facts).value) == canonical(expected), (name, facts)
            # A text that a command line cannot hold is no part of this.
            for each in facts.values():
                if hasattr(each, "wounds"):
                    each.name = "Old Tom"
            expected = to_json(rule.body(**copy.deepcopy(facts)), rule.signature.result)
            line = ask_command(name, facts_to_json(rule.signature.parameters, facts)).removeprefix(
                "aswritten "
            )
            assert command(line, "--json", "--save").json["value"] == expected, line
        assert command(line).code == command(f"ask {name}").code == 0
    report = command("check --json").json
    assert report["problems"] == [] and {each["status"] for each in report["claims"]} == {"proved"}
    assert not [
        each for each in report["warnings"] if "labels.toml" in each["file"] and "unused" in each["message"]
    ]


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("ask price good=Erz coins=15 --lang de", "Price: teuer."),
        ("ask price good=wool", "Price: cheap. The text settles this."),
        ("ask price good='iron ore'", "0 to 30, in steps of 5 (in your purse)"),
        ("ask price good=wool coins=7", "coins=7 is out of range. It takes: 0 to 30, in steps of 5."),
        ("ask attack stance=bold", "It turns on: roll=…"),
        ("ask attack stance=bold roll=5 --lang de", "Treffer (damage = 2)"),
        ("odds attack stance=wary --format markdown", "near miss: 5/6"),
        ("ask harm effect=NearMiss", "Harm: 0. The text settles this."),
        ("ask harm 'effect=Burn(3, yes)' traits='fast|zäh'", "Harm: 2."),
        ("ask harm damage=4 effect=hit", "Harm: 4."),
        ("ask harm effect=Burn damage=4", "It turns on: effect.Burn.lasting=…"),
        ("ask harm damage=4", "Write one of: effect.Hit.damage, effect.Burn.damage."),
        ("ask harm effect=Hit effect.Burn.damage=1", "effect is given twice."),
        ("ask harm effect=Bite", "hit (damage=…) or burn (damage=…, lasting=…) or near miss"),
        ("ask harm effect=Hit damage=5 target=Hero rank=3 name=Ida wounds=1", "Harm: 2."),
        ("ask wounded name='Old Tom' wounds=2 traits=fast roll=6", "wounds 2 → 1; traits fast → none"),
        ("ask harvest stock='wool=2, iron ore=1' roll=1", "Harvest: iron ore = 1; wool = 2."),
        ("ask harvest stock=none roll=6", "Harvest: wood = 1."),
        ("ask harvest stock=wood:1,wool:1,Erz:1", "stock cannot have 3 entries."),
        ("odds harvest stock.wood=1 --format markdown", "wood = 2: 1/3"),
        ("odds hits rolls=1d6 stance=wary pace=4 --format markdown", "none: 1/6"),
        ("odds lowered reach=1 raised=yes --format markdown", "nothing changes: 2/3"),
        ("ask is_far near=1 far=5 shots=all", "The values of band do not go together (a band is 2 deep)."),
        ("ask is_far near=2 shots=all", "Is far: yes."),
        ("ask is_far near=4 shots=1", "No value of band.far goes with the facts that are given."),
        ("ask is_far shots=1", "more facts are needed"),
        ("ask score hand='1-yes;2-no' wanted=none", "Score: 1."),
        ("ask total 'effects=Hit(3);NearMiss' halved=yes", "Total: 1.5."),
        ("ask attack stance=wary roll=5 --want Hit", "roll = 6, instead of 5"),
        ("ask price good=Erz coins=5 --want cheap", "coins = 20, instead of 5"),
        ("ask harm effect=Hit damage=1 name=A wounds=1 --want 0", "traits = tough, instead of none"),
        ("ask mood roll=2 --want merry", "roll = 3, instead of 2"),
    ],
)
def test_what_players_type_and_read(fair, command, line, says):
    assert says in words(command(line))


def test_json_names_the_class_of_a_result(fair, command):
    outcomes = command("odds attack stance=wary --json").json["outcomes"]
    assert [(each["value"], each["probability"]) for each in outcomes] == [
        ({"class": "Hit", "damage": 3}, "1/6"),
        ({"class": "NearMiss"}, "5/6"),
    ]


def test_a_subclass_keeps_its_methods(fair):
    project = aswritten.load(fair)
    (hero,) = project.types["fair.Unit"].__subclasses__()
    assert project.ask("harm", effect=project.types["fair.Hit"](5), target=hero("Ida", 1, rank=3)).value == 2


def test_a_rule_that_changes_its_argument_spoils_no_other_roll(fair, command):
    (fair / "rules/fair/greedy.py").write_text(
        "from aswritten import rule\nfrom rules.fair.all import *\n"
        "@rule('fair:fair.1', unproved='It changes its list.')\n"
        "def grow(roll: D6, pile: Annotated[list[Small], MaxLen(2)] = [1]) -> int:\n"
        "    pile.append(0)\n    return len(pile)\n"
    )
    assert [each["value"] for each in command("odds grow --json").json["outcomes"]] == [2]


def test_prompts_and_completion(fair, monkeypatch):
    project = aswritten.load(fair)
    typed = iter(["2", "3", "yes"])
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    inquiry = project._inquiry("harm", None, {}, (), "en")
    assert with_prompts(Screen(), inquiry, project.ask("harm"))[1].value == 4
    assert completions("aswritten ask harm effect=") == ["effect=burn", "effect=hit", "effect=nearmiss"]
    assert completions("aswritten ask harvest stock.woo") == ["stock.wood=", "stock.wool="]


def test_diff_compares_each_type(fair, command):
    commit(fair)
    rules = fair / "rules/fair/all.py"
    for old, new in [
        ('(4 if stance == "bold"', '(5 if stance == "bold"'),
        ("super().armour() + self.rank", "self.rank"),
        ('after["wood"] =', 'after["wool"] ='),
        ("self.near + 2", "self.near + 1"),
        ("& ~Trait.FAST", "& ~Trait.FLYING"),
        ("card.trump or", "card.trump and"),
        ('"merry"', '"glad"'),
        ('order.get("pace", 0) > 5', 'order.get("pace", 1) > 5'),
        ("roll > 2)", "roll >= 3)"),
        ('Literal["wood", "iron ore", "wool"]', 'Literal["wool", "wood", "iron ore"]'),
    ]:
        edit(rules, old, new)
    found = {each["name"].removeprefix("fair."): each for each in command("diff HEAD --json").json["rules"]}
    differing = ("attack", "harm", "harvest", "wounded", "score", "mood", "hits")
    assert {name: each["change"] for name, each in found.items()} == {
        **dict.fromkeys(differing, "differs"),
        **dict.fromkeys(("price", "lowered", "total"), "equivalent"),
        "is_far": "signature",
    }
    for name in differing:
        line = ask_command(name, found[name]["example"]).removeprefix("aswritten ")
        assert command(line, "--json").json["value"] == found[name]["after"], line
    assert found["harm"]["example"]["target"]["class"] == "Hero"


@pytest.mark.soak
def test_mutate_tells_each_type_apart(fair, command):
    report = command("mutate --json").json
    assert report["undecided"] == []
    survivors = {(each["original"], each["mutated"]): each for each in report["survivors"]}
    assert survivors["'iron ore'", "'wool'"]["rule"] == "fair.price"
    assert survivors["super().armour() + self.rank", "super().armour() - self.rank"]["rule"] == "fair.harm"
    for each in survivors.values():
        asked = command(ask_command(each["rule"], each["example"]).removeprefix("aswritten "), "--json")
        assert asked.json["value"] == each["before"], each


@pytest.mark.soak
def test_mutate_says_what_it_leaves_out_of_a_large_table(fair, command):
    (fair / "rules/fair/all.py").write_text(
        f"from aswritten import rule\nCOSTS = {tuple(range(110))}\n"
        "@rule('fair:fair.1')\ndef cost(row: int) -> int:\n    return COSTS[row % 110]\n"
    )
    assert "Left out: 170 of the 220 changes to the constants of the table at rules/fair/all.py:2." in words(
        command("mutate")
    )
