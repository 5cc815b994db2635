PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test quick lint install neural neural-packages

demo: install
	$(BIN)/wsdbatch demo

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile

quick: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not service"

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Its first job trains the quick tagger, which takes 15 to 40 minutes. Run it again to go on waiting.
neural: neural-packages
	$(BIN)/wsdbatch submit semeval2007 tagger --wait

neural-packages: install
	$(BIN)/python -m pip install --editable '.[neural]'

install: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@
