"""Describes the search index. All knowledge of languages is in it, so that ranking needs no stemmer."""

from typing import TypedDict


class SearchIndex(TypedDict):
    ids: list[str]
    """A paragraph's number is its place in this list."""
    starts: list[int]
    """The first paragraph of each section, and then the number of paragraphs. Any heading starts one."""
    costs: list[int]
    """How unlikely each paragraph is to be meant, in hundredths of a natural logarithm."""
    names: dict[str, list[int]]
    """The paragraphs that a rule's number, a rule's name or a heading stands for, by `name_key`."""
    words: dict[str, list[int]]
    """The terms of each folded word. Inflections of one word share a term."""
    terms: list[list[int]]
    """For each term: the step to a paragraph that has it, its strength there in hundredths, and so on."""
    titles: list[list[int]]
    """For each heading: its range of sections, the cost that naming it refunds, and then its terms."""
    titled: list[list[int]]
    """For each term, the places in `titles` that have it."""
    labels: list[list[int]]
    """For each phrase in bold or heading within a table: its strength in hundredths, and then its terms."""
    labelled: list[list[int]]
    """For each term, the places in `labels` that have it."""
    bearers: list[list[int]]
    """For each label, the paragraphs that have it."""
    phrases: list[list[int]]
    """From the glossaries: the term of an entry's meaning, then the terms that spell one way to say it."""
    synonyms: dict[str, list[int]]
    """The terms that an everyday word may stand for, or two words that are joined by `_`."""
    short: dict[str, list[str]]
    """The words that each abbreviation stands for."""
    endings: list[list[str]]
    """Each ending of a word, and what it replaced."""
    irregular: dict[str, str]
    """The base of each form that no ending explains."""
    fillers: list[str]
    weak: list[str]
    spellings: dict[str, str]
