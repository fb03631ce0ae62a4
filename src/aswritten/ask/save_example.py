"""Keeps a situation and its ruling as a worked example."""

import tomllib
from pathlib import Path

from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import Answer
from aswritten.authoring.values import BadValueError, canonical, facts_from_json, facts_to_json, to_json
from aswritten.compiler.grounds import presumed_in
from aswritten.problems import Place, Problem, Refusal, refusal
from aswritten.project.example_files import worked_example, worked_examples
from aswritten.project.toml_writer import toml_table
from aswritten.project.tomlfile import read_toml
from aswritten.runtime.files import write_atomically, write_lock


def save_example(inquiry: Inquiry, answer: Answer) -> Path | None:
    """The file that gained it, or None if the book has this example already."""
    speech, rule = inquiry.speech, inquiry.rule
    if gaps := inquiry.situation.gaps():
        raise speech.say.refuse(
            "An example needs every fact, so nothing was saved.",
            "Add: {facts}.",
            facts=", ".join(gap.name for gap in gaps),
        )
    if (event := speech.catalogue.event) and not speech.book.event:
        raise speech.say.refuse(
            "This book takes no part in {event}, so nothing was saved.", "Leave out --event.", event=event
        )
    facts = inquiry.facts({})
    # Examples ignore rulings.toml, so they name every reading that is not the first.
    readings = [
        f"{type(each).__name__}.{each.name}" for each in answer.readings if each is not next(iter(type(each)))
    ]
    # The answer may also list a note that only another reading passes.
    presumed = presumed_in(rule, facts, inquiry.run(facts, {}))
    result = "none" if answer.value is None else to_json(answer.value, rule.signature.result)
    example = {
        "rule": rule.short_name,
        "paragraph": next(iter(answer.paragraphs), "").removeprefix(f"{rule.book}:"),
        "facts": facts_to_json(rule.signature.parameters, facts),
        **({"readings": readings} if readings else {}),
        **({"presumed": [id.removeprefix(f"{rule.book}:") for id in presumed]} if presumed else {}),
        **({"applies": False} if answer.status == "not_applicable" else {"result": result}),
    }
    with write_lock(speech.catalogue.root / "specs"):
        if _is_kept(inquiry, facts, readings):
            return None
        return _append(inquiry, toml_table(example, "[[example]]"))


def _append(inquiry: Inquiry, entry: str) -> Path:
    speech = inquiry.speech
    event = speech.book.event
    file = event.table.place().file if event else speech.book.folder / "examples" / "saved.toml"
    problems: list[Problem] = []
    before = read_toml(file, problems).source.rstrip()
    if problems:
        raise Refusal(*problems)
    after = f"{before}\n\n{entry}".lstrip()
    try:
        tomllib.loads(after)
        write_atomically(file, after.encode())
    except tomllib.TOMLDecodeError as error:
        raise refusal(
            speech.say("The file cannot be written: {why}.", why=error),
            speech.say("Nothing was saved."),
            Place(file),
        ) from None
    except OSError as error:
        raise refusal(
            speech.say("The file cannot be written: {why}.", why=error.strerror),
            speech.say("Nothing was saved."),
            Place(file),
        ) from None
    return file


def _is_kept(inquiry: Inquiry, facts: dict[str, object], readings: list[str]) -> bool:
    signature = inquiry.rule.signature
    # The files are read afresh, since another run may have saved since the catalogue was read.
    book = inquiry.speech.book
    if book.event:
        # The book's own example of these facts may have another result.
        tables = read_toml(book.event.table.place().file, []).tables("example")
        examples = [example for table in tables if (example := worked_example(table, book))]
    else:
        examples = worked_examples(book)
    for example in examples:
        if example.rule != inquiry.rule.name:
            continue
        try:
            kept = facts_from_json(signature.parameters, signature.defaults, example.facts)
        except BadValueError:
            continue
        if canonical(kept) == canonical(facts) and set(example.readings) == set(readings):
            return True
    return False
