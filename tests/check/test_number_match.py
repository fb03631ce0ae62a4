import pytest

from aswritten.check.translations.number_match import disagreement, figures_in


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
        ("de: 2 gegen 2", "en: 2 against all"),
    ],
)
def test_other_figures_disagree(one, other):
    assert not agree(one, other)
