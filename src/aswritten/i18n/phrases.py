"""What `cite`, `ask` and `odds` say. Any other language than these three gets English."""

from aswritten.i18n.phrases_of_answers import PHRASES
from aswritten.i18n.phrases_of_refusals import REFUSALS
from aswritten.problems import Refusal, refusal

LANGUAGES = ("en", "de", "fr")
"""In the order of each phrase's wordings."""


def say(language: str, key: str, /, **values: object) -> str:
    return PHRASES[key][_position(language)].format(**values)


def refuse(language: str, key: str, /, **values: object) -> Refusal:
    cause, _, remedy = REFUSALS[key][_position(language)].partition(" // ")
    return refusal(cause.format(**values), remedy.format(**values).strip(" "))


def _position(language: str) -> int:
    code = language.replace("_", "-").partition("-")[0]
    return LANGUAGES.index(code) if code in LANGUAGES else 0
