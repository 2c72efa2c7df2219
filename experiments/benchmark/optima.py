"""`kaladont optima`: every word's verdict, and the number of optimal chains."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from experiments.benchmark.timing import KALADONT, Row, race

# A data set, its overlap, and the seconds allowed. Overlap 3 needs branch and cut.
CASES = [("croatian", 2, 10), ("unixdict", 3, 10), ("google-10000", 3, 10)]


def rows(scratch: Path) -> Iterator[Row]:
    """Yield each measure. The tables of verdicts are written to the scratch folder."""
    from kaladont.words.datasets import find

    for name, overlap, target in CASES:
        if not find(name):
            print(f"Skipping {name}: run `kaladont data fetch {name}`.", file=sys.stderr)
            continue
        arguments = ["optima", name, "--overlap", str(overlap)]
        (run,) = race([*KALADONT, *arguments, "--json", "--csv", scratch / "verdicts"], rounds=1)
        undecided = json.loads(run.output)["undecided"]
        yield (
            f"`{' '.join(arguments)}`",
            f"{run.median:.2f} s, {run.megabytes:.0f} MB, {undecided:,} undecided",
            f"< {target} s, none undecided",
            run.median < target and not undecided,
        )
