"""What `aswritten.load()` returns."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from enum import Enum
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from aswritten.ask.cite import Citation, cite
from aswritten.i18n.negotiate import choose_language
from aswritten.problems import Refusal, refusal
from aswritten.project.catalogue import Catalogue, read_catalogue
from aswritten.project.root import bundled_root, find_root, need_root

if TYPE_CHECKING:
    from aswritten.ask.inquiry import Inquiry
    from aswritten.ask.plays import Play
    from aswritten.ask.results import Answer, Odds
    from aswritten.project.code import Code


_Method = TypeVar("_Method", bound=Callable[..., Any])


def _under_the_event(method: _Method) -> _Method:
    """Put the project's event in force for a method that runs rules."""

    @wraps(method)
    def within(project: "Project", /, *arguments: Any, **keywords: Any) -> Any:
        from aswritten.ask.load_rules import event_in_force

        with event_in_force(project._catalogue()) if project._event else nullcontext():
            return method(project, *arguments, **keywords)

    return cast(_Method, within)


class Project:
    """Each use reads the files as they are now. Bad input raises `aswritten.problems.Refusal`."""

    def __init__(self, root: Path, event: str | None = None) -> None:
        self._root, self._event = root, event

    def __repr__(self) -> str:
        event = f", event={self._event!r}" if self._event else ""
        return f"aswritten.load({str(self._root)!r}{event})"

    @property
    def rules(self) -> dict[str, Callable[..., Any]]:
        """The rule functions, by `<book>.<function>`."""
        from aswritten.authoring.replacements import replacing

        code = self._code()
        under = replacing(code.replacements)
        return {
            name: under(rule.function) if self._event else rule.function for name, rule in code.rules.items()
        }

    @property
    def types(self) -> dict[str, Any]:
        """The questions, and the enums and records that rules take or give, by `<book>.<Class>`."""
        return self._code().types

    def cite(
        self, query: str, /, *, book: str | None = None, lang: str | None = None, limit: int | None = None
    ) -> list[Citation]:
        """Paragraphs by id, rule name, heading or a player's words, best first."""
        catalogue = self._catalogue()
        return cite(catalogue, query, choose_language(lang, catalogue), book, limit)

    @_under_the_event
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

    @_under_the_event
    def odds(
        self,
        rule: str,
        facts: Mapping[str, object] | None = None,
        /,
        *,
        readings: Iterable[str | Enum] = (),
        lang: str | None = None,
        of: object = ...,
        **more_facts: object,
    ) -> "Odds":
        """The exact chance of each result of a rule or procedure, over the dice that are not given.

        `of` names one field of the result. If the rule has a fact of that name, `of` is that fact.
        """
        from aswritten.ask.evaluate.odds import odds
        from aswritten.ask.parse.result_field import result_field
        from aswritten.ask.parse.rule_names import names_a_procedure

        readings = [readings] if isinstance(readings, str | Enum) else list(readings)
        catalogue = self._catalogue()
        if names_a_procedure(catalogue, [rule], say := choose_language(lang, catalogue), None):
            from aswritten.ask.evaluate.procedure_odds import procedure_odds
            from aswritten.ask.parse.moves import read_for_odds

            script = read_for_odds(catalogue, rule, {**(facts or {}), **more_facts}, readings, say)
            state = script.procedure.moves[0].signature.result
            return procedure_odds(
                script, None if of in (..., None) else result_field(script.speech, state, str(of))
            )
        inquiry = self._inquiry(rule, facts, more_facts, readings, lang)
        if of is not ... and "of" in inquiry.rule.signature.parameters.keys() - (facts or {}).keys():
            return odds(self._inquiry(rule, facts, {**more_facts, "of": of}, readings, lang))
        result = inquiry.rule.signature.result
        return odds(inquiry, None if of in (..., None) else result_field(inquiry.speech, result, str(of)))

    @_under_the_event
    def play(
        self,
        procedure: str,
        facts: Mapping[str, object] | None = None,
        /,
        steps: Iterable[str | tuple[str, Mapping[str, object]]] = (),
        *,
        readings: Iterable[str | Enum] = (),
        lang: str | None = None,
        **more_facts: object,
    ) -> "Play":
        """Start a procedure with these facts, and take these steps until one is not available.

        A step is a text as for `--step`, or a pair of its name and its facts.
        """
        from aswritten.ask.evaluate.play import play_through
        from aswritten.ask.parse.moves import read_script

        catalogue = self._catalogue()
        tried = [readings] if isinstance(readings, str | Enum) else readings
        moves, say = [steps] if isinstance(steps, str) else steps, choose_language(lang, catalogue)
        script = read_script(catalogue, procedure, {**(facts or {}), **more_facts}, moves, tried, say)
        game, stopped = play_through(script)
        if script.unread and stopped and not stopped.answer:
            step = say("Step {n}", n=len(game.turns))
            raise Refusal(
                *(replace(it, message=say.pair(step, it.message)) for it in script.unread[1].problems)
            )
        return game.play(stopped)

    def _inquiry(
        self,
        rule: str,
        facts: Mapping[str, object] | None,
        more_facts: Mapping[str, object],
        readings: Iterable[str | Enum],
        lang: str | None,
    ) -> "Inquiry":
        from aswritten.ask.parse.build_inquiry import inquiry_about

        catalogue = self._catalogue()
        written = [*(facts or {}).items(), *more_facts.items()]
        tried = [readings] if isinstance(readings, str | Enum) else readings
        return inquiry_about(catalogue, rule, written, tried, choose_language(lang, catalogue))

    def _catalogue(self) -> Catalogue:
        return read_catalogue(self._root).under(self._event)

    def _code(self) -> "Code":
        from aswritten.project.code import load_code
        from aswritten.project.event_code import under_event

        code = under_event(load_code(self._root), self._event)
        if code.problems:
            raise Refusal(*code.problems)
        return code


def open_project(path: str | PathLike[str] | None = None, event: str | None = None) -> Project:
    if path is not None and not Path(path).exists():
        raise refusal(f"There is no folder {path}.", "Name a project's folder, or one inside it.")
    root = (find_root() or bundled_root()) if path is None else need_root(Path(path))
    if event is not None:
        read_catalogue(root).under(event)
    return Project(root, event)
