"""The catalogues hold every message of the source, and one more file makes one more language."""

import json
import re
import shutil
import subprocess
import sys
from string import Formatter

import pytest
from babel.messages.pofile import read_po, write_po
from support import ROOT, environment

from aswritten.i18n.messages import LOCALE, Messages, messages_in
from aswritten.texts.language_tags import best_language
from tools.update_catalogues import updated

each_catalogue = pytest.mark.parametrize("file", sorted(LOCALE.glob("*.po")), ids=lambda file: file.name)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@each_catalogue
def test_no_message_is_missing_or_obsolete(file):
    assert file.read_text("utf-8") == updated(file).decode(), "Run `make messages`."


@each_catalogue
def test_every_message_is_translated_with_the_same_placeholders(file):
    with file.open("rb") as content:
        _, *messages = read_po(content)
    assert len(messages) > 200
    assert [each.id for each in messages if each.fuzzy or not all(forms(each.string))] == []
    for each in messages:
        assert all(placeholders(form) == placeholders(forms(each.id)[0]) for form in forms(each.string)), each


def test_messages_are_found_in_python_templates_and_scripts(tmp_path):
    (source := tmp_path / "source").write_text("""
        f"{speech.say('a')}", say.refuse(\n"b", "c", x="no"), essay("no"), say(no)
        {{ other.say("d", plural="ds", n=1) }}
        say("e", { context: "why" }), say("f {x}", { x: "no" })""")
    found = ["|".join(each) for each in messages_in(source)]
    assert found == ["a||", "b||", "c||", "d||ds", "e|why|", "f {x}||"]


@pytest.mark.parametrize(
    ("language", "wanted"),
    [("en", "0 examples"), ("de_CH", "0 Beispiele"), ("fr", "0 exemple"), ("ja", "0 examples")],
)
def test_each_language_has_its_own_plural_rule(language, wanted):
    assert Messages(language)("{n} example", plural="{n} examples", n=0) == wanted


@pytest.mark.parametrize(
    ("wanted", "best"),
    [(["pt_BR.UTF-8"], "pt-BR"), (["PT-br"], "pt-BR"), (["pt_PT@euro"], "pt"), (["", "C", "de-AT"], "de")],
)
def test_a_language_tag_may_be_spelt_in_any_way(wanted, best):
    assert best_language(wanted, ["de", "pt", "pt-BR"]) == best


@pytest.mark.slow
def test_a_fourth_language_is_one_file(tmp_path):
    package = shutil.copytree(LOCALE.parents[1], tmp_path / "toolkit" / "aswritten")
    file = package / "i18n" / "locale" / "pl.po"
    file.write_bytes(updated(file))
    with file.open("rb") as content:
        polish = read_po(content)
    typed = {"typed for yes": "tak", "typed for no": "nie", "typed for none": "brak"}
    for each in list(polish)[1:]:
        text = typed.get(each.context, f"pl {forms(each.id)[0]}")
        each.string = [f"{text} #{n}" for n in range(polish.num_plurals)] if each.pluralizable else text
    with file.open("wb") as content:
        write_po(content, polish)
    root = shutil.copytree(ROOT / "tests" / "site" / "pond", tmp_path / "pond")
    (root / "rules" / "pond" / "wet.py").write_text(
        "from aswritten import rule\n"
        '@rule("pond:movement.1")\ndef wet(rain: bool) -> bool:\n    return not rain\n'
    )
    book = root / "specs" / "pond" / "book.toml"
    book.write_text(re.sub(r"(?m)^(languages = \[)", r'\1"pl", ', book.read_text()))

    def run(line):
        variables = {**environment(), "PYTHONPATH": str(package.parent), "XDG_CACHE_HOME": str(tmp_path)}
        command = [sys.executable, "-m", "aswritten", *line.split()]
        done = subprocess.run(command, cwd=root, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("import pond.md --book pond --language en")
    assert json.loads(run("ask wet rain=tak --lang pl --json"))["sentence"] == "Wetpl : pl no."
    run("site")
    pages = root / "build" / "site" / "pl"
    home = (pages / "index.html").read_text("utf-8")
    assert "pl What do the rules say?" in home
    assert re.search(r"pl \d+ rule to try #[12]", home)
    for_scripts = (pages / "interface.js").read_text("utf-8")
    assert "pl Link copied" in for_scripts
    assert "What do the rules say?" not in for_scripts
