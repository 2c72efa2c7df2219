"""`kaladont explain` and `explore`: how long a page takes to write, and how large it is."""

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
