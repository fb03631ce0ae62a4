"""What always holds in close combat, and what can happen."""
