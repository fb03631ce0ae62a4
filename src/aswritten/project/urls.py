"""Builds the addresses of paragraphs on a site. People save these links, so they must never change."""

from urllib.parse import quote


def paragraph_anchor(id: str) -> str:
    return id.partition(":")[2]


def paragraph_address(id: str) -> str:
    """Return the relative address of a paragraph or an amendment."""
    return f"{quote(id.partition(':')[0])}/index.html#{quote(paragraph_anchor(id))}"


def published_address(site: str, language: str, id: str) -> str:
    """Return a paragraph's absolute address on a published site."""
    # Brackets would end a Markdown link, and control characters must not reach a terminal.
    return f"{quote(site.rstrip('/'), safe=':/%@~+,=')}/{quote(language)}/{paragraph_address(id)}"
