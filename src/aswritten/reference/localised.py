"""Names a site's contents in one language, and falls back to another where a translation is missing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import takewhile
from typing import NamedTuple

from aswritten.authoring.declarations import Claim, Declaration, Procedure, Question, Rule
from aswritten.i18n.format_values import Formatter
from aswritten.i18n.messages import Messages
from aswritten.i18n.summaries import summary_of
from aswritten.project.books import Book, Paragraph
from aswritten.project.labels import Labels
from aswritten.project.words import Words
from aswritten.reference.chapters import Chapter
from aswritten.reference.contents import Contents
from aswritten.texts.language_tags import language_tag


class Text(NamedTuple):
    words: str
    language: str
    """This HTML language tag differs from the page's where a translation is missing."""


class Heading(NamedTuple):
    text: str
    depth: int
    anchor: str


class LocalisedView:
    def __init__(self, contents: Contents, language: str) -> None:
        self.contents = contents
        self.language = language
        self.say = Messages(language, typeset=True)
        self._wordings = {
            id: Formatter(Labels(book, language), self.say) for id, book in contents.books.items()
        }
        self._positions: dict[str, int] = {}
        """This gives each paragraph's position under its heading, or 0 if it is the only one there."""
        for book in contents.books.values():
            headings = {id: paragraph.entry.path for id, paragraph in book.paragraphs.items()}
            total, seen = Counter(headings.values()), Counter[tuple[str, ...]]()
            for id, heading in headings.items():
                seen[heading] += 1
                self._positions[id] = seen[heading] if total[heading] > 1 else 0

    def wording(self, subject: Book | Declaration | Paragraph) -> Formatter:
        return self._wordings[(subject if isinstance(subject, Book) else self.contents.book_of(subject)).id]

    def title(self, subject: Book | Declaration) -> str:
        labels = self.wording(subject).labels
        match subject:
            case Rule():
                return labels.rule(subject.short_name)
            case Procedure():
                return labels.procedure(subject.short_name)
            case Claim():
                return labels.claim(subject.short_name, subject.summary)
            case Question():
                return labels.question(subject.short_name)
        return labels.title()

    def summary(self, rule: Rule) -> str:
        labels = self.wording(rule).labels
        return summary_of(labels, self.say, rule.short_name, rule.summary, rule.signature.parameters)

    def proviso(self, claim: Claim) -> str:
        """Returns the caution that must follow "Proved" wherever a claim is named without its readings."""
        if self.contents.is_overruled(claim):
            return self.say("A ruling has picked another reading, so do not rely on this.")
        verdict = self.contents.verdicts[claim.name]
        return self.say("Not under every reading.") if verdict.narrowed and not verdict.case else ""

    def reading(self, question: Question, reading: Enum) -> str:
        return self.wording(question).labels.member(reading)

    def text(self, words: Words, book: Book) -> Text | None:
        for language in (self.language, book.language, *words.by_language):
            if found := words.get(language):
                return Text(found, language_tag(language))
        return None

    def restatement(self, paragraph: Paragraph) -> Text | None:
        book, words = self.contents.book_of(paragraph), paragraph.restatement
        # Beside a quotation, a third language helps nobody.
        if paragraph.id in self.contents.quotes and not (
            words.get(self.language) or words.get(book.language)
        ):
            return None
        return self.text(words, book)

    def quote(self, paragraph: Paragraph) -> Text | None:
        words = self.contents.quotes.get(paragraph.id)
        return Text(words, language_tag(self.contents.book_of(paragraph).language)) if words else None

    def official(self, paragraph: Paragraph, language: str | None = None) -> Text | None:
        """Returns the official translation, which is published only where the original is."""
        book, language = self.contents.book_of(paragraph), language or self.language
        words = paragraph.id in self.contents.quotes and book.official_text(paragraph.id, language)
        return Text(words, language_tag(language)) if words else None

    def reference(self, id: str) -> str:
        """Returns a short name for a paragraph or an amendment, such as "Movement §2"."""
        if amendment := self.contents.amendments.get(id):
            return f"{self.say.name_of(amendment.kind)}{self.say(': ')}{self.reference(amendment.amends)}"
        if id not in self.contents.paragraphs:
            return id
        paragraph = self.contents.paragraphs[id]
        entry, labels = paragraph.entry, self.wording(paragraph).labels
        trail = self.contents.book_of(paragraph).index.trail(entry)
        heading = " › ".join(map(labels.heading, trail)) or labels.title()
        return "\u00a0".join(filter(None, (heading, self.number(paragraph))))

    def references(self, ids: Iterable[str]) -> list[tuple[str, str]]:
        """Returns each name with its id. A heading is not repeated, as in "Movement §1", "§2"."""
        named, previous = [], None
        for id in ids:
            heading, _, number = (name := self.reference(id)).rpartition("\u00a0§")
            named.append((f"§{number}" if heading and heading == previous else name, id))
            previous = heading
        return named

    def number(self, paragraph: Paragraph) -> str:
        """Returns the book's own number, or else the position under a heading with several paragraphs."""
        number = paragraph.entry.number or self._positions[paragraph.id]
        return f"§{number}" if number else ""

    def place(self, paragraph: Paragraph) -> str:
        """Returns the paragraph's page or line in the original."""
        entry = paragraph.entry
        position = (
            self.say("page {page}", page=entry.page)
            if entry.page
            else self.say("line {line}", line=entry.line)
        )
        return f"{entry.file}, {position}" if entry.file else position

    def credit(self, book: Book) -> list[str]:
        edition = book.edition and self.say("edition {edition}", edition=book.edition)
        return [part for part in (book.author, book.origin, edition) if part]

    def terms_of_use(self, book: Book) -> list[str]:
        """Returns the book's attribution and its licence, where it has them."""
        attribution, licence = (self.text(each, book) for each in (book.attribution, book.licence))
        lines = (
            attribution and attribution.words,
            licence and self.say.pair(self.say("Licence"), licence.words),
        )
        return [each for each in lines if each]

    def citation(self, paragraph: Paragraph) -> str:
        """Cites the paragraph with its untranslated book and heading, so that it can be looked up."""
        book, entry = self.contents.book_of(paragraph), paragraph.entry
        headings = " › ".join(each for each in book.index.trail(entry) if each != book.title)
        parts = [book.title, *self.credit(book), headings, entry.number, self.place(paragraph)]
        return f"{', '.join(filter(None, parts))} ({paragraph.id})"

    def chapter_title(self, book: Book, chapter: Chapter) -> str:
        heading = self.wording(book).labels.heading
        span = " – ".join(map(heading, chapter.span))
        return self.say(": ").join(filter(None, (*map(heading, chapter.under), span))) or self.title(book)

    def outline(
        self, book: Book, paragraphs: Iterable[Paragraph]
    ) -> Iterator[tuple[list[Heading], Paragraph]]:
        """Yields each paragraph with the headings that open before it."""
        labels = self.wording(book).labels
        above: tuple[str, ...] = ()
        for paragraph in paragraphs:
            path = paragraph.entry.path
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(above, path))))
            if path != above:
                # Text that goes on under an outer heading must not seem to stand under the inner one.
                shared = max(0, min(shared, len(path) - 1))
            name = paragraph.id.partition(":")[2]
            opened = range(shared, len(path))
            yield [Heading(labels.heading(path[n]), n, f"heading:{name}:{n}") for n in opened], paragraph
            above = path
