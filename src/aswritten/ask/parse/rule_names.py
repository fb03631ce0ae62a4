"""Finds the rule or the reading that a player has named."""

import sys
from collections.abc import Iterable, Sequence
from enum import Enum

from aswritten.ask.load_rules import load_question
from aswritten.ask.notes import need_book
from aswritten.ask.speech import Speech
from aswritten.authoring.declarations import question_of
from aswritten.i18n.messages import Messages
from aswritten.problems import Refusal, refusal
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import Labels, labels_of
from aswritten.project.scan_rules import Declared
from aswritten.search.fuzzy_names import matching, suggestion

_MOST_SUGGESTED = 5


def rules_named(
    catalogue: Catalogue, name: str, say: Messages, book: str | None, kind: str = "rule"
) -> list[Declared]:
    """Find rules or procedures by name, by their title in any language, or by a paragraph that they cite."""
    need_book(catalogue, book, say)
    rules = catalogue.declared(kind, book)
    if found := [each for each in rules if name.lower() in (each.name.lower(), each.short_name.lower())]:
        return [each for each in found if name in (each.name, each.short_name)] or found
    if found := [e for e in rules if e.replaced_by and name in (e.replaced_by, f"{e.book}.{e.replaced_by}")]:
        return found
    if paragraphs := _paragraphs_named(catalogue, name, book):
        return list(dict.fromkeys(each for id in paragraphs for each in catalogue.citing(kind, id)))
    return matching(name, ((each, _names(catalogue, each, say)) for each in rules))


def names_a_procedure(catalogue: Catalogue, words: Sequence[str], say: Messages, book: str | None) -> bool:
    """Tell whether the longest name that these words begin with is a procedure's, and no rule's."""
    first_fact = next((n for n, word in enumerate(words) if "=" in word), len(words))
    for name in (" ".join(words[:n]) for n in range(first_fact, 0, -1)):
        if rules_named(catalogue, name, say, book):
            return False
        if rules_named(catalogue, name, say, book, "procedure"):
            return True
    return False


def _paragraphs_named(catalogue: Catalogue, name: str, book: str | None) -> list[str]:
    books = (each for each in catalogue.books.values() if book in (None, each.id))
    ids = (each.full_id(name.lower()) for each in books)
    return list(dict.fromkeys(paragraph.id for id in ids if (paragraph := catalogue.paragraph(id))))


def _names(catalogue: Catalogue, declared: Declared, say: Messages) -> list[str]:
    book, name = catalogue.books[declared.book], declared.short_name
    return [name, *labels_of(book, f"{declared.kind}s", name, language=say.language)]


def no_single_rule(
    catalogue: Catalogue, name: str, say: Messages, book: str | None, found: Sequence[Declared]
) -> Refusal:
    if found:
        return say.refuse(
            "“{name}” stands for several rules.",
            "Name one:\n{rules}",
            name=name,
            rules=listed(catalogue, found, say),
        )
    if catalogue.problems:
        return Refusal(*catalogue.problems)
    if procedures := rules_named(catalogue, name, say, book, "procedure"):
        return say.refuse(
            "{name} is a procedure.", "`aswritten play {name}` goes through it.", name=procedures[0].name
        )
    if paragraphs := _paragraphs_named(catalogue, name, book):
        return say.refuse(
            "No rule rests on {id}.", "`aswritten cite {id}` shows the paragraph.", id=paragraphs[0]
        )
    near = listed(catalogue, _nearest_rules(catalogue, name, say, book), say)
    return say.refuse(
        "There is no rule “{name}”.",
        "{near}`aswritten cite` finds a rule from your own words.",
        name=name,
        near=f"{say('The nearest are:')}\n{near}\n" if near else "",
    )


