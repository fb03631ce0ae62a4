"""Builds the search index: one for all books and languages, as plain JSON for `cite` and the browser."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from aswritten.i18n.folding import fold
from aswritten.project.books import Book, Paragraph, amended_by
from aswritten.project.index import Entry
from aswritten.project.scan_rules import Declared
from aswritten.runtime.progress import tracked
from aswritten.search.abbreviations import abbreviations
from aswritten.search.indexed_texts import Text, texts_of
from aswritten.search.rank import SearchIndex, name_key
from aswritten.search.stopwords import SYNONYMS, WEAK_WORDS
from aswritten.search.titles import titles_of
from aswritten.search.vocabulary import ALL_FILLERS, SPELLINGS, Vocabulary
from aswritten.texts.language_tags import primary_language

_WEIGHTS = {
    "text": 1.0,
    "defined": 1.0,
    "number": 1.0,
    "title": 1.0,
    "quote": 0.6,
    "question": 0.4,
    "note": 0.3,
    "fact": 0.25,
    "example": 0.25,
}
"""The weight of one use of a word, by the kind of text that it stands in."""
_SATURATION = 1.0
_LENGTH_PENALTY = 0.3
_NO_RULE = 22
"""A greeting or an example is less often what a dispute is about."""
_NO_FIGURE = 4
"""So is a paragraph without a number."""
_BREVITY, _AMPLE = 9, 32
"""And one that has few words."""
_REFERRED = 2
"""A section that many cross-references lead to is more often."""
_ENCODED = 8
"""So is a paragraph that a rule cites."""
_LONGEST_LINE = 14
_LINK = re.compile(r"link:[\d-]+=(\S+)")
_DIGIT = re.compile(r"\d")


def build_index(
    books: Mapping[str, Book], outline: Sequence[Declared], quotes: Mapping[str, str]
) -> SearchIndex:
    """Build the index. Of the books' own texts it holds only the headings and the words of `quotes`."""
    paragraphs = [(book, paragraph) for book in books.values() for paragraph in book.paragraphs.values()]
    texts = texts_of(books, outline, quotes)
    vocabulary = _vocabulary(books, (text for each in texts.values() for text in each))
    counts = [_weighed(vocabulary, each) for each in tracked(texts.values(), "Indexing")]
    titles, costs = titles_of(paragraphs, vocabulary)
    headings = {heading.lower() for _, each in paragraphs for heading in each.entry.path}
    short = abbreviations("\n".join(quotes.values()), headings)
    synonyms = _synonyms(vocabulary, books, short)

    postings: list[list[int]] = [[] for _ in range(vocabulary.size)]
    lengths = [sum(count.values()) for count in counts]
    # The mean over words, since a large book may have thousands of one-line entries.
    usual_length = sum(each * each for each in lengths) / max(1, sum(lengths)) or 1
    for number, count in enumerate(counts):
        damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths[number] / usual_length)
        for term, uses in count.items():
            postings[term] += number, round(100 * uses / (uses + damping)) or 1
    titled: list[list[int]] = [[] for _ in postings]
    for position, title in enumerate(titles):
        for term in set(title[3:]):
            titled[term].append(position)
    return {
        "ids": list(texts),
        "costs": [round(one + two) for one, two in zip(costs, _own_costs(paragraphs, texts))],
        "names": _names(books, outline, {id: number for number, id in enumerate(texts)}, costs),
        "words": dict(sorted(vocabulary.words.items())),
        "terms": postings,
        "titles": titles,
        "titled": titled,
        "phrases": [list(each) for each in vocabulary.phrases if postings[each[0]] or titled[each[0]]],
        "synonyms": synonyms,
        "short": short,
        "fillers": sorted(ALL_FILLERS),
        "weak": sorted({fold(word) for words in WEAK_WORDS.values() for word in words.split()}),
        "spellings": SPELLINGS,
    }


def _vocabulary(books: Mapping[str, Book], texts: Iterable[Text]) -> Vocabulary:
    entries = [entry.words for book in books.values() for entry in book.glossary]
    german = [each.text for each in texts if each.language == "de"]
    german += [phrase for entry in entries for phrase in entry.get("de", ())]
    german += [
        each.heading for book in books.values() if book.language == "de" for each in book.index.entries
    ]
    vocabulary = Vocabulary(german)
    for position, entry in enumerate(entries):
        for language, phrases in entry.items():
            vocabulary.add_meaning(position, language, phrases)
    return vocabulary


