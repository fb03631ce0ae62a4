"""Puts results into words, as lines that `cli/render/` can print. No rule is run here."""
