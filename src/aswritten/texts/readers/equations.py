"""Writes equations (OMML and MathML) and raised or lowered text on one line, with the brackets they need."""

import re
from xml.etree.ElementTree import Element

UNSURE_EQUATION = "An equation has a layout that one line of text cannot show"

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
_ORDINAL = re.compile(r"st|nd|rd|th|[eoa]|[eo]s|er|re|[èe]re|[èe]me|de|TM|[^\w]+")
_SIMPLE = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d]+|\([^()]*\)")
# A fraction is held between these until its neighbours show whether it needs brackets.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"


def shifted(text: str, shift: int) -> str:
    """Write raised or lowered digits as superscripts or subscripts, so that 2² does not become 22."""
    return text.translate(_RAISED if shift > 0 else _LOWERED) if shift else text


def script(text: str, shift: int) -> str:
    """Write any raised or lowered text so that it stays apart from its base: `2³`, `2^n`, `x_(i+1)`."""
    words = text.strip()
    if re.fullmatch(r"[-+−]?[0-9]*[+]?|[0-9]+(?:, ?[0-9]+)+|[\[(][0-9]+[\])]|[0-9]+\)", words):
        return shifted(text, shift)
    return text.replace(words, f"{'^' if shift > 0 else '_'}{_grouped(words)}")


def is_ordinal(text: str) -> bool:
    """Return whether raised text is the ending of `1st` or `2e`, or a mere sign such as `†`."""
    return bool(_ORDINAL.fullmatch(text.strip()))


def _grouped(text: str) -> str:
    text = _settled(text).strip()
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _fraction(above: str, below: str) -> str:
    return f"{_OPEN}{_grouped(above)}/{_grouped(below)}{_CLOSE}"


def _settled(text: str) -> str:
    """Set a fraction apart from its neighbours: one and a half is `1 1/2`, and half of x is `(1/2)x`."""

    def settle(found: re.Match[str]) -> str:
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        if before.isdecimal() and re.fullmatch(r"\d+/\d+", found[1]) and not after.isalnum():
            return f" {found[1]}"
        tight = re.match(r"[\w)/÷]", before) or re.match(rf"[\w(!{_OPEN}]", after)
        return f"({found[1]})" if tight else found[1]

    return re.sub(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}", settle, text)


def _scripted(base: str, below: str = "", above: str = "") -> str:
    base = _grouped(base) if base.strip() else ""
    return base + "".join(script(_settled(text), shift) for text, shift in ((below, -1), (above, 1)) if text)


def _root(base: str, degree: str = "") -> str:
    return (
        f"{script(degree, 1)}√{_grouped(base)}"
        if degree.isdecimal() or not degree
        else f"({base})^(1/{degree})"
    )


class Equation:
    """The `text` of an `oMath` or a `math` element. It is `exact` unless something had to be flattened."""

    def __init__(self, element: Element) -> None:
        self.exact = True
        self.text = " ".join(
            _settled((self._mathml if element.tag == "math" else self._omml)(element)).split()
        )

    def _omml(self, element: Element) -> str:
        def part(name: str) -> str:
            return "".join(map(self._omml, element.findall(name)))

        def setting(name: str, otherwise: str) -> str:
            found = element.find(f"{element.tag}Pr/{name}")
            return otherwise if found is None else found.get("val", "1")

        match element.tag:
            case "t":
                return element.text or ""
            case "f" if setting("type", "") != "noBar":
                return _fraction(part("num"), part("den"))
            case "f":
                return f"{part('num')} choose {part('den')}"
            case "sSup" | "sSub" | "sSubSup":
                return _scripted(part("e"), part("sub"), part("sup"))
            case "sPre":
                return _scripted("", part("sub"), part("sup")) + part("e")
            case "limLow" | "limUpp":
                return _scripted(
                    part("e"), *((part("lim"),) if element.tag == "limLow" else ("", part("lim")))
                )
            case "d":
                inner = setting("sepChr", "|").join(
                    _settled(self._omml(each)) for each in element.findall("e")
                )
                return f"{setting('begChr', '(')}{inner}{setting('endChr', ')')}"
            case "rad":
                return _root(_settled(part("e")), _settled(part("deg"))) + " "
            case "nary":
                return f"{setting('chr', '∫')}{_scripted('', part('sub'), part('sup'))} {_grouped(part('e'))}"
            case "func":
                argument = _settled(part("e"))
                return part("fName") + (argument if re.fullmatch(r"\(.*\)", argument) else f"({argument})")
            case "eqArr" | "oMathPara":
                return "; ".join(filter(None, map(self._omml, element)))
            case "m":
                self.exact = False
                rows = (", ".join(map(self._omml, row.findall("e"))) for row in element.findall("mr"))
                return f"[{'; '.join(rows)}]"
            case "phant" if setting("show", "1") in ("0", "off", "false"):
                return ""
            case "acc" | "bar" | "groupChr" | "borderBox":
                self.exact = False
        return "" if element.tag.endswith("Pr") else "".join(map(self._omml, element))

    def _mathml(self, element: Element) -> str:
        parts = [self._mathml(each) for each in element]
        match element.tag, parts:
            case ("annotation" | "annotation-xml" | "mphantom", _):
                return ""
            case ("mfrac", [above, below]) if element.get("linethickness") not in ("0", "0px"):
                return _fraction(above, below)
            case ("mfrac", [above, below]):
                return f"{above} choose {below}"
            case ("msup", [base, above]):
                return _scripted(base, "", above)
            case ("msub" | "munder" | "msubsup" | "munderover", [_, _] | [_, _, _]):
                return _scripted(*parts) + " " * (element.tag != "msub")
            case ("msqrt", _):
                return _root(_settled("".join(parts))) + " "
            case ("mroot", [base, degree]):
                return _root(_settled(base), _settled(degree)) + " "
            case ("mfenced", _):
                inner = (element.get("separators", ",")[:1]).join(map(_settled, parts))
                return f"{element.get('open', '(')}{inner}{element.get('close', ')')}"
            case ("mspace", _):
                return " "
            case ("mtable" | "mtr", _):
                self.exact = False
                return ("; " if element.tag == "mtable" else ", ").join(parts)
            case ("mover" | "menclose" | "mmultiscripts" | "maction", _):
                self.exact = False
        words = (element.text or "") if element.tag == "mtext" else (element.text or "").strip()
        return re.sub("[\u2061-\u2064]", "", words) + "".join(parts)
