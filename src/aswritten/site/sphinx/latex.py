"""Teaches pdfLaTeX the signs of rules and rulebooks that it would otherwise stop at."""

from sphinx.config import Config

_IN_MATH = {
    "′": "{}'",
    "″": "{}''",
    "−": "-",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "≈": r"\approx",
    "⇒": r"\Rightarrow",
    "↔": r"\leftrightarrow",
    "⅓": r"\frac{1}{3}",
    "⅔": r"\frac{2}{3}",
    "\u202f": r"\,",
    "\u2009": r"\,",
}


def declare_signs(config: Config) -> None:
    """The author's own preamble follows, so it can declare more or otherwise."""
    signs = "".join(
        f"\\DeclareUnicodeCharacter{{{ord(sign):04X}}}{{\\ensuremath{{{math}}}}}\n"
        for sign, math in _IN_MATH.items()
    )
    own = config.latex_elements.get("preamble", "")
    preamble = f"\\ifdefined\\DeclareUnicodeCharacter\n{signs}\\fi\n{own}"
    config.latex_elements = {**config.latex_elements, "preamble": preamble}
