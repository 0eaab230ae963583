PYTHON ?= python3
HOMEWORKS ?= hw3 hw4 hw5
BIN := $(CURDIR)/.venv/bin
READY := .venv/installed
QUICK := tests/engine $(addprefix tests/,checks/test_checks.py checks/test_fairness.py widgets/test_game.py \
  widgets/test_studio.py widgets/test_contest.py tutor/test_lessons.py staff/test_confinement.py staff/test_course_files.py \
  staff/test_standings.py)
export PATH := $(BIN):$(PATH)
# The tests start hundreds of commands, and each would compile the kit again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: lab site test quick newer demo setup lint assignments proof

lab: setup  ## Open JupyterLab on the course
	$(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) $(LAB_OPTIONS)

site: $(READY)  ## Build the students' site in site/, and preview it. HOMEWORKS=hw3 leaves out the later ones
	$(BIN)/ruba site $(HOMEWORKS) --out site --serve

test: $(READY)
	$(BIN)/pytest -n 2 --dist loadscope --no-loadscope-reorder

quick: $(READY)  ## The tests that need no kernel, browser or nbgrader command
	$(BIN)/pytest -n 2 -k "not expert" $(QUICK)

newer: .venv-newer/installed  ## A Python 3.14, with which the tests also run the students' side

.venv-newer/installed: constraints.txt
	rm -rf .venv-newer
	python3.14 -m venv .venv-newer 2>/dev/null || \
	  "$$(command -v micromamba || command -v conda)" create --yes --quiet --prefix ./.venv-newer --channel conda-forge python=3.14 pip
	.venv-newer/bin/python -m pip install --quiet --no-compile --constraint constraints.txt anywidget ipykernel numpy pytest
	touch $@

demo: $(READY)  ## Grade a small generated class in demo/
	$(BIN)/python scripts/demo.py demo

setup: $(READY) gradebook.db  ## Install everything, and make this checkout a course folder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

assignments: $(READY)  ## Regenerate assignments/ after a change to solutions/
	$(BIN)/python scripts/generate.py

proof: $(READY)  ## Run the checks against every mutant, every sample answer down every path, and the slow tests
	RUBA_SWEEP=1 $(BIN)/pytest -n 2 --dist loadscope -m sweep

benchmark-%: $(READY)  ## Such as benchmark-grading. ONLY=versus runs one part of it
	PYTHONPATH=scripts $(BIN)/python benchmarks/$*.py $(ONLY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=python3.12')"
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable ".[site,canvas,test,lint]"
	touch $@

gradebook.db: | $(READY)
	$(BIN)/ruba init .
