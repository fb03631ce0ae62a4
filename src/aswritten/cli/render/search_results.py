"""Shows what `cite` found: each paragraph, what it leaves open, and commands to go on with."""

import textwrap
from collections.abc import Sequence

from aswritten.ask.cite import Citation, in_language
from aswritten.ask.parse.to_command import ask_words
from aswritten.ask.suggest_example import Lead, Leads
from aswritten.cli.render.paragraph import Paragraphs
from aswritten.cli.screen import Screen
from aswritten.i18n.messages import Messages
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import stand_in
from aswritten.project.scan_rules import Declared

_COMMANDS = 3


def show_found(
    screen: Screen, catalogue: Catalogue, say: Messages, found: Sequence[Citation], query: str
) -> None:
    """The runners-up are kept short, so that the best match does not scroll away."""
    findings = _Findings(screen, catalogue, say, query)
    best, *others = found
    findings.show_in_full(best, "[1] " if others else "")
    for number, citation in enumerate(others, 2):
        screen.gap()
        findings.show_briefly(citation, f"[{number}] ")
    if others:
        screen.gap()
        screen.line(
            say("`aswritten cite ID` shows a paragraph with all its rules, notes and links."), style="dim"
        )


class _Findings:
    def __init__(self, screen: Screen, catalogue: Catalogue, say: Messages, query: str) -> None:
        self._screen, self._library, self._say = screen, catalogue, say
        self._leads = Leads(catalogue, query)
        self._paragraphs = Paragraphs(catalogue, say)
        self._shown: set[Declared] = set()
        self._commands: list[list[str]] = []

    def show_in_full(self, citation: Citation, prefix: str) -> None:
        screen = self._screen
        self._show_paragraph(citation, prefix, with_readings=True)
        for note in citation.notes:
            screen.line(self._say.pair(self._say("Note"), note), indent=2, hang=2)
        found = self._leads.on(citation.id)
        if found:
            screen.line(
                self._say("To get a ruling, put your own facts into an example:"), indent=2, style="dim"
            )
        for lead in found[:_COMMANDS]:
            self._show_lead(lead)
        if rest := [lead.rule.name for lead in found[_COMMANDS:]]:
            screen.line(self._say.pair(self._say("More rules"), ", ".join(rest)), indent=2, hang=2)
        for other in self._paragraphs.citations(citation.see_also):
            gist = other.text or other.quote or other.heading
            screen.line(f"{self._say('See also')} {other.id}", indent=2, hang=2)
            screen.line(textwrap.shorten(gist, screen.width - 4, placeholder=" …"), indent=4, style="dim")

    def show_briefly(self, citation: Citation, prefix: str) -> None:
        self._show_paragraph(citation, prefix, with_readings=False)
        for lead in self._leads.on(citation.id)[:1]:
            self._show_lead(lead)

    def _show_paragraph(self, citation: Citation, prefix: str, *, with_readings: bool) -> None:
        self._paragraphs.show(self._screen, citation, prefix=prefix)
        for line in self._paragraphs.cautions((), self._library.unreviewed([citation.id])):
            self._screen.line(line, indent=2, style="red")
        if citation.no_rule and not citation.empty:
            self._screen.line(
                self._say.pair(self._say("No rule"), self._say.name_of(citation.no_rule)) + ".", indent=2
            )
        for question in self._library.citing("question", citation.id):
            if question not in self._shown:
                self._show_question(question, with_readings)

    def _show_question(self, question: Declared, with_readings: bool) -> None:
        screen, book, name = self._screen, self._library.books[question.book], question.short_name
        self._shown.add(question)
        ruling, wording = book.rulings.get(name), self._paragraphs.labels(book.id).question(name)
        screen.line(
            self._say.pair(self._say("Decided") if ruling else self._say("Open question"), wording),
            indent=2,
            hang=2,
        )

        def reading(member: str) -> str:
            return book.label("values", f"{name}.{member}", language=self._say.language) or stand_in(member)

        if ruling is None:
            for member in question.parts if with_readings else ():
                screen.line(f"• {reading(member)}", indent=4, hang=2)
            return
        who = self._say("Ruling by {by}, {date}", by=ruling.by, date=ruling.date.isoformat())
        screen.line(self._say.pair(who, reading(ruling.reading)), indent=4, hang=2, style="yellow")
        screen.line(
            self._say.pair(self._say("Why"), in_language(ruling.why, self._say.language, book) or ""),
            indent=4,
            hang=2,
        )

    def _show_lead(self, lead: Lead) -> None:
        rule = lead.rule
        title = self._paragraphs.labels(rule.book).rule(rule.short_name)
        words = ask_words(rule.name, lead.facts, yes_no=(self._say("yes"), self._say("no")))
        if words not in self._commands:
            self._commands.append(words)
            self._screen.line(self._say.pair(self._say("Rule"), title), indent=2, hang=2)
            self._screen.command(words, indent=4)
