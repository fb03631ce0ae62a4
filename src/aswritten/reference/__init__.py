"""Works out the contents of a published reference, independently of any markup."""

# It tells the compiler how far to unroll a loop. Z3 itself is loaded only if it is asked.
from aswritten.solver import query  # noqa: F401
