from aswritten import possible
from rules.river.crossing import Crossing, cross


@possible(cross)
def all_four_can_score(crossing: Crossing) -> bool:
    """All 4 frogs can score."""
    return crossing.score == 4
