"""Records that changed paragraphs and translations have been reviewed."""

from collections.abc import Iterable, Mapping, Sequence

from aswritten.check.translations.reviewed import read_reviewed, translated_in, write_reviewed
from aswritten.light_dataclass import dataclass
from aswritten.problems import Problem, Refusal, nearest
from aswritten.project.archive import accept_paragraphs
from aswritten.project.books import Book
from aswritten.project.code import Code


@dataclass(frozen=True)
class Acceptance:
    """What accepting would write for one book."""

    book: Book
    paragraphs: list[str]
    translations: list[str]
    hashes: dict[str, str]

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys([*self.paragraphs, *self.translations]))

    def write(self) -> None:
        write_reviewed(self.book, self.hashes)
        accept_paragraphs(self.book.index, self.paragraphs)


def acceptances(books: Mapping[str, Book], code: Code, named: Sequence[str] | None) -> list[Acceptance]:
    """Plan the acceptance of the named ids, or of everything. One unknown id refuses them all."""
    wanted = None if named is None else _resolved(named, books, code)
    concerned = books if wanted is None else {id.partition(":")[0] for id in wanted}
    return [_acceptance(book, code, wanted) for book in books.values() if book.id in concerned]


def _acceptance(book: Book, code: Code, wanted: set[str] | None) -> Acceptance:
    unreadable: list[Problem] = []
    recorded = read_reviewed(book, unreadable)
    if unreadable and wanted is not None:
        raise Refusal(*unreadable)
    dated = [each for each in translated_in(book, code) if each.dated and each.translations]
    chosen = [each for each in dated if wanted is None or each.id in wanted]
    # A file that fails to import hides its claims, and their records must be kept.
    kept = {each.key for each in dated}.union(recorded if code.problems else ())
    paragraphs = [each.was.id for each in book.index.pending if wanted is None or each.was.id in wanted]
    waiting = set(book.unreviewed).difference(paragraphs)
    kept |= {id.partition(":")[2] for id in waiting}
    kept -= {each.key for each in chosen}
    hashes = {key: hash for key, hash in recorded.items() if key in kept or key.rpartition("@")[0] in kept}
    due = [
        each for each in chosen if any(each.seen_by(to, recorded) != each.hash for to in each.translations)
    ]
    return Acceptance(
        book,
        paragraphs,
        list(dict.fromkeys(each.id for each in due)),
        hashes | {each.key: each.hash for each in chosen},
    )


def _resolved(named: Iterable[str], books: Mapping[str, Book], code: Code) -> set[str]:
    known: dict[str, None] = {}
    for book in books.values():
        known |= dict.fromkeys([*book.paragraphs, *book.index.retired])
        known |= dict.fromkeys(each.was.id for each in book.index.pending)
        known |= dict.fromkeys(each.id for each in translated_in(book, code))
    resolved: set[str] = set()
    problems = []
    for name in named:
        found = [id for id in (name, *(f"{book}:{name}" for book in books)) if id in known]
        if len(found) == 1:
            resolved.update(found)
        elif found:
            problems.append(Problem(None, f"Several books have {name}.", f"Write {' or '.join(found)}."))
        elif citing := code.encoded.get(name) or code.questions.get(name):
            message = f"{name} is accepted with the paragraphs that it cites."
            problems.append(Problem(None, message, f"Name those that you reviewed: {' '.join(citing.cites)}"))
        else:
            guess = "".join(f"Did you mean {near}? " for near in nearest(name, known))
            remedy = f"{guess}`aswritten check` gives the id of each thing that needs a review."
            problems.append(Problem(None, f"Nothing has the id {name!r}.", remedy))
    if problems:
        raise Refusal(*problems)
    return resolved
