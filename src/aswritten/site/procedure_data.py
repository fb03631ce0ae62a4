"""Describes a procedure in one language, which is all that the browser needs besides the terms."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from aswritten.authoring.declarations import Procedure, Rule, Step
from aswritten.authoring.shapes import RecordShape
from aswritten.conditions.conjuncts import conditions_of
from aswritten.conditions.wording import in_words
from aswritten.reference.addresses import link_name
from aswritten.reference.localised import LocalisedView
from aswritten.reference.phases import phase_field
from aswritten.site import form_data as data
from aswritten.site.export_procedure import ProcedureExport
from aswritten.site.export_terms import call_key
from aswritten.terms.layout import width


def procedure_data(
    view: LocalisedView,
    procedure: Procedure,
    exported: ProcedureExport,
    version: Callable[[Rule], str | None],
) -> data.Json:
    """Returns JSON like a rule's form. The steps share its rules, questions, paragraphs and notes."""
    contents, wording, shape = view.contents, view.wording(procedure), exported.terms.shape
    moves = [(step, exported.moves[step.short_name]) for step in procedure.moves]
    usual = dict(result for _, move in reversed(moves) for result in reversed(move.results[1:]))
    amendments = contents.amendments_for(procedure, *exported.called)
    # What an amendment may overturn in one step stays in the state, so every step names it.
    unfollowed = contents.overturning(procedure, *exported.called)

    def step_data(step: Step, states: int) -> data.Json:
        move, signature = exported.moves[step.short_name], step.signature
        choices = dict(islice(signature.parameters.items(), states, None))
        return {
            "name": step.short_name,
            "signature": {
                "title": wording.labels.step(step.short_name),
                "amendments": unfollowed,
                "facts": data.fields_data(wording, step.short_name, choices, signature.defaults),
            },
            "requires": [in_words(each, wording, states=states) for each in conditions_of(step.body)],
            "callResults": data.call_results(view, move, usual),
        }

    fields = shape.fields if isinstance(shape, RecordShape) else ()
    owners = [name for name, part in fields for _ in range(width(part))]
    phase = phase_field(exported.terms)
    return {
        "name": procedure.name,
        "title": view.title(procedure),
        "version": exported.version,
        "state": _unmarked(data.shape_data(wording, shape, procedure.short_name)),
        "fixed": [link_name(name) for name in exported.fixed],
        "fixedSlots": [at for at, name in enumerate(owners) if name in exported.fixed],
        "phase": phase and phase.position,
        "steps": [step_data(step, min(at, 1)) for at, step in enumerate(procedure.moves)],
        "rules": {
            call_key(each): data.rule_data(view, each, usual[each], version(each)) for each in exported.called
        },
        "questions": [data.question_data(view, procedure, each) for each in exported.questions],
        "amendments": {each.id: data.amendment_data(view, each, unfollowed) for each in amendments},
        "paragraphs": {
            id: data.paragraph_data(view, procedure, id)
            for _, move in moves
            for id, _ in move.data["paragraphs"]
        },
        "notes": {id: data.note_data(view, id) for _, move in moves for id, _ in move.data["presumed"]},
    }


def _unmarked(json: Any) -> Any:
    """A fact that the text omits counts in the step that is given it, and not again in the state."""
    if isinstance(json, list):
        return list(map(_unmarked, json))
    if isinstance(json, dict):
        return {key: _unmarked(value) for key, value in json.items() if key not in ("mark", "preset")}
    return json
