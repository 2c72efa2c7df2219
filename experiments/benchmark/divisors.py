"""The longest path in the divisor graph, for each size up to 300, in one process."""

import sys
from collections.abc import Iterator
from pathlib import Path

from experiments.benchmark.timing import Row, race

SCRIPT = """
from kaladont import Question, generate, solve
path = Question(undirected=True, simple=True)
results = (solve(generate("divisors", size), question=path) for size in range(2, 301))
print(sum(result.status == "optimal" for result in results))
"""


def rows(scratch: Path) -> Iterator[Row]:
    """Yield how many sizes are proved. `solve` checks every proof."""
    (run,) = race([sys.executable, "-c", SCRIPT], rounds=1)
    result = f"{int(run.output)} proved in {run.median:.0f} s"
    yield "`divisors`, each size from 2 to 300", result, "299 proved", int(run.output) == 299
