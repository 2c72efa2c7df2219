"""`kaladont solve` on the families of hard instances, beside the CP-SAT model in peer.py."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from experiments.benchmark.timing import KALADONT, Command, Row, Timing, race

PEER = [sys.executable, Path(__file__).with_name("peer.py")]
PATH = ("--undirected", "--simple")


class Case(NamedTuple):
    """An instance with seed 1, its question, and the best value known."""

    family: str
    size: int
    best: int
    options: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"`{self.family} {self.size} 1`"

    def split(self) -> "Case":
        """Return a simple-path case as a directed trail, which has an arc more for each node.

        An open trail also gains an arc at each end, back to a node that it has passed.
        """
        if "--closed" in self.options:
            return Case(f"{self.family}-split", self.size, 2 * self.best, ("--closed",))
        return Case(f"{self.family}-split", self.size, 2 * self.best + 3)


# The values are optima found by a separate solver, but for `grid 60`, where 613 is a lower bound.
CUBIC = Case("cubic", 1000, 999, PATH)
SPARSE, LARGE_SPARSE = Case("sparse", 400, 257, PATH), Case("sparse", 2000, 1294, PATH)
HOLES, LARGE_HOLES = Case("holes", 20, 296, PATH), Case("holes", 30, 681, PATH)
PETERSEN = Case("petersen", 35, 69, (*PATH, "--closed"))
GRID = Case("grid", 60, 613)
TRAILS = (
    GRID,
    Case("cycles", 200, 100),
    Case("streets", 30, 72_641, ("--undirected", "--weight", "weight")),
    Case("islands", 20, 109),
)


def rows(scratch: Path) -> Iterator[Row]:
    """Yield each measure. Instances and certificates are written to the scratch folder."""
    compile_once = "from kaladont.strategies.local_search import prepare; prepare()"
    subprocess.run([sys.executable, "-c", compile_once], check=True)

    for case, lead in (CUBIC, 5), (SPARSE, 5), (HOLES, 5), (PETERSEN, 1):
        ours, peer = race(_solve(case, scratch, 10), _peer(case, scratch, 30), rounds=1)
        result = f"{peer.over(ours):.1f} ({_outcome(peer)} / {_outcome(ours)})"
        met = _is_proved(ours, case) and peer.over(ours) >= lead
        yield f"{case}: CP-SAT / `solve`", result, f"≥ {lead}", met

    for case in LARGE_SPARSE, LARGE_HOLES:
        ours, peer = race(_solve(case, scratch, 30), _peer(case, scratch, 30), rounds=1)
        result = f"{_outcome(ours)}; CP-SAT {_outcome(peer)}"
        yield str(case), result, "proved in 30 s", _is_proved(ours, case) and ours.median < 30

    ours, peer = race(_solve(GRID, scratch, 20), _peer(GRID, scratch, 20), rounds=1)
    answer = json.loads(ours.output)
    met = answer["value"] >= GRID.best and answer["certified"] and answer["bound"] <= 690
    result = f"{_outcome(ours)}; CP-SAT {_outcome(peer)}"
    yield str(GRID), result, f"≥ {GRID.best} against ≤ 690 in 20 s", met

    paths = CUBIC, LARGE_SPARSE, LARGE_HOLES, PETERSEN
    for case in *TRAILS, *paths, *(path.split() for path in paths):
        yield _after_three_seconds(case, scratch)
    yield _cycles(scratch)


def _after_three_seconds(case: Case, scratch: Path) -> Row:
    solve = _solve(case, scratch, 3, certificate=False)
    timings = race(solve, [*solve, "--strategy", "local-search"], rounds=1)
    exact, search = (json.loads(timing.output)["value"] for timing in timings)
    met = min(exact, search) >= 0.98 * case.best
    measure = f"{case} after 3 s: `exact`, `local-search`"
    return measure, f"{exact:,}, {search:,}", f"within 2% of {case.best:,}", met


def _cycles(scratch: Path) -> Row:
    cases = [Case("cycles", size, 100) for size in (1_000, 10_000)]
    small, large = race(*(_solve(case, scratch, 40) for case in cases), rounds=1)
    result = f"{large.over(small):.1f} ({_outcome(large)} / {_outcome(small)})"
    met = all(map(_is_proved, (small, large), cases)) and large.over(small) <= 12
    return "`cycles`: a million arcs / 100,000", result, "proved, ≤ 12", met


def _solve(case: Case, scratch: Path, seconds: int, *, certificate: bool = True) -> Command:
    command = [*KALADONT, "solve", _file(case, scratch), *case.options, "--json"]
    command += ["--time-limit", str(seconds)]
    return [*command, "--certificate", scratch / "certificate"] if certificate else command


def _peer(case: Case, scratch: Path, seconds: int) -> Command:
    options = [option for option in case.options if option != "--undirected"]
    return [*PEER, _file(case, scratch), *options, "--time-limit", str(seconds)]


def _file(case: Case, scratch: Path) -> Path:
    """Write an instance, from another process to keep this one small."""
    path = scratch / f"{case.family}-{case.size}.{'txt' if case.family == 'islands' else 'csv'}"
    if not path.exists():
        command = [*KALADONT, "generate", case.family, str(case.size), "--output", path]
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    return path


def _is_proved(ours: Timing, case: Case) -> bool:
    answer = json.loads(ours.output)
    return answer["status"] == "optimal" and answer["certified"] and answer["value"] == case.best


def _outcome(run: Timing) -> str:
    answer = json.loads(run.output)
    if answer["status"] == "optimal":
        return f"{answer['value']:,} proved in {run.median:.1f} s"
    bound = "no bound" if answer["bound"] is None else f"{answer['bound']:,}"
    return f"{answer['value']:,} against {bound} after {run.median:.0f} s"
