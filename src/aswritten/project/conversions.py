"""Reads the conversions of units that book.toml allows a translation to make."""

import re
from collections.abc import Iterator

from aswritten.light_dataclass import dataclass
from aswritten.project.tomlfile import TomlTable

_MEASURE = re.compile(r"""\s*(\d{1,9}(?:[.,]\d{1,9})?)\s*([^\W\d_]+\.?|["'″′])\s*""")


@dataclass(frozen=True)
class Measure:
    amount: str
    """A decimal number, with a point."""
    unit: str


Conversion = tuple[Measure, Measure]


def read_conversions(table: TomlTable) -> Iterator[Conversion]:
    for written in table.values:
        for other in table.texts(written):
            one, two = _measure(written), _measure(other)
            if one and two:
                yield one, two
            else:
                message = f"{other if one else written!r} is not a number above zero with a unit."
                table.complain(written, message, 'Write a conversion as "5 ft" = "1,5 m".')


def _measure(written: str) -> Measure | None:
    found = _MEASURE.fullmatch(written)
    return Measure(found[1].replace(",", "."), found[2]) if found and found[1].strip("0.,") else None
