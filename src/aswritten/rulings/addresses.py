"""Where a paragraph stands on a published site."""

from urllib.parse import quote


def paragraph_address(site: str, language: str, paragraph: str) -> str:
    book, _, name = paragraph.partition(":")
    page = f"{quote(language)}/{quote(book)}/index.html#{quote(name)}"
    # Brackets would end a Markdown link, and control characters must not reach a terminal.
    return f"{quote(site.rstrip('/'), safe=':/%@~+,=')}/{page}"
