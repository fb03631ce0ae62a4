"""Thins out the mutants of large tables, whose rows are data that no book has an example for each of."""

import ast
import random
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path

from aswritten.light_dataclass import dataclass
from aswritten.mutate.affected_code import Statement
from aswritten.mutate.mutants import Mutant
from aswritten.problems import Place

LARGEST_WHOLE = 200
SAMPLE = 50


@dataclass(frozen=True)
class SampledTable:
    place: Place
    mutants: int
    left_out: int


def sampled(
    mutants: Sequence[Mutant], statements: Mapping[Path, Sequence[Statement]]
) -> tuple[list[Mutant], list[SampledTable]]:
    """Return the mutants to try, the same in each run, and the tables of which some are left out."""
    tables: dict[Hashable, list[Mutant]] = {}
    for each in mutants:
        if each.of_constant:
            file = each.place.file
            tables.setdefault((file, _table_of(statements[file][each.statement].node)), []).append(each)
    large = [table for table in tables.values() if len(table) > LARGEST_WHOLE]
    left_out = {each for table in large for each in random.Random(0).sample(table, len(table) - SAMPLE)}
    return [each for each in mutants if each not in left_out], [
        SampledTable(table[0].place, len(table), len(table) - SAMPLE) for table in large
    ]


def _table_of(node: ast.stmt) -> Hashable:
    """Constants such as `PIKE = Weapon(…)` that call the same class are the rows of one table."""
    if isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Call):
        return ast.unparse(node.value.func)
    return node
