"""Works out what pages show of a project. Each part is made when it is first needed, and only once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import cache
from pathlib import Path

from aswritten.authoring.declarations import Declaration, Procedure, Rule
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.project.books import amended_by
from aswritten.prover.known_states import known_of_states
from aswritten.reference.addresses import address, play_fragment
from aswritten.reference.chapters import Chapter, chapters_of
from aswritten.reference.contents import Contents
from aswritten.reference.phases import Arrows, arrows_of
from aswritten.reference.tabulate import Cases, tabulate
from aswritten.runtime.cache import cache_folder
from aswritten.site.export_procedure import ProcedureExport, export_procedure
from aswritten.site.export_terms import Export, export
from aswritten.site.listings import CodeExcerpt, passages_of
from aswritten.solver.query import answers_kept_in


class ShownCode:
    """This is the same in every language."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._declared: dict[Path, list[Declaration]] = defaultdict(list)
        for each in (
            *contents.code.checked.values(),
            *contents.code.questions.values(),
            *contents.code.procedures.values(),
        ):
            self._declared[each.place.file].append(each)
        self._files = set(contents.code.files)
        self.export = cache(self._export)
        self.procedure = cache(self._procedure)
        self.arrows = cache(self._arrows)
        self.cases = cache(self._cases)
        self.listing = cache(self._listing)
        self.chapters = cache(self._chapters)

    def _export(self, rule: Rule) -> Export | str:
        """Returns the rule's terms for the browser, or the reason why it has none."""
        try:
            return export(rule, amended_by(self._contents.books))
        except UnsupportedError as error:
            return rule.unproved or error.construct

    def _procedure(self, procedure: Procedure) -> ProcedureExport | str:
        """Returns the procedure's terms for the browser, or the reason why it has none."""
        verdict = self._contents.verdicts[procedure.name]
        is_proved = verdict.status == "proved" and not verdict.narrowed and not procedure.readings
        try:
            return export_procedure(procedure, amended_by(self._contents.books), never_fails=is_proved)
        except UnsupportedError as error:
            return error.construct

    def _arrows(self, procedure: Procedure) -> Arrows | None:
        if isinstance(exported := self.procedure(procedure), str):
            return None
        proved = {name for name, each in self._contents.verdicts.items() if each.status == "proved"}
        with answers_kept_in(cache_folder(self._contents.report.root)):
            return arrows_of(exported.terms, known_of_states(procedure, proved))

    def play_link(
        self,
        procedure: Procedure,
        moves: Iterable[tuple[str, Mapping[str, object]]],
        chosen: Iterable[Enum],
        *,
        at_the_start: bool = False,
    ) -> str | None:
        """Returns a play's address. As in the check, questions not chosen take their first reading."""
        if isinstance(exported := self.procedure(procedure), str):
            return None
        picked = {type(each): each for each in chosen}
        readings = {each: picked.get(each.readings, next(iter(each.readings))) for each in exported.questions}
        fragment = play_fragment(procedure, moves, readings, exported.version, at_the_start=at_the_start)
        return f"{address(self._contents, procedure)}#{fragment}"

    def version(self, rule: Rule) -> str | None:
        exported = self.export(rule) if rule.name in self._contents.code.rules else None
        return exported.version if isinstance(exported, Export) else None

    def _cases(self, rule: Rule) -> Cases | None:
        try:
            return tabulate(self._contents, rule)
        except UnsupportedError:
            return None  # Bands need terms, which an unproved rule lacks.

    def _chapters(self, book: str) -> list[Chapter]:
        return chapters_of(self._contents, self._contents.books[book])

    def _listing(self, file: Path) -> list[CodeExcerpt]:
        return passages_of(file, self._declared[file]) if file in self._files else []

    def passage(self, declared: Declaration) -> CodeExcerpt | None:
        return next((each for each in self.listing(declared.place.file) if each.declared is declared), None)
