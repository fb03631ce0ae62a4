"""Which models may go where."""

from enum import Enum, auto

from aswritten import because, presume, question, reading, rule

from .regions import SMALL_TUNNEL_FROM, Distance, Region, region_of_width


class Model(Enum):
    INFANTRY = auto()
    VEHICLE = auto()
    SUPER_HEAVY = auto()
    FLYER = auto()
    KNIGHT = auto()
    KNIGHT_AS_INFANTRY = auto()
    TITAN = auto()
    OTHER = auto()


class Entry(Enum):
    ALLOWED = auto()
    SOLID_ROCK = auto()
    TUNNEL_TOO_SMALL = auto()
    NO_TITANS_IN_TUNNELS = auto()
    NO_TITANS_UNDERGROUND = auto()
    COLLAPSED = auto()


@question("tunnels:regles-concernant-les-figurines.1", "tunnels:environement.4")
class TitansInCaverns(Enum):
    """No Titan may fight underground, yet one would fit in a cavern."""

    BANNED = auto()
    STAND_IDLE = auto()


@question("tunnels:environement.2")
class OtherTroops(Enum):
    """Cavalry and the like are named nowhere: do they pass for infantry or vehicles in a small tunnel?"""

    BARRED = auto()
    ADMITTED = auto()


@question("tunnels:regles-concernant-les-figurines.4")
class SkimmerAccess(Enum):
    """Skimmers enter the tunnels that they have access to, which is circular."""

    BY_CLASS = auto()
    ANY_TUNNEL = auto()


@question("tunnels:regles-d-environnement.4", "tunnels:environement.8")
class BurrowersAtCollapse(Enum):
    """A collapse stops all movement, yet burrowers cross rock."""

    STOPPED = auto()
    DIG_THROUGH = auto()


def cite_kind_of_model(model: Model, skimmer: bool) -> None:
    """Put the paragraphs on particular kinds of model ahead of the one on the opening."""
    if model in (Model.SUPER_HEAVY, Model.FLYER):
        because("tunnels:regles-concernant-les-figurines.2")
    if model in (Model.KNIGHT, Model.KNIGHT_AS_INFANTRY):
        because("tunnels:regles-concernant-les-figurines.3")
    if skimmer:
        because("tunnels:regles-concernant-les-figurines.4")


@rule(
    "tunnels:environement.2",
    "tunnels:regles-concernant-les-figurines.2",
    "tunnels:regles-concernant-les-figurines.3",
    "tunnels:regles-concernant-les-figurines.4",
    "tunnels:regles-concernant-les-figurines.1",
    permits=[True],
)
def fits_small_tunnel(model: Model, skimmer: bool = False) -> bool:
    """Small tunnels take infantry, ordinary vehicles, and Knights that move as infantry."""
    if model is Model.TITAN:
        because("tunnels:regles-concernant-les-figurines.1")
        return False
    because("tunnels:environement.2")
    cite_kind_of_model(model, skimmer)
    if model in (Model.INFANTRY, Model.VEHICLE, Model.KNIGHT_AS_INFANTRY):
        return True
    if skimmer and reading(SkimmerAccess) is SkimmerAccess.ANY_TUNNEL:
        return True
    return model is Model.OTHER and reading(OtherTroops) is OtherTroops.ADMITTED


@rule(
    "tunnels:environement.2",
    "tunnels:environement.3",
    "tunnels:environement.4",
    "tunnels:environement.8",
    "tunnels:regles-concernant-les-figurines.1",
    "tunnels:regles-concernant-les-figurines.2",
    "tunnels:regles-concernant-les-figurines.3",
    "tunnels:regles-concernant-les-figurines.4",
    permits=[Entry.ALLOWED],
)
def may_enter(model: Model, region: Region, skimmer: bool = False, burrows: bool = False) -> Entry:
    """Titans aside, caverns and large tunnels take anyone, small ones those who fit, rock only burrowers."""
    if model is Model.TITAN and region in (Region.SMALL_TUNNEL, Region.LARGE_TUNNEL):
        because("tunnels:regles-concernant-les-figurines.1")
        return Entry.NO_TITANS_IN_TUNNELS
    if region is Region.ROCK and not burrows:
        because("tunnels:environement.8")
        return Entry.SOLID_ROCK
    if model is Model.TITAN:
        because("tunnels:regles-concernant-les-figurines.1")
        banned = reading(TitansInCaverns) is TitansInCaverns.BANNED
        return Entry.NO_TITANS_UNDERGROUND if banned else Entry.ALLOWED
    if region is Region.SMALL_TUNNEL:
        fits = fits_small_tunnel(model, skimmer)
        because("tunnels:environement.2")
        cite_kind_of_model(model, skimmer)
        return Entry.ALLOWED if fits else Entry.TUNNEL_TOO_SMALL
    if region is Region.LARGE_TUNNEL:
        because("tunnels:environement.3")
        cite_kind_of_model(model, skimmer)
        if model is Model.OTHER:
            presume("tunnels:environement.3/unlisted-models")
        return Entry.ALLOWED
    if region is Region.CAVERN:
        because("tunnels:environement.4")
        cite_kind_of_model(model, skimmer=False)
    else:
        because("tunnels:environement.8")
    return Entry.ALLOWED


@rule("tunnels:regles-d-environnement.4", "tunnels:environement.8")
def stopped_by_collapse(collapsed: bool, burrows: bool) -> bool:
    """No move leads past the spot where a tunnel has come down."""
    if collapsed and burrows and reading(BurrowersAtCollapse) is BurrowersAtCollapse.DIG_THROUGH:
        because("tunnels:environement.8")
        return False
    because("tunnels:regles-d-environnement.4")
    return collapsed


@rule(
    "tunnels:environement.2",
    "tunnels:environement.3",
    "tunnels:environement.4",
    "tunnels:regles-d-environnement.4",
    "tunnels:regles-concernant-les-figurines.1",
    permits=[Entry.ALLOWED],
)
def may_pass(
    model: Model, width: Distance, skimmer: bool = False, burrows: bool = False, collapsed: bool = False
) -> Entry:
    """A model gets through an opening of this width if it may enter it and no collapse stops it."""
    if stopped_by_collapse(collapsed, burrows):
        because("tunnels:regles-d-environnement.4")
        return Entry.COLLAPSED
    digs = collapsed or (burrows and width < SMALL_TUNNEL_FROM)
    region = Region.ROCK if digs else region_of_width(width)
    return may_enter(model, region, skimmer, burrows)
