"""Checks that a book's translations are complete, up to date, and have the same numbers as the original."""

import shlex
from collections.abc import Iterable, Iterator, Mapping

from aswritten.check.translations.figure_checks import figure_problems
from aswritten.check.translations.named_things import Vocabulary, in_hand, vocabulary_of
from aswritten.check.translations.reviewed import (
    REVIEWED_FILE,
    Translated,
    capital,
    given_original,
    label_noun,
    only_warns,
    read_reviewed,
    side_by_side,
    translated_in,
)
from aswritten.conditions.conjuncts import Condition
from aswritten.conditions.wording import in_words
from aswritten.i18n.format_values import Formatter
from aswritten.i18n.messages import Messages
from aswritten.problems import Place, Problem, nearest
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.labels import Labels
from aswritten.project.toml_writer import toml_value

Flaw = tuple[Problem, Iterable[str]]
"""A problem, and the languages whose translation is incomplete because of it."""


def language_problems(
    book: Book, code: Code, quotes: Mapping[str, str] = {}
) -> tuple[list[Problem], list[str]]:
    """Return the translation problems, and the languages that the book is fully translated into."""
    problems: list[Problem] = []
    vocabulary = vocabulary_of(book, code)
    translated = [each for each in translated_in(book, code, quotes) if each.translations]
    gaps = [*_missing_restatements(book, code), *_missing_labels(book, code, vocabulary)]
    faults: list[Flaw] = [(each, [to]) for each, to in figure_problems(book, translated, quotes)]
    faults += _out_of_date(book, translated, problems)
    problems += _outdated_official(book)
    unworded = list(_unworded_conditions(book, vocabulary))
    problems += stray_labels(book, vocabulary)
    problems += (problem for problem, _ in (gaps + faults if book.complete else faults))
    problems += (problem for problem, _ in unworded)
    flaws = gaps + faults + unworded
    flawed = {language for problem, languages in flaws if not problem.warning for language in languages}
    return problems, [language for language in book.languages if language not in flawed]


def _missing_restatements(book: Book, code: Code) -> Iterator[Flaw]:
    for paragraph in in_hand(book, code):
        id, written = paragraph.id, paragraph.restatement
        # A public text is quoted, so it needs no restatement in its own language.
        wanted = [each for each in book.languages if not (book.public and each == book.language)]
        lacking = [each for each in wanted if not written.get(each)]
        lacking = [each for each in lacking if not (book.public and book.official_text(id, each))]
        if lacking and (written.by_language or not paragraph.entry.empty):
            remedy = f'Under ["{id.partition(":")[2]}"], add {_blanks(lacking, " and ")}.'
            message = f"{id} has no restatement in {_names(lacking)}."
            task = _translating(book, "paragraphs", lacking)
            yield Problem(written.place, message, remedy, task=task), lacking
        for number, note in enumerate(paragraph.notes, 1):
            if lacking := [each for each in book.languages if not note.get(each)]:
                message = f"Note {number} on {id} is missing in {_names(lacking)}."
                remedy, task = f"Add {_blanks(lacking, ' and ')}.", _translating(book, "notes", lacking)
                yield Problem(note.place, message, remedy, task=task), lacking


def _translating(book: Book, noun: str, lacking: Iterable[str]) -> str:
    others = [each for each in lacking if each != book.language]
    if not others or book.language in lacking:
        return f"Write the {noun} of {book.id} in {_names(lacking)}"
    command = f"aswritten translate {book.id} --lang {others[0]} --export {others[0]}.po"
    return f"Translate the {noun} of {book.id} into {_names(lacking)}, by hand or with `{command}`"


def _outdated_official(book: Book) -> Iterator[Problem]:
    for language, official in book.official.items():
        command = f"aswritten import FILE --book {book.id} --language {language} --translation"
        for id, each in official.paragraphs.items():
            if id in book.paragraphs and book.paragraphs[id].entry.fingerprint != each.original:
                yield Problem(
                    official.place_of(id),
                    f"{id} was reworded, so its official translation in {language} is no longer quoted.",
                    f"Import the translation of the new edition: `{command}`.",
                    warning=True,
                    task=f"Import the official translation of the new edition with `{command}`",
                )


