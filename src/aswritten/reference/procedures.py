"""Lists a procedure's steps in a player's words, each with its facts, its conditions and its paragraphs."""

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Procedure, Rule, rule_of
from aswritten.compiler.presumptions import own_steps
from aswritten.compiler.steps import StepTerms, procedure_terms
from aswritten.conditions.conjuncts import end_condition
from aswritten.i18n.format_values import Formatter
from aswritten.light_dataclass import dataclass
from aswritten.reference.guarantees import Premises, condition_in_words, premises_of_step
from aswritten.reference.localised import LocalisedView


@dataclass(frozen=True)
class ListedStep:
    title: str
    premises: Premises
    paragraphs: list[str]
    """Those that its own marks name, or else all that the procedure cites."""
    rules: list[Rule]
    """Those that it calls itself."""


@dataclass(frozen=True)
class Outline:
    start: ListedStep
    steps: list[ListedStep]
    end: str | Rule | None
    """When the play is over: in words, or the rule that says so. It is None for a play with no end."""


def outline_of(procedure: Procedure, view: LocalisedView) -> Outline:
    """Raises UnsupportedError."""
    terms, wording = procedure_terms(procedure), view.wording(procedure)

    def listed(part: StepTerms, states: int) -> ListedStep:
        done = [step for _, step in own_steps(part.program.effects)]
        marked = [each.id for each in done if isinstance(each, Mark) and each.kind == "because"]
        rules = [each.rule for each in done if not isinstance(each, Mark) and each.rule]
        title, premises = premises_of_step(part.step.body, states, wording)
        return ListedStep(
            title, premises, list(dict.fromkeys(marked or part.step.cites)), list(dict.fromkeys(rules))
        )

    steps = [listed(each, 1) for each in terms.steps.values()]
    return Outline(listed(terms.start, 0), steps, _end(procedure, wording))


def _end(procedure: Procedure, wording: Formatter) -> str | Rule | None:
    if procedure.until is None or (rule := rule_of(procedure.until)):
        return procedure.until and rule
    return condition_in_words(end_condition(procedure.until), wording, states=1)
