# Each target sets up what it needs, in .venv. Only Python 3.11 or later has to be there, and
# `make quick` and `make bootstrap SEED=…` do without it. See docs/bootstrap.md.
#
# The user's variables reach the recipes through the environment, and so stay text.

PYTHON ?= python3
PIP = .venv/bin/python -m pip --quiet --disable-pip-version-check
PYTEST = .venv/bin/python -m pytest --numprocesses 2 --dist worksteal
PIPELINE = .venv/bin/python -m flang_bootstrap
FROM_SEED = MAKE='$(MAKE)' sh bootstrap/seed.sh

.PHONY: bootstrap quick compare diverse release verify-release install uninstall
.PHONY: test test-slow test-all lint bench benchmark ways-in library-growth scaling clean

bootstrap:
	@[ -n "$$SEED" ] || $(MAKE) -s .venv/has-toolchain
	@if [ -n "$$SEED" ]; then $(FROM_SEED) bootstrap; else $(PIPELINE); fi

quick:
	@$(FROM_SEED) quick

compare: .venv/has-toolchain
	@$(PIPELINE) compare "$$FILE"

diverse: .venv/has-toolchain
	@$(PIPELINE) diverse $$COMPILERS

release: .venv/has-toolchain
	@$(PIPELINE) release $$PLATFORMS

verify-release: .venv/has-toolchain
	@[ -n "$$TARBALL" ] || { echo "Name the tarball: make verify-release TARBALL=PATH" >&2; exit 1; }
	@$(PIPELINE) verify-release -- "$$TARBALL"

install uninstall: .venv/has-toolchain
	@$(PIPELINE) $@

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

bench: bootstrap .venv/has-toolchain
	@.venv/bin/python scripts/bench.py --chart build/bench.svg $$PROGRAMS

benchmark: .venv/has-toolchain
	@PYTHONPATH=tests .venv/bin/python scripts/benchmark.py

ways-in: bootstrap
	@PYTHONPATH=tests .venv/bin/python scripts/ways_in.py

library-growth: bootstrap
	@PYTHONPATH=tests .venv/bin/python scripts/library_growth.py

scaling: .venv/has-toolchain
	@PYTHONPATH=tests .venv/bin/python scripts/scaling.py

clean:
	rm -rf build dist .mypy_cache .pytest_cache .ruff_cache

# A stamp is written last, so an interrupted set-up is done again.
.venv/has-toolchain: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "flang needs Python 3.11 or later. Name one: make PYTHON=python3.11" >&2; exit 1; }
	@echo "setting up .venv"
	@$(PYTHON) -m venv .venv
	@$(PIP) install --editable .
	@touch $@

.venv/has-dev-tools: .venv/has-toolchain
	$(PIP) install --editable '.[dev]'
	@touch $@
