"""The refusal of Python that cannot be proved."""

from aswritten.problems import Place, Problem


class UnsupportedError(Exception):
    """Raised without a place, it gets one from the nearest caller that knows the line."""

    def __init__(self, construct: str, instead: str, place: Place | None = None) -> None:
        super().__init__(construct, instead)
        self.construct = construct
        self.instead = instead
        self.place = place
        self.others: list[Problem] = []
        """The further refusals of the same function."""

    def at(self, place: Place) -> "UnsupportedError":
        self.place = self.place or place
        return self

    @property
    def problem(self) -> Problem:
        return Problem(self.place, self.construct, self.instead)


class LimitError(UnsupportedError):
    """Inside the subset, but larger than one of the stated limits."""
