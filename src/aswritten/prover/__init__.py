"""From rules and claims to verdicts, each replayed in CPython."""
