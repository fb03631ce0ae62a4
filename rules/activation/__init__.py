"""A proposed action phase in which the two sides take turns to activate units."""
