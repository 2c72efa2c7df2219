"""A list on one line against one word a line, and the diameter of ladder graphs that are dense."""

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

    every = list(map("".join, itertools.product("abcdefgh", repeat=4)))
    yield _diameter("all 4,096 four-letter words over 8 letters", every, scratch, 2)
    every = list(map("".join, itertools.product("abcdefghij", repeat=5)))
    some = random.Random(0).sample(every, 50_000)
    yield _diameter("50,000 random five-letter words over 10 letters", some, scratch, 15)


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
