"""This package is a Sphinx extension. Add "aswritten.site" to `extensions`, or run `aswritten site`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: "Sphinx") -> "ExtensionMetadata":
    # Imported here, so that refusing a wrong --out need not wait for Sphinx to load.
    from aswritten.site.sphinx.extension import connect

    return connect(app)