def _weighed(vocabulary: Vocabulary, texts: Sequence[Text]) -> Mapping[int, float]:
    """Weigh a paragraph's terms. A term that translations share keeps only its best language's weight."""
    fields: dict[tuple[str, str], dict[int, float]] = {}
    for field, language, text, share in texts:
        weight = _WEIGHTS[field] * share
        amounts = {term: weight * uses for term, uses in vocabulary.uses(text, language).items()}
        _keep_best(fields.setdefault((language, field), amounts), amounts)
    totals: dict[str, dict[int, float]] = {}
    for (language, _), amounts in fields.items():
        if (total := totals.setdefault(language, amounts)) is not amounts:
            total.update((term, total.get(term, 0) + amount) for term, amount in amounts.items())
    best = next(iter(totals.values()), {})
    for total in totals.values():
        _keep_best(best, total)
    return best


def _keep_best(best: dict[int, float], amounts: dict[int, float]) -> None:
    if best is not amounts:
        best.update((term, max(best.get(term, 0), amount)) for term, amount in amounts.items())


def _own_costs(
    paragraphs: Sequence[tuple[Book, Paragraph]], texts: Mapping[str, list[Text]]
) -> Iterator[float]:
    referred = Counter(
        (book.id, target.path)
        for book, paragraph in paragraphs
        for name in _LINK.findall(paragraph.entry.markup.spans)
        if (target := book.index.by_id.get(f"{book.id}:{name}"))
    )
    for book, paragraph in paragraphs:
        entry, own = (
            paragraph.entry,
            (each.text for each in texts[paragraph.id] if each.field in ("text", "quote")),
        )
        yield (
            _NO_RULE * (paragraph.no_rule not in (None, "missing"))
            - _ENCODED * any(each.field == "title" for each in texts[paragraph.id])
            + _NO_FIGURE * (not any(map(_DIGIT.search, own)))
            + _BREVITY * math.log(_AMPLE / min(_AMPLE, entry.words + 3))
            - _REFERRED * math.log1p(referred[book.id, entry.path])
        )


def _synonyms(
    vocabulary: Vocabulary, books: Mapping[str, Book], short: Mapping[str, list[str]]
) -> list[list[int]]:
    """Return the groups of everyday synonyms that the books use, and each cut-off word with its whole."""
    words, used = vocabulary.words, vocabulary.size
    groups = [
        [*words[cut], *words[whole[0]]] for cut, whole in short.items() if len(whole) == 1 and cut in words
    ]
    languages = {primary_language(each) for book in books.values() for each in book.languages}
    for language in sorted(languages.intersection(SYNONYMS)):
        for group in SYNONYMS[language].split(","):
            if any(vocabulary.term_of(word, language) in range(used) for word in group.split()):
                groups.append(vocabulary.terms(group, language))
    return groups


def _names(
    books: Mapping[str, Book], outline: Sequence[Declared], numbers: Mapping[str, int], costs: Sequence[float]
) -> dict[str, list[int]]:
    amended = amended_by(books)
    entries = [(book, entry) for book in books.values() for entry in book.index.entries]
    named = [(entry.number, entry.id) for _, entry in entries if entry.number]
    named += [
        (name, id) for amendment, id in amended.items() for name in (amendment, amendment.partition(":")[2])
    ]
    # Of sections with one heading, the most general comes first, and its prose before its lines of data.
    entries.sort(key=lambda each: (each[0].id, costs[numbers[each[1].id]], _is_data(each[1])))
    for book, entry in entries:
        official = filter(None, (book.official_heading(entry.heading, each) for each in book.official))
        named += [
            (name, entry.id) for name in (entry.heading, *_labels(book, "headings", entry.heading), *official)
        ]
    for declared in outline:
        book_of = books.get(declared.book)
        titles = _labels(book_of, f"{declared.kind}s", declared.short_name) if book_of else []
        for name in (declared.name, declared.short_name, *titles):
            named += [(name, amended.get(id, id)) for id in declared.cites]
    names: dict[str, dict[int, None]] = defaultdict(dict)
    key_of = cache(name_key)
    for name, id in named:
        if (key := key_of(name)) and id in numbers:
            names[key][numbers[id]] = None
    return {key: list(each) for key, each in names.items()}


def _is_data(entry: Entry) -> bool:
    """Return whether it is a short line that starts with emphasis, such as "**Range:** 3 squares"."""
    return entry.words <= _LONGEST_LINE and ":0-" in entry.markup.spans


def _labels(book: Book, section: str, key: str) -> list[str]:
    words = book.labels.get((section, key))
    return list(words.by_language.values()) if words else []
