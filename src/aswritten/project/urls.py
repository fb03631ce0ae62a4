"""Builds the addresses of paragraphs on a site. People save these links, so they must never change."""

from urllib.parse import quote


def paragraph_anchor(id: str) -> str:
    return id.partition(":")[2]


def paragraph_address(id: str, event: str | None = None) -> str:
    """Return the relative address of a paragraph or an amendment."""
    carried = f"?event={quote(event)}" if event else ""
    return f"{quote(id.partition(':')[0])}/index.html{carried}#{quote(paragraph_anchor(id))}"


def published_address(site: str, language: str, address: str) -> str:
    """Return the absolute form of an address on a published site."""
    # Brackets would end a Markdown link, and control characters must not reach a terminal.
    return f"{quote(site.rstrip('/'), safe=':/%@~+,=')}/{quote(language)}/{address}"
