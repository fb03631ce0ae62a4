"""Reads what a player types."""
