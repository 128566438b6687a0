PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-quick test-systems lint bench docs editor

run: .venv/.has-arena
	$(BIN)/arena run tournaments/spring.yaml

# Three workers keep two cores busy while tests wait. Work stealing splits few files, so few fixtures are built twice.
test: .venv/.has-test
	$(BIN)/pytest --numprocesses 3 --dist worksteal

# About a minute, for use while working. tests/slow.txt says what it leaves out.
test-quick: .venv/.has-test
	$(BIN)/pytest --quick --numprocesses 3 --dist loadfile

# Windows under Wine, ARM under qemu and the container under podman. They are slow, and install a great deal.
test-systems: .venv/.has-test
	tests/systems/install
	CI=true $(BIN)/pytest --timeout 0 tests/systems/test_$(or $(ONLY),*).py

lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.has-test
	$(BIN)/python -m benchmarks $(ONLY)

# The command reference is made from the commands' help, and a test fails when the two differ.
docs: .venv/.has-arena
	$(BIN)/python docs/make_commands.py

# The workbench's editor is committed, so only a change to it needs npm.
BENCH := $(CURDIR)/arena/web/server/bench
editor:
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && cp $(BENCH)/editor/* "$$scratch" && cd "$$scratch" && \
	npm install --ignore-scripts --no-audit --no-fund && node build.mjs $(BENCH)/static

# Debian and Ubuntu ship Python without ensurepip. There, a pip from outside fills the environment.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Arena needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { $(PYTHON) -m venv --without-pip .venv && $(PYTHON) -m pip --python $(BIN)/python install pip; }

.venv/.has-arena: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
