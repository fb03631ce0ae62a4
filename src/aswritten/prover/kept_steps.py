"""Keeps the terms of each step of a machine, so that an edit translates only the steps that can read it.

A step is kept only once its doubts are ruled out, and then without them.
"""

from fractions import Fraction
from importlib import import_module
from pathlib import Path

from aswritten.authoring.declarations import Machine, Rule
from aswritten.compiler.machine import System, Transition, compile_machine, system_of
from aswritten.prover.code_digest import Fingerprint, Fingerprints
from aswritten.prover.findings import settle_doubts
from aswritten.runtime.cache import Cache, digest
from aswritten.terms.evaluate import in_order
from aswritten.terms.terms import from_rows, to_rows


class Systems:
    """Compiles machines and settles their doubts. It is valid only while code and event stay the same."""

    def __init__(self, cache: Path | None, fingerprints: Fingerprints | None = None) -> None:
        self._cache, self._fingerprints = cache, fingerprints or Fingerprints()
        self._known: dict[Machine, System] = {}

    def of(self, machine: Machine) -> System:
        """Raises UnsupportedError."""
        if self._cache is None:
            return _settled(system_of(machine))
        if machine not in self._known:
            entries = [
                _Entry(Cache(self._cache), machine, at, fingerprint) if fingerprint else None
                for at, fingerprint in enumerate(self._fingerprints.of_steps(machine))
            ]
            kept = [entry.recall() if entry else None for entry in entries]
            system = self._known[machine] = _settled(compile_machine(machine, kept))
            for entry, old, new in zip(entries, kept, (system.start, *system.steps)):
                if entry and not old:
                    entry.keep(new)
        return self._known[machine]


def _settled(system: System) -> System:
    settle_doubts(system.start)
    for step in system.steps:
        settle_doubts(step, system.typed)
    return system


class _Entry:
    def __init__(self, cache: Cache, machine: Machine, position: int, fingerprint: Fingerprint) -> None:
        self._cache, self._live = cache, fingerprint.declarations
        # The solver unrolls loops and settles doubts, and the position is in the names of the variables.
        solver = import_module("aswritten.solver.z3_backend").VERSION
        self._key = digest("step", solver, str(position), fingerprint.digest)
        events = (each.module for each in self._live if isinstance(each, Rule) and each.replaces)
        self._slot = digest("step", str(machine.place), str(position), *events)

    def keep(self, step: Transition) -> None:
        facts = [term for terms in step.inputs.values() for term in terms]
        order = in_order(
            [step.domain, step.applies, step.fails, *step.result, *facts, *step.readings.values()]
        )
        at = {term: number for number, term in enumerate(order)}
        kept = (
            to_rows(order),
            {name: [at[each] for each in terms] for name, terms in step.inputs.items()},
            {question: at[each] for question, each in step.readings.items()},
            [at[each] for each in (step.domain, step.applies, step.fails, *step.result)],
            step.reaches,
        )
        self._cache.keep(self._key, kept, slot=self._slot, live=self._live)

    def recall(self) -> Transition | None:
        kept = self._cache.recall(self._key, slot=self._slot, classes=[Fraction], live=self._live)
        if kept is None:
            return None
        rows, inputs, readings, roots, reaches = kept
        terms = from_rows(rows)
        domain, applies, fails, *result = (terms[at] for at in roots)
        return Transition(
            inputs={name: [terms[at] for at in each] for name, each in inputs.items()},
            domain=domain,
            readings={question: terms[at] for question, at in readings.items()},
            applies=applies,
            fails=fails,
            result=result,
            reaches=reaches,
            doubts=(),
        )
