"""A generated rulebook and its next edition, with the truth about what became of each rule.

Rules come from a dozen sentence patterns and a small vocabulary, so that unrelated ones look alike.
"""

import random
import re
from dataclasses import dataclass, replace

_UNITS = ("frog", "newt", "heron", "otter", "toad", "pike", "beetle", "duck", "eel", "snail", "swan", "vole")
_STATES = ("tired", "hidden", "muddy", "wounded", "hungry", "nimble", "startled", "sleeping")
_GROUNDS = ("reeds", "shallows", "lily pads", "deep water", "mud", "driftwood", "gravel", "rapids")
_ACTS = ("jump", "dive", "charge", "retreat", "rally", "forage", "hide", "splash", "rest")
_PATTERNS = (
    "A {state} {unit} may {act} up to {n} squares through {ground}.",
    "Roll {n} dice whenever a {unit} tries to {act} next to a {other}.",
    "No {unit} can {act} while it is {state}, unless it stands in {ground}.",
    "Each {unit} within {n} squares of a {state} {other} loses {m} points.",
    "After you {act}, place {n} markers on the nearest {ground}.",
    "If the {unit} is {state}, add +{m} to its roll to {act}.",
    "The owner of the {other} chooses which {unit} must {act} first.",
    "Crossing {ground} costs a {unit} {n} extra steps.",
    "At dusk every {state} {unit} recovers {m} points and may {act} again.",
    "A roll of {m} or less means that the {other} escapes into the {ground}.",
    "Remove a {unit} from play once it has {n} wounds.",
    "Two {state} pieces never share {ground} with a {other}.",
)
_RULES_PER_SECTION = 10


@dataclass(frozen=True)
class Rule:
    serial: int
    """Stays with the rule through editions."""
    text: str


Book = list[tuple[str, list[Rule]]]


def first_edition(size: int, seed: int = 1) -> Book:
    chance = random.Random(seed)
    rules = [Rule(serial, _text(chance)) for serial in range(size)]
    return [
        (_heading(chance), rules[at : at + _RULES_PER_SECTION]) for at in range(0, size, _RULES_PER_SECTION)
    ]


def next_edition(book: Book, seed: int = 2, reworded: float = 0.15) -> Book:
    """Besides the rewordings: 5% of rules are new, 3% go, 2% move, and some sections are new or renamed."""
    chance = random.Random(seed)
    serials = iter(range(1 + max(rule.serial for _, rules in book for rule in rules), 10**9))
    edition: Book = []
    moving = []
    for heading, rules in book:
        if chance.random() < 0.03:
            edition.append((_heading(chance), [Rule(next(serials), _text(chance)) for _ in range(3)]))
        kept = []
        for rule in rules:
            if chance.random() < 0.05:
                kept.append(Rule(next(serials), _text(chance)))
            if chance.random() < reworded:
                rule = replace(rule, text=_reword(rule.text, chance))
            if (fate := chance.random()) >= 0.03:
                (moving if fate < 0.05 else kept).append(rule)
        edition.append((_heading(chance) if chance.random() < 0.05 else heading, kept))
    for rule in moving:
        _, rules = chance.choice(edition)
        rules.insert(chance.randint(0, len(rules)), rule)
    return [section for section in edition if section[1]]


def rules_of(book: Book) -> list[Rule]:
    return [rule for _, rules in book for rule in rules]


def written(book: Book, *, mark: str = "## ", numbers: bool = True) -> str:
    """As Markdown, or with no mark as plain text."""
    parts = [f"{mark[1:]}Pond Raid".strip()]
    for section, (heading, rules) in enumerate(book, 1):
        parts.append(f"{mark}{section}. {heading}" if numbers else f"{mark}{heading}")
        parts += (f"{section}.{at} {rule.text}" if numbers else rule.text for at, rule in enumerate(rules, 1))
    return "\n\n".join(parts) + "\n"


def _heading(chance: random.Random) -> str:
    return f"The {chance.choice(_STATES)} {chance.choice(_UNITS)} in {chance.choice(_GROUNDS)}"


def _text(chance: random.Random) -> str:
    return " ".join(_sentence(chance) for _ in range(chance.randint(1, 4)))


def _sentence(chance: random.Random) -> str:
    return chance.choice(_PATTERNS).format(
        unit=chance.choice(_UNITS),
        other=chance.choice(_UNITS),
        state=chance.choice(_STATES),
        ground=chance.choice(_GROUNDS),
        act=chance.choice(_ACTS),
        n=chance.randint(2, 12),
        m=chance.randint(1, 5),
    )


def _reword(text: str, chance: random.Random) -> str:
    sentences, words = re.split(r"(?<=\.) ", text), text.split()
    kind = chance.randrange(6)
    if kind == 0 and re.search(r"\d", text):
        return re.sub(r"\d+", lambda figure: str(int(figure[0]) + 1), text, count=1)
    if kind == 1:
        return f"{text} {_sentence(chance)}"
    if kind in (2, 3) and len(sentences) > 2:
        sentences[chance.randrange(len(sentences))] = _sentence(chance) if kind == 2 else ""
        return " ".join(filter(None, sentences))
    for at in chance.sample(range(1, len(words) - 1), len(words) // 4 if kind == 4 else 1):
        words[at] = chance.choice(("also", "never", "always", "only", f"not {words[at]}"))
    return " ".join(words)
