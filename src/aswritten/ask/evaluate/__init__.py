"""Runs a rule on the facts of an inquiry, and finds out what else could change the result."""

# It tells the compiler how far to unroll a loop. Z3 itself is loaded only if it is asked.
from aswritten.solver import query  # noqa: F401
