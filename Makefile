PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-lowest lint browser fonts firefox webkit node
.NOTPARALLEL:
# Tests start many processes, and each would compile all that it imports. Playwright's driver runs on Node.js.
unexport PYTHONDONTWRITEBYTECODE
export NODE_COMPILE_CACHE := $(CURDIR)/.venv/node-cache

# $(call apt,PACKAGES,ADVICE) installs Debian's packages, or stops and says what to install by hand.
apt = { echo "Installing $(1)." >&2; command -v apt-get >/dev/null && sudo=$$([ "$$(id -u)" = 0 ] || echo sudo) && \
	$$sudo apt-get update -q && $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $(1) || \
	{ echo "That failed. $(2), and run make again." >&2; exit 1; }; }

# Optimize a bundled page into vflow-out/.
demo: browser
	$(BIN)/vflow demo

test: .venv/installed-dev browser fonts firefox webkit node_modules/.package-lock.json
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2

# Every command, on the oldest version that pyproject.toml allows of each dependency.
LOWEST := .venv/lowest
test-lowest: .venv/installed-dev browser fonts
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable ".[cluster,mcp]"
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 tests/cli/every_command.py

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

FIND := from vflow_live.browser.chromium import find; print(find() or '')
LAUNCH := from playwright.sync_api import sync_playwright as s; p = s().start(); p.chromium.launch().close(); p.stop()

# An installed browser, else Playwright's if it downloads and starts, else Debian's.
browser: .venv/installed
	@found=$$($(BIN)/python -c "$(FIND)") || exit 1; \
	[ -n "$$found" ] || { $(BIN)/playwright install chromium && $(BIN)/python -c "$(LAUNCH)" 2>/dev/null; } || \
	$(call apt,chromium chromium-sandbox fonts-liberation,Install Chromium or Chrome or set VFLOW_CHROMIUM to one)

# The tests' pages wrap as Arial does. On Linux, Liberation Sans has its widths.
fonts:
	@[ "$$(uname)" != Linux ] || fc-match Arial 2>/dev/null | grep -Eq 'Liberation|Arial|Arimo' || \
	$(call apt,fontconfig fonts-liberation,Install the Liberation fonts)

# The exported snippets are tested in a stock Firefox too.
firefox:
	@command -v firefox-esr >/dev/null || command -v firefox >/dev/null || \
	$(call apt,firefox-esr,Install Firefox so that the command firefox starts it)

# And in WebKit, which iPhones run. It needs a screen, and Xvfb is one.
webkit:
	@command -v WebKitWebDriver >/dev/null && command -v Xvfb >/dev/null || \
	$(call apt,webkit2gtk-driver xvfb,Install WebKitGTK with its WebKitWebDriver and Xvfb)

node:
	@command -v npm >/dev/null || $(call apt,nodejs npm,Install Node.js 18.18 or later with npm)

$(BIN)/pip:
	@$(PYTHON) -c "import ensurepip" 2>/dev/null || \
	$(call apt,python3 python3-venv ca-certificates,Install Python 3.11 or later with its venv module)
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Python 3.11 or later is needed. Name one: make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[dev]"
	@touch $@ .venv/installed

# The linters, and what tests run: axe-core, the GrowthBook and PostHog SDKs, compilers and minifiers.
node_modules/.package-lock.json: package.json package-lock.json | node
	npm ci --include=dev --no-audit --no-fund
