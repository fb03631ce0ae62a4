"""What `aswritten.load()` returns."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aswritten.ask.cite import Citation, cite
from aswritten.i18n.negotiate import choose_language
from aswritten.problems import Refusal, refusal
from aswritten.project.catalogue import read_catalogue
from aswritten.project.root import bundled_root, find_root, need_root

if TYPE_CHECKING:
    from aswritten.ask.inquiry import Inquiry
    from aswritten.ask.results import Answer, Odds
    from aswritten.project.code import Code


class Project:
    """Each use reads the files as they are now. Bad input raises `aswritten.problems.Refusal`."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def __repr__(self) -> str:
        return f"aswritten.load({str(self._root)!r})"

    @property
    def rules(self) -> dict[str, Callable[..., Any]]:
        """The rule functions, by `<book>.<function>`."""
        return {name: rule.function for name, rule in self._code().rules.items()}

    @property
    def types(self) -> dict[str, Any]:
        """The questions, and the enums and records that rules take or give, by `<book>.<Class>`."""
        return self._code().types

    def cite(
        self, query: str, /, *, book: str | None = None, lang: str | None = None, limit: int | None = None
    ) -> list[Citation]:
        """Paragraphs by id, rule name, heading or a player's words, best first."""
        catalogue = read_catalogue(self._root)
        return cite(catalogue, query, choose_language(lang, catalogue), book, limit)

    def ask(
        self,
        rule: str,
        facts: Mapping[str, object] | None = None,
        /,
        *,
        readings: Iterable[str | Enum] = (),
        lang: str | None = None,
        want: object = ...,
        **more_facts: object,
    ) -> "Answer":
        """Rule on a situation. A fact is a Python value, or text as on the command line.

        With `want`, the answer's `ways` give that result. If the rule has a fact of that name which is not
        among `facts`, `want` is that fact.
        """
        from aswritten.ask.evaluate.ask import ask

        if want is ...:
            return ask(self._inquiry(rule, facts, more_facts, readings, lang))
        readings = [readings] if isinstance(readings, str | Enum) else list(readings)
        try:
            self._inquiry(rule, facts, {**more_facts, "want": "?"}, readings, lang)
        except Refusal:
            inquiry = self._inquiry(rule, facts, more_facts, readings, lang)
        else:
            return ask(self._inquiry(rule, facts, {**more_facts, "want": want}, readings, lang))
        from aswritten.ask.evaluate.ways import ways_to
        from aswritten.ask.parse.wanted import read_wanted
        from aswritten.ask.results import with_ways

        return with_ways(ask(inquiry), ways_to(inquiry, read_wanted(inquiry, want)))

    def odds(
        self,
        rule: str,
        facts: Mapping[str, object] | None = None,
        /,
        *,
        readings: Iterable[str | Enum] = (),
        lang: str | None = None,
        **more_facts: object,
    ) -> "Odds":
        """The exact chance of each result, over the dice that are not given."""
        from aswritten.ask.evaluate.odds import odds

        return odds(self._inquiry(rule, facts, more_facts, readings, lang))

    def _inquiry(
        self,
        rule: str,
        facts: Mapping[str, object] | None,
        more_facts: Mapping[str, object],
        readings: Iterable[str | Enum],
        lang: str | None,
    ) -> "Inquiry":
        from aswritten.ask.parse.build_inquiry import inquiry_about

        catalogue = read_catalogue(self._root)
        written = [*(facts or {}).items(), *more_facts.items()]
        tried = [readings] if isinstance(readings, str | Enum) else readings
        return inquiry_about(catalogue, rule, written, tried, choose_language(lang, catalogue))

    def _code(self) -> "Code":
        from aswritten.project.code import load_code

        code = load_code(self._root)
        if code.problems:
            raise Refusal(*code.problems)
        return code


def open_project(path: str | PathLike[str] | None = None) -> Project:
    if path is None:
        return Project(find_root() or bundled_root())
    if not Path(path).exists():
        raise refusal(f"There is no folder {path}.", "Name a project's folder, or one inside it.")
    return Project(need_root(Path(path)))
