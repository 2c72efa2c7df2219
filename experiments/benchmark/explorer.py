"""`kaladont explain` and `explore`: the time and size of a page. And `stats`: bridges of a star."""

from collections.abc import Iterator
from pathlib import Path

from experiments.benchmark.timing import KALADONT, Row, race
from kaladont.tables.datasets import find

# Each command, and the targets in seconds and megabytes.
PAGES = [
    (["explain", "croatian" if find("croatian") else "english"], 10, 0.1),
    (["explore", "croatian-counts"], 5, 0.5),
    (["explore", "wordfreq:en", "--overlap", "5"], 20, 8),  # over 100,000 keys
]
_LEAVES = 200_000  # a depth-first search that rescans the centre would take minutes


def rows(scratch: Path) -> Iterator[Row]:
    """Yield each measure. Pages are written to the scratch folder."""
    page = scratch / "page.html"
    for command, seconds, megabytes in PAGES:
        (timing,) = race([*KALADONT, *command, "--output", page], rounds=1)
        size = page.stat().st_size / 1e6
        yield (
            f"`{' '.join(command)}`",
            f"{timing.median:.1f} s, {size:.1f} MB",
            f"< {seconds} s, < {megabytes} MB",
            timing.median < seconds and size < megabytes,
        )

    star = scratch / "star.csv"
    star.write_text("source,target\n" + "".join(f"0,{leaf + 1}\n" for leaf in range(_LEAVES)))
    (timing,) = race([*KALADONT, "stats", star, "--table", "bridges"], rounds=1)
    name = f"bridges of a star of {_LEAVES:,} edges"
    yield name, f"{timing.median:.1f} s", "< 5 s", timing.median < 5
