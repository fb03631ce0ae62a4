"""Claims about a whole close combat."""

from aswritten import always
from rules.assault.close_combat import close_combat
from rules.assault.combat_state import Combat, Stage


@always(close_combat)
def only_a_beaten_unit_flees(combat: Combat) -> bool:
    """However a close combat goes, nobody tests morale or is pursued unless the round has a winner."""
    return combat.stage not in (Stage.MORALE, Stage.PURSUIT) or combat.winner is not None
