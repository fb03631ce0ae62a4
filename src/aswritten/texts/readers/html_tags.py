"""Sorts the tags of HTML by how they are read."""

from aswritten.texts.readers.html_styles import STRUCK_TAGS


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


VOID = _tags("area base br col colgroup embed hr img input link meta param source track wbr")
BLOCK = _tags(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hgroup html legend li main menu nav ol p pre section
    summary table tbody td tfoot th thead tr ul"""
)
UNSEEN = _tags("script style template title nav select svg iframe noscript")
FALLBACKS = _tags("audio canvas datalist noembed noframes object rp rt video")
INLINE = _tags("a abbr b big cite code em font i ins kbd mark q samp small span strong sub sup tt u var")
_MATH = _tags(
    """annotation math menclose mfenced mfrac mi mn mo mover mpadded mphantom mroot mrow ms mspace msqrt
    mstyle msub msubsup msup mtable mtd mtext mtr munder munderover semantics"""
)
GROUPS = ("thead", "tbody", "tfoot")
# Opening one of these closes its like, as far out as the nearest container.
IMPLIED_ENDS = {
    "li": (("li",), ("ul", "ol", "menu", "table")),
    "dt": (("dt", "dd"), ("dl", "table")),
    "dd": (("dt", "dd"), ("dl", "table")),
    "td": (("td", "th"), ("table",)),
    "th": (("td", "th"), ("table",)),
    "tr": (("tr", "caption"), ("table",)),
    "body": (("head",), ()),
    "a": (("a",), tuple(BLOCK)),
}
LATER_ENDS = {
    **dict.fromkeys(GROUPS, ((*GROUPS, "caption"), ("table",))),
    **dict.fromkeys(("rt", "rp", "rb"), (("rt", "rp"), ("ruby",))),
}


def known_tags(version: int) -> frozenset[str]:
    first = VOID | BLOCK | UNSEEN | STRUCK_TAGS | INLINE
    return first | _MATH | _tags("dfn rb rp rt ruby") if version > 1 else first
