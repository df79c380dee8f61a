PYTHON ?= python3
BIN := .venv/bin
LINKS := saguru/crawler saguru/pipelines saguru/extractors saguru/models

.PHONY: install demo test lint bench constraints

install: .venv/installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[$*]"
	touch $@

demo: install
	$(BIN)/saguru demo

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto

lint: .venv/installed-dev $(LINKS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

CORPUS ?= ../shared/corpus
bench: .venv/installed-bench
	$(BIN)/python benchmarks/speed.py $(CORPUS)

# Pins the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install --quiet -e ".[dev,bench]"
	build/pins/bin/python -m pip freeze --exclude-editable > constraints.txt

# mypy, import-linter and editors do not follow pyproject.toml's package-dir.
$(LINKS):
	ln -s ../$(notdir $@) $@
