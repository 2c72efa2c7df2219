"""`kaladont solve` on hard graphs, generated and published, beside the CP-SAT model in peer.py."""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from experiments.benchmark.timing import KALADONT, Command, Row, Timing, race
from kaladont.tables.datasets import find, members

PEER = [sys.executable, Path(__file__).with_name("peer.py")]
PATH = ("--undirected", "--simple")
CYCLE = (*PATH, "--closed")
MAZES = {"kalp/maze_one": 324, "kalp/maze_two": 304, "kalp/maze_three": 292}


class Case(NamedTuple):
    """A generated instance, its question, and the best value known, if there is one."""

    family: str
    size: int
    best: int | None
    options: tuple[str, ...] = ()
    seed: int = 1

    def __str__(self) -> str:
        return f"`{self.family} {self.size} {self.seed}`"


# The values are optima from docs/hard-instances.md, but for `grid 60`, where 613 is a lower bound.
CUBIC = Case("cubic", 1000, 999, PATH)
SPARSE, LARGE_SPARSE = Case("sparse", 400, 257, PATH), Case("sparse", 2000, 1294, PATH)
HOLES, LARGE_HOLES = Case("holes", 20, 296, PATH), Case("holes", 30, 681, PATH)
PETERSEN = [Case("petersen", size, 2 * size - 1, CYCLE) for size in (35, 65, 101)]
GRID = Case("grid", 60, 613)
TRAILS = (
    GRID,
    Case("cycles", 200, 100),
    Case("streets", 30, 72_641, ("--undirected", "--weight", "weight")),
    Case("islands", 20, 109),
)

# This prints how many are proved. `solve` checks every proof.
SNARKS = """
from kaladont import Question, Reading, load, solve
cycle = Question(simple=True, closed=True)
results = [solve(load("snarks42", reading=Reading(part=n)), question=cycle) for n in range(1, 289)]
print(sum(result.value == result.bound == 41 for result in results))
"""


def rows(scratch: Path) -> Iterator[Row]:
    """Yield each measure. Instances and certificates are written to the scratch folder."""
    compile_once = "from kaladont.strategies.local_search import prepare; prepare()"
    subprocess.run([sys.executable, "-c", compile_once], check=True)
    yield from _published(scratch)

    for case, lead in (CUBIC, 5), (SPARSE, 5), (HOLES, 5), *((case, 1) for case in PETERSEN):
        ours, peer = race(_solve(case, scratch, 10), _peer(case, scratch, 30), rounds=1)
        result = f"{peer.over(ours):.1f} ({_outcome(peer)} / {_outcome(ours)})"
        met = is_proved(ours, case.best) and peer.over(ours) >= lead
        yield f"{case}: CP-SAT / `solve`", result, f"≥ {lead}", met

    mazes = [Case("maze", n, None, (*PATH, "--start", "1", "--end", str(n * n))) for n in (30, 40)]
    for case in *mazes, LARGE_SPARSE, LARGE_HOLES:
        seeds = (_solve(case._replace(seed=seed), scratch, 30) for seed in range(1, 6))
        yield _each_within(f"`{case.family} {case.size}`, seeds 1 to 5", seeds, 30)

    ours, peer = race(_solve(GRID, scratch, 20), _peer(GRID, scratch, 20), rounds=1)
    answer = json.loads(ours.output)
    met = answer["value"] >= GRID.best and answer["certified"] and answer["bound"] <= 690
    result = f"{_outcome(ours)}; CP-SAT {_outcome(peer)}"
    yield str(GRID), result, f"≥ {GRID.best} against ≤ 690 in 20 s", met

    for case in *TRAILS, LARGE_SPARSE, LARGE_HOLES:
        yield _after_three_seconds(case, scratch)
    yield _cycles(scratch)


