PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

TOO_OLD := Cardhall needs Python 3.11 or later, not %s. Name another with: make PYTHON=python3.12

# The rules, the poker tools, logs and matches: tests that start no server and few processes.
QUICK := tests/core tests/poker tests/euchre tests/hearts tests/solver/test_icm.py \
	tests/games/test_holdem.py tests/games/test_kariba.py tests/games/test_leduc.py \
	tests/records/test_log.py tests/records/test_sites.py tests/arena/test_match.py

.PHONY: demo test quick test-slow lint docs bench

demo: .venv/has-core
	$(BIN)/cardhall match holdem examples/mybot.py call --seed 7

test: .venv/has-dev
	$(BIN)/python -m pytest -n auto

quick: .venv/has-dev
	$(BIN)/python -m pytest -n auto $(QUICK)

test-slow: .venv/has-dev
	$(BIN)/python -m pytest -n auto -m slow --timeout 0

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/has-dev
	$(BIN)/python -m sphinx --quiet --fail-on-warning docs site

bench: .venv/has-bench
	$(BIN)/python benchmarks/run.py $(ONLY)

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('$(TOO_OLD)' % sys.version.split()[0])"
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-core: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/has-%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
