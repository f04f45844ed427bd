# The first of these that gensim supports. Name another with: make PYTHON=/path/to/python
SUPPORTED = import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python -c '$(SUPPORTED)' 2>/dev/null && echo $$python && break; done)
BIN = .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/opinion demo

# Many tests start the command, which is quicker from bytecode. Workers that each start a thread for
# every core wait on each other.
test: .venv/installed-dev
	$(BIN)/python -m compileall -q cli.py corpora opinion recsys
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

# pip would compile on one core, and each library's own tests too.
.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable ".[dev,cluster,llm]"
	-$(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib
	touch $@ .venv/installed

$(BIN)/pip:
	@$(or $(PYTHON),false) -c '$(SUPPORTED)' || { \
		echo "opinion needs Python 3.11, 3.12 or 3.13. Install one, or name it with PYTHON=." >&2; exit 1; }
	$(PYTHON) -m venv .venv
