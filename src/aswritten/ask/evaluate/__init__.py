"""Runs a rule on the facts of an inquiry, and finds out what else could change the result."""
