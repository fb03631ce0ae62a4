"""The closing rules of a skirmish game's tutorial. The base rules are not part of the text."""
