"""Answers players: cite, ask and odds."""
