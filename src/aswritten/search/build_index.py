"""Builds the search index: one for all books and languages, as plain JSON for `cite` and the browser."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

from aswritten.i18n.folding import fold
from aswritten.project.books import Book, Paragraph, amended_by
from aswritten.project.index import Entry
from aswritten.project.scan_rules import Declared
from aswritten.runtime.progress import tracked
from aswritten.search.abbreviations import abbreviations, initials
from aswritten.search.indexed_texts import Text, texts_of
from aswritten.search.inline_labels import labels_of
from aswritten.search.rank import name_key
from aswritten.search.search_index import SearchIndex
from aswritten.search.stopwords import ENDINGS, WEAK_WORDS
from aswritten.search.synonyms import synonyms_of
from aswritten.search.titles import sections_of
from aswritten.search.vocabulary import ALL_FILLERS, BASE_FORMS, SPELLINGS, Vocabulary
from aswritten.texts.language_tags import primary_language
from aswritten.texts.rich_text import is_table

_WEIGHTS = {
    "text": 1.0,
    "number": 1.0,
    "title": 1.3,
    "quote": 0.7,
    "question": 0.6,
    "note": 0.45,
    "fact": 0.4,
    "example": 0.4,
}
"""The weight of one use of a word, by the kind of text that it stands in."""
_IN_TEXT, _REPEATED, _LENGTH = 63, 1.45, -0.5
"""A term's strength in a paragraph of the usual length, and the powers of its uses and of the length."""
_NO_RULE = 22
"""A greeting or an example is less often what a dispute is about."""
_NO_FIGURE = 6
"""So is a paragraph without a number."""
_BREVITY, _AMPLE, _WORDINESS = 4.3, 32, 3
"""And one that has few words, or very many."""
_DATA, _ITEM = 5, -4
"""And a line of data, but not an item of a list."""
_CROWD, _COPIES = 3.5, 2.5
"""And one of many in its section, or with many copies."""
_OPENING = 3
"""And the first of its section, which often only introduces it."""
_TABLE = 8
"""A table has many words by chance."""
_REFERRED = 4
"""A section that many cross-references lead to is more often meant."""
_ENCODED = 7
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
    # Stat blocks repeat most of their lines.
    weighed = cache(partial(_weighed, vocabulary))
    counts = [weighed(tuple(each)) for each in tracked(texts.values(), "Indexing")]
    starts, titles, costs = sections_of(paragraphs, vocabulary)
    labels = _inline_labels(paragraphs, quotes, vocabulary)
    languages = {primary_language(each) for book in books.values() for each in book.languages}
    synonyms, words = synonyms_of(vocabulary, languages), vocabulary.words
    headings = {heading.lower() for _, each in paragraphs for heading in each.entry.path}
    short = {
        key: each for key, each in initials(headings).items() if key not in words and key not in synonyms
    }
    short |= abbreviations("\n".join(quotes.values()), headings)
    for cut, whole in short.items():
        if len(whole) == 1 and cut in words:
            synonyms[whole[0]] = synonyms.get(whole[0], []) + words[cut]

    postings = _postings(counts, vocabulary.size)
    titled = _places((title[3:] for title in titles), vocabulary.size)
    return {
        "ids": list(texts),
        "starts": starts,
        "costs": [round(one + two) for one, two in zip(costs, _own_costs(paragraphs, texts, quotes))],
        "names": _names(books, outline, {id: number for number, id in enumerate(texts)}, costs),
        "words": dict(sorted(words.items())),
        "terms": postings,
        "titles": titles,
        "titled": titled,
        "labels": list(map(list, labels)),
        "labelled": _places((label[1:] for label in labels), vocabulary.size),
        "bearers": list(labels.values()),
        "phrases": [list(each) for each in vocabulary.phrases if postings[each[0]] or titled[each[0]]],
        "synonyms": synonyms,
        "short": short,
        "endings": [each.split(":") for each in ENDINGS.split() if "en" in languages],
        "irregular": {fold(form): base for form, base in BASE_FORMS.items() if "en" in languages},
        "fillers": sorted(ALL_FILLERS),
        "weak": sorted({fold(word) for words in WEAK_WORDS.values() for word in words.split()}),
        "spellings": SPELLINGS,
    }


def _postings(counts: Sequence[Mapping[int, float]], terms: int) -> list[list[int]]:
    postings: list[list[int]] = [[] for _ in range(terms)]
    last = [0] * terms
    lengths = [sum(count.values()) for count in counts]
    # The mean over words, since a large book may have thousands of one-line entries.
    usual_length = sum(each * each for each in lengths) / (sum(lengths) or 1) or 1
    for number, count in enumerate(counts):
        once = _IN_TEXT * ((lengths[number] + 3) / usual_length) ** _LENGTH
        for term, uses in count.items():
            postings[term] += number - last[term], round(once * uses**_REPEATED) or 1
            last[term] = number
    return postings


def _places(names: Iterable[Sequence[int]], terms: int) -> list[list[int]]:
    places: list[list[int]] = [[] for _ in range(terms)]
    for place, name in enumerate(names):
        for term in set(name):
            places[term].append(place)
    return places


def _inline_labels(
    paragraphs: Sequence[tuple[Book, Paragraph]], quotes: Mapping[str, str], vocabulary: Vocabulary
) -> dict[tuple[int, ...], list[int]]:
    bearers: dict[tuple[int, ...], list[int]] = {}
    terms_of = cache(vocabulary.terms)
    for number, (book, paragraph) in enumerate(paragraphs):
        for strength, text in labels_of(paragraph.entry, quotes.get(paragraph.id, "")):
            if terms := terms_of(text, book.language):
                bearers.setdefault((strength, *terms), []).append(number)
    return bearers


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
    if len(texts) == 1 and _WEIGHTS[texts[0].field] * texts[0].share == 1:
        return vocabulary.uses(texts[0].text, texts[0].language)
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
    paragraphs: Sequence[tuple[Book, Paragraph]], texts: Mapping[str, list[Text]], quotes: Mapping[str, str]
) -> Iterator[float]:
    referred = Counter(
        (book.id, target.path)
        for book, paragraph in paragraphs
        for name in _LINK.findall(paragraph.entry.markup.spans)
        if (target := book.index.by_id.get(f"{book.id}:{name}"))
    )
    sizes, copies = Counter((book.id, each.entry.path) for book, each in paragraphs), Counter(quotes.values())
    for number, (book, paragraph) in enumerate(paragraphs):
        id, entry, path = paragraph.id, paragraph.entry, paragraph.entry.path
        quote = quotes.get(id, "")
        own = (each.text for each in texts[id] if each.field in ("text", "quote"))
        yield (
            _NO_RULE * (paragraph.no_rule not in (None, "missing"))
            - _ENCODED * any(each.field == "title" for each in texts[id])
            + _NO_FIGURE * (not any(map(_DIGIT.search, own)))
            + _BREVITY * math.log(_AMPLE / min(_AMPLE, entry.words + 3))
            + _WORDINESS * math.log((entry.words + 3) / _AMPLE)
            + _DATA * _is_data(entry)
            + _ITEM * bool(entry.markup.mark)
            + _CROWD * math.log(sizes[book.id, path])
            + _COPIES * math.log(copies[quote] if quote else 1)
            + _OPENING * (not number or paragraphs[number - 1][1].entry.path != path)
            + _TABLE * is_table(quote)
            - _REFERRED * math.log1p(referred[book.id, path])
        )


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
