"""Builds the search index: one for all books and languages, as plain JSON for `cite` and the browser."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

from aswritten.i18n.folding import fold, split_words
from aswritten.project.example_files import worked_examples
from aswritten.project.labels import language_of_examples
from aswritten.project.scan_rules import Declared
from aswritten.project.specs import Book, Paragraph, Words
from aswritten.search.rank import SearchIndex, name_key
from aswritten.search.stopwords import FILLERS, NUMBER_WORDS, STEMMERS, WEAK_WORDS
from aswritten.texts.language_tags import primary_language

_WEIGHTS = {
    "text": 1.0,
    "quote": 0.6,
    "heading": 1.0,
    "title": 1.0,
    "question": 0.4,
    "note": 0.3,
    "fact": 0.25,
    "example": 0.25,
    "context": 0.15,
}
"""The weight of one use of a word, by the kind of text that it stands in."""
_SATURATION = 1.2
_LENGTH_PENALTY = 0.35
_NO_RULE = 0.8
"""A greeting or an example is less often what a dispute is about."""

_VERB_FORM = re.compile(r"(.{4,}?)(?:e?t|e?nd)(?:e[mnrs]?)?")
_FILLERS = frozenset(word for words in FILLERS.values() for word in words.split())
_SPELLINGS = {fold(word): digits for digits, words in NUMBER_WORDS.items() for word in words.split()}


class _Text(NamedTuple):
    field: str
    language: str
    text: str
    share: float = 1.0


def build_index(
    books: Mapping[str, Book], outline: Sequence[Declared], quotes: Mapping[str, str]
) -> SearchIndex:
    """Build the index. Of the books' own texts it holds only the headings and the words of `quotes`."""
    paragraphs = [(book, paragraph) for book in books.values() for paragraph in book.paragraphs.values()]
    ids = [paragraph.id for _, paragraph in paragraphs]
    amended = {id: each.amends for book in books.values() for id, each in book.amendments.items()}
    citing: dict[str, list[tuple[Declared, float]]] = defaultdict(list)
    for declared in outline:
        cited = list(dict.fromkeys(amended.get(id, id) for id in declared.cites))
        for position, id in enumerate(cited):
            # What a rule is called says less of a paragraph, the more paragraphs it rests on.
            citing[id].append((declared, len(cited) ** (-0.5 if position == 0 else -0.8)))

    examples: dict[str, list[_Text]] = defaultdict(list)
    for book in books.values():
        for example in worked_examples(book):
            examples[amended.get(example.paragraph, example.paragraph)] += _example_texts(book, example.name)

    written = []
    for book, paragraph in paragraphs:
        texts = list(_paragraph_texts(book, paragraph, quotes.get(paragraph.id)))
        texts += examples[paragraph.id]
        for declared, share in citing[paragraph.id]:
            texts += _declared_texts(books.get(declared.book, book), declared, share)
        written.append(texts)
    vocabulary = _Vocabulary(books.values(), (text for texts in written for text in texts))
    counts = list(map(vocabulary.count, written))

    postings: list[list[int]] = [[] for _ in range(vocabulary.size)]
    lengths = [sum(count.values()) for count in counts]
    usual_length = sum(lengths) / max(1, len(lengths)) or 1
    for number, (_, paragraph) in enumerate(paragraphs):
        damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths[number] / usual_length)
        scale = 100 * (_NO_RULE if paragraph.no_rule not in (None, "missing") else 1)
        for term, uses in counts[number].items():
            postings[term] += [number, max(1, round(scale * uses / (uses + damping)))]
    return {
        "ids": ids,
        "names": _names(books, outline, amended, {id: number for number, id in enumerate(ids)}),
        "words": dict(sorted(vocabulary.words.items())),
        "terms": postings,
        "phrases": [list(phrase) for phrase in vocabulary.phrases if postings[phrase[0]]],
        "fillers": sorted(_FILLERS),
        "weak": sorted({fold(word) for words in WEAK_WORDS.values() for word in words.split()}),
        "spellings": _SPELLINGS,
    }


class _Vocabulary:
    """Numbers each stem, and each meaning that a glossary gives."""

    def __init__(self, books: Iterable[Book], texts: Iterable[_Text]) -> None:
        self.words: dict[str, list[int]] = {}
        self.phrases: dict[tuple[int, ...], None] = {}
        self._numbers: dict[object, int] = {}
        self._starting: dict[tuple[str, int], list[tuple[int, list[int]]]] = defaultdict(list)
        entries = [entry.words for book in books for entry in book.glossary]
        german = [each.text for each in texts if each.language == "de"]
        german += [phrase for entry in entries for phrase in entry.get("de", ())]
        self._german = set(split_words(" ".join(german)))
        for position, entry in enumerate(entries):
            meaning = self._number(position)
            for language, phrases in entry.items():
                for terms in filter(None, (self._terms(phrase, language) for phrase in phrases)):
                    self.phrases[meaning, *terms] = None
                    self._starting[language, terms[0]].append((meaning, terms))

    @property
    def size(self) -> int:
        return len(self._numbers)

    def count(self, texts: Iterable[_Text]) -> dict[int, float]:
        """Weigh a paragraph's terms. A term that translations share keeps only its best language's weight."""
        fields: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
        for field, language, text, share in texts:
            best = fields[language, field]
            for term, uses in self._uses(text, language).items():
                best[term] = max(best.get(term, 0), share * uses)
        totals: dict[tuple[str, int], float] = defaultdict(float)
        for (language, field), best in fields.items():
            for term, amount in best.items():
                totals[language, term] += _WEIGHTS[field] * amount
        count: dict[int, float] = {}
        for (_, term), total in totals.items():
            count[term] = max(count.get(term, 0), total)
        return count

    def _uses(self, text: str, language: str) -> Counter[int]:
        terms = self._terms(text, language)
        # "2D6" is also found as "D6".
        dice = self._terms(" ".join(re.findall(r"(?i)(?<=[02-9])[wd][0-9]+", text)), language)
        meanings = {
            (start, meaning): None
            for start, term in enumerate(terms)
            for meaning, phrase in self._starting.get((language, term), ())
            if terms[start : start + len(phrase)] == phrase
        }
        return Counter([*terms, *dice, *(meaning for _, meaning in meanings)])

    def _terms(self, text: str, language: str) -> list[int]:
        terms = []
        for word in split_words(text):
            if word not in _FILLERS:
                folded = _SPELLINGS.get(fold(word), fold(word))
                plain = _infinitive(word, self._german) if language == "de" else word
                term = self._number(fold(_stem(plain, language)) if folded.isalpha() else folded)
                if term not in self.words.setdefault(folded, []):
                    self.words[folded].append(term)
                terms.append(term)
        return terms

    def _number(self, key: object) -> int:
        return self._numbers.setdefault(key, len(self._numbers))


