"""The house rule of an invented event. It is no part of the book."""

from aswritten import rule
from rules.combat.fumbles import Wear
from rules.combat.repair import Specialisation, wear_after_repair


@rule("combat:example.1", replaces=wear_after_repair)
def wear_after_workshop_repair(wear: Wear, specialisation: Specialisation, success: bool) -> Wear:
    """A success removes 1 more point of wear than the book allows."""
    return wear_after_repair(wear, specialisation + 1, success)
