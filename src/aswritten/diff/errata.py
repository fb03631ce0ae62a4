"""Words a difference between revisions, or between a book and an event, as notes for players."""

import json
import re
from collections.abc import Iterator
from typing import Any

from aswritten.ask.explain.chart import percent
from aswritten.authoring.shapes import Shape, has_dice
from aswritten.authoring.values import BadValueError, from_json
from aswritten.diff.compare import Difference, Revision, RuleChange
from aswritten.diff.equivalence import RuleResult, Version
from aswritten.diff.moved_odds import MovedOdds
from aswritten.diff.play_comparison import END, START
from aswritten.i18n.format_values import Formatter
from aswritten.i18n.messages import Messages, mark
from aswritten.light_dataclass import dataclass
from aswritten.project.books import Book
from aswritten.project.labels import Labels, stand_in
from aswritten.project.words import Words

_HEADINGS = {
    "differs": mark("Changed rulings"),
    "signature": mark("Rules that now cover other situations or readings"),
    "added": mark("New rules"),
    "removed": mark("Withdrawn rules"),
    "unknown": mark("Rules that may have changed"),
}


def errata_notes(difference: Difference, revision: str | None, language: str | None) -> str:
    """Write a Markdown section for each book that changed, in the given language or else in its own."""
    books = difference.old.books | difference.new.books
    writers = [ChangeNotes(difference, book, Messages(language or book.language)) for book in books.values()]
    blocks = []
    for writer in writers:
        if body := list(writer.blocks()):
            labels, say = Labels(writer.book, writer.say.language), writer.say
            name = f"{labels.title()}, {labels.event()}" if writer.book.event else labels.title()
            if revision:
                title = say("{book}: changes since {revision}", book=name, revision=revision)
            else:
                title = say.pair(name, say("What differs here"))
            blocks += [f"# {_text(title)}", *body]
    return "\n\n".join(blocks or [writers[0].say("No ruling has changed.")])


def _text(words: str) -> str:
    """Escape text so that Markdown shows it as it was typed."""
    escaped = re.sub(r"[\\`*_\[\]<>&#|~${}]", r"\\\g<0>", re.sub(r"[^\S\u00a0\u202f]+", " ", words).strip())
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", escaped)


def _version(rule: RuleChange, side: Revision) -> Version:
    """Return the version of a rule whose shapes its example has."""
    version = side.survey.procedures[rule.name][rule.part] if rule.part else side.survey.versions[rule.name]
    assert isinstance(version, Version) and rule.inputs
    return version.wide if rule.inputs[0].are_wide and isinstance(version.wide, Version) else version


