# Each target sets up .venv on first use. PYTHON picks the interpreter (3.11 or later).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Only `make lint` needs Node.
BIOME := npx --yes @biomejs/biome@2.6.9

.PHONY: site test slow lint soak bench bytecode messages

site: $(VENV)/.toolkit
	$(BIN)/aswritten site

test: $(VENV)/.dev bytecode
	$(BIN)/python -m pytest --quiet --numprocesses auto --dist worksteal

slow: $(VENV)/.dev bytecode
	$(BIN)/python -m pytest --quiet --numprocesses auto --dist worksteal -m 'slow and not soak'

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIOME) lint --error-on-warnings

soak: $(VENV)/.peers
	PYTHONPATH=tests $(BIN)/python -m random_programs.soak
	$(BIN)/python -m pytest --quiet --numprocesses auto -m soak -rP
	$(BIN)/aswritten mutate

messages: $(VENV)/.toolkit
	$(BIN)/python tools/update_catalogues.py $(NEW)

bench: $(VENV)/.peers bytecode
	$(BIN)/python -m benchmarks $(ONLY)

# An installed package has its bytecode. Without it, each process that a test starts would compile again.
bytecode: $(VENV)/.toolkit
	$(BIN)/python -m compileall -q -x starter src/aswritten

$(VENV)/.toolkit: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.toolkit
	$(INSTALL) --editable '.[dev]'
	touch $@

$(VENV)/.peers: $(VENV)/.dev
	$(INSTALL) --editable '.[peers]'
	touch $@
