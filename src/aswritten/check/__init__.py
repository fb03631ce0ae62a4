"""The check of a project: citations, coverage, staleness and translations."""
