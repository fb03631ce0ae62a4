"""Asks whether terms can be true. Nothing else imports Z3."""
