"""Pairs the paragraphs of two editions. Only equal fingerprints ever make a paragraph unchanged."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Literal, TypeVar

from aswritten.editions.similarity import Similarity, in_order, words_of
from aswritten.light_dataclass import dataclass
from aswritten.texts.fingerprint import same_opening, tokens_of

Change = Literal["unchanged", "moved", "reworded", "added"]
Key = TypeVar("Key", bound=Hashable)

# How alike two texts must be to pair: the better their places agree, the less.
_ANYWHERE, _IN_SECTION, _IN_GAP, _ALONE_IN_GAP = 0.68, 0.55, 0.45, 0.35
_WINDOW = 4
_SAMPLE = 300
_PLACE_BONUS = 0.1
_MARGIN = 0.1
_COUNTED = re.compile(
    r"(?i)^(?:(?:chapter|section|part|step|phase|rule|article|table|scenario|kapitel|abschnitt|teil|schritt"
    r"|regel|tabelle|szenario|chapitre|partie|étape|règle|tableau|scénario|§) ?)?"
    r"[A-Z]?\d+(?:\.\d+)*[a-z]?[.:)]?(?:\s+|$)"
)


@dataclass(frozen=True)
class Side:
    """A paragraph of either edition."""

    fingerprint: str
    path: tuple[str, ...]
    number: str | None
    words: int
    signs: int
    text: str | None
    """The paragraph's text, or None if the old edition is not available."""
    count: str = ""
    """Its place in a list that counts, as the book prints it."""

    @property
    def heading(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def identity(self) -> tuple[str, str]:
        """What equal paragraphs share: the fingerprint, and the heading if there is no text."""
        return self.fingerprint, "" if self.words + self.signs else self.heading


def reworded(old: Side, new: Side) -> bool:
    """Return whether the text changed, or a number in a heading above it, as in `Storm (+2)`."""
    if old.fingerprint != new.fingerprint:
        return True
    # The outermost heading is often the book's title, with its year or version.
    for one, other in zip(old.path[:0:-1] or old.path, new.path[::-1]):
        if one != other:
            before, after = (_heading_tokens(each) for each in (one, other))
            if not old.words + old.signs and one == old.heading:
                return before != after
            words = [[token for token in each if token.isalpha()] for each in (before, after)]
            figures = [re.findall(r"[-+]? ?\d\S*(?: \+)?", " ".join(each)) for each in (before, after)]
            if words[0] == words[1] and figures[0] != figures[1]:
                return True
    return False


def _heading_tokens(heading: str) -> list[str]:
    return tokens_of(_COUNTED.sub("", heading).casefold())


class Pairing:
    def __init__(self, old: Sequence[Side], new: Sequence[Side]) -> None:
        self.old, self.new = old, new
        self.forward: dict[int, int] = {}
        self.back: dict[int, int] = {}
        self._sections: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._pair_equals()
        self._pair_similar()
        self._pair_wanderers()
        self._pair_unread()

    def changes(self) -> list[Change]:
        steady = set(self._backbone())
        parents = _group(range(len(self.new)), lambda at: self.new[at].heading)
        namesakes = {
            heading for heading, ats in parents.items() if len({self.new[at].path for at in ats}) > 1
        }

        def change(at: int) -> Change:
            if at not in self.back:
                return "added"
            old, new = self.old[self.back[at]], self.new[at]
            if reworded(old, new):
                return "reworded"
            depth = 2 if new.heading in namesakes else 1
            counted = not (old.count and new.count) or old.count == new.count
            same = (
                counted
                and old.number == new.number
                and (
                    old.path[-depth:] == new.path[-depth:]
                    or [*map(words_of, old.path[-depth:])] == [*map(words_of, new.path[-depth:])]
                )
            )
            return "unchanged" if same and self.back[at] in steady else "moved"

        return [change(at) for at in range(len(self.new))]

    def unsure(self) -> list[tuple[int, list[int]]]:
        """Return each unpaired old paragraph with the unpaired new ones near its former position."""
        found = []
        singles = _group(self._single_new(), lambda at: self.new[at].path)
        for olds, news in self._gaps():
            for rank, at in enumerate(olds):
                old = self.old[at]
                if old.text is not None and not (len(olds) == len(news) == 1):
                    continue
                near = _window(rank, olds, news) or singles.get(self._section(at), [])[:_WINDOW]
                near.sort(
                    key=lambda other: (
                        not same_opening(old.fingerprint, self.new[other].fingerprint),
                        abs(old.words - self.new[other].words),
                    )
                )
                found += [(at, near[:3])] if near else []
        return found

    def link(self, old: int, new: int) -> None:
        self.back.pop(self.forward.get(old, -1), None)
        self.forward.pop(self.back.get(new, -1), None)
        self.forward[old], self.back[new] = new, old

    def _single_old(self) -> list[int]:
        return [at for at in range(len(self.old)) if at not in self.forward]

    def _single_new(self) -> list[int]:
        return [at for at in range(len(self.new)) if at not in self.back]

    def _section(self, old: int) -> tuple[str, ...]:
        """Return the new edition's path for the section of an old paragraph."""
        return self._sections.get(self.old[old].path, self.old[old].path)

    def _pair_equals(self) -> None:
        old, new = self.old, self.new
        self._pair_by(lambda at: old[at].identity, lambda at: new[at].identity, unique=True)
        self._keep_statistics_in_place()
        self._follow_sections()
        # Equal paragraphs are told apart by their section, then by their neighbours, and then by order.
        self._pair_by(
            lambda at: (old[at].identity, self._section(at)),
            lambda at: (new[at].identity, new[at].path),
            unique=True,
        )
        for step in (1, -1):
            for at in range(len(old))[::step]:
                other = self.forward.get(at - step, -2) + step
                free = at not in self.forward and 0 <= other < len(new) and other not in self.back
                if (
                    free
                    and at - step in self.forward
                    and old[at].identity == new[other].identity
                    and self._section(at) == new[other].path
                ):
                    self.link(at, other)
        self._pair_by(
            lambda at: (old[at].identity, self._section(at)), lambda at: (new[at].identity, new[at].path)
        )
        self._keep_statistics_in_place()
        self._follow_sections()

    def _pair_wanderers(self) -> None:
        """Pair equal paragraphs across sections. This runs late, since a rewording in place is likelier."""
        old, new = self.old, self.new
        self._pair_by(
            lambda at: (old[at].identity, old[at].heading), lambda at: (new[at].identity, new[at].heading)
        )
        self._pair_by(lambda at: old[at].identity, lambda at: new[at].identity)
        self._follow_sections()

    def _pair_by(
        self, old_key: Callable[[int], Hashable], new_key: Callable[[int], Hashable], *, unique: bool = False
    ) -> None:
        news = _group(self._single_new(), new_key)
        for key, olds in _group(self._single_old(), old_key).items():
            if not unique or len(olds) == len(news.get(key, ())) == 1:
                for old, new in zip(olds, news.get(key, ())):
                    self.link(old, new)

    def _keep_statistics_in_place(self) -> None:
        """Treat a statistic as reworded, not moved, when it merely takes the value that another one had."""
        olds = _group(range(len(self.old)), lambda at: self.old[at].path)
        news = _group(range(len(self.new)), lambda at: self.new[at].path)
        twins = {self.new[at].identity: self.new[at] for at in range(len(self.new))}
        staying = []
        for path, members in olds.items():
            for old, new in zip(members, news[path]) if len(members) == len(news.get(path, ())) else ():
                twin = (
                    self.new[self.forward[old]] if old in self.forward else twins.get(self.old[old].identity)
                )
                if (
                    twin is None
                    or _names(twin.path) == _names(path)
                    or self.old[old].identity == self.new[new].identity
                ):
                    continue
                at_home = new in self.back and self.old[self.back[new]].path == path
                alike = in_order(words_of(twin.text or ""), words_of(self.new[new].text or "")) >= 0.5
                if alike and not at_home and (len(members) == 1 or twin.heading == self.old[old].heading):
                    staying.append((old, new))
        for old, new in staying:
            self.link(old, new)

    def _follow_sections(self) -> None:
        votes: dict[tuple[str, ...], Counter[tuple[str, ...]]] = defaultdict(Counter)
        for old, new in sorted(self.forward.items()):
            votes[self.old[old].path][self.new[new].path] += 1
        self._sections = {
            path: path if count[path] * 3 >= count.total() else count.most_common(1)[0][0]
            for path, count in votes.items()
        }

    def _pair_similar(self) -> None:
        olds = {at: text for at in self._single_old() if (text := self.old[at].text) is not None}
        news = {at: self.new[at].text or "" for at in self._single_new()}
        if not olds or not news:
            return
        others = sorted(self.back)[:: len(self.back) // _SAMPLE + 1]
        similarity = Similarity(
            {at: text or self.old[at].heading for at, text in olds.items()},
            {at: text or self.new[at].heading for at, text in news.items()},
            (self.new[at].text or "" for at in others),
        )
        # The surest pairs go first, and narrow the gaps in which the others are sought.
        for least in (0.8, 0.6, _IN_GAP, _ALONE_IN_GAP):
            for _, old, new in sorted(self._scored(similarity, least)):
                if old not in self.forward and new not in self.back:
                    self.link(old, new)
            self._follow_sections()

    def _scored(self, similarity: Similarity, least: float) -> Iterator[tuple[float, int, int]]:
        in_section = _group(self._single_new(), lambda at: self.new[at].path)
        twinned = {self.old[at].identity for at in self._single_old()} & {
            self.new[at].identity for at in self._single_new()
        }
        for olds, news in self._gaps():
            for rank, old in enumerate(olds):
                if old not in similarity.old:
                    continue
                near, section = _window(rank, olds, news), self._section(old)
                for new in {*near, *in_section.get(section, [])[: 2 * _WINDOW], *similarity.candidates(old)}:
                    at_home, in_gap = self.new[new].path == section, new in near
                    has_twin = self.old[old].identity in twinned or self.new[new].identity in twinned
                    if new in self.back or (has_twin and not (in_gap and at_home)):
                        continue
                    if in_gap and at_home:
                        needed = _ALONE_IN_GAP if len(olds) == len(news) == 1 else _IN_GAP
                    else:
                        needed = _IN_SECTION if in_gap or at_home else _ANYWHERE
                    score = similarity.between(old, new)
                    # Among equally good texts, the place decides.
                    placed = score + _PLACE_BONUS * (in_gap + at_home)
                    if (
                        score >= needed
                        and placed >= least + _PLACE_BONUS
                        and (in_gap or self._stands_out(similarity, old, score))
                    ):
                        yield min(abs(rank - bisect_left(news, new)), _WINDOW) / 1000 - placed, old, new

    def _stands_out(self, similarity: Similarity, old: int, score: float) -> bool:
        """Return whether a match clearly beats the paragraph's likeness to its own neighbours."""
        around = range(max(old - _WINDOW, 0), min(old + _WINDOW + 1, len(self.old)))
        others = (self.old[at].text for at in around if at != old)
        return all(score >= similarity.with_text(old, text) + _MARGIN for text in others if text)

    def _pair_unread(self) -> None:
        """Pair a paragraph without its old text, if it is alone in its gap and starts the same way."""
        for olds, news in list(self._gaps()):
            if len(olds) == len(news) == 1 and self.old[olds[0]].text is None:
                old, new = self.old[olds[0]], self.new[news[0]]
                close = abs(old.words - new.words) <= max(2, old.words // 5)
                if (
                    close
                    and same_opening(old.fingerprint, new.fingerprint)
                    and self._section(olds[0]) == new.path
                ):
                    self.link(olds[0], news[0])

    def _backbone(self) -> list[int]:
        """Return the longest sequence of paired old paragraphs that kept their order."""
        tails: list[int] = []
        before: dict[int, int | None] = {}
        for old in sorted(self.forward):
            place = bisect_left(tails, self.forward[old], key=self.forward.__getitem__)
            before[old] = tails[place - 1] if place else None
            tails[place : place + 1] = [old]
        chain = tails[-1:]
        while chain and (previous := before[chain[-1]]) is not None:
            chain.append(previous)
        return chain[::-1]

    def _gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        """Yield the unpaired old and new paragraphs between each two pairs that kept their order."""
        old_start = new_start = 0
        ends = [(old, self.forward[old]) for old in self._backbone()]
        for old, new in (*ends, (len(self.old), len(self.new))):
            if olds := [at for at in range(old_start, old) if at not in self.forward]:
                yield olds, [at for at in range(new_start, new) if at not in self.back]
            old_start, new_start = old + 1, new + 1


def _window(rank: int, olds: list[int], news: list[int]) -> list[int]:
    middle = rank * len(news) // len(olds)
    return news[max(middle - _WINDOW, 0) : middle + _WINDOW + 1]


def _names(path: tuple[str, ...]) -> list[str]:
    return [re.sub(r"[\W\d]", "", heading) for heading in path]


def _group(positions: Iterable[int], key: Callable[[int], Key]) -> dict[Key, list[int]]:
    groups: dict[Key, list[int]] = {}
    for at in positions:
        groups.setdefault(key(at), []).append(at)
    return groups
