"""Writes projects around one rule, `subject<tag>`, and second versions of them."""

import re

from random_programs.domains import all_facts
from random_programs.functions import write_rule
from random_programs.reference import FAILS, SHARED_RULES, Reference, all_readings
from random_programs.surroundings import write_surroundings

SHARED = "rules.pond.shared"
HEADER = f"from random_programs.vocabulary import *\nfrom {SHARED} import *\n"
MOST_INPUTS = 300
EDITS = {
    r"(?<![\w.])\d\b": ["0", "1", "2", "3", "4"],
    r" [<>]=? ": [" < ", " <= ", " > ", " >= "],
    r" [-+*] ": [" + ", " - ", " * "],
    r" (and|or) ": [" and ", " or "],
    r"\b(min|max)\(": ["min(", "max("],
    r"\b(True|False)\b": ["True", "False"],
    r"Trait\.[A-Z]+": ["Trait.FAST", "Trait.SWIFT", "Trait.CLOSE"],
    r"Cover\.[A-Z]+": ["Cover.NONE", "Cover.SOFT", "Cover.HARD"],
}


def write_project(random, tag, may_fail=0.15, with_dice=False):
    """The text of each module, by its name. Few rules fail or have one result, as those tell little."""
    lenient, surrounded = random.random() < may_fail, random.random() < (0.1 if with_dice else 0.3)
    while True:
        if surrounded:
            sources, _ = write_surroundings(random, tag, only_rules=True)
        else:
            text = write_rule(random, tag)
            if with_dice and not re.search(r"def subject.*(Die|Roll)", text):
                continue
            sources = {SHARED: _shared_rules_for(text), f"rules.pond.main{tag}": HEADER + text}
        subject = subject_of(sources)
        if len(all_facts(subject.parameters)) <= MOST_INPUTS:
            rulings = {subject.ruling(outcome) for _, outcome in cases_of(subject, sources)}
            if lenient or (len(rulings) > 1 and FAILS not in rulings):
                return sources


def _shared_rules_for(text):
    """Only those that the text needs, so that `mutate` does not spend its time on the others."""
    imports, *definitions = SHARED_RULES.split("\n\n\n")
    needed = text + "Edge" * ("within" in text)
    kept = [each for each in definitions if re.search(r"(?:def|class) (\w+)", each)[1] in needed]
    return "\n\n\n".join([imports, *kept]) + "\n"


def subject_of(sources):
    return next(each for name, each in Reference(sources).declared.items() if name.startswith("subject"))


def readings_in(sources):
    return all_readings("".join(text for name, text in sources.items() if name != SHARED))


def cases_of(rule, sources):
    return rule.cases(readings_in(sources))


def write_versions(random, tag):
    """A project, and the same project after one small edit. Both have all the shared rules."""
    while True:
        old = write_project(random, tag) | {SHARED: SHARED_RULES}
        spots = [
            (name, found.span(), each)
            for name, text in old.items()
            for pattern, replacements in EDITS.items()
            for found in re.finditer(pattern, text)
            for each in replacements
            if name != SHARED and each != found[0] and "import" not in text[found.end() :].partition("\n")[0]
        ]
        for name, (start, end), replacement in random.sample(spots, min(len(spots), 3)):
            new = old | {name: old[name][:start] + replacement + old[name][end:]}
            try:
                subject_of(new)
            except (SyntaxError, ValueError, TypeError, ZeroDivisionError):
                continue
            return old, new
