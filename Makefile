# Every target sets up what it needs in .venv. Only Python 3.11 or later, git and make must be there already.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lowest lint soak accuracy bench claims clean

demo: $(VENV)/has-moorline
	$(BIN)/moorline demo

test: $(VENV)/has-test
	$(BIN)/python -m pytest -q -n auto --maxprocesses 8 --timeout 600 $(ARGS)

# The tests, with each dependency at the lowest version that pyproject.toml allows.
lowest:
	.ci/lowest $(PYTHON) build/lowest $(ARGS)

lint: $(VENV)/has-lint
	.ci/lint $(BIN)

soak: $(VENV)/has-test
	SOAK_KILLS=200 SOAK_WRITES=5000 SOAK_ROUNDS=5 $(BIN)/python -m pytest -q -rP -n 2 tests/store/test_concurrency.py tests/store/test_crashes.py tests/store/test_store_files.py $(ARGS)

accuracy: $(VENV)/has-bench
	$(BIN)/python -m bench.accuracy $(ARGS)

bench: $(VENV)/has-bench
	$(BIN)/python -m bench $(if $(REPO),--repo "$(REPO)") $(if $(RETRIEVAL),--retrieval "$(RETRIEVAL)") $(ARGS)

# Moorline's memory of its own code.
claims: $(VENV)/has-moorline
	$(BIN)/moorline graph audit

clean:
	rm -rf $(VENV) build dist *.egg-info

$(VENV)/has-moorline: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	touch $@

$(VENV)/has-%: $(VENV)/has-moorline
	$(INSTALL) --editable ".[$*]"
	touch $@
