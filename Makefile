PYTHON ?= python3
BIN := .venv/bin
# Other people's data for the Judge's and the grader's benchmarks; see docs/measurements.md.
PUBLIC ?=

.PHONY: run usb test test-fast test-outside test-usb test-newest test-windows check snapshots screenshots bench test-live intents judge-weights fuzz

run: .venv/.app
	@$(BIN)/escola $(ARGS)

usb: .venv/.usb
	@$(BIN)/escola usb "$(or $(TO),escola-usb)" $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

test-fast: .venv/.dev
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

test-outside: .venv/.dev
	.ci/outside $(ARGS)

test-usb: .venv/.dev
	.ci/usb $(ARGS)

test-newest:
	.ci/newest $(ARGS)

test-windows: .venv/.dev
	.ci/windows -rfEs $(ARGS)
	$(if $(ARGS),,.ci/usb)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/mypy --platform darwin
	$(BIN)/lint-imports
	$(BIN)/escola course check python
	$(BIN)/escola course check javascript

snapshots: .venv/.dev
	$(BIN)/pytest tests/ui --snapshot-update

screenshots: .venv/.dev
	$(BIN)/python -m tests.screenshots

bench: .venv/.dev
	$(if $(PUBLIC),$(BIN)/pip install --quiet --disable-pip-version-check 'copydetect==0.5.*')
	$(BIN)/python -m tests.benchmarks $(if $(PUBLIC),--public "$(PUBLIC)") $(ARGS)

test-live: .venv/.dev
	$(BIN)/python -m tests.live.run $(ARGS)

intents: .venv/.dev
	$(BIN)/pip install --quiet --disable-pip-version-check 'scikit-learn>=1.5,<2'
	OMP_NUM_THREADS=1 $(BIN)/python -m tests.intents.train

judge-weights: .venv/.dev
	$(BIN)/pip install --quiet --disable-pip-version-check 'scikit-learn>=1.5,<2' 'lightgbm>=4.5,<5'
	OMP_NUM_THREADS=1 $(BIN)/python -m tests.judge.train

fuzz: .venv/.dev
	HYPOTHESIS_PROFILE=long $(BIN)/pytest -n auto -m hypothesis $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Escola needs Python 3.11 or later. Try: make run PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/pip
	@echo "Installing Escola in .venv (only this once)..."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q escola_tui
	@touch $@

.venv/.usb: pyproject.toml | $(BIN)/pip
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[usb]'
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.app
