"""Checks that translations are complete, current, and have the numbers of their originals."""
