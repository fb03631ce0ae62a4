"""The cache, atomic writes and the process pool. None of it knows what a rule is."""
