"""`prove --smt` writes obligations that stand alone. `make soak` has cvc5 recheck them."""

import re
from collections import Counter
from pathlib import Path

import pytest
import z3
from support import aswritten

CLAIMS = Path(__file__).parent.parent / "prover/claims"


def written(folder, *files):
    aswritten("prove", *files, "--smt", folder, ASWRITTEN_CACHE=folder / "cache")
    return {file.name: file.read_text() for file in sorted(folder.glob("*.smt2"))}


def stated(text):
    return re.search(r"\(set-info :status (\w+)\)", text)[1]


def test_each_obligation_has_its_stated_answer_also_with_a_warm_cache(tmp_path):
    files = [CLAIMS / "machines.py", CLAIMS / "contracts.py"]
    cold = written(tmp_path, *files)
    for file in tmp_path.glob("*.smt2"):
        file.unlink()
    assert written(tmp_path, *files) == cold
    assert any(re.fullmatch(r"true_but_not_inductive\.\d+-found-invariant\.smt2", name) for name in cold)
    assert (stated(cold["capped.1-counterexample.smt2"]), stated(cold["uncapped.1-counterexample.smt2"])) == (
        "unsat",
        "sat",
    )
    for name, text in cold.items():
        solver = z3.Solver()
        solver.from_string(text)
        assert str(solver.check()) == stated(text), name


def cvc5_answer(text):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", "60000")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, re.sub(r"\(set-info .*", "", text), "obligation")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.split()[0]


@pytest.mark.soak
@pytest.mark.parametrize("subject", ["the bundled books", "the sample claims"])
def test_cvc5_agrees(tmp_path, subject):
    obligations = written(tmp_path, *(sorted(CLAIMS.glob("*.py")) if "sample" in subject else ()))
    answers = {name: cvc5_answer(text) for name, text in obligations.items()}
    left_open = [name for name, answer in answers.items() if answer == "unknown"]
    purposes = Counter(name.rpartition(".")[0].rpartition(".")[2].partition("-")[2] for name in answers)
    print(
        f"{len(answers)} obligations of {subject} {dict(purposes)}; cvc5 leaves open: {left_open or 'none'}"
    )
    assert len(answers) > 50
    assert [
        name for name, text in obligations.items() if answers[name] not in (stated(text), "unknown")
    ] == []
