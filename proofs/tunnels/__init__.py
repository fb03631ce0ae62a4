"""What always holds in an underground battle, and what can happen against expectation."""
