"""Finds the paragraphs that links, and cross-references such as "see 4.3", lead to."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from aswritten.texts.blocks import RawParagraph
from aswritten.texts.numbering import NUMBER, UNIT, heading_number, plain_number

_SEE = r"see|cf\.|siehe|vgl\.|s\.|voir|voyez|ver|véase|vedi|zie"
_PART = r"rules?|sections?|chapter|paragraphs?|articles?|regeln?|abschnitte?|kapitel|règles?|chapitre"
_LEAD = re.compile(
    rf"(?i)(?:(?P<part>\b(?:{_PART})|§)|(?P<see>\b(?:{_SEE})(?: also| auch| aussi)?|→)|(?P<bracket>[(\[])"
    r"|(?P<under>\b(?:in|under|per|by|nach|gemäß|unter|selon|en))) ?$"
)
_CANDIDATE = re.compile(rf"(?<![\w.,/+−-])(?:{NUMBER}|\d{{1,4}}[a-z]?)(?![\w%]|[.,]\d)")
_JOINED = re.compile(r",? ?(?:and|or|to|through|und|oder|bis|et|ou|à|[-–,/]) ?")
_TITLED = re.compile(
    rf"""(?i:\b(?:{_SEE})(?: also| auch| aussi)?(?: the| den| die| das| le| la)?(?: (?:{_PART}))?) """
    r"""(?:[“"„«‘] ?(?P<quoted>[^”"“»’]{1,80}?)[.,]? ?[”"“»’]"""
    r"""|(?P<bare>[A-ZÀ-Þ][^.,;:()]{0,80})(?=[.,;)]|$))"""
)


class Targets:
    """Answers with the position of a paragraph. A heading stands for the first paragraph below it."""

    def __init__(self, passages: Sequence[RawParagraph]) -> None:
        self._anchors: dict[tuple[str, str], int] = {}
        self._numbers: dict[str, list[int]] = {}
        self._headings: dict[str, list[int]] = {}
        slugs: dict[tuple[str, str], int] = {}
        repeats: Counter[tuple[str, str]] = Counter()
        for at, passage in enumerate(passages):
            for block in (*passage.opened, *filter(None, [passage.block])):
                for anchor in ("", *block.anchors, *filter(None, [block.footnote])):
                    self._anchors.setdefault((block.file, anchor), at)
            for heading in passage.opened:
                # GitHub gives each heading this anchor.
                key = heading.file, re.sub(r"[^\w -]", "", heading.text.lower()).replace(" ", "-")
                slugs[key[0], f"{key[1]}-{repeats[key]}" if repeats[key] else key[1]] = at
                repeats[key] += 1
                number, title = heading_number(heading.text) or (None, heading.text)
                self._headings.setdefault(title.casefold(), []).append(at)
                if number:
                    self._numbers.setdefault(number, []).append(at)
            if passage.number:
                self._numbers.setdefault(passage.number, []).append(at)
        self._anchors = slugs | self._anchors
        # Chapters that are written to be joined link to each other without naming the file.
        owners = Counter(anchor for _, anchor in self._anchors)
        self._unique = {anchor: at for (_, anchor), at in self._anchors.items() if owners[anchor] == 1}
        self._files = {posixpath.splitext(file)[0]: file for file, _ in self._anchors}

    def of_link(self, href: str, file: str) -> int | None:
        """Follow a link from this file. One that leads out of the book leads nowhere."""
        name, _, anchor = (unquote(part) for part in href.partition("#"))
        if name:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(file), name))
            if (file := self._files.get(posixpath.splitext(path)[0], "")) == "":
                return None
            return self._anchors.get((file, anchor))
        return self._anchors.get((file, anchor), self._unique.get(anchor)) if anchor else None

    def in_text(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Yield the start, the end and the target of each reference to a number or heading that is unique."""
        last = None
        for found in _CANDIDATE.finditer(text) if self._numbers else ():
            targets = self._numbers.get(plain_number(found[0]), [])
            joined = last is not None and _JOINED.fullmatch(text, last, found.start()) and "." in found[0]
            if len(set(targets)) == 1 and _is_reference(found, joined=bool(joined)):
                last = found.end()
                yield found.start(), found.end(), targets[0]
        for found in _TITLED.finditer(text):
            part = "quoted" if found["quoted"] else "bare"
            if len(targets := self._headings.get(found[part].casefold(), [])) == 1:
                yield found.start(part), found.end(part), targets[0]


def _is_reference(found: re.Match[str], *, joined: bool) -> bool:
    """Tell `see 4.3` from `4.3 inches`."""
    text, number = found.string, found[0]
    lead = _LEAD.search(text, max(found.start() - 20, 0), found.start())
    kind, rest = lead and lead.lastgroup, text[found.end() : found.end() + 20]
    if "." not in number or kind == "part":
        return kind == "part"
    if not re.fullmatch(r"\d+\.\d+[a-z]?", number):
        return True
    if UNIT.match(rest.lstrip()) and not re.match(r" ?[-–] ?\d+\.\d", rest):
        return False
    return joined or kind == "see" or bool(kind and re.match(r"[.,;:)\]]|$", rest))
