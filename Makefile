PYTHON ?= python3
BIN := .venv/bin
LINKS := saguru/crawler saguru/pipelines saguru/extractors saguru/models

.PHONY: install demo test lint constraints

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@

demo: install
	$(BIN)/saguru demo

test: install
	$(BIN)/python -m pytest -n auto

lint: install $(LINKS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install --quiet -e ".[dev]"
	build/pins/bin/python -m pip freeze --exclude-editable > constraints.txt

# mypy, import-linter and editors do not follow pyproject.toml's package-dir.
$(LINKS):
	ln -s ../$(notdir $@) $@
