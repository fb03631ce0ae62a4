"""Presents what `cite` found: each paragraph, what it leaves open, and commands to go on with."""

from collections.abc import Sequence

from aswritten.ask.cite import Citation
from aswritten.ask.explain.blocks_of_text import GAP, Blocks, Command, Sentence, items
from aswritten.ask.explain.paragraph import Paragraphs, confirmation_in_words
from aswritten.ask.explain.to_command import ask_words, play_words
from aswritten.ask.notes import in_language
from aswritten.ask.suggest_example import Lead, Leads
from aswritten.i18n.summaries import summary_of
from aswritten.project.labels import stand_in
from aswritten.project.scan_rules import Declared

_COMMANDS = 3


def explain_found(paragraphs: Paragraphs, found: Sequence[Citation], query: str) -> Blocks:
    """Present the best match in full. The others are kept short, so that it does not scroll away."""
    if paragraphs.brief:
        for citation in found:
            yield from _paragraph(paragraphs, citation, "")
        return
    results, (best, *others) = _SearchResults(paragraphs, query), found
    yield from results.in_full(best, "[1] " if others else "")
    for number, citation in enumerate(others, 2):
        yield GAP
        yield from results.in_short(citation, f"[{number}] ")
    if others:
        hint = paragraphs.say("`aswritten cite ID` shows a paragraph with all its rules, notes and links.")
        yield from (GAP, Sentence(hint, "aside"))


def _paragraph(paragraphs: Paragraphs, citation: Citation, marker: str) -> Blocks:
    yield from paragraphs.paragraph(citation, marker)
    yield from items(paragraphs.cautions((), [citation.id] if citation.unreviewed else []), "alarming", 2)


class _SearchResults:
    """A question or a command is shown only under the first paragraph that has it."""

    def __init__(self, paragraphs: Paragraphs, query: str) -> None:
        self._paragraphs, self._say = paragraphs, paragraphs.say
        self._leads = Leads(paragraphs.catalogue, query)
        self._shown: list[object] = []

    def in_full(self, citation: Citation, marker: str) -> Blocks:
        say, leads = self._say, self._leads.on(citation.id)
        yield from self._with_questions(citation, marker, with_readings=True)
        presumed = {each["text"]: each for each in citation.presumptions}
        for text in citation.notes:
            note = presumed.get(text)
            yield from items([say.pair(say("Note"), f"{text} ({note['id']})" if note else text)], indent=2)
            if note and note["ruling"]:
                yield from items([confirmation_in_words(say, note["ruling"])], "doubtful", 4)
        if leads:
            yield Sentence(say("To get a ruling, put your own facts into an example:"), "aside", 2)
        yield from self._commands(leads[:_COMMANDS], described=True)
        if rest := [lead.rule.name for lead in leads[_COMMANDS:]]:
            yield from items([say.pair(say("More rules"), ", ".join(rest))], indent=2)
        yield from self._procedures(citation)
        if citation.references:
            yield from items([f"{say('See also')} {', '.join(citation.references)}"], "aside", 2)
        for other in self._paragraphs.citations(citation.see_also):
            yield from items([f"{say('See also')} {other.id}"], indent=2)
            yield Sentence(other.text or other.quote or other.heading, "aside", 4, "gist")

    def in_short(self, citation: Citation, marker: str) -> Blocks:
        yield from self._with_questions(citation, marker, with_readings=False)
        yield from self._commands(self._leads.on(citation.id)[:1])
        yield from self._procedures(citation)

    def _procedures(self, citation: Citation) -> Blocks:
        catalogue, say = self._paragraphs.catalogue, self._say
        for each in catalogue.citing("procedure", citation.id):
            if each not in self._shown:
                self._shown.append(each)
                title = self._paragraphs.labels(each.book).procedure(each.short_name)
                yield from items([say.pair(say("Step by step"), title)], indent=2)
                yield Command(play_words(each.name, {}, (), (), catalogue.event), 4)

    def _with_questions(self, citation: Citation, marker: str, *, with_readings: bool) -> Blocks:
        say = self._say
        yield from _paragraph(self._paragraphs, citation, marker)
        if citation.not_yet and not (citation.rules or citation.procedures):
            yield Sentence(f"{say('Not encoded yet')}.", "aside", 2)
        if citation.no_rule and not citation.empty:
            yield Sentence(say.pair(say("No rule"), f"{say.name_of(citation.no_rule)}."), indent=2)
        for question in self._paragraphs.catalogue.citing("question", citation.id):
            if question not in self._shown:
                self._shown.append(question)
                yield from self._question(question, with_readings)

    def _question(self, question: Declared, with_readings: bool) -> Blocks:
        say, labels, name = self._say, self._paragraphs.labels(question.book), question.short_name
        ruling = labels.book.rulings.get(name)
        state = say("Decided") if ruling else say("Open question")
        yield from items([say.pair(state, labels.question(name))], indent=2)

        def reading(member: str) -> str:
            return labels.book.label("values", f"{name}.{member}", language=say.language) or stand_in(member)

        if ruling:
            who = say("Ruling by {by}, {date}", by=ruling.by, date=ruling.date.isoformat())
            why = in_language(ruling.why, say.language, labels.book) or ""
            yield from items([say.pair(who, reading(ruling.reading))], "doubtful", 4)
            yield from items([say.pair(say("Why"), why)], indent=4)
        elif with_readings:
            yield from items(map(reading, question.parts), indent=4, marker="• ")

    def _commands(self, leads: Sequence[Lead], *, described: bool = False) -> Blocks:
        say, event = self._say, self._paragraphs.catalogue.event
        for lead in leads:
            words = ask_words(lead.rule.name, lead.facts, (), event, yes_no=(say("yes"), say("no")))
            if words not in self._shown:
                self._shown.append(words)
                rule, labels = lead.rule, self._paragraphs.labels(lead.rule.book)
                yield from items([say.pair(say("Rule"), labels.rule(rule.short_name))], indent=2)
                summary = summary_of(labels, say, rule.short_name, rule.summary, rule.parts)
                name = labels.example(lead.example)
                remarks = [summary, name and say.pair(say("For example"), name)] if described else []
                yield from items(filter(None, remarks), "aside", 4)
                yield Command(words, 4)
