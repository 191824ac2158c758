PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint install

run: install
	$(BIN)/research-registry demo
	$(BIN)/research-registry serve $(SERVE)

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(TESTS)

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
	touch $@

.venv/.lint: .venv/.installed
	$(PIP) --editable '.[test,lint]'
	touch $@
