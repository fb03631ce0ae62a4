"""Indexes one check's report, so that a page can find the rules, claims and examples of a paragraph."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from functools import cache, cached_property
from typing import TypeVar

from aswritten.authoring.declarations import Claim, Declaration, Procedure, Question, Rule
from aswritten.authoring.replacements import replacing
from aswritten.authoring.run import Run, run
from aswritten.check.check_project import Report
from aswritten.project.books import Amendment, Book, Paragraph, Ruling
from aswritten.prover.verdicts import Case, Parting
from aswritten.reference.lifelike import lifelike_parting, lifelike_witness

K = TypeVar("K")
V = TypeVar("V")


def _grouped(values: Iterable[V], keys_of: Callable[[V], Iterable[K]]) -> dict[K, list[V]]:
    groups = defaultdict(list)
    for value in values:
        for key in keys_of(value):
            groups[key].append(value)
    return groups


class _Improved(Mapping[K, V]):
    """Improves each value when it is first asked for, since a rebuild asks for only one book's."""

    def __init__(self, found: Mapping[K, V], improve: Callable[[K, V], V]) -> None:
        self._found, self._value = found, cache(lambda key: improve(key, found[key]))

    def __getitem__(self, key: K) -> V:
        return self._value(key)

    def __iter__(self) -> Iterator[K]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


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
        """A book's own words reach the site only through this mapping."""

        rules, questions = self.code.rules.values(), self.code.questions.values()
        followed = {id for each in self.code.encoded.values() for id in each.cites}
        self.unfollowed = {id for id, each in self.amendments.items() if each.kind != "faq"} - followed
        """These errata and house rules are not cited by any rule yet, so they may overturn a result."""
        added = self.code.of_event.encoded.values() if self.code.of_event else ()
        in_play = (
            it for it in self.code.encoded.values() if it not in added or getattr(it, "replaces", None)
        )
        self._followed_in_play = {id for each in in_play for id in each.cites}

        self.amendments_to = _grouped(self.amendments.values(), lambda each: each.paragraphs)
        self.rules_asking = _grouped(rules, self.questions_of)
        self.rules_on = _grouped(
            self.code.encoded.values(), lambda each: self._cited_ids(self.sources_of(each))
        )
        """The rules that rest on each paragraph, and then the procedures."""
        for id, citing in self.rules_on.items():
            citing.sort(key=lambda it: (isinstance(it, Procedure), self._cited_ids(it.cites)[:1] != [id]))
        self.questions_on = _grouped(questions, lambda each: self._cited_ids(each.cites))

        claims = self.code.claims.values()
        self.claims_on = _grouped(claims, lambda each: self._cited_ids(self.verdicts[each.name].paragraphs))
        self.claims_reaching = _grouped(claims, lambda each: self.verdicts[each.name].reaches)

        examples = [each for examples in report.examples.values() for each in examples]
        self.examples_of = _grouped(examples, lambda each: [each.rule])
        self.examples_on = _grouped(examples, lambda each: self._cited_ids([each.paragraph]))

        self._ruled = {each.readings: self.in_force(each) for each in questions if self.ruling_on(each)}
        in_text_order = [each for id in self.paragraphs for each in self.questions_on[id]] + list(questions)
        self.rules_in = _grouped(rules, lambda each: [self.book_of(each).id])
        self.claims_in = _grouped(claims, lambda each: [self.book_of(each).id])
        self.questions_in = _grouped(dict.fromkeys(in_text_order), lambda each: [self.book_of(each).id])

    @cached_property
    def partings(self) -> Mapping[str, Parting]:
        """For each question, by name, a lifelike situation in which its readings give different results."""
        return _Improved(self.report.partings, self._parting)

    @cached_property
    def witnesses(self) -> Mapping[Claim, Case]:
        """For each `possible` claim, a lifelike situation in which it is true."""
        cases = ((claim, self.verdicts[claim.name].case) for claim in self.code.claims.values())
        return _Improved(
            {claim: case for claim, case in cases if case and not case.run.failure}, self._witness
        )

    def _parting(self, name: str, found: Parting) -> Parting:
        with replacing(self.code.replacements):
            return lifelike_parting(self.report, found)

    def _witness(self, claim: Claim, found: Case) -> Case:
        with replacing(self.code.replacements):
            return lifelike_witness(self.report, claim, found)

    def _cited_ids(self, ids: Iterable[str]) -> list[str]:
        return [paragraph.id for paragraph in self.cited(ids)]

    def cited(self, ids: Iterable[str]) -> list[Paragraph]:
        """Returns each cited paragraph once. An amendment counts as the paragraphs that it amends."""
        amended = (self.amendments[id].paragraphs if id in self.amendments else [id] for id in ids)
        originals = (id for each in amended for id in each)
        return [self.paragraphs[id] for id in dict.fromkeys(originals) if id in self.paragraphs]

    def amendments_for(self, *rules: Rule | Procedure) -> list[Amendment]:
        """Returns the amendments to the paragraphs that these rules cite."""
        paragraphs = self.cited(id for rule in rules for id in rule.cites)
        return list({each.id: each for one in paragraphs for each in self.amendments_to[one.id]}.values())

    def overturning(self, *rules: Rule | Procedure) -> list[str]:
        """Returns the amendments that may overturn these rules. An event's new rule changes no other."""
        followed = self._followed_in_play.union(*(rule.cites for rule in rules))
        return [it.id for it in self.amendments_for(*rules) if it.kind != "faq" and it.id not in followed]

    def sources_of(self, rule: Rule | Procedure) -> tuple[str, ...]:
        """Returns what a rule cites, and then what the rule that it replaces cites."""
        return rule.cites + (rule.replaces.cites if isinstance(rule, Rule) and rule.replaces else ())

    def book_of(self, subject: Declaration | Paragraph) -> Book:
        """Returns the subject's book. Code outside every book's folder is listed under the first book."""
        id = subject.id.partition(":")[0] if isinstance(subject, Paragraph) else subject.book
        return self.books.get(id or "") or next(iter(self.books.values()))

    def questions_of(self, rule: Rule) -> list[Question]:
        return sorted(self.verdicts[rule.name].questions, key=lambda question: question.name)

    def ruling_on(self, question: Question) -> Ruling | None:
        return self.book_of(question).rulings.get(question.short_name)

    def in_force(self, question: Question) -> Enum:
        ruling = self.ruling_on(question)
        return question.readings[ruling.reading] if ruling else next(iter(question.readings))

    def is_overruled(self, claim: Claim) -> bool:
        """Returns whether a ruling picks a reading that the claim's proof or witness does not cover."""
        verdict = self.verdicts[claim.name]
        covered = {question.readings: kept for question, kept in verdict.narrowed.items()}
        covered |= {type(each): (each,) for each in (verdict.case.readings if verdict.case else ())}
        return any(each not in covered.get(asked, (each,)) for asked, each in self._ruled.items())

    def open_questions_in(self, book: Book) -> list[Question]:
        return [each for each in self.questions_in[book.id] if each.short_name not in book.rulings]

    def run(self, rule: Rule, facts: Mapping[str, object], chosen: Iterable[Enum] = ()) -> Run:
        """Runs the rule under the chosen readings, and under those in force for all other questions."""
        return run(rule, facts, {**self._ruled, **{type(each): each for each in chosen}}.values())

    def readings_for(self, rule: Rule, chosen: Iterable[Enum] = ()) -> dict[Question, Enum]:
        """Maps each question that the rule can consult to the chosen reading, or to the one in force."""
        picked = {type(each): each for each in chosen}
        return {each: picked.get(each.readings, self.in_force(each)) for each in self.questions_of(rule)}
