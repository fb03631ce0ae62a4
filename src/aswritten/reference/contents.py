"""What a site shows, and what refers to what. All of it comes from one check's report."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import Enum

from aswritten.authoring.declarations import Claim, Declaration, Question, Rule
from aswritten.authoring.run import Run, run
from aswritten.check.check_project import Report
from aswritten.project.examples import Example
from aswritten.project.specs import Amendment, Book, Paragraph, Ruling


class Contents:
    def __init__(self, report: Report, *, with_quotes: bool) -> None:
        self.report = report
        self.books = report.books
        self.code = report.code
        self.verdicts = report.verdicts
        self.languages = tuple(dict.fromkeys(each for book in self.books.values() for each in book.languages))
        self.main_language = "en" if "en" in self.languages else self.languages[0]
        self.paragraphs = {id: each for book in self.books.values() for id, each in book.paragraphs.items()}
        self.amendments = {id: each for book in self.books.values() for id, each in book.amendments.items()}
        self.quotes = {
            id: words
            for book in self.books.values()
            if book.public or with_quotes
            for id, words in report.sources[book.id].quotes.items()
            if words
        }
        """The only way by which a book's own words reach the site."""

        self.amendments_to: dict[str, list[Amendment]] = defaultdict(list)
        for amendment in self.amendments.values():
            self.amendments_to[amendment.amends].append(amendment)

        followed = {id for rule in self.code.rules.values() for id in rule.cites}
        self.unfollowed = {id for id, each in self.amendments.items() if each.kind != "faq"} - followed
        """Errata and house rules that no rule cites yet, and that may therefore overturn a result."""

        self.rules_on: dict[str, list[Rule]] = defaultdict(list)
        self.rules_asking: dict[Question, list[Rule]] = defaultdict(list)
        for rule in self.code.rules.values():
            for paragraph in self.cited(rule.cites):
                self.rules_on[paragraph.id].append(rule)
            for question in self.questions_of(rule):
                self.rules_asking[question].append(rule)
        for id, rules in self.rules_on.items():
            rules.sort(key=lambda rule: self.cited(rule.cites)[0].id != id)

        self.questions_on: dict[str, list[Question]] = defaultdict(list)
        for question in self.code.questions.values():
            for paragraph in self.cited(question.cites):
                self.questions_on[paragraph.id].append(question)

        self.claims_on: dict[str, list[Claim]] = defaultdict(list)
        self.claims_reaching: dict[Rule, list[Claim]] = defaultdict(list)
        for claim in self.code.claims.values():
            verdict = self.verdicts[claim.name]
            for paragraph in self.cited(verdict.paragraphs):
                self.claims_on[paragraph.id].append(claim)
            for rule in verdict.reaches:
                self.claims_reaching[rule].append(claim)

        self.examples_of: dict[Rule, list[Example]] = defaultdict(list)
        self.examples_on: dict[str, list[Example]] = defaultdict(list)
        for example in (each for examples in report.examples.values() for each in examples):
            self.examples_of[example.rule].append(example)
            for paragraph in self.cited([example.paragraph]):
                self.examples_on[paragraph.id].append(example)

        ruled = (each for each in self.code.questions.values() if self.ruling_on(each))
        self._ruled = {each.readings: self.in_force(each) for each in ruled}

        self._declared: dict[tuple[str, type], list[Declaration]] = defaultdict(list)
        in_text_order = [each for id in self.paragraphs for each in self.questions_on[id]]
        questions = dict.fromkeys((*in_text_order, *self.code.questions.values()))
        for declared in (*self.code.checked.values(), *questions):
            self._declared[self.book_of(declared).id, type(declared)].append(declared)

    def cited(self, ids: Iterable[str]) -> list[Paragraph]:
        """The paragraphs behind these citations, each once. An amendment stands for what it amends."""
        originals = (self.amendments[id].amends if id in self.amendments else id for id in ids)
        return [self.paragraphs[id] for id in dict.fromkeys(originals) if id in self.paragraphs]

    def amendments_for(self, *rules: Rule) -> list[Amendment]:
        """Those to the paragraphs that these rules cite."""
        paragraphs = self.cited(id for rule in rules for id in rule.cites)
        return [each for paragraph in paragraphs for each in self.amendments_to[paragraph.id]]

    def book_of(self, subject: Declaration | Paragraph) -> Book:
        """Code in a folder that is no book's, such as a claim about two books, goes with the first."""
        id = subject.id.partition(":")[0] if isinstance(subject, Paragraph) else subject.book
        return self.books.get(id or "") or next(iter(self.books.values()))

    def rules_in(self, book: Book) -> list[Declaration]:
        return self._declared[book.id, Rule]

    def claims_in(self, book: Book) -> list[Declaration]:
        return self._declared[book.id, Claim]

    def questions_in(self, book: Book) -> list[Declaration]:
        return self._declared[book.id, Question]

    def questions_of(self, rule: Rule) -> list[Question]:
        return sorted(self.verdicts[rule.name].questions, key=lambda question: question.name)

    def ruling_on(self, question: Question) -> Ruling | None:
        return self.book_of(question).rulings.get(question.short_name)

    def in_force(self, question: Question) -> Enum:
        ruling = self.ruling_on(question)
        return question.readings[ruling.reading] if ruling else next(iter(question.readings))

    def is_overruled(self, claim: Claim) -> bool:
        """Whether a ruling picks a reading that its proof, or its witness, does not cover."""
        verdict = self.verdicts[claim.name]
        covered = {question.readings: kept for question, kept in verdict.narrowed.items()}
        covered |= {type(each): (each,) for each in (verdict.case.readings if verdict.case else ())}
        return any(each not in covered.get(asked, (each,)) for asked, each in self._ruled.items())

    def open_questions_in(self, book: Book) -> list[Declaration]:
        return [each for each in self.questions_in(book) if each.short_name not in book.rulings]

    def run(self, rule: Rule, facts: Mapping[str, object], chosen: Iterable[Enum] = ()) -> Run:
        """Under the chosen readings, and otherwise under those in force."""
        return run(rule, facts, {**self._ruled, **{type(each): each for each in chosen}}.values())

    def readings_for(self, rule: Rule, chosen: Iterable[Enum] = ()) -> dict[Question, Enum]:
        """A reading of each question that the rule can consult: the chosen one, else the one in force."""
        picked = {type(each): each for each in chosen}
        return {each: picked.get(each.readings, self.in_force(each)) for each in self.questions_of(rule)}
