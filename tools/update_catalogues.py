"""Updates the gettext catalogues from the source. Run it with `make messages`, or `make messages NEW=es`."""

import io
import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from aswritten.i18n.messages import LOCALE, messages_in


def updated(file: Path) -> bytes:
    """Return a catalogue with just the messages of the source. Those that are new have no translation."""
    old = read_po(io.BytesIO(file.read_bytes() if file.exists() else b""), locale=file.stem)
    new = Catalog()
    new.mime_headers = old.mime_headers
    sources = (each for each in LOCALE.parents[1].rglob("*") if each.suffix in (".py", ".html", ".js"))
    for message, context, plural in {found for source in sources for found in messages_in(source)}:
        known = old.get(message, context or None)
        entry = new.add(
            (message, plural) if plural else message, known and known.string, context=context or None
        )
        entry.flags = {"fuzzy"} if known and known.fuzzy else set()
    # No dates, places or wrapping: they would make every change to a catalogue a merge conflict.
    header = {
        "Content-Type": "text/plain; charset=utf-8",
        "Language": file.stem,
        "Plural-Forms": old.plural_forms,
    }
    written = io.BytesIO()
    written.write(b'msgid ""\nmsgstr ""\n')
    written.write("".join(f'"{name}: {value}\\n"\n' for name, value in header.items()).encode() + b"\n")
    write_po(written, new, width=0, omit_header=True, sort_output=True)
    return written.getvalue().rstrip() + b"\n"


if __name__ == "__main__":
    for catalogue in {*LOCALE.glob("*.po"), *(LOCALE / f"{language}.po" for language in sys.argv[1:])}:
        catalogue.write_bytes(updated(catalogue))
