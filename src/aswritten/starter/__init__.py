"""The project that `aswritten init` makes.

Its files end in `.in`, and a leading dot is spelt `dot-`, so that no tool takes them for the toolkit's.
"""
