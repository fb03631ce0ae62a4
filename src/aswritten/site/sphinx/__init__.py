"""The wiring into Sphinx: events, roles and directives."""
