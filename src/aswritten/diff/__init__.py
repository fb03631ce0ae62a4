"""Compares the rules with those of a git revision."""
