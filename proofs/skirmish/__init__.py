"""What always holds in the skirmish rules, and what can happen."""
