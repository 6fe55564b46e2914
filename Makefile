PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
SYSTEM := apt-get update -qq && apt-get install -y -qq --no-install-recommends
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
OPENAPI := $(BIN)/python -c "import json; from approxlab.web.app import create_app; print(json.dumps(create_app().openapi()))"

# Development packages are compiled only as they are used, so that must be kept.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint types benchmark fuzz lock system

# Pass flags to the server as in: make run FLAGS="--host 0.0.0.0 --workers 2"
run: .venv/runtime
	$(BIN)/approxlab $(FLAGS)

# What needs a missing program is left out, and named at the end. With STRICT=1 it fails instead.
test: system .venv/dev
	$(if $(STRICT),,! command -v npm >/dev/null ||) { $(MAKE) --silent node_modules && npm test --silent; }
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile $(if $(STRICT),,--skip-missing) $(FLAGS)
	@command -v npm >/dev/null || echo "The page's own tests were left out too. They need npm, which comes with node."

lint: system .venv/dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(OPENAPI) | npm run --silent types -- --check
	npm run --silent check

# The page's types for the API's messages. Run it after changing a request or a reply.
types: .venv/dev node_modules
	$(OPENAPI) | npm run --silent types

# As in: make benchmark NAME=tables FLAGS=titanium.csv
NAME ?= peers
benchmark: .venv/benchmarks
	$(BIN)/python -m benchmarks.$(NAME) $(FLAGS)

fuzz: .venv/fuzzing
	$(BIN)/python -m benchmarks.fuzz $(FLAGS)

lock: .venv/dev
	$(PIP) uv
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate pyproject.toml -o requirements.lock
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --group dev -c requirements.lock -o requirements-dev.lock

# The tests drive real browsers and a real proxy, and compile the C export. They also compare our reading of formulas
# with Octave and LibreOffice, which are large, so only STRICT=1 installs those two.
system: export PATH := $(PATH):/usr/sbin
system:
	@missing=""; \
	command -v chromium >/dev/null || [ -n "$$CHROMIUM" ] || missing="chromium fonts-dejavu-core fonts-dejavu-extra"; \
	command -v firefox-esr >/dev/null || command -v firefox >/dev/null || [ -n "$$FIREFOX" ] || missing="$$missing firefox-esr"; \
	command -v nginx >/dev/null || missing="$$missing nginx-light"; \
	command -v gcc >/dev/null || missing="$$missing gcc libc6-dev"; \
	command -v npm >/dev/null || missing="$$missing npm"; \
	[ -z "$(STRICT)" ] || command -v octave-cli >/dev/null || missing="$$missing octave"; \
	[ -z "$(STRICT)" ] || command -v soffice >/dev/null || missing="$$missing libreoffice-calc-nogui"; \
	[ -z "$$missing" ] || { [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null && $(SYSTEM) $$missing >/dev/null; } || { \
		echo "Some programs are missing. On Debian, run: sudo apt-get install $$missing"; [ -z "$(STRICT)" ]; }

.venv/runtime: pyproject.toml requirements.lock
	@$(PYTHON) $(IS_NEW_ENOUGH) || { \
		echo "approxlab needs Python 3.11 or later, and $(PYTHON) is not that. Name another, as in: make run PYTHON=python3.12"; \
		exit 1; }
	@$(BIN)/python $(IS_NEW_ENOUGH) 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(PYTHON) -m venv .venv
	$(PIP) -r requirements.lock
	$(PIP) --no-deps --editable .
	touch $@

.venv/dev: .venv/runtime requirements-dev.lock
	$(PIP) --no-compile -r requirements-dev.lock
	touch $@

.venv/torch .venv/benchmarks .venv/fuzzing: .venv/dev
	$(PIP) --no-compile --constraint requirements.lock --group $(@F)
	touch $@

node_modules: package-lock.json
	npm ci --silent
	touch $@
