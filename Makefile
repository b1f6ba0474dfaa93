# Needs only Python 3.11 or later, and make. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check install --no-warn-conflicts
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)
# The tests start Python hundreds of times, and each start would compile dicecam again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo webcam image rehearse quick test lint

# Play a simulated game on the scoreboard. For example: make demo ARGS="fifty --no-open"
demo: .venv/installed
	$(BIN)/dicecam demo --web $(ARGS)

# Play with your own dice under this computer's webcam. For another camera: make webcam ARGS="--source webcam:1"
webcam: .venv/installed
	$(BIN)/dicecam serve --local $(ARGS)

# Make a card image for a Pi, on Linux. For example: make image BASE=raspios-lite.img.xz ARGS="--source URL"
OUT ?= dist/dicecam.img.xz
image:
	$(if $(BASE),,$(error Name Raspberry Pi OS Lite, as in: make image BASE=raspios-lite.img.xz))
	$(AS_ROOT) pi/install/make_image.sh $(ARGS) "$(patsubst ~/%,$(HOME)/%,$(BASE))" "$(OUT)"

# Boot a card in qemu and play through an evening, on Debian. For some scenes only: make rehearse ARGS="first-boot game"
rehearse: .venv/installed
	$(AS_ROOT) $(BIN)/python -B -m lab.rehearsal $(ARGS)

# The core tests of every package, in under a minute.
quick: .venv/installed-dev
	$(BIN)/python -m pytest --quiet @tests/quick.txt $(ARGS)

# For example: make test ARGS=tests/scoring
test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "dicecam needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	@touch $@

.venv/installed: pyproject.toml .venv/created
	@echo "Installing dicecam into .venv. This takes about a minute, once."
	$(PIP) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml tests/requirements-pi.txt .venv/created
	@echo "Installing dicecam and its test tools into .venv. This takes a minute or two, once."
	$(PIP) --editable ".[dev]"
	$(PIP) --no-deps --requirement tests/requirements-pi.txt
	@touch .venv/installed $@
