"""Checks that every reference to a paragraph, question or reading names one that exists."""

from collections.abc import Iterator, Mapping

from aswritten.authoring.declarations import Procedure, Question, Rule
from aswritten.problems import Place, Problem, nearest
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.examples import Example
from aswritten.project.worked_plays import WorkedPlay


class References:
    def __init__(self, books: Mapping[str, Book], code: Code) -> None:
        self.books = books
        self.code = code

    def in_code(self) -> Iterator[Problem]:
        citing: list[Rule | Procedure | Question] = [
            *self.code.encoded.values(),
            *self.code.questions.values(),
        ]
        strays = {each.book: each for each in reversed([*citing, *self.code.claims.values()])}
        for book, first in strays.items():
            if book not in self.books:
                yield Problem(
                    first.place,
                    f"{first.name} belongs to no book: there is no specs/{book or '<book>'}/book.toml.",
                    f"Move the file into its book's folder ({', '.join(self.books)}), or import the book.",
                )
        for each in citing:
            if not each.cites:
                own = self.books.get(each.book or "")
                example = next(iter(own.paragraphs), None) if own else None
                remedy = f'Name the paragraph that it is based on, as in ("{example or "book:heading.1"}").'
                yield Problem(each.place, f"{each.name} cites no paragraph.", remedy)
            for id in each.cites:
                yield from self.paragraph(id, each.place, f"{each.name} cites", each.book)

    def in_specs(self, book: Book, examples: list[Example], plays: list[WorkedPlay]) -> Iterator[Problem]:
        for paragraph in book.paragraphs.values():
            for id in paragraph.see_also:
                place = paragraph.restatement.table.place("see_also")
                yield from self.paragraph(id, place, "`see_also` names", book.id, even_pending=True)
        for id, words in book.orphans.items():
            yield from self.paragraph(id, words.place, "This entry is for", book.id, or_amendment=False)
        for example in examples:
            place = example.table.place("paragraph")
            yield from self.paragraph(example.paragraph, place, "The example names", book.id)
            for id in example.presumed or ():
                yield from self.note(id, example.table.place("presumed"), "The example names", book.id)
        for play in plays:
            for id, place in play.paragraphs:
                yield from self.paragraph(id, place, "The play names", book.id)
            for move in play.moves:
                for id in move.presumed or ():
                    yield from self.note(id, move.table.place("presumed"), "The play names", book.id)
        for id, confirmation in book.confirmations.items():
            if id.partition(":")[0] == book.id:
                yield from self.note(id, confirmation.place, "The ruling confirms", book.id)
            else:
                yield Problem(
                    confirmation.place, f"{id} is a note of another book.", "Move the ruling there."
                )
        for each in book.amendments.values():
            for id in each.paragraphs:
                yield from self.paragraph(id, each.place, f"{each.id} amends", book.id, or_amendment=False)
            if each.id in book.paragraphs or each.id in book.index.retired:
                message = f"The amendment's id {each.id} is a paragraph's."
                yield Problem(each.place, message, 'Give it another, such as "erratum.1".')
        yield from self._rulings(book)

    def note(self, id: str, place: Place, lead: str, home: str | None) -> Iterator[Problem]:
        book = self.books.get(id.partition(":")[0]) or self.books.get(home or "")
        if not (book and id in book.notes):
            near = nearest(id, book.notes if book else ())
            remedy = 'Give the note `id = "…"` in paragraphs.toml, and name it as "book:paragraph/id".'
            guess = f"Did you mean {near[0]}? " if near else ""
            yield Problem(place, f"{lead} {id}, and there is no such note.", guess + remedy)

    def paragraph(
        self,
        id: str,
        place: Place,
        lead: str,
        home: str | None,
        *,
        or_amendment: bool = True,
        even_pending: bool = False,
    ) -> Iterator[Problem]:
        book = self.books.get(id.partition(":")[0])
        other = book.index.numbered_as(id) if book else None
        if book and other and id in book.paragraphs:
            number = book.paragraphs[id].entry.number
            yield Problem(
                place,
                f"{lead} {id}, which {f'is now number {number}' if number else 'has no number now'}. "
                f"Today's {other.number} is another paragraph, {other.id}.",
                f"If today's {other.number} is meant, write {other.id}. An id stays with its paragraph.",
                warning=True,
                task="Make sure that these ids are not meant as today's numbers",
            )
        if book and (id in book.paragraphs or (or_amendment and id in book.amendments)):
            return
        if book and id in book.index.retired:
            # Until it is accepted, the check for staleness reports it, with the old words.
            if even_pending or all(each.was.id != id for each in book.index.pending):
                message = f"{lead} {id}, which a later edition removed."
                today = f" Today's {other.number} is {other.id}." if other else ""
                yield Problem(
                    place, message, f"Delete this, or name the paragraph that took its place.{today}"
                )
            return
        searched = [likely] if (likely := book or self.books.get(home or "")) else self.books.values()
        near = nearest(id, [known for each in searched for known in (*each.paragraphs, *each.amendments)])
        near = [other.id] if other else near
        remedy = f"Did you mean {near[0]}?" if near else "Import the book's text with `aswritten import`."
        if not id.strip():
            yield Problem(
                place, f"{lead} an empty id.", f"Name a paragraph, such as {near[0]}." if near else remedy
            )
        else:
            yield Problem(place, f"{lead} {id}, and there is no such paragraph.", remedy)

    def _rulings(self, book: Book) -> Iterator[Problem]:
        questions = {each.short_name: each for each in self.code.questions.values() if each.book == book.id}
        for ruling in book.rulings.values():
            question = questions.get(ruling.question)
            if question is None and not self.code.problems:
                near = nearest(ruling.question, questions)
                remedy = f"Did you mean {near[0]}?" if near else "The book has no @question."
                yield Problem(ruling.place, f"There is no question {ruling.question!r}.", remedy)
            elif question and ruling.reading not in question.readings.__members__:
                message = f"{ruling.question} has no reading {ruling.reading!r}."
                yield Problem(
                    ruling.place, message, f"Write one of: {', '.join(question.readings.__members__)}."
                )
