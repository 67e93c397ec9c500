# Each target sets up what it needs, in .venv. Only Python 3.11 or later has to be there.

PYTHON ?= python3
PIP = .venv/bin/python -m pip --quiet --disable-pip-version-check
PYTEST = .venv/bin/python -m pytest --numprocesses 2 --dist worksteal

.PHONY: bootstrap test test-slow test-all lint benchmark scaling clean

bootstrap: .venv/has-toolchain
	@.venv/bin/python -m flang_bootstrap

test: .venv/has-dev-tools
	$(PYTEST) -m "not slow"

test-slow: .venv/has-dev-tools
	$(PYTEST) -m slow

test-all: .venv/has-dev-tools
	$(PYTEST)

lint: .venv/has-dev-tools
	.venv/bin/python -m ruff check
	.venv/bin/python -m ruff format --check
	.venv/bin/python -m mypy

benchmark: .venv/has-toolchain
	@.venv/bin/python scripts/benchmark.py

scaling: .venv/has-toolchain
	@PYTHONPATH=tests .venv/bin/python scripts/scaling.py

clean:
	rm -rf build dist .mypy_cache .pytest_cache .ruff_cache

# A stamp is written last, so an interrupted set-up is done again.
.venv/has-toolchain: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "flang needs Python 3.11 or later. Name one: make PYTHON=python3.11" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(PIP) install --editable .
	@touch $@

.venv/has-dev-tools: .venv/has-toolchain
	$(PIP) install --editable '.[dev]'
	@touch $@
