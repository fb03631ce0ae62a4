"""Says which files belong to an event."""

from pathlib import Path


def event_specs(book_folder: Path) -> list[Path]:
    return sorted(book_folder.glob("events/[!.]*.toml"))


def event_of(root: Path, file: Path) -> str | None:
    """Return the event that a Python file belongs to. Its spec decides, since a game may have event cards."""
    match file.relative_to(root).with_suffix("").parts:
        case (_, book, "events", name, *_):
            ids = (each.stem for each in event_specs(root / "specs" / book))
            return next((id for id in ids if name in (id, id.replace("-", "_"))), None)
    return None
