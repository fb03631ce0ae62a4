"""Answers players: `cite`, `ask` and `odds`.

What a player types passes through four stages, none of which calls another: `parse/` makes an `Inquiry` of
it, `evaluate/` runs the rule, `explain/` puts the result into lines of words, and `cli/render/` prints those.
"""
