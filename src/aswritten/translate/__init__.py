"""Brings translations in and out: PO files for translators, and official translations of a text."""
