"""The battle of battle.py for Storm's exact engine. It prints the chance that the attacker wins."""

import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

import stormpy

size, commands = int(sys.argv[1]), []
for ours, theirs in product((1, 2, 3), (1, 2)):
    won = Counter(
        sum(a > d for a, d in zip(sorted(roll[:ours], reverse=True), sorted(roll[ours:], reverse=True)))
        for roll in product(range(6), repeat=ours + theirs)
    )
    moves = (f"{n}/{won.total()}:(a'=a-{min(ours, theirs) - k})&(d'=d-{k})" for k, n in won.items())
    commands.append(f"[] min(a,3)={ours} & min(d,2)={theirs} -> {' + '.join(moves)};")
with tempfile.TemporaryDirectory() as folder:
    file = Path(folder, "battle.prism")
    state = [f"{side} : [0..{size}] init {size};" for side in "ad"]
    file.write_text("\n".join(["dtmc", "module battle", *state, *commands, "endmodule"]))
    program = stormpy.parse_prism_program(str(file))
question = stormpy.parse_property("P=? [F d=0]", program)
model = stormpy.build_model[stormpy.Rational](program, [question])
print(stormpy.model_checking(model, question).get_value(model.initial_states[0]))
