"""The numbers on a model's profile, the dice and the tape measure."""

from fractions import Fraction
from typing import Annotated

from annotated_types import Ge, Interval, Unit

from aswritten import Dice

Characteristic = Annotated[int, Interval(ge=1, le=10)]
Strength = Characteristic
Toughness = Characteristic
WeaponSkill = Characteristic
Initiative = Characteristic
Attacks = Characteristic
Wounds = Characteristic

Score = Annotated[int, Interval(ge=2, le=6), Unit("+")]
"""The least that a die must show: 4 stands for 4+."""

Count = Annotated[int, Ge(0)]
Models = Count
Inches = Annotated[Fraction, Ge(0), Unit("in")]

D6 = Annotated[int, Dice(1, 6)]
TwoD6 = Annotated[int, Dice(2, 6)]

HANDFUL = 20
"""The most dice that one step of a procedure takes. Any more are rolled in the next."""
