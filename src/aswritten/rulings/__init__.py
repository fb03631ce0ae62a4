"""Settling disputes: cite, ask and odds."""
