import pytest

from aswritten.check.translations.number_match import disagreement, figures_in
from aswritten.project.conversions import Measure


def agree(one, other):
    (ours, first), (theirs, second) = one.split(": ", 1), other.split(": ", 1)
    forth = disagreement(figures_in(first, ours), figures_in(second, theirs))
    back = disagreement(figures_in(second, theirs), figures_in(first, ours))
    assert any(forth) == any(back)
    return not any(forth)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("de: Wirf 2W6.", "en: Roll 2D6."),
        ("de: ein W6", "fr: 1D6"),
        ("pl: 2k6", "en: 2d6"),
        ("de: 2,5 cm", "en: 2.5 cm"),
        ("de: 1.000 Punkte", "fr: 1 000 points"),
        ("en: 1,000 points", "de: 1000 Punkte"),
        ("de: −1 auf den Wurf", "en: -1 to the roll"),
        ("de: 1–3 Felder", "fr: de 1 à 3 cases"),
        ("de: ein 8-Punkte-Schlag", "en: a blow of 8 points"),
        ("de: bei 4+ und 2 Würfeln", "en: with 2 dice on 4+"),
        ("de: ½ Zoll", "en: 1/2 inch"),
        ("de: 3 Felder", "en: three squares"),
        ("en: both sides, twice", "fr: les deux camps, deux fois"),
        ("en: both move 2", "fr: les deux avancent de 2"),
        ("de: W6+2", "en: D6 + 2"),
        ("de: ≥ 3", "en: at least 3"),
        ("de: minus 1", "en: -1"),
        ("fr: au moins 3", "en: ≥ 3"),
        ("fr: au plus 3", "en: ≤ 3"),
        ("en: 2-1/2 or 1½ or 1/2", "de: 2,5 oder 1 1/2 oder 0,50"),
        ("ja: ＋1", "en: +1"),
    ],
)
def test_the_same_figures_agree(one, other):
    assert agree(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("de: 3 Felder", "en: 4 squares"),
        ("de: 3 Felder", "en: some squares"),
        ("de: drei Felder", "fr: quatre cases"),
        ("de: 3 Felder", "en: four squares"),
        ("de: 2W6", "en: 3D6"),
        ("de: 2W6", "en: 2D8"),
        ("de: 2W6", "en: D6"),
        ("de: +1", "en: -1"),
        ("de: +1", "en: 1"),
        ("de: Wurf minus 1", "en: roll plus 1"),
        ("fr: le jet moins 1", "en: the roll +1"),
        ("de: Malus -2", "en: penalty 2"),
        ("de: W6-1", "en: D6+1"),
        ("de: W6-1", "en: D6 1"),
        ("de: bei 4+", "en: on 4"),
        ("de: < 3", "en: > 3"),
        ("de: 2²", "en: 22"),
        ("de: 2,5", "en: 25"),
        ("de: 2 gegen 1/2", "en: 2 1/2"),
        ("de: 1 Feld", "en: every foot"),
        ("de: 2 gegen 2", "en: 2 against all"),
    ],
)
def test_other_figures_disagree(one, other):
    assert not agree(one, other)


@pytest.mark.parametrize(
    ("english", "french", "agrees"),
    [
        ("within 5 feet", "à 1,5 m", True),
        ("a 30-foot cone hits 9 frogs", "un cône de 9 mètres touche 9 grenouilles", True),
        ("5 by 10 ft.", "1,50 sur 3 m", True),
        ("range 25/100", "portée 7,5/30", True),
        ("within five feet", "à 1,50 m", True),
        ("within 5 ft", "à 1,5 m (5 pieds)", True),
        ("within 5 ft", "à 5 pieds", True),
        ("| Speed | 30 |", "| Vitesse | 9 |", True),
        ("2-1/2 by 2-1/2 ft.", "75 x 75 cm", True),
        ("every foot costs 1 extra foot", "30 cm coûtent 30 cm de plus", True),
        ("1/2 foot", "15 cm", True),
        ("5 feet", "1,50 m ou 30 cm", False),
        ("every foot", "40 cm", False),
        ("5 square feet", "1,5 m", False),
        ("5 feet", "5 cm", False),
        ("within 5 feet", "à 5 m", False),
        ("within 10 feet", "à 1,5 m", False),
        ("5 frogs", "1,5 m", False),
        ("roll a 10.", "faites 3.", False),
        ("within 5 ft", "à 1,5 m (10 pieds)", False),
        ("within 5 ft", "à 2 m (5 pieds)", False),
        ("+10 ft", "-3 m", False),
    ],
)
def test_a_declared_conversion_is_no_mismatch(english, french, agrees):
    conversions = [(Measure("5", "ft"), Measure("1.5", "m"))]
    assert (
        disagreement(figures_in(english, "en"), figures_in(french, "fr"), conversions) == ([], [])
    ) == agrees
