"""Tries a mutant on the worked plays in CPython, which kills most of them before any solver is asked."""

from collections.abc import Container, Mapping
from contextlib import suppress

from aswritten.check.play_checks import play_problems, played
from aswritten.problems import Problem
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.example_files import example_tables
from aswritten.project.worked_plays import WorkedPlay, plays_from
from aswritten.prover.known_states import state_claims
from aswritten.prover.replay import case_after, shows
from aswritten.runtime.time_limit import TimeLimitReached, time_limit


class WorkedPlays:
    """`seconds` is the processor time that one play may take."""

    def __init__(
        self, book: Book, code: Code, amended: Mapping[str, str], seconds: float, problems: list[Problem]
    ) -> None:
        self._book, self._amended, self._seconds = book, amended, seconds
        found: list[Problem] = []
        self.plays = plays_from(example_tables(book, found, "play"), book, code)
        problems += [each for each in found if each not in problems]
        problems += (problem for play in self.plays for problem in self._problems(play, strict=False))
        self._queue = [(play, len(self._problems(play, strict=True))) for play in self.plays]
        """Each play with its number of complaints. The last to kill a mutant is tried first on the next."""

    def kill(self, code: Code, affected: Container[str], proved: Container[str]) -> bool:
        """Tell whether the mutated code breaks a play, or a proved claim in one of a play's states."""
        intact = []
        for at, (play, complaints) in enumerate(self._queue):
            if play.procedure.name in affected:
                mutated = plays_from([play.table], self._book, code)
                if not mutated or self._is_broken(mutated[0], complaints):
                    self._queue.insert(0, self._queue.pop(at))
                    return True
                intact += mutated
        with suppress(TimeLimitReached), time_limit(self._seconds):
            return any(_breaks_a_claim(play, proved) for play in intact)
        return False

    def _is_broken(self, play: WorkedPlay, complaints: int) -> bool:
        problems = self._problems(play, strict=True)
        # A wrong outcome ends the play, and so can take the place of a complaint that it had before.
        return len(problems) > complaints or bool(problems and self._problems(play, strict=False))

    def _problems(self, play: WorkedPlay, *, strict: bool) -> list[Problem]:
        try:
            with time_limit(self._seconds):
                return list(play_problems(play, self._amended, strict=strict))
        except TimeLimitReached:
            message = f"The play does not end within {self._seconds} seconds."
            return [Problem(play.place, message, "Look for a loop that never ends.")]


def _breaks_a_claim(play: WorkedPlay, proved: Container[str]) -> bool:
    claims = state_claims(play.procedure, proved)
    return bool(claims) and any(
        shows(claim, case_after(claim, [step], play.readings))
        for _, _, step in played(play)
        if step.run.finished
        for claim in claims
    )
