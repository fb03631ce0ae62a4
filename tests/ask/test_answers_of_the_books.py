"""Every bundled rule through the three commands. The worked examples give the expected results."""

import random
import re
import shlex

import pytest
from support import ROOT

from aswritten.ask.explain.to_command import ask_words
from aswritten.ask.load_rules import loaded_rule
from aswritten.authoring.values import from_json, to_json
from aswritten.i18n.messages import Messages
from aswritten.project.catalogue import read_catalogue
from aswritten.project.labels import Labels

pytestmark = [
    pytest.mark.soak,
    pytest.mark.parametrize("book", ["activation", "assault", "combat", "skirmish", "tunnels"]),
]
LANGUAGES = ("de", "en", "fr")
PYTHON = re.compile(r"\b(?:True|False|None|Fraction|frozenset|Traceback)\b|\w\(\w+\)")


@pytest.fixture
def catalogue(isolated, monkeypatch):
    monkeypatch.chdir(ROOT)
    catalogue = read_catalogue(ROOT)
    monkeypatch.setattr("aswritten.cli.options.read_catalogue", lambda _: catalogue)
    return catalogue


def in_labels(catalogue, rule, word, language):
    """A plain fact and its choice, as a player would type them."""
    name, _, value = word.partition("=")
    if name not in rule.parts:
        return [word]
    book = catalogue.books[rule.book]
    labels = [
        each
        for (section, key), each in book.labels.items()
        if section == "values" and key.endswith(f".{value}")
    ]
    value = labels[0].get(language) if len(labels) == 1 and ";" not in labels[0].get(language) else value
    return f"{Labels(book, language).fact(rule.short_name, name).upper()}={value}".split()


def test_each_worked_example_gives_its_result(catalogue, command, book):
    for rule in catalogue.declared("rule", book):
        for number, example in enumerate(catalogue.examples[rule.name]):
            language = LANGUAGES[number % 3]
            _, _, _, *words = ask_words(rule.name, example.facts)
            typed = [part for word in words for part in in_labels(catalogue, rule, word, language)]
            title = Labels(catalogue.books[book], language).rule(rule.short_name)
            options = [f"--reading={each}" for each in example.readings]
            result = command(f"ask --json --lang {language} --book {book}", *options, "--", title, *typed)
            assert result.code == (example.result is None), (rule.name, typed, result.text)
            if example.result is not None:
                shape = loaded_rule(catalogue, rule.name, Messages(language)).signature.result
                assert result.json["value"] == to_json(from_json(shape, example.result, "result")), typed


def commands_in(shown):
    lines = shown.replace("\\\n", "").splitlines()
    return {tuple(shlex.split(line)[1:]) for line in lines if line.lstrip().startswith("aswritten ask ")}


def test_each_printed_command_runs(catalogue, command, book):
    printed = set()
    for number, id in enumerate(catalogue.books[book].paragraphs):
        printed |= commands_in(command(f"cite {id} --lang {LANGUAGES[number % 3]}").out)
    for number, rule in enumerate(catalogue.declared("rule", book)):
        printed |= commands_in(command(f"ask {rule.name} --lang {LANGUAGES[number % 3]}").out)
    assert len(printed) >= len(catalogue.declared("rule", book)) - 1
    for words in sorted(printed):
        result = command("", *words, "--json")
        assert (result.code, result.json["missing"]) == (0, []), words


def test_no_facts_some_or_all_read_well(catalogue, command, book):
    chance = random.Random(book)
    for rule in catalogue.declared("rule", book):
        example = chance.choice(catalogue.examples[rule.name])
        _, _, _, *words = ask_words(rule.name, example.facts)
        some = [word for word in words if chance.random() < 0.6]
        for facts, language in zip(([], some, words), chance.sample(LANGUAGES, 3)):
            for verb in ("ask", "odds"):
                result = command(f"{verb} {rule.name} --lang {language}", *facts)
                assert result.code < 2 or (verb == "odds" and facts != words), result.text
                assert not PYTHON.search(result.text), result.text
                assert all(len(line) <= 60 or len(line.split()) < 3 for line in result.text.splitlines()), (
                    result.text
                )
