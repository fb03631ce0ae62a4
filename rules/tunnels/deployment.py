"""Where units may start the battle."""

from enum import Enum, auto

from aswritten import because, presume, question, reading, rule

from .access import Entry, Model, may_enter
from .regions import Distance, Region

DEPLOYMENT_DEPTH = 40


class Deployment(Enum):
    ALLOWED = auto()
    IN_ROCK = auto()
    MODEL_BARRED = auto()
    TOO_FAR = auto()


@question("tunnels:regles-d-environnement.1")
class DeploymentEdge(Enum):
    """The text does not say whose table edge it means."""

    OWN_EDGE = auto()
    ANY_EDGE = auto()


@question("tunnels:regles-d-environnement.1")
class DeploymentMeasure(Enum):
    """What has to be near the edge: the unit, or only some part of its cavern or tunnel?"""

    TO_THE_UNIT = auto()
    TO_THE_REGION = auto()


@question("tunnels:regles-d-environnement.1")
class FortyCentimetres(Enum):
    """The French can mean "less than" or "within"."""

    TOO_FAR = auto()
    NEAR_ENOUGH = auto()


@rule("tunnels:regles-d-environnement.1")
def near_edge(unit_to_edge: Distance, region_to_edge: Distance) -> bool:
    """Deployment reaches less than 40 cm in from a table edge."""
    distance = unit_to_edge
    if reading(DeploymentMeasure) is DeploymentMeasure.TO_THE_REGION:
        distance = min(unit_to_edge, region_to_edge)  # The unit's own spot is part of its region.
    if distance == DEPLOYMENT_DEPTH:
        return reading(FortyCentimetres) is FortyCentimetres.NEAR_ENOUGH
    return distance < DEPLOYMENT_DEPTH


@rule("tunnels:regles-d-environnement.1", permits=[Deployment.ALLOWED])
def may_deploy(
    model: Model,
    region: Region,
    unit_to_own_edge: Distance,
    region_to_own_edge: Distance,
    unit_to_other_edge: Distance,
    region_to_other_edge: Distance,
    skimmer: bool = False,
) -> Deployment:
    """A unit deploys near the table edge, in a cavern or tunnel that it may enter."""
    if region is Region.ROCK:
        return Deployment.IN_ROCK
    if may_enter(model, region, skimmer) is not Entry.ALLOWED:
        if region is not Region.CAVERN:
            presume("tunnels:regles-d-environnement.1/only-where-it-may-enter")
        return Deployment.MODEL_BARRED
    because("tunnels:regles-d-environnement.1")
    if near_edge(unit_to_own_edge, region_to_own_edge):
        return Deployment.ALLOWED
    any_edge = reading(DeploymentEdge) is DeploymentEdge.ANY_EDGE
    if any_edge and near_edge(unit_to_other_edge, region_to_other_edge):
        return Deployment.ALLOWED
    return Deployment.TOO_FAR
