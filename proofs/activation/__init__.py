"""What always holds in the action phase, and what can happen."""
