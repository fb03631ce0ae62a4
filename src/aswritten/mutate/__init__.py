"""Makes small changes to rules, and reports those that nothing notices."""
