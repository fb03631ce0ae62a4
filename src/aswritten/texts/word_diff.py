"""Compares two texts word by word."""

from collections.abc import Iterator
from typing import Literal

from aswritten.texts.fingerprint import tokens_of

Piece = tuple[Literal["same", "old", "new"], str]

MARKS = {"same": "{}", "old": "[-{}-]", "new": "{{+{}+}}"}


def word_difference(old: str, new: str) -> str:
    """Return the new text on one line, with deletions as `[-old-]` and insertions as `{+new+}`."""
    return "".join(MARKS[kind].format(text) for kind, text in pieces(old, new))


def pieces(old: str, new: str) -> Iterator[Piece]:
    before, after = _words(old), _words(new)
    done = 0
    for went, came in _changes([key for key, _ in before], [key for key, _ in after]):
        if came.start > done:
            yield "same", "".join(f"{word} " for _, word in after[done : came.start])
        if went:
            yield "old", " ".join(before[at][1] for at in went)
        if came:
            yield "new", " ".join(after[at][1] for at in came)
        if (done := came.stop) < len(after):
            yield "same", " "
    if done < len(after):
        yield "same", " ".join(word for _, word in after[done:])


def _words(text: str) -> list[tuple[str, str]]:
    """Return each word as it is compared and as it is shown. Signs stay attached, as in `-1`."""
    return [
        (word if word.isascii() and word.isalpha() else " ".join(tokens_of(word)), word)
        for word in text.split()
    ]


def _changes(old: list[str], new: list[str]) -> list[tuple[range, range]]:
    from rapidfuzz.distance import Indel

    changes: list[tuple[range, range]] = []
    for step in Indel.opcodes(old, new):
        if step.tag == "equal":
            continue
        went, came = range(step.src_start, step.src_end), range(step.dest_start, step.dest_end)
        if changes and changes[-1][0].stop == went.start:
            first_went, first_came = changes.pop()
            went, came = range(first_went.start, went.stop), range(first_came.start, came.stop)
        changes.append((went, came))
    return changes
