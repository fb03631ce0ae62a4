"""Revised close combat for Warhammer 40,000."""
