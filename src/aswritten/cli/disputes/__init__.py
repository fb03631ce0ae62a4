"""What the commands `cite`, `ask` and `odds` show, and what they share."""
