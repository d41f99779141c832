PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test lint chromium requirements

serve: .venv/installed
	$(BIN)/daxlab serve $(STUDY)

# Browser tests mostly wait, so four at a time suit two cores.
test: .venv/installed-for-tests chromium
	$(BIN)/pytest --numprocesses 4 --dist worksteal $(TESTS)

lint: .venv/installed-for-tests node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome check .
	npx tsc

chromium: .venv/installed-for-tests
	@if command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
	  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium chromium-headless-shell; \
	else $(BIN)/playwright install chromium; fi

# Pins the dependencies that pyproject.toml declares. Needs uv.
PIN := uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate --quiet \
  --custom-compile-command "make requirements"
requirements:
	$(PIN) --output-file requirements.txt
	$(PIN) --extra dev --constraints requirements.txt --output-file tests/requirements.txt

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/installed-for-tests: .venv/installed tests/requirements.txt
	$(BIN)/pip install --quiet --requirement tests/requirements.txt
	touch $@

node_modules: package.json package-lock.json
	npm ci --silent
	touch $@
