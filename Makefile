PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test test-live lint install

run: install
	$(BIN)/research-registry demo
	$(BIN)/research-registry serve $(SERVE)

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(TESTS)

# Asks the real sources, at their limits, which takes a few minutes. LIVE_SETTINGS=tests.settings asks the stand-in.
LIVE_SETTINGS ?= tests.live.settings
test-live: install
	REGISTRY_TEST_OUTSIDE=1 $(BIN)/pytest --ds $(LIVE_SETTINGS) --verbose tests/live

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	REGISTRY_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports

# The test tools come with the first install, so that `make test` then needs no network.
install: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(PIP) --editable '.[test]'
	$(BIN)/python -m compileall -q ledger registry registry_common retrieval
	touch $@

.venv/.lint: .venv/.installed
	$(PIP) --editable '.[test,lint]'
	touch $@
