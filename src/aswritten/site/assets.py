"""Scripts and styles. They are classic scripts, since modules and `fetch` fail from file://."""

import hashlib
import json
from pathlib import Path

STATIC = Path(__file__).parent / "static"

_BUNDLES = {
    "site.css": ("base.css", "book.css", "rule.css", "code.css", "manual.css", "print.css"),
    "page.js": ("dom.js", "page.js", "search.js"),
    "rule.js": (
        *("exact.js", "terms.js", "facts.js", "link.js", "rulings.js", "leaning.js", "odds.js"),
        *("form.js", "caveats.js", "answer.js", "chart.js", "rule-page.js"),
    ),
    "gateway.js": ("gateway.js",),
    "search-engine.js": ("search-engine.js",),
    "icon.svg": ("icon.svg",),
}


def bundles() -> dict[str, bytes]:
    """By their path in the site."""
    return {
        f"assets/{name}": b"\n".join((STATIC / part).read_bytes() for part in parts)
        for name, parts in _BUNDLES.items()
    }


def asset_addresses(assets: dict[str, bytes]) -> dict[str, str]:
    """By file name. The address changes with the content, so that no browser uses an old copy."""
    return {path.rpartition("/")[2]: f"{path}?v={digest(data)}" for path, data in assets.items()}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:10]


def compact_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def data_script(name: str, data: object) -> bytes:
    """A script that sets `aswritten.<name>`. An object literal would take "__proto__" for more than a key."""
    return f"aswritten.{name} = JSON.parse({compact_json(compact_json(data))});\n".encode()
