"""Loading a project: its specs, its texts and its Python."""
