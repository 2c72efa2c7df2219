"""Print the tables of docs/performance.md: `make benchmark`, or python -m experiments.benchmark.

Name some of the `PARTS` to run only those.
"""

import compileall
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import kaladont

# A child's peak memory starts from its parent's. `ladders` makes this process large, so it is last.
PARTS = (
    "chains",
    "hard",
    "fhcp",
    "divisors",
    "side",
    "ilp",
    "covers",
    "games",
    "optima",
    "explorer",
    "reading",
    "ladders",
)

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part named {min(unknown)}. Choose from {', '.join(PARTS)}.")
compileall.compile_dir(Path(kaladont.__file__).parent, quiet=1)  # as any installer does
for part in sys.argv[1:] or PARTS:
    print(f"\n{part}\n\n| measure | result | target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        rows = import_module(f"experiments.benchmark.{part}").rows(Path(scratch))
        for measure, result, target, met in rows:
            print(f"| {measure} | {result} | {target}{'' if met else ' **missed**'} |", flush=True)