def _published(scratch: Path) -> Iterator[Row]:
    """Yield the rows for other people's graphs, so far as they have been fetched."""
    if is_fetched(*members("tsplib")):
        commands = (solve_command(name, CYCLE, scratch, 10) for name in members("tsplib"))
        yield _each_within("TSPLIB's nine Hamiltonian cycle problems", commands, 3)
    for name, optimum in MAZES.items():
        if is_fetched(name, "croatian"):
            options = "--simple", "--start", "1", "--end", "1600"
            commands = (
                solve_command(name, options, scratch, 10),
                solve_command("croatian", (), scratch, 10),
            )
            maze, words = race(*commands, rounds=7)
            result = f"{maze.over(words):.2f} ({maze.median:.2f} s / {words.median:.2f} s)"
            met = is_proved(maze, optimum) and maze.over(words) <= 1.5
            yield f"`{name}` / `croatian`", result, "≤ 1.5", met
    if is_fetched("snarks42"):
        (run,) = race([sys.executable, "-c", SNARKS], rounds=1)
        result = f"{int(run.output)} proved in {run.median:.1f} s"
        met = int(run.output) == 288 and run.median <= 60
        yield "288 snarks of 42 nodes, in one process", result, "all in 60 s", met


def is_fetched(*names: str) -> bool:
    missing = [name for name in names if not find(name)]
    if missing:
        print(f"Skipping a row: run `kaladont data fetch {missing[0]}`.", file=sys.stderr)
    return not missing


def _each_within(measure: str, commands: Iterable[Command], seconds: int) -> Row:
    runs = race(*commands, rounds=1)
    times = ", ".join(f"{run.median:.1f} s" if is_proved(run) else _outcome(run) for run in runs)
    met = all(is_proved(run) and run.median <= seconds for run in runs)
    return measure, times, f"each proved in {seconds} s", met


def _after_three_seconds(case: Case, scratch: Path) -> Row:
    solve: Command = [
        *KALADONT,
        "solve",
        _file(case, scratch),
        *case.options,
        "--json",
        "--time-limit",
        "3",
    ]
    timings = race(solve, [*solve, "--strategy", "local-search"], rounds=1)
    exact, search = (json.loads(timing.output)["value"] for timing in timings)
    assert case.best
    met = min(exact, search) >= 0.98 * case.best
    measure = f"{case} after 3 s: `exact`, `local-search`"
    return measure, f"{exact:,}, {search:,}", f"within 2% of {case.best:,}", met


def _cycles(scratch: Path) -> Row:
    cases = [Case("cycles", size, 100) for size in (1_000, 10_000)]
    small, large = race(*(_solve(case, scratch, 40) for case in cases), rounds=1)
    result = f"{large.over(small):.1f} ({_outcome(large)} / {_outcome(small)})"
    met = is_proved(small, 100) and is_proved(large, 100) and large.over(small) <= 12
    return "`cycles`: a million arcs / 100,000", result, "proved, ≤ 12", met


def solve_command(source: str | Path, options: Command, scratch: Path, seconds: int) -> Command:
    command: Command = [*KALADONT, "solve", source, *options, "--time-limit", str(seconds)]
    return [*command, "--json", "--certificate", scratch / "certificate"]


def _solve(case: Case, scratch: Path, seconds: int) -> Command:
    return solve_command(_file(case, scratch), case.options, scratch, seconds)


def _peer(case: Case, scratch: Path, seconds: int) -> Command:
    options = [option for option in case.options if option != "--undirected"]
    return [*PEER, _file(case, scratch), *options, "--time-limit", str(seconds)]


def _file(case: Case, scratch: Path) -> Path:
    """Write an instance, from another process to keep this one small."""
    suffix = "txt" if case.family == "islands" else "csv"
    path = scratch / f"{case.family}-{case.size}-{case.seed}.{suffix}"
    if not path.exists():
        command = [*KALADONT, "generate", case.family, str(case.size), "--seed", str(case.seed)]
        subprocess.run([*command, "--output", path], check=True, stderr=subprocess.DEVNULL)
    return path


def is_proved(ours: Timing, optimum: int | None = None) -> bool:
    answer = json.loads(ours.output)
    is_right = optimum in (None, answer["value"])
    return answer["status"] == "optimal" and answer["certified"] and is_right


def _outcome(run: Timing) -> str:
    answer = json.loads(run.output)
    if answer["status"] == "optimal":
        return f"{answer['value']:,} proved in {run.median:.1f} s"
    bound = "no bound" if answer["bound"] is None else f"{answer['bound']:,}"
    return f"{answer['value']:,} against {bound} after {run.median:.0f} s"
