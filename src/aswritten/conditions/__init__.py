"""Finds the conditions of `require` and `assume` in the source, and puts them into words."""
