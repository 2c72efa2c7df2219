PYTHON ?= python3
BIN := .venv/bin
# A study is experiments/NAME.toml or experiments/NAME.py, with its finding in NAME.md.jinja.
STUDIES := $(patsubst experiments/%.md.jinja,%,$(wildcard experiments/*.md.jinja))

# OR-Tools has wheels for these only. With any other Python, pip would start compiling numpy.
SUPPORTED := 3.11 3.12 3.13 3.14
LOWEST := .venv/lowest
# Local search is slow until numba has compiled it once, and short runs would end before that.
COMPILE := $(BIN)/python -c 'from kaladont.strategies.local_search import prepare; prepare()'

.PHONY: run test test-lowest lint docs serve-docs benchmark results notebooks check-notebooks rerun-notebooks
# Studies are timed, so no two may run at once.
.NOTPARALLEL:

run: .venv/installed-core
	$(BIN)/kaladont reproduce

test: .venv/installed-dev
	$(COMPILE)
	$(BIN)/pytest -q -n auto --dist worksteal

# The tests again, in a fresh environment with each dependency at its lower bound in pyproject.toml.
# Old releases have wheels for old Pythons only, so give it the oldest: PYTHON=python3.11.
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	sed -n '/^dependencies = /,/^]/s/^ *"\([^>]*\)>=\([^,";]*\).*/\1==\2/p' pyproject.toml \
	    > $(LOWEST)/bounds.txt
	$(LOWEST)/bin/python -m pip install -q -c $(LOWEST)/bounds.txt -e ".[dev]"
	$(LOWEST)/bin/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The manual as a site, in site/. A broken link or a bad docstring fails the build.
docs: .venv/installed-docs
	$(BIN)/mkdocs build --strict

serve-docs: .venv/installed-docs
	$(BIN)/mkdocs serve

# PARTS="chains hard" runs only those.
benchmark: .venv/installed-core
	$(BIN)/python -m experiments.benchmark $(PARTS)

# Each study runs afresh in .drafts/, and replaces its old results only once it has finished. After
# an interruption, `make results` goes on where it stopped. STUDIES="ilp games" runs only those.
results: $(STUDIES:%=.drafts/%.done) | .venv/installed-core
	$(BIN)/python -m experiments.findings
	rm -f $^
	-rmdir .drafts

KEEP_DRAFT = mkdir -p results && rm -rf results/$* && mv .drafts/$* results/ && touch $@

.drafts/%.done: experiments/%.toml | .venv/installed-core
	$(COMPILE)
	$(BIN)/kaladont experiment run $< --output .drafts/$*
	$(BIN)/kaladont experiment report .drafts/$*
	$(KEEP_DRAFT)

.drafts/%.done: experiments/%.py | .venv/installed-core
	mkdir -p .drafts/$*
	$(BIN)/python -m experiments.$* .drafts/$*
	$(KEEP_DRAFT)

notebooks: .venv/installed-notebooks
	$(BIN)/jupyter lab notebooks

check-notebooks: .venv/installed-dev
	$(BIN)/jupyter execute notebooks/*.ipynb

rerun-notebooks: .venv/installed-notebooks
	$(BIN)/jupyter nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False \
	    notebooks/*.ipynb

$(BIN)/python:
	@version=$$($(PYTHON) -c 'import sys; print("%d.%d" % sys.version_info[:2])') && \
	case " $(SUPPORTED) " in *" $$version "*) ;; *) \
	    echo "kaladont needs one of Python $(SUPPORTED), but $(PYTHON) is $$version." \
	        "Name another, as in: make run PYTHON=python3.13" >&2; exit 1;; esac
	$(PYTHON) -m venv .venv

# One stamp for each extra of pyproject.toml; "core" is the package alone.
.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e ".$(if $(filter core,$*),,[$*])"
	$(BIN)/python -m compileall -q kaladont
	touch $@
