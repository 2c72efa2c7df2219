"""`kaladont solve` against the floor, against the other strategies, and on the hard cases."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from experiments.benchmark.timing import KALADONT, Command, Row, Timing, race

POLISH = Path("/usr/share/dict/polish")  # Debian's wpolish
FLOOR = [sys.executable, Path(__file__).with_name("floor.py")]
# Lists and overlaps at which the flow holds subtours that no chain reaches.
HARD = [("jp-prefectures", 1), ("google-10000", 3), ("unixdict", 3), ("unixdict", 4)]
HARD += [("croatian", 4), ("croatian", 5)]
ISLANDS = "family:islands:20:1", "family:islands:40:2", "family:islands:80:3"


def rows(scratch: Path) -> Iterator[Row]:
    """Yield each measure. Lists, chains and certificates are written to the scratch folder."""
    files = ["--chain", scratch / "chain", "--certificate", scratch / "certificate", "--json"]
    if croatian := _data_set("croatian"):
        yield from _croatian(croatian, files)
    for name, codes in (
        ("German and Finnish", ("de", "fi")),
        ("Russian and Ukrainian", ("ru", "uk")),
    ):
        yield from _large(f"{name}, unsorted", _wordfreq_file(scratch / "list", codes), files)
    if POLISH.is_file():
        yield from _large("Polish", POLISH, files)
        yield _tenfold(scratch / "list", files)
    else:
        print("Skipping Polish: install Debian's wpolish.", file=sys.stderr)

    for name, letters in HARD:
        if _data_set(name):
            yield _hard([name, "--overlap", str(letters)], files, 5)
    for code in ("en", "de", "fi", "ru"):
        for overlap in "456":
            yield _hard([f"wordfreq:{code}", "--overlap", overlap], files, 5)
    # The slowest real list known.
    yield _hard(["wordfreq:ar", "--overlap", "3"], files, 7.5, rounds=1)
    for islands in ISLANDS:
        yield _hard([islands], files, 20)
    if _data_set("sgb-words"):
        yield _hard(["ladders:5:sgb-words", "--simple"], files, 60, rounds=1)


def _croatian(path: Path, files: Command) -> Iterator[Row]:
    solve = [*KALADONT, "solve", path, *files]
    floor, exact, verify, usage = race(
        [*FLOOR, path], solve, [*KALADONT, "verify", path, *files], [*KALADONT, "--help"], rounds=21
    )
    yield _ratio("Croatian: `solve` / floor", exact, floor, 1.3)
    yield _ratio("Croatian: `verify` / `solve`", verify, exact, 1)
    yield _ratio("`--help` / Croatian floor", usage, floor, 0.5)

    other = [*KALADONT, "solve", path, "--json", "--strategy"]
    exact, sweep = race(solve, [*other, "multi-pair", "--backend", "networkx"], rounds=3)
    yield _lead("Croatian: `multi-pair` 3 × 3 on networkx / `solve`", sweep, exact, 15)
    solvers = ("highs", "cbc", "cp-sat")
    exact, *ilps = race(solve, *([*other, "ilp", "--solver", name] for name in solvers), rounds=7)
    name, ilp = min(zip(solvers, ilps, strict=True), key=lambda pair: pair[1].median)
    yield _lead(f"Croatian: `ilp` on {name}, its fastest back end / `solve`", ilp, exact, 4)


def _large(name: str, path: Path, files: Command) -> Iterator[Row]:
    commands = ([*KALADONT, command, path, *files] for command in ("solve", "verify"))
    floor, solve, verify = race([*FLOOR, path], *commands, rounds=7)
    answer = json.loads(solve.output)
    name = f"{name}, {answer['words']:,} words"
    yield _ratio(f"{name} (optimum {_proved(solve):,}): `solve` / floor", solve, floor, 1)
    yield f"{name}: peak memory", f"{solve.megabytes:.0f} MB", "< 1 GB", solve.megabytes < 1000
    yield _ratio(f"{name}: `verify` / `solve`", verify, solve, 1)


def _tenfold(tenth: Path, files: Command) -> Row:
    with POLISH.open("rb") as lines, tenth.open("wb") as sample:
        sample.writelines(line for at, line in enumerate(lines) if at % 10 == 0)
    small, large = race(*([*KALADONT, "solve", path, *files] for path in (tenth, POLISH)), rounds=3)
    time, memory = large.over(small), large.megabytes / small.megabytes
    result = f"{time:.1f} × time, {memory:.1f} × memory"
    return "Polish / every tenth word of it", result, "≤ 12", max(time, memory) <= 12


def _hard(arguments: Command, files: Command, target: float, rounds: int = 3) -> Row:
    (solve,) = race([*KALADONT, "solve", *arguments, *files], rounds=rounds)
    name = f"`{' '.join(map(str, arguments))}`"
    result = f"{solve.median:.2f} s, {solve.megabytes:.0f} MB"
    return f"{name} (optimum {_proved(solve):,})", result, f"< {target} s", solve.median < target


def _ratio(measure: str, this: Timing, other: Timing, most: float) -> Row:
    return measure, _compared(this, other), f"≤ {most}", this.over(other) <= most


def _lead(measure: str, this: Timing, other: Timing, least: float) -> Row:
    return measure, _compared(this, other), f"≥ {least}", this.over(other) >= least


def _compared(this: Timing, other: Timing) -> str:
    return f"{this.over(other):.2f} ({this.median:.2f} s / {other.median:.2f} s)"


def _proved(solve: Timing) -> int:
    answer = json.loads(solve.output)
    if answer["status"] != "optimal":
        sys.exit(f"A chain was not proved optimal, so its time means nothing: {answer}")
    return int(answer["value"])


def _data_set(name: str) -> Path | None:
    from kaladont.words.datasets import find

    if not (path := find(name)):
        print(f"Skipping {name}: run `kaladont data fetch {name}`.", file=sys.stderr)
    return path


def _wordfreq_file(path: Path, codes: tuple[str, ...]) -> Path:
    """Write the words in order of frequency, from another process to keep this one small."""
    script = (
        "import sys, wordfreq; sys.stdout.reconfigure(encoding='utf-8')\n"
        "for code in sys.argv[1:]:\n"
        "    print('\\n'.join(filter(str.isalpha, wordfreq.iter_wordlist(code))))"
    )
    with path.open("wb") as file:
        subprocess.run([sys.executable, "-c", script, *codes], stdout=file, check=True)
    return path
