"""The contents of a reference under one event, and how they differ from the book's."""

from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from typing import cast

from aswritten.authoring.declarations import Claim, Declaration, Rule
from aswritten.authoring.replacements import replacing
from aswritten.diff.compare import Difference, event_difference
from aswritten.prover.verdicts import Case, Parting
from aswritten.reference.contents import Contents


class EventContents(Contents):
    """Whatever runs or compiles one of its rules must do so within `replacing()`."""

    def __init__(self, usual: Contents, id: str) -> None:
        super().__init__(usual.report.events[id], with_quotes=False)
        self.usual, self.id, self.quotes = usual, id, usual.quotes
        self.taking_part = [book for book in self.books.values() if book.event]
        # An example that a house rule overturns shows it best. Its name may tell the book's result.
        kept = {each.place for examples in self.report.examples.values() for each in examples}
        for each in reversed([each for examples in usual.report.examples.values() for each in examples]):
            if each.place not in kept and each.applies:
                rule = self.code.rules[each.rule.name]
                self.examples_of[rule].insert(0, replace(each, rule=rule, name=None))
        events = {book.id: book.event for book in self.taking_part if book.event}
        self._ruled_on = {f"{book}.{name}" for book, event in events.items() for name in event.rulings}
        self._touched = {
            *(
                id
                for event in events.values()
                for each in event.amendments.values()
                for id in each.paragraphs
            ),
            *(note.rpartition("/")[0] for event in events.values() for note in event.confirmations),
        }

    def replacing(self) -> AbstractContextManager[None]:
        return replacing(self.code.replacements)

    @cached_property
    def difference(self) -> Difference:
        return event_difference(self.usual.books, self.usual.code, self.books, self.code)

    @property
    def given_up(self) -> list[Claim]:
        """The claims that the event breaks, and those of which it rules out the reading."""
        return [
            claim
            for name, claim in self.code.claims.items()
            if self.verdicts[name].given_up
            or (
                self.is_overruled(claim)
                and name in self.usual.verdicts
                and not self.usual.is_overruled(claim)
            )
        ]

    def differs(self, subject: Declaration) -> bool:
        """Tell whether what is shown of a rule or a procedure may differ from the book's, claims apart."""
        verdict = self.verdicts.get(subject.name)
        if verdict is None or verdict is not self.usual.verdicts.get(subject.name):
            return True
        is_ruled_on = any(each.name in self._ruled_on for each in verdict.questions)
        return is_ruled_on or any(each.id in self._touched for each in self.cited(verdict.paragraphs))

    def claims_differ(self, subject: Declaration) -> bool:
        return _standing(self, subject) != _standing(self.usual, subject)

    def _parting(self, name: str, found: Parting) -> Parting:
        is_usual = found is self.usual.report.partings.get(name)
        return self.usual.partings[name] if is_usual else super()._parting(name, found)

    def _witness(self, claim: Claim, found: Case) -> Case:
        """A claim that is given up has the situation in which it fails."""
        verdict = self.verdicts[claim.name]
        if verdict is self.usual.verdicts.get(claim.name):
            return self.usual.witnesses.get(claim, found)
        return super()._witness(claim, found)


def _standing(contents: Contents, subject: Declaration) -> list[tuple[str, str, bool]]:
    """Return how each claim about a rule or a procedure stands."""
    own = (claim for claim in contents.code.claims.values() if cast(object, claim.machine) is subject)
    claims = contents.claims_reaching[subject] if isinstance(subject, Rule) else own
    return [(each.name, contents.verdicts[each.name].status, contents.is_overruled(each)) for each in claims]
