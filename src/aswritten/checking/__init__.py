"""Proving, testing and comparing rules."""
