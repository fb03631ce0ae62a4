"""The basics of combat in a forum role-playing game."""