def _infinitive(word: str, known: set[str]) -> str:
    """Return a German verb's infinitive if it is known. Snowball does not, for `schießt` or `eingeholte`."""
    form = _VERB_FORM.fullmatch(word)
    stems = (form[1], form[1].replace("ge", "", 1)) if form else ()
    return next((stem + end for stem in stems for end in ("en", "n") if stem + end in known), word)


@cache
def _stem(word: str, language: str) -> str:
    name = STEMMERS.get(primary_language(language))
    if name is None:
        return word
    # Not snowballstemmer.stemmer(), which changes its algorithms where PyStemmer is installed.
    stemmer = getattr(import_module(f"snowballstemmer.{name}_stemmer"), f"{name.capitalize()}Stemmer")
    return str(stemmer().stemWord(word))


def _each(field: str, words: Words | None, share: float = 1.0) -> Iterator[_Text]:
    for language, text in words.by_language.items() if words else ():
        yield _Text(field, language, text, share)


def _paragraph_texts(book: Book, paragraph: Paragraph, quote: str | None) -> Iterator[_Text]:
    entry = paragraph.entry
    yield from _each("text", paragraph.restatement)
    restated = paragraph.restatement.get(book.language)
    yield _Text("quote" if restated else "text", book.language, quote or "")
    yield _Text("heading", book.language, f"{entry.heading} {entry.number or ''}")
    yield from _each("heading", book.labels.get(("headings", entry.heading)))
    for heading in entry.under:
        yield _Text("context", book.language, heading)
        yield from _each("context", book.labels.get(("headings", heading)))
    yield _Text("context", "en", book.id)
    yield from _each("context", book.labels.get(("book", "title")))
    for note in paragraph.notes:
        yield from _each("note", note)
    for amendment in book.amendments.values():
        if paragraph.id in amendment.paragraphs:
            yield from _each("text", amendment.text)


def _example_texts(book: Book, name: str) -> Iterator[_Text]:
    yield _Text("example", language_of_examples(book), name)
    yield from _each("example", book.labels.get(("examples", " ".join(name.split()))))


def _declared_texts(book: Book, declared: Declared, share: float) -> Iterator[_Text]:
    name = declared.short_name
    if declared.kind == "question":
        yield from _each("question", book.labels.get(("questions", name)), share)
        for reading in declared.parts:
            yield from _each("note", book.labels.get(("values", f"{name}.{reading}")), share)
        return
    yield _Text("title", "en", name, share)
    yield from _each("title", book.labels.get((f"{declared.kind}s", name)), share)
    yield _Text("note", "en", declared.summary, share)
    yield from _each("note", book.labels.get(("summaries", name)), share)
    if declared.kind == "procedure":
        for step in declared.parts:
            yield from _each("fact", book.labels.get(("steps", step)), share)
        return
    for fact in declared.parts:
        label = book.labels.get(("facts", f"{name}.{fact}")) or book.labels.get(("facts", fact))
        yield from _each("fact", label, share)


def _names(
    books: Mapping[str, Book],
    outline: Sequence[Declared],
    amended: Mapping[str, str],
    numbers: Mapping[str, int],
) -> dict[str, list[int]]:
    named: list[tuple[str, str]] = []
    for book in books.values():
        for id, paragraph in book.paragraphs.items():
            named += [(paragraph.entry.number or "", id), (id, id)]
    named += [(id.partition(":")[2], id) for id in numbers]
    named += [
        (name, id) for amendment, id in amended.items() for name in (amendment, amendment.partition(":")[2])
    ]
    for book in books.values():
        for id, paragraph in book.paragraphs.items():
            heading = paragraph.entry.heading
            named += [(name, id) for name in (heading, *_labels(book, "headings", heading))]
    for declared in outline:
        titles = (
            _labels(books[declared.book], f"{declared.kind}s", declared.short_name)
            if declared.book in books
            else []
        )
        for name in (declared.name, declared.short_name, *titles):
            named += [(name, amended.get(id, id)) for id in declared.cites]
    names: dict[str, list[int]] = {}
    for name, id in named:
        if (key := name_key(name)) and id in numbers and numbers[id] not in names.setdefault(key, []):
            names[key].append(numbers[id])
    return names


def _labels(book: Book, section: str, key: str) -> list[str]:
    words = book.labels.get((section, key))
    return list(words.by_language.values()) if words else []
