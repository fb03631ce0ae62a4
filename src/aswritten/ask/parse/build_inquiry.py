"""Builds an inquiry from the name of a rule, its facts and its readings, as a player gave them."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum

from aswritten.ask.inquiry import Inquiry
from aswritten.ask.load_rules import load_rule
from aswritten.ask.parse.fact_arguments import read_situation
from aswritten.ask.parse.fact_names import assignments, picked_by
from aswritten.ask.parse.rule_names import (
    no_single_rule,
    ruled_readings,
    rules_named,
    tried_readings,
)
from aswritten.ask.speech import Speech
from aswritten.authoring.facts import Fact, facts_of
from aswritten.i18n.messages import Messages
from aswritten.problems import Refusal
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import Labels

_Written = Callable[[Speech, Fact], Iterable[tuple[str, object]]]


def inquiry_about(
    catalogue: Catalogue,
    name: str,
    facts: Iterable[tuple[str, object]],
    readings: Iterable[str | Enum],
    say: Messages,
    book: str | None = None,
) -> Inquiry:
    pairs = list(facts)
    return _inquiry(catalogue, name, (lambda *_: pairs) if pairs else None, readings, say, book)


def inquiry_from_words(
    catalogue: Catalogue, words: Sequence[str], readings: Iterable[str], say: Messages, book: str | None
) -> Inquiry:
    """Parse a command line, in which the names of the rule and of the first fact may be several words."""
    first_fact = next((n for n, word in enumerate(words) if "=" in word), len(words))
    named = (n for n in range(first_fact, 0, -1) if rules_named(catalogue, " ".join(words[:n]), say, book))
    end = next(named, first_fact)
    name, rest = " ".join(words[:end]), words[end:]
    if rest and first_fact == len(words) and not any(sign in name for sign in "._:"):
        # With no fact in sight, a title followed by more words is more likely another rule's, mistyped.
        name, rest = " ".join(words), []
    written = (lambda speech, top: assignments(speech, top, rest)) if rest else None
    return _inquiry(catalogue, name, written, readings, say, book)


def _inquiry(
    catalogue: Catalogue,
    name: str,
    written: _Written | None,
    readings: Iterable[str | Enum],
    say: Messages,
    book: str | None,
) -> Inquiry:
    """Build the inquiry. If the name stands for several rules, the names of the facts must pick one."""
    named = rules_named(catalogue, name, say, book)
    fitting, exact = [], []
    for declared in named:
        rule, speech = (
            load_rule(catalogue, declared, say),
            Speech(Labels(catalogue.books[declared.book], say.language), say, catalogue),
        )
        top = facts_of(rule)
        try:
            pairs = list(written(speech, top)) if written else []
            # Names alone tell rules apart: a bad value must be reported, not lead to another rule.
            names = ((fact, value if picked_by(speech, top, fact, value) else "?") for fact, value in pairs)
            named_only = read_situation(speech, top, names)
        except Refusal:
            if len(named) == 1:
                raise
        else:
            fitting.append((declared, rule, speech, top, pairs))
            if pairs and {path[0] for path in named_only.entries} == set(rule.signature.parameters):
                exact.append(fitting[-1])
    fitting = exact or fitting
    if len(fitting) != 1:
        raise no_single_rule(catalogue, name, say, book, [each[0] for each in fitting] or named)
    _, rule, speech, top, pairs = fitting[0]
    situation = read_situation(speech, top, pairs)
    ruled, tried = ruled_readings(speech), tried_readings(speech, readings)
    return Inquiry(
        speech, rule, situation, {type(each): each for each in ruled}, {type(each): each for each in tried}
    )
