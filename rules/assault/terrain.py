"""What difficult terrain does to each of the moves around a close combat."""

from enum import Enum, auto

from aswritten import because, rule


class Move(Enum):
    CHARGE = auto()
    PILE_IN = auto()
    CONSOLIDATION = auto()
    FALL_BACK = auto()


class TerrainEffect(Enum):
    NO_EFFECT = auto()
    ROLL_FOR_DISTANCE = auto()
    HALF_DISTANCE = auto()


@rule(
    "assault:angriffsbewegung.4",
    "assault:nahkampfergebnis.3",
    "assault:neu-gruppieren.1",
    "assault:rueckzug.4",
)
def effect_of_terrain(move: Move) -> TerrainEffect:
    """Difficult terrain makes chargers roll and halves a retreat. It slows no pile-in or consolidation."""
    if move is Move.CHARGE:
        because("assault:angriffsbewegung.4")
        return TerrainEffect.ROLL_FOR_DISTANCE
    if move is Move.FALL_BACK:
        because("assault:rueckzug.4")
        return TerrainEffect.HALF_DISTANCE
    because("assault:nahkampfergebnis.3" if move is Move.PILE_IN else "assault:neu-gruppieren.1")
    return TerrainEffect.NO_EFFECT
