"""Importing a text: planning the change, pairing it with the last edition, and writing the result."""
