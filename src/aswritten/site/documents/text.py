"""Turns the words of a paragraph, a note or an amendment into nodes."""

from docutils.nodes import Element

from aswritten.reference.localised import Text
from aswritten.site.documents.elements import el


def text_nodes(text: Text, *, beside: bool = False) -> Element:
    """A text that stands `beside` another is hidden until the reader asks for its language."""
    return el(f"p.words{'.beside' * beside}", text.words, lang=text.language, dir="auto", hidden=beside)
