"""Reads a play as a player gave it: the procedure's name, the start's facts, and each step with its own."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from itertools import islice

from aswritten.ask.load_rules import load_procedure
from aswritten.ask.parse.fact_arguments import read_situation
from aswritten.ask.parse.fact_names import assignments
from aswritten.ask.parse.rule_names import listed, ruled_readings, rules_named, tried_readings
from aswritten.ask.plays import MOST_STEPS, Move, Script, facts_of_step
from aswritten.ask.speech import Speech
from aswritten.authoring.declarations import Procedure, Step
from aswritten.i18n.messages import Messages
from aswritten.problems import Refusal
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import Labels, labels_of
from aswritten.search.fuzzy_names import matching, suggestion_among

Written = Sequence[str] | Mapping[str, object]
"""Facts as the words of a command line, or by name."""
WrittenStep = str | tuple[str, Mapping[str, object]]


def procedure_in_words(
    catalogue: Catalogue, words: Sequence[str], say: Messages, book: str | None
) -> tuple[str, Sequence[str]]:
    """Split a command line into the procedure's name, which may be several words, and the rest."""
    first_fact = next((n for n, word in enumerate(words) if "=" in word), len(words))
    ends = range(first_fact, 0, -1)
    end = next(
        (n for n in ends if rules_named(catalogue, " ".join(words[:n]), say, book, "procedure")), first_fact
    )
    return " ".join(words[:end]), words[end:]


def read_script(
    catalogue: Catalogue,
    name: str,
    facts: Written,
    steps: Iterable[WrittenStep],
    readings: Iterable[str | Enum],
    say: Messages,
    book: str | None = None,
) -> Script:
    written = list(islice(steps, MOST_STEPS + 1))
    if len(written) > MOST_STEPS:
        raise say.refuse("A play may have {limit} steps at most.", "Split it.", limit=MOST_STEPS)
    procedure = _procedure_named(catalogue, name, say, book)
    speech = Speech(Labels(catalogue.books[procedure.book or ""], say.language), say, catalogue)
    ruled, tried = (
        {type(each): each for each in chosen}
        for chosen in (ruled_readings(speech), tried_readings(speech, readings))
    )
    moves, unread = [_move(speech, procedure.moves[0], facts, takes_state=False)], None
    for each in written:
        try:
            moves.append(read_step(speech, procedure, each))
        except Refusal as refused:
            unread = str(each[0] if isinstance(each, tuple | list) and each else each), refused
            break
    return Script(speech, procedure, ruled, tried, tuple(moves), unread)


def read_for_odds(
    catalogue: Catalogue,
    name: str,
    facts: Written,
    readings: Iterable[str | Enum],
    say: Messages,
    book: str | None = None,
) -> Script:
    """Read the start's facts and, as `step.fact=value`, those that each step is always taken with."""
    script = read_script(catalogue, name, (), (), readings, say, book)
    start, *steps = script.procedure.moves
    own = {step.short_name for step in steps} - start.signature.parameters.keys()
    shares: dict[str, list[tuple[str, object]]] = {}
    step = ""
    for key, value in facts.items() if isinstance(facts, Mapping) else ((word, None) for word in facts):
        prefix, _, rest = key.partition(".")
        if prefix in own and rest:
            step, key = prefix, rest
        elif isinstance(facts, Mapping) or "=" in key:
            step = ""
        shares.setdefault(step, []).append((key, value))

    def move(step: Step, share: str) -> Move:
        pairs = shares.get(share, [])
        written = dict(pairs) if isinstance(facts, Mapping) else [word for word, _ in pairs]
        return _move(script.speech, step, written, takes_state=step is not start)

    return replace(script, moves=(move(start, ""), *(move(each, each.short_name) for each in steps)))


def read_step(speech: Speech, procedure: Procedure, written: object) -> Move:
    """Read "STEP FACT=VALUE…", or a step's name with its facts. A step may be named by its label."""
    choices = [
        (
            step,
            [
                step.short_name,
                *labels_of(speech.book, "steps", step.short_name, language=speech.say.language),
            ],
        )
        for step in procedure.moves[1:]
    ]
    facts: Written
    match written:
        case str():
            words = _words(written)
            first_fact = next((n for n, word in enumerate(words) if "=" in word), len(words))
            ends = (n for n in range(min(first_fact, 20), 0, -1) if matching(" ".join(words[:n]), choices))
            end = next(ends, first_fact)
            name, facts = " ".join(words[:end]), words[end:]
        case (str() as name, Mapping() as facts):
            pass
        case _:
            raise speech.say.refuse(
                "{given} is not a step.",
                "Give a text, or a pair of a name and a dict.",
                given=repr(written)[:80],
            )
    if len(found := matching(name, choices)) == 1:
        return _move(speech, found[0], facts, takes_state=True)
    if found:
        names = ", ".join(each.short_name for each in found)
        raise speech.say.refuse(
            "“{typed}” can mean several things.", "Write one of: {choices}.", typed=name, choices=names
        )
    raise speech.say.refuse(
        "There is no step “{name}”.",
        "{near} The steps are: {steps}.",
        name=name[:80],
        near=suggestion_among(name, (names for _, names in choices), speech.say),
        steps=", ".join(names[0] for _, names in choices),
    )


def with_more(speech: Speech, move: Move, typed: str) -> Move:
    """Add "FACT=VALUE…" to a move's facts."""
    situation = move.situation
    more = read_situation(speech, situation.top, assignments(speech, situation.top, _words(typed)))
    return Move(move.step, situation.having(more.entries))


def _words(text: str) -> list[str]:
    """Quotes count only around a value, since a label may hold an apostrophe and a length an inch mark."""
    if re.search("""=['"]""", text):
        with suppress(ValueError):
            return shlex.split(text)
    return text.split()


def _move(speech: Speech, step: Step, facts: Written, *, takes_state: bool) -> Move:
    top = facts_of_step(step, takes_state=takes_state)
    pairs = facts.items() if isinstance(facts, Mapping) else assignments(speech, top, facts)
    return Move(step, read_situation(speech, top, pairs))


def _procedure_named(catalogue: Catalogue, name: str, say: Messages, book: str | None) -> Procedure:
    found = rules_named(catalogue, name, say, book, "procedure")
    if len(found) == 1:
        return load_procedure(catalogue, found[0], say)
    if found:
        raise say.refuse(
            "“{name}” stands for several procedures.",
            "Name one:\n{rules}",
            name=name,
            rules=listed(catalogue, found, say),
        )
    if catalogue.problems:
        raise Refusal(*catalogue.problems)
    if rules := [each for each in catalogue.declared("rule", book) if name in (each.name, each.short_name)]:
        raise say.refuse("{name} is a rule.", "`aswritten ask {name}` rules on it.", name=rules[0].name)
    if known := catalogue.declared("procedure", book):
        raise say.refuse(
            "There is no procedure “{name}”.",
            "Name one:\n{rules}",
            name=name,
            rules=listed(catalogue, known, say),
        )
    raise say.refuse("There is no procedure “{name}”.", "These books have none.", name=name)
