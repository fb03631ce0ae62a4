"""What always holds in a fight, and what can happen."""
