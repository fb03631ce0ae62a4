"""The pages of the reference as docutils nodes. Nothing here needs a Sphinx application."""
