"""Builds the search index, ranks paragraphs, and matches names that are spelt loosely."""
