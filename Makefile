# Each target sets up .venv first if it has to.
PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test install

demo: install
	@$(BIN)/rst-from-scratch demo

test: install
	$(BIN)/python -m pytest

install: .venv/installed

.venv/installed: setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	@touch $@