def _nearest_rules(catalogue: Catalogue, name: str, say: Messages, book: str | None) -> list[Declared]:
    """Suggest rules with a similar name, then those on the paragraphs that a search for the name finds."""
    from difflib import get_close_matches

    from aswritten.search.rank import rank
    from aswritten.search.stored_index import index_of

    rules = catalogue.declared("rule", book)
    by_name = {each.casefold(): rule for rule in rules for each in (rule.name, *_names(catalogue, rule, say))}
    typed = name[:200].casefold()
    alike = [by_name[each] for each in get_close_matches(typed, by_name, 3, 0.75)]
    cited = [
        each for id in rank(index_of(catalogue), name, book)[:3] for each in catalogue.citing("rule", id)
    ]
    near = [each for each in (*alike, *cited) if book in (None, each.book)]
    near = near or [by_name[each] for each in get_close_matches(typed, by_name, 3, 0)]
    return list(dict.fromkeys(near))[:_MOST_SUGGESTED]


def listed(catalogue: Catalogue, rules: Iterable[Declared], say: Messages) -> str:
    def title(each: Declared) -> str:
        labels = Labels(catalogue.books[each.book], say.language)
        return (labels.procedure if each.kind == "procedure" else labels.rule)(each.short_name)

    return "\n".join(f"  {each.name}\n    {title(each)}" for each in rules)


def ruled_readings(speech: Speech) -> list[Enum]:
    """Return the readings that rulings have picked, in the rule's book and in the books that it imports."""
    catalogue, readings = speech.catalogue, []
    for book in catalogue.books.values():
        if book is not speech.book and f"rules.{book.id}" not in sys.modules:
            continue
        if problems := catalogue.grave_problems(book.id):
            raise Refusal(*problems)
        questions = {each.short_name: each for each in catalogue.declared("question", book.id)}
        for name, ruling in book.rulings.items():
            if name not in questions:
                if catalogue.problems:
                    raise Refusal(*catalogue.problems)
                remedy = suggestion(name, questions, speech.say)
                raise refusal(
                    speech.say("This ruling names {name}, which the rules do not have.", name=name),
                    remedy,
                    ruling.place,
                )
            members = load_question(catalogue, questions[name], speech.say).readings.__members__
            if ruling.reading not in members:
                remedy = suggestion(ruling.reading, members, speech.say)
                raise refusal(
                    speech.say(
                        "This ruling names {name}, which the rules do not have.",
                        name=f"{name}.{ruling.reading}",
                    ),
                    remedy,
                    ruling.place,
                )
            readings.append(members[ruling.reading])
    return readings


def tried_readings(speech: Speech, written: Iterable[str | Enum]) -> list[Enum]:
    readings = [_reading(speech, each) for each in written]
    for one in readings:
        if any(type(other) is type(one) and other is not one for other in readings):
            raise speech.say.refuse(
                "Two readings of {question} are given.", "Keep one.", question=type(one).__name__
            )
    return readings


def _reading(speech: Speech, written: str | Enum) -> Enum:
    if isinstance(written, Enum):
        if question_of(type(written)) is None:
            raise speech.say.refuse(
                "There is no reading “{name}”.",
                "{near} Write Question.READING, as an answer shows it.",
                name=written,
                near="",
            )
        # By name, since the rules may have been imported afresh since the caller got this member.
        written = f"{type(written).__name__}.{written.name}"
    catalogue = speech.catalogue
    books = [id for id in catalogue.books if id == speech.book.id or f"rules.{id}" in sys.modules]
    questions = [
        load_question(catalogue, each, speech.say)
        for id in books
        for each in catalogue.declared("question", id)
    ]
    readings = [
        (
            member,
            [
                f"{each.short_name}.{member.name}",
                *speech.about(each).names_of_member(member),
                f"{each.name}.{member.name}",
            ],
        )
        for each in questions
        for member in each.readings
    ]
    found = matching(written.replace("=", "."), readings)
    found = [each for each in found if _book_of(each) == speech.book.id] or found
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(f"{type(each).__name__}.{each.name}" for each in found)
        raise speech.say.refuse(
            "“{typed}” can mean several things.", "Write one of: {choices}.", typed=written, choices=choices
        )
    near = suggestion(written, (names[0] for _, names in readings), speech.say, count=3)
    raise speech.say.refuse(
        "There is no reading “{name}”.",
        "{near} Write Question.READING, as an answer shows it.",
        name=written,
        near=near,
    )


def _book_of(reading: Enum) -> str | None:
    question = question_of(type(reading))
    return question.book if question else None
