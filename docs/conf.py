"""The manual. `aswritten site` builds it beside the rules reference; `sphinx-build docs OUT` works too."""

project = "aswritten"
extensions = ["aswritten.site"]
html_theme = "aswritten"
html_use_index = False
myst_heading_anchors = 3
smartquotes = False  # It would turn --out into a dash.
