"""Refuses, by name, the formats whose markup and comments would otherwise be read as rules."""

import re
import shlex

from aswritten.problems import Place, refusal
from aswritten.texts.readers.rulebook import Rulebook

_BINARY = {
    b"\xd0\xcf\x11\xe0": (
        "This is an old Word file, or one that is encrypted with a password.",
        "Open it, remove any password, and save it as DOCX.",
    ),
    b"{\\rtf": ("This is an RTF file.", "Open it in a word processor and save it as DOCX."),
}
_PANDOC = "Convert it with `pandoc {file} -t gfm -o rules.md`, and import that."
_FROM_DATA = (
    "Import the Markdown, HTML or PDF that is made from it. If there is none, write each title as a "
    "Markdown heading (`# Title`) with its text below, by hand or with a script, and import that file."
)
_REMEDIES = {
    "LaTeX": f"{_PANDOC} Or import the PDF that LaTeX makes.",
    "YAML": _FROM_DATA,
    "JSON": _FROM_DATA,
    "TOML": _FROM_DATA,
    "reStructuredText": _PANDOC,
    "Org": _PANDOC,
    "Typst": "Import the PDF that `typst compile {file}` makes.",
    "AsciiDoc": "Convert it with `asciidoctor {file}`, and import the HTML.",
}
MARKUP_SUFFIXES = {
    **dict.fromkeys((".tex", ".latex", ".ltx"), "LaTeX"),
    **dict.fromkeys((".adoc", ".asciidoc"), "AsciiDoc"),
    ".rst": "reStructuredText",
    ".org": "Org",
    ".typ": "Typst",
}
SOURCE_SUFFIXES = {**MARKUP_SUFFIXES, ".yml": "YAML", ".yaml": "YAML", ".json": "JSON", ".toml": "TOML"}
_LATEX = re.compile(r"(?m)^[ \t]*\\(?:documentclass[\[{]|begin\{document\}|(?:chapter|(?:sub)*section)\*?\{)")
_YAML_KEY = re.compile(r" *(?:- )?[a-z_][\w-]*:(?: |$)")


def refuse_foreign(rulebook: Rulebook) -> None:
    for start, (cause, remedy) in _BINARY.items():
        if rulebook.data.startswith(start):
            raise refusal(cause, remedy, Place(rulebook.path))
    if rulebook.version > 1 and rulebook.is_text and (name := _source_format(rulebook)):
        remedy = _REMEDIES[name].format(file=shlex.quote(rulebook.path.name))
        raise refusal(
            f"This is {name}, whose markup would be misread as rules.", remedy, Place(rulebook.path)
        )


def _source_format(rulebook: Rulebook) -> str | None:
    if name := SOURCE_SUFFIXES.get(rulebook.path.suffix.lower()):
        return name
    # Content tells only where the name does not. YAML's comments look like Markdown's headings.
    if rulebook.format == "HTML" or rulebook.path.suffix.lower() in (".md", ".markdown", ".myst"):
        return None
    start = rulebook.text[:100_000]
    lines = [
        line
        for line in start.split("\n")[:200]
        if line.strip() and not line.lstrip().startswith(("#", "---"))
    ]
    keys = [line for line in lines if _YAML_KEY.match(line)]
    nested = all(line[0] in " -" or _YAML_KEY.match(line) for line in lines)
    if start.startswith("%YAML") or (nested and len(keys) > 2 and any(line[0] in " -" for line in keys)):
        return "YAML"
    return "LaTeX" if _LATEX.search(start) else None
