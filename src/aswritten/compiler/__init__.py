"""From Python functions to terms."""
