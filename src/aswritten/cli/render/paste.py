"""The short form of an answer, as plain text or Markdown, for a forum or a chat."""

import re
from dataclasses import dataclass, field

from aswritten.cli.screen import one_line
from aswritten.cli.terminal import write

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$@{}]|:(?=//|\w+:)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")


@dataclass
class Paste:
    """Lines are not wrapped: the forum does that."""

    markdown: bool
    _blocks: list[str] = field(default_factory=list)

    def plain(self, text: str) -> None:
        self._blocks.append(self._inert(text))

    def headline(self, text: str) -> None:
        self._blocks.append(f"**{self._inert(text)}**" if self.markdown else self._inert(text))

    def quote(self, text: str) -> None:
        lines = [self._inert(line) for line in text.split("\n")]
        self._blocks.append("  \n".join(f"> {line}" for line in lines) if self.markdown else "\n".join(lines))

    def items(self, texts: list[str]) -> None:
        if texts:
            self._blocks.append("\n".join(f"- {self._inert(text)}" for text in texts))

    def source(self, citation: str, link: str | None) -> None:
        if link and self.markdown:
            self._blocks.append(f"— [{self._inert(citation)}]({link})")
        else:
            self._blocks.append(f"— {self._inert(citation)} {link or ''}".rstrip())

    def print(self) -> None:
        write(("\n\n" if self.markdown else "\n").join(self._blocks))

    def _inert(self, text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", one_line(text)) if self.markdown else one_line(text)
