"""Which burrowers get through a stalagmite."""

from aswritten import assume, invariant, possible
from rules.tunnels.access import Model
from rules.tunnels.burrowing import Bore, Burrower, Crossing, digs_through_stalagmite, may_cross_stalagmite
from rules.tunnels.regions import Distance
from rules.tunnels.scenery import legal_stalagmite


@invariant
def a_hellbore_crosses_no_stalagmite(diameter: Distance, bore: Bore) -> bool:
    """A Hellbore digs through no stalagmite of a legal size."""
    return not (digs_through_stalagmite(Burrower.HELLBORE, diameter, bore) and legal_stalagmite(diameter))


@invariant
def thin_stalagmites_stop_every_named_burrower(burrower: Burrower, diameter: Distance, bore: Bore) -> bool:
    """No Termite, Mole or Hellbore digs through a stalagmite of 2 cm or less."""
    assume(burrower is not Burrower.OTHER)
    return diameter > 2 or not digs_through_stalagmite(burrower, diameter, bore)


@invariant
def a_thicker_stalagmite_is_never_harder_to_cross(
    model: Model,
    skimmer: bool,
    burrower: Burrower,
    diameter: Distance,
    thicker: Distance,
    bore: Bore,
    narrower: Bore,
) -> bool:
    """A thicker stalagmite or a narrower bore never takes away the permission to cross."""
    assume(thicker >= diameter and narrower <= bore)
    before = may_cross_stalagmite(model, skimmer, burrower, diameter, bore)
    after = may_cross_stalagmite(model, skimmer, burrower, thicker, narrower)
    return after is Crossing.ALLOWED or before is not Crossing.ALLOWED


@possible
def a_termite_can_cross_where_a_hellbore_cannot(
    diameter: Distance, termite_bore: Bore, hellbore_bore: Bore
) -> bool:
    """A Termite can dig through a stalagmite that stops the bigger Hellbore."""
    assume(legal_stalagmite(diameter))
    assume(2 <= termite_bore <= 6 <= hellbore_bore <= 10)
    termite = digs_through_stalagmite(Burrower.TERMITE, diameter, termite_bore)
    return termite and not digs_through_stalagmite(Burrower.HELLBORE, diameter, hellbore_bore)