def _missing_labels(book: Book, code: Code, vocabulary: Vocabulary) -> Iterator[Flaw]:
    gaps: dict[tuple[str, str], dict[str, None]] = {}
    demanded = set()
    for (section, keys), since in vocabulary.shown.items():
        key = next((each for each in keys if (section, each) in book.labels), keys[-1])
        given = given_original(book, code, section, key)
        for language in book.languages:
            if not (given and given[0] == language) and not book.label(section, *keys, language=language):
                gaps.setdefault((section, key), {})[language] = None
                demanded.update([(section, key)] if since <= book.format else [])
    for (section, key), lacking in gaps.items():
        if words := book.labels.get((section, key)):
            place, remedy = words.place, f"Add {_blanks(lacking, ', ')}."
        else:
            written = toml_value(key) if section in ("headings", "examples") else key
            place = Place(book.folder / "labels.toml")
            remedy = f"Under [{section}], add: {written} = {{ {_blanks(lacking, ', ')} }}"
        message = f"{capital(label_noun(section, key))} is missing in {_names(lacking)}."
        warning, task = (section, key) not in demanded, _translating(book, "labels", lacking)
        yield Problem(place, message, remedy, warning, task), lacking


def _unworded_conditions(book: Book, vocabulary: Vocabulary) -> Iterator[Flaw]:
    formatters = {each: Formatter(Labels(book, each), Messages(each)) for each in book.languages}
    gaps: dict[str, tuple[Condition, list[str]]] = {}
    for condition, states in vocabulary.conditions:
        lacking = [each for each in formatters if not in_words(condition, formatters[each], states=states)]
        if lacking:
            key = next((each for each in condition.keys if ("conditions", each) in book.labels), None)
            gaps.setdefault(key or condition.keys[-1], (condition, lacking))
    for key, (condition, lacking) in gaps.items():
        message = f"`{condition.source}` is too intricate to be put into words, and has no label in "
        if words := book.labels.get(("conditions", key)):
            place, remedy = words.place, f"Add {_blanks(lacking, ', ')}."
        else:
            entry = f"{toml_value(key)} = {{ {_blanks(lacking, ', ')} }}"
            place, remedy = condition.place, f"Under [conditions] in labels.toml, add: {entry}"
        warning = book.format < 2 or not book.complete
        yield Problem(place, f"{message}{_names(lacking)}.", remedy, warning=warning), lacking


def stray_labels(book: Book, vocabulary: Vocabulary) -> Iterator[Problem]:
    for (section, key), words in book.labels.items():
        known = vocabulary.keys[section]
        if key not in known and (vocabulary.whole or section in ("book", "headings")):
            guess = "".join(f"Did you mean `{near}`? " for near in nearest(key, known))
            message = f"The label `{key}` under [{section}] matches nothing in {book.id}."
            remedy = f"{guess}Correct the key, or delete the label."
            yield Problem(
                words.place, message, remedy, only_warns(book, section), "Correct or delete the unused labels"
            )


def _out_of_date(book: Book, translated: Iterable[Translated], problems: list[Problem]) -> Iterator[Flaw]:
    before = len(problems)
    reviewed = read_reviewed(book, problems)
    unreadable = len(problems) > before
    undated = []
    for each in (each for each in translated if each.dated):
        seen = {language: each.seen_by(language, reviewed) for language in each.translations}
        if None in seen.values():
            undated.append(each)
        if stale := [language for language, hash in seen.items() if hash not in (None, each.hash)]:
            others = " and ".join(stale)
            message = f"{capital(each.noun)} was changed in {each.language} after {others} had been accepted."
            message += side_by_side(
                [(each.language, each.original), *((to, each.translations[to]) for to in stale)]
            )
            remedy = f"Bring the translations up to date, then run `aswritten accept {shlex.quote(each.id)}`."
            place, warning = each.place(stale[0]), only_warns(book, each.section)
            task = "Update the translations whose originals changed, and accept them"
            yield Problem(place, message, remedy, warning, task), stale
    if undated and not unreadable:
        ids = list(dict.fromkeys(each.id for each in undated))
        some = ", ".join(ids[:5]) + (f" and {len(ids) - 5} more" if len(ids) > 5 else "")
        problem = Problem(
            Place(book.folder / REVIEWED_FILE),
            f"New translations are not accepted yet, so an edit to their originals would be missed: {some}.",
            f"Read them over, then name them to `aswritten accept`, or run it with `--all --book {book.id}`.",
            warning=not book.complete or all(only_warns(book, each.section) for each in undated),
        )
        yield problem, [language for each in undated for language in each.translations]


def _blanks(languages: Iterable[str], separator: str) -> str:
    return separator.join(f'{language} = "…"' for language in languages)


def _names(languages: Iterable[str]) -> str:
    return ", ".join(languages)
