"""Keeps a situation and its ruling as a worked example."""

import json
import re
import tomllib
from pathlib import Path

from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import Answer
from aswritten.authoring.values import BadValueError, facts_from_json, to_json
from aswritten.problems import Place, Problem, Refusal, refusal
from aswritten.project.tomlfile import read_toml
from aswritten.runtime.files import write_atomically
from aswritten.texts.decoding import read_text


def save_example(inquiry: Inquiry, answer: Answer) -> Path | None:
    """The file that gained it, or None if the book has this example already."""
    speech, rule = inquiry.speech, inquiry.rule
    if gaps := inquiry.situation.gaps():
        raise speech.refuse("save needs facts", facts=", ".join(gap.name for gap in gaps))
    facts = inquiry.facts({})
    # Examples ignore rulings.toml, so they name every reading that is not the first.
    readings = [
        f"{type(each).__name__}.{each.name}" for each in answer.readings if each is not next(iter(type(each)))
    ]
    if _is_kept(inquiry, facts, readings):
        return None
    example = {
        "rule": rule.short_name,
        "paragraph": next(iter(answer.paragraphs), "").removeprefix(f"{rule.book}:"),
        "facts": to_json(facts),
        **({"readings": readings} if readings else {}),
        **({"applies": False} if answer.status == "not_applicable" else {"result": to_json(answer.value)}),
    }
    entry = "[[example]]\n" + "".join(f"{key} = {_toml(value)}\n" for key, value in example.items())
    file = speech.book.folder / "examples" / "saved.toml"
    problems: list[Problem] = []
    read_toml(file, problems)
    if problems:
        raise Refusal(*problems)
    before = read_text(file).rstrip() if file.exists() else ""
    after = f"{before}\n\n{entry}".lstrip()
    try:
        tomllib.loads(after)
        write_atomically(file, after.encode())
    except tomllib.TOMLDecodeError as error:
        raise refusal(speech("cannot write", why=error), speech("nothing saved"), Place(file)) from None
    except OSError as error:
        raise refusal(
            speech("cannot write", why=error.strerror), speech("nothing saved"), Place(file)
        ) from None
    return file


def _is_kept(inquiry: Inquiry, facts: dict[str, object], readings: list[str]) -> bool:
    signature = inquiry.rule.signature
    for example in inquiry.speech.catalogue.examples.get(inquiry.rule.name, ()):
        try:
            same_facts = facts_from_json(signature.parameters, signature.defaults, example.facts) == facts
        except BadValueError:
            continue
        if same_facts and set(example.readings) == set(readings):
            return True
    return False


def _toml(data: object) -> str:
    """On one line, as people write examples. tomli-w would spread it over a table for each record."""
    if isinstance(data, dict):
        keys = {key: key if re.fullmatch(r"[A-Za-z0-9_]+", key) else _toml(key) for key in data}
        return f"{{ {', '.join(f'{keys[key]} = {_toml(value)}' for key, value in data.items())} }}"
    if isinstance(data, list):
        return f"[{', '.join(map(_toml, data))}]"
    return json.dumps("none" if data is None else data, ensure_ascii=False)
