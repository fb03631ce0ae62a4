"""The message catalogues, the choice of language, and values in a player's words."""
