# Each target does its own set-up. It needs Python 3.11 or later and a C compiler with OpenMP.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet

.PHONY: build demo test lint format bench clean

build: $(VENV)/.installed
	$(BIN)/python setup.py --quiet build_ext --inplace
	$(BIN)/python -m compileall -q src

demo: build
	$(BIN)/python examples/demo.py

test: build $(VENV)/.group-test
	$(BIN)/python -m pytest --quiet --numprocesses auto $(ARGS)

lint: $(VENV)/.installed $(VENV)/.group-test $(VENV)/.group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

format: $(VENV)/.group-lint
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

bench: build $(VENV)/.group-bench
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf build dist src/*.egg-info
	find src -name '*.so' -delete

$(VENV)/.created:
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) 'pip>=25.1'
	touch $@

$(VENV)/.group-%: pyproject.toml | $(VENV)/.created
	$(INSTALL) --group $*
	touch $@

$(VENV)/.installed: $(VENV)/.group-build
	HAYRAKE_BUILD_LATER=1 $(INSTALL) --editable .
	touch $@
