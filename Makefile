PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
SYSTEM := apt-get update -qq && apt-get install -y -qq --no-install-recommends

# Development packages are compiled only as they are used, so that must be kept.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint benchmark fuzz lock system

# Pass flags to the server as in: make run FLAGS="--host 0.0.0.0 --workers 2"
run: .venv/runtime
	$(BIN)/approxlab $(FLAGS)

test: system .venv/dev node_modules
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile $(FLAGS)

lint: system .venv/dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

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

# The tests drive a real browser and a real proxy.
system: export PATH := $(PATH):/usr/sbin
system:
	@missing=""; \
	command -v chromium >/dev/null || [ -n "$$CHROMIUM" ] || missing="chromium fonts-dejavu-core fonts-dejavu-extra"; \
	command -v nginx >/dev/null || missing="$$missing nginx-light"; \
	command -v npm >/dev/null || missing="$$missing npm"; \
	if [ -z "$$missing" ]; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then $(SYSTEM) $$missing >/dev/null; \
	else echo "Some programs are missing. On Debian, run: sudo apt-get install $$missing"; exit 1; fi

.venv/runtime: pyproject.toml requirements.lock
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