@dataclass(frozen=True)
class ChangeNotes:
    """The changes to one book, in one language."""

    difference: Difference
    book: Book
    say: Messages

    def blocks(self) -> Iterator[str]:
        if amendments := [f"- {_text(each)}" for each in self._new_amendments()]:
            yield f"## {self.say('New errata, answers and house rules')}"
            yield "\n".join(amendments)
        if rulings := [f"- {_text(each)}" for each in self._new_rulings()]:
            yield f"## {self.say('Rulings')}"
            yield "\n".join(rulings)
        for change, heading in _HEADINGS.items():
            rules = [
                each for each in self.difference.rules if each.change == change and self._owns(each.name)
            ]
            if rules:
                yield f"## {self.say(heading)}"
            # At an event, two whole states of a procedure would only bury what its rules show.
            shown = [it for it in rules if (it.inputs or it.odds) and (self.difference.commit or not it.part)]
            if named := [each.name for each in rules if each not in shown]:
                yield "\n".join(f"- {_text(self._title(name) + self._cited(name))}" for name in named)
            yield from (block for rule in shown for block in self._changed(rule))
        old, new = self.difference.old, self.difference.new
        claims = [each for each in self.difference.claims if self._owns(each.name)]
        for title, side, names in (
            (
                self.say("No longer guaranteed"),
                old,
                [each.name for each in claims if each.before == "proved"],
            ),
            (self.say("Now guaranteed"), new, [each.name for each in claims if each.after == "proved"]),
        ):
            summaries, labels = side.survey.summaries, self._labels(side)
            worded = [
                labels.claim(name.partition(".")[2], summaries[name]) for name in names if name in summaries
            ]
            if worded:
                yield f"## {title}"
                yield "\n".join(f"- {_text(each)}" for each in worded)

    def _new_amendments(self) -> Iterator[str]:
        old, new = (side.books.get(self.book.id) for side in (self.difference.old, self.difference.new))
        known = {id: each.text.by_language for id, each in old.amendments.items()} if old else {}
        for id, amendment in new.amendments.items() if new else ():
            wordings = amendment.text.by_language
            if wordings and not known.get(id, {"": ""}).items() <= wordings.items():
                place = self._place(id, self._labels(self.difference.new))
                yield self.say.pair(
                    f"{place} ({amendment.author}, {amendment.date})", self._words(amendment.text)
                )

    def _new_rulings(self) -> Iterator[str]:
        """Yield an event's own rulings. One may settle a question without changing a result."""
        event, labels = self.book.event, self._labels(self.difference.new)
        if event is None or self.difference.commit:
            return
        for name, ruling in event.rulings.items():
            who = self.say("Ruling by {by}, {date}", by=ruling.by, date=ruling.date)
            reading = self._member(name, ruling.reading, labels)
            yield f"{labels.question(name)} {self.say.pair(who, reading)}"
        for id, confirmation in event.confirmations.items():
            who = self.say("Confirmed by {by}, {date}", by=confirmation.by, date=confirmation.date)
            yield self.say.pair(who, self._words(self.book.notes[id]) if id in self.book.notes else id)

    def _words(self, words: Words) -> str:
        others = words.by_language.values()
        return words.get(self.say.language) or words.get(self.book.language) or min(others, default="")

    def _changed(self, rule: RuleChange) -> Iterator[str]:
        yield f"### {_text(self._title(rule.name) + self._cited(rule.name))}"
        if rule.inputs:
            if situation := self.situation(rule):
                yield _text(self.say.pair(self.say("For example"), situation))
            yield "\n".join(f"- {_text(self.say.pair(*each))}" for each in self.results(rule))
        if rule.odds and rule.odds.largest:
            yield from self._odds(rule, rule.odds)

    def _odds(self, rule: RuleChange, odds: MovedOdds) -> Iterator[str]:
        say, old, new = self.say, self.difference.old, self.difference.new
        versions = {
            id(side): it for side in (old, new) if isinstance(it := side.survey.versions[rule.name], Version)
        }
        stated = [
            say.pair(
                self._labels(new).fact(rule.name.partition(".")[2], name),
                self._value(shape, odds.facts[name], new, nested=True),
            )
            for name, shape in versions[id(new)].facts.fields
            if not has_dice(shape)
        ]
        yield _text(say("Odds before rolling") + f" ({say.listed(stated)})" * bool(stated))
        rows = []
        for outcome, before, after in odds.largest:
            side = new if after else old
            words = (
                self._value(versions[id(side)].result, outcome.value, side)
                if outcome.applies
                else say.name_of("not_applicable")
            )
            rows.append(say.pair(words, f"{percent(say, before)} → {percent(say, after)}"))
        if means := odds.means:
            rows.append(
                say.pair(say("Mean"), " → ".join(means).replace(".", say(".", context="decimal point")))
            )
        if any(cut_off := (odds.before.cut_off, odds.after.cut_off)):
            moves = " → ".join(percent(say, each) for each in cut_off)
            rows.append(say.pair(say("a die explodes more often than is followed"), moves))
        yield "\n".join(f"- {_text(each)}" for each in rows)

    def situation(self, rule: RuleChange) -> str:
        """Word the facts on which a rule's two versions differ."""
        old, new = self.difference.old, self.difference.new
        assert rule.inputs
        facts = rule.inputs[0].facts | rule.inputs[1].facts
        whole = dict(_version(rule, old).facts.fields + _version(rule, new).facts.fields)
        labels = self._labels(new)
        names = {name: labels.fact(rule.part or rule.name.partition(".")[2], name) for name in whole}
        if rule.part and rule.part != START:
            names[next(iter(whole))] = self.say("State")
        stated = [
            self.say.pair(names[name], self._value(shape, facts[name], new, nested=True))
            for name, shape in whole.items()
        ]
        if rule.part == END:
            stated.append(self.say("Is the play over?"))
        elif rule.part:
            stated.insert(
                rule.part != START,
                self.say("Start", context="of a play") if rule.part == START else labels.step(rule.part),
            )
        return self.say.listed(stated)

    def results(self, rule: RuleChange) -> list[tuple[str, str]]:
        """Return the name of each side, and its result in that situation."""
        say, difference = self.say, self.difference
        assert rule.before and rule.after
        names = (
            (say("Before"), say("Now")) if difference.commit else (say("In the book"), say("At this event"))
        )
        sides = zip(names, (difference.old, difference.new), (rule.before, rule.after))
        return [(name, self._result(rule, side, outcome)) for name, side, outcome in sides]

    def _result(self, rule: RuleChange, side: Revision, outcome: RuleResult) -> str:
        version, labels = _version(rule, side), self._labels(side)
        if outcome.status == "result":
            result = self._value(version.result, outcome.value, side)
        else:
            result = self.say.name_of(outcome.status)
        readings = self.say.listed(
            self._member(*each, labels) for each in outcome.readings.items() if not self._usual(*each)
        )
        return f"{result} ({self.say.pair(self.say('reading'), readings)})" if readings else result

    def _usual(self, question: str, reading: str) -> bool:
        """Tell whether a reading is in force on both sides, so that it need not be named."""
        sides = (self.difference.old, self.difference.new)
        found = (side.survey.questions.get(f"{self.book.id}.{question}") for side in sides)
        return all(each and each.in_force == reading for each in found)

    def _value(self, shape: Shape, data: Any, side: Revision, *, nested: bool = False) -> str:
        try:
            value = from_json(shape, data, "")
        except BadValueError:
            # A rule may return True for 1, which JSON does not read back as a number.
            return json.dumps(int(data) if isinstance(data, bool) else data, ensure_ascii=False)
        return Formatter(self._labels(side), self.say).value(shape, value, nested=nested)

    def _member(self, class_name: str, name: str, labels: Labels) -> str:
        return labels.book.label("values", f"{class_name}.{name}", language=self.say.language) or stand_in(
            name
        )

    def _owns(self, name: str) -> bool:
        return name.partition(".")[0] == self.book.id

    def _side_with(self, rule: str) -> Revision:
        return self.difference.new if rule in self.difference.new.survey.cites else self.difference.old

    def _labels(self, side: Revision) -> Labels:
        return Labels(side.books.get(self.book.id, self.book), self.say.language)

    def _title(self, rule: str) -> str:
        side = self._side_with(rule)
        labels = self._labels(side)
        return (labels.procedure if rule in side.survey.procedures else labels.rule)(rule.partition(".")[2])

    def _cited(self, rule: str) -> str:
        """Say where to look in the book, by headings and numbers, which give away no private wording."""
        side = self._side_with(rule)
        places = [self._place(id, self._labels(side)) for id in side.survey.cites[rule]]
        return f" ({', '.join(dict.fromkeys(places))})" if places else ""

    def _place(self, id: str, labels: Labels) -> str:
        if amendment := labels.book.amendments.get(id):
            amended = (each for each in amendment.paragraphs if each not in labels.book.amendments)
            return ", ".join(dict.fromkeys(self._place(each, labels) for each in amended))
        entry = labels.book.index.by_id.get(id)
        found = entry and " ".join(filter(None, (labels.heading(entry.heading), entry.number)))
        return found or (labels.title() if entry else id.partition(":")[2])
