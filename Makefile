# Every target sets up what it needs, from Python 3.11+ alone.
PYTHON ?= python3
UV := .tools/bin/uv
# --inexact keeps whatever else is installed, such as your own skills.
SYNC := $(UV) sync --quiet --locked --inexact --compile-bytecode --python $(PYTHON)

.PHONY: demo install test lint format messages dev

demo: install
	.venv/bin/deskhand demo $(ARGS)

install: $(UV)
	$(SYNC) --no-dev

test: dev
	.venv/bin/pytest -n auto --maxprocesses 4 $(ARGS)

lint: dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

format: dev
	.venv/bin/ruff check --fix .
	.venv/bin/ruff format .

messages: dev
	.venv/bin/python scripts/extract_messages.py

dev: $(UV)
	$(SYNC) --all-extras

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Deskhand needs Python 3.11 or later. Name it with PYTHON=...")'
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
