"""Packs a site for its service worker, so that a phone fetches a few files and not a thousand."""

from collections import defaultdict
from collections.abc import Mapping

from aswritten.site.assets import STATIC, compact_json, digest

_PACKED = (".html", ".js", ".css", ".svg")
"""The kinds of text file that the worker can serve from a pack."""

_ICON_SIZES = (192, 512)


def offline_files(files: Mapping[str, bytes], loose: Mapping[str, bytes], title: str) -> dict[str, bytes]:
    """Returns the worker, packs of the text `files`, and what installs the site under `title`.

    The worker fetches the `loose` files singly, and so any of `files` that is no text.
    """
    made = _app_files(title)
    single = {**loose, **made}
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for name in sorted(files):
        if name.endswith(_PACKED):
            groups["/".join(name.split("/")[:-1][:2])][name] = files[name].decode()
        else:
            single[name] = files[name]
    packs = {}
    for folder, group in groups.items():
        data = compact_json(group).encode()
        packs[folder] = name = f"offline/{digest(data)}.json"
        made[name] = data
    build = {"packs": packs, "loose": {name: digest(data) for name, data in sorted(single.items())}}
    made["offline/build.json"] = compact_json({"id": digest(compact_json(build).encode()), **build}).encode()
    return {**made, "worker.js": (STATIC / "worker.js").read_bytes()}


def _app_files(title: str) -> dict[str, bytes]:
    """Returns the web app manifest and its icons, whose motif keeps clear of any mask."""
    icons = {f"assets/icon-{size}.png": size for size in _ICON_SIZES}
    manifest = {
        "name": title,
        "start_url": "index.html",
        "scope": "./",
        "display": "standalone",
        "background_color": "#f8f6f1",
        "theme_color": "#14655c",
        "icons": [
            {"src": name, "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
            for name, size in icons.items()
            for purpose in ("any", "maskable")
        ],
    }
    pictures = {name: (STATIC / f"ui/icon-{size}.png").read_bytes() for name, size in icons.items()}
    return {"manifest.json": compact_json(manifest).encode(), **pictures}
