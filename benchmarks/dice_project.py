"""Makes a project of the rules in benchmarks/dice/, each with a citation."""

from pathlib import Path

DICE = Path(__file__).with_name("dice")


def write_project(root: Path, **modules: str) -> Path:
    files = {
        "specs/dice/book.toml": 'format = 1\ntitle = "Dice"\nlanguage = "en"\nlanguages = ["en"]\n',
        "specs/dice/index.toml": (
            'format = 1\n[[paragraph]]\nid = "rolls.1"\nheading = "Rolls"\nline = 1\n'
            f'words = 5\nsigns = 1\nfingerprint = "{1:020}"\n'
        ),
        "specs/dice/paragraphs.toml": '["rolls.1"]\nen = "Roll the dice."\n',
        "rules/dice/__init__.py": "",
    }
    for name, text in modules.items():
        files[f"rules/dice/{name}.py"] = text.replace("@rule()", '@rule("dice:rolls.1")')
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root
