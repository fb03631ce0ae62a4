"""Words a difference between revisions as errata notes for players, in Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from aswritten.authoring import shapes
from aswritten.diff.compare import Difference, Revision, RuleChange
from aswritten.diff.equivalence import RuleResult, Version
from aswritten.i18n.phrases import say
from aswritten.i18n.units import with_unit
from aswritten.project.labels import Labels, stand_in
from aswritten.project.specs import Book

_LANGUAGES = ("en", "de", "fr")
_PHRASES = {
    "title": ("{}: changes since {}", "{}: Änderungen seit {}", "{} : changements depuis {}"),
    "nothing": ("No ruling has changed.", "Keine Regel entscheidet anders.", "Aucune décision n'a changé."),
    "differs": ("Changed rulings", "Geänderte Regeln", "Règles modifiées"),
    "signature": (
        "Rules that now cover other situations or readings",
        "Regeln, die nun andere Situationen oder Lesarten abdecken",
        "Règles qui couvrent désormais d'autres situations ou lectures",
    ),
    "amendments": (
        "New errata, answers and house rules",
        "Neue Errata, Antworten und Hausregeln",
        "Nouveaux errata, réponses et règles maison",
    ),
    "added": ("New rules", "Neue Regeln", "Nouvelles règles"),
    "removed": ("Withdrawn rules", "Gestrichene Regeln", "Règles retirées"),
    "unknown": (
        "Rules that may have changed",
        "Regeln, die sich geändert haben könnten",
        "Règles qui ont peut-être changé",
    ),
    "lost": ("No longer guaranteed", "Nicht mehr garantiert", "Ce qui n'est plus garanti"),
    "won": ("Now guaranteed", "Jetzt garantiert", "Ce qui est désormais garanti"),
    "example": ("For example", "Zum Beispiel", "Par exemple"),
    "before": ("Before", "Bisher", "Avant"),
    "after": ("Now", "Jetzt", "Désormais"),
    "reading": ("reading", "Lesart", "lecture"),
    "not_applicable": ("the rule does not apply", "die Regel gilt nicht", "la règle ne s'applique pas"),
    "fails": ("the rule gives no answer", "die Regel gibt keine Antwort", "la règle ne donne pas de réponse"),
}


def errata_notes(difference: Difference, revision: str, language: str | None) -> str:
    """A section for each book that changed, in the given language or else its own."""
    books = difference.old.books | difference.new.books
    writers = [_Writer(difference, book, language or book.language) for book in books.values()]
    blocks = []
    for writer in writers:
        if body := list(writer.blocks()):
            title = writer.phrase("title").format(Labels(writer.book, writer.language).title(), revision)
            blocks += [f"# {_text(title)}", *body]
    return "\n\n".join(blocks or [writers[0].phrase("nothing")])


def _text(words: str) -> str:
    """Shown as typed, whatever Markdown would make of it."""
    escaped = re.sub(r"[\\`*_\[\]<>&#|~${}]", r"\\\g<0>", re.sub(r"[^\S\u00a0\u202f]+", " ", words).strip())
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", escaped)


@dataclass(frozen=True)
class _Writer:
    difference: Difference
    book: Book
    language: str

    def phrase(self, key: str) -> str:
        spoken = re.split("[-_]", self.language)[0]
        return _PHRASES[key][_LANGUAGES.index(spoken) if spoken in _LANGUAGES else 0]

    def blocks(self) -> Iterator[str]:
        if amendments := [f"- {_text(each)}" for each in self._new_amendments()]:
            yield f"## {self.phrase('amendments')}"
            yield "\n".join(amendments)
        for change in ("differs", "signature", "added", "removed", "unknown"):
            rules = [
                each for each in self.difference.rules if each.change == change and self._owns(each.name)
            ]
            if rules:
                yield f"## {self.phrase(change)}"
            if named := [each.name for each in rules if not each.inputs]:
                yield "\n".join(f"- {_text(self._title(name) + self._cited(name))}" for name in named)
            yield from (block for rule in rules if rule.inputs for block in self._changed(rule))
        old, new = self.difference.old, self.difference.new
        claims = [each for each in self.difference.claims if self._owns(each.name)]
        for key, side, names in (
            ("lost", old, [each.name for each in claims if each.before == "proved"]),
            ("won", new, [each.name for each in claims if each.after == "proved"]),
        ):
            summaries, labels = side.survey.summaries, self._labels(side)
            worded = [
                labels.claim(name.partition(".")[2], summaries[name]) for name in names if name in summaries
            ]
            if worded:
                yield f"## {self.phrase(key)}"
                yield "\n".join(f"- {_text(each)}" for each in worded)

    def _new_amendments(self) -> Iterator[str]:
        old, new = (side.books.get(self.book.id) for side in (self.difference.old, self.difference.new))
        known = {id: each.text.by_language for id, each in old.amendments.items()} if old else {}
        for id, amendment in new.amendments.items() if new else ():
            wordings = amendment.text.by_language
            if wordings and not known.get(id, {"": ""}).items() <= wordings.items():
                place = self._place(amendment.amends, self._labels(self.difference.new))
                text = (
                    wordings.get(self.language) or wordings.get(self.book.language) or min(wordings.values())
                )
                yield self._pair(f"{place} ({amendment.author}, {amendment.date})", text)

    def _changed(self, rule: RuleChange) -> Iterator[str]:
        old, new = self.difference.old, self.difference.new
        earlier, version = old.survey.versions[rule.name], new.survey.versions[rule.name]
        assert rule.inputs and rule.before and rule.after
        assert isinstance(earlier, Version) and isinstance(version, Version)
        yield f"### {_text(self._title(rule.name) + self._cited(rule.name))}"
        if facts := rule.inputs[0].facts | rule.inputs[1].facts:
            whole = dict(earlier.facts.fields + version.facts.fields)
            situation = self._fields(whole, rule.name.partition(".")[2], facts, self._labels(new))
            yield _text(self._pair(self.phrase("example"), situation))
        rows = (("before", old, rule.before), ("after", new, rule.after))
        yield "\n".join(
            f"- {_text(self._pair(self.phrase(key), self._ruling(rule, side, outcome)))}"
            for key, side, outcome in rows
        )

    def _ruling(self, rule: RuleChange, side: Revision, outcome: RuleResult) -> str:
        version, labels = side.survey.versions[rule.name], self._labels(side)
        assert isinstance(version, Version)
        if outcome.status == "result":
            ruling = self._value(version.result, outcome.value, labels)
        else:
            ruling = self.phrase(outcome.status)
        readings = say(self.language, "separator").join(
            self._member(*each, labels) for each in outcome.readings.items() if not self._usual(*each)
        )
        return f"{ruling} ({self._pair(self.phrase('reading'), readings)})" if readings else ruling

    def _usual(self, question: str, reading: str) -> bool:
        """A reading that was in force and still is goes without saying."""
        sides = (self.difference.old, self.difference.new)
        found = (side.survey.questions.get(f"{self.book.id}.{question}") for side in sides)
        return all(each and each.in_force == reading for each in found)

    def _value(self, shape: shapes.Shape, data: Any, labels: Labels, nested: bool = False) -> str:
        if data is None or data == []:
            return say(self.language, "none")
        match shape:
            case shapes.OptionalShape():
                return self._value(shape.inner, data, labels, nested)
            case shapes.BoolShape():
                return say(self.language, "yes" if data else "no")
            case shapes.IntShape() | shapes.FractionShape():
                return with_unit(str(int(data) if isinstance(data, bool) else data), shape.unit)
            case shapes.EnumShape():
                return self._member(shape.cls.__name__, data, labels)
            case shapes.RecordShape():
                listed = self._fields(dict(shape.fields), shape.cls.__name__, data, labels)
            case _:
                listed = say(self.language, "separator").join(
                    self._value(*each, labels, nested=True)
                    for each in zip(shapes.parts(shape) * len(data), data)
                )
        return f"({listed})" if nested else listed

    def _fields(self, fields: dict[str, shapes.Shape], owner: str, data: Any, labels: Labels) -> str:
        return say(self.language, "separator").join(
            self._pair(labels.fact(owner, name), self._value(part, data[name], labels, nested=True))
            for name, part in fields.items()
        )

    def _member(self, class_name: str, name: str, labels: Labels) -> str:
        return labels.book.label("values", f"{class_name}.{name}", language=self.language) or stand_in(name)

    def _pair(self, name: str, value: str) -> str:
        return f"{name} {value}" if name.endswith("?") else say(self.language, "pair", name=name, value=value)

    def _owns(self, name: str) -> bool:
        return name.partition(".")[0] == self.book.id

    def _side_with(self, rule: str) -> Revision:
        return self.difference.new if rule in self.difference.new.survey.cites else self.difference.old

    def _labels(self, side: Revision) -> Labels:
        return Labels(side.books.get(self.book.id, self.book), self.language)

    def _title(self, rule: str) -> str:
        return self._labels(self._side_with(rule)).rule(rule.partition(".")[2])

    def _cited(self, rule: str) -> str:
        """Where to look in the book: headings and numbers, which give away no private wording."""
        side = self._side_with(rule)
        places = [self._place(id, self._labels(side)) for id in side.survey.cites[rule]]
        return f" ({', '.join(dict.fromkeys(places))})" if places else ""

    def _place(self, id: str, labels: Labels) -> str:
        amendment = labels.book.amendments.get(id)
        entry = labels.book.index.by_id.get(amendment.amends if amendment else id)
        found = entry and " ".join(filter(None, (labels.heading(entry.heading), entry.number)))
        return found or id.partition(":")[2]
