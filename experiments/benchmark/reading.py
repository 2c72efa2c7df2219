"""How reading grows with a file, a list on one line, and the diameter of dense ladder graphs."""

import itertools
import json
import random
from collections.abc import Iterator
from pathlib import Path

from experiments.benchmark.timing import KALADONT, Row, race


def rows(scratch: Path) -> Iterator[Row]:
    """Yield each measure. The lists are written to the scratch folder."""
    commands = []
    for name, separator in ("lines", "\n"), ("row", ","):
        _write_words(scratch / name, separator, 2_000_000)
        commands.append([*KALADONT, "words", scratch / name, "--output", scratch / "clean"])
    lines, row = race(*commands, rounds=3)
    name, ratio = "2,000,000 words on one comma-separated line", row.over(lines)
    yield f"{name} / one a line", f"{ratio:.2f}", "< 2", ratio < 2
    memory = row.megabytes / lines.megabytes
    result = f"{memory:.2f} ({row.megabytes:.0f} MB)"
    yield f"{name} / one a line: peak memory", result, "< 1.3", memory < 1.3

    yield _growth("CSV", 1_000_000, ("source,target,km\n", "n{},n{},{}\n", ""), scratch)
    yield _growth("DOT", 100_000, ("digraph {\n", "n{} -> n{} [km={}];\n", "}\n"), scratch)

    every = list(map("".join, itertools.product("abcdefgh", repeat=4)))
    yield _diameter("all 4,096 four-letter words over 8 letters", every, scratch, 2)
    every = list(map("".join, itertools.product("abcdefghij", repeat=5)))
    some = random.Random(0).sample(every, 50_000)
    yield _diameter("50,000 random five-letter words over 10 letters", some, scratch, 15)


def _growth(form: str, edges: int, layout: tuple[str, str, str], scratch: Path) -> Row:
    """Time a graph against one of a quarter the size. Linear growth gives 4, and quadratic 16."""
    (top, line, bottom), rng, commands = layout, random.Random(0), []
    for size in edges // 4, edges:
        with (scratch / str(size)).open("w") as file:
            file.write(top)
            for _ in range(size):
                file.write(line.format(*(rng.randrange(size // 5) for _ in "uvw")))
            file.write(bottom)
        commands.append([*KALADONT, "words", scratch / str(size), "--output", scratch / "clean"])
    quarter, whole = race(*commands, rounds=1)
    ratio = whole.over(quarter)
    name = f"`words`, {edges:,} edges as {form} / a quarter as many"
    return name, f"{ratio:.2f} ({whole.median:.1f} s)", "< 6", ratio < 6


def _write_words(path: Path, separator: str, count: int) -> None:
    """Write random words a few at a time, so that this process stays small."""
    rng = random.Random(0)
    letters = bytes(b"abcdefghijklmnop"[byte % 16] for byte in range(256))
    with path.open("w") as file:
        for _ in range(count):
            file.write(rng.randbytes(8).translate(letters).decode() + separator)


def _diameter(name: str, words: list[str], scratch: Path, limit: int) -> Row:
    (scratch / "ladder").write_text("\n".join(words))
    [stats] = race(
        [*KALADONT, "ladder", "stats", "--words", scratch / "ladder", "--json"], rounds=1
    )
    answer = json.loads(stats.output)
    is_met = answer["diameter"] == answer["diameter_bound"] and stats.median < limit
    return f"`ladder stats`, {name}", f"{stats.median:.2f} s", f"< {limit} s", is_met
