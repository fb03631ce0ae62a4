"""Packs a site for its service worker, so that a phone fetches a few files and not a thousand."""

from collections import defaultdict
from collections.abc import Mapping

from aswritten.site.assets import STATIC, compact_json, digest


def offline_files(files: Mapping[str, bytes], loose: Mapping[str, bytes]) -> dict[str, bytes]:
    """Returns the worker, its manifest and packs of the text `files`. `loose` files are fetched singly."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for name in sorted(files):
        groups["/".join(name.split("/")[:-1][:2])][name] = files[name].decode()
    made, packs = {}, {}
    for folder, group in groups.items():
        data = compact_json(group).encode()
        packs[folder] = name = f"offline/{digest(data)}.json"
        made[name] = data
    build = {"packs": packs, "loose": {name: digest(data) for name, data in sorted(loose.items())}}
    made["offline/build.json"] = compact_json({"id": digest(compact_json(build).encode()), **build}).encode()
    return {**made, "worker.js": (STATIC / "worker.js").read_bytes()}
