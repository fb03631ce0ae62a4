"""Turns rulebook files into paragraphs with ids and fingerprints."""
