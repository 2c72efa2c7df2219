"""Questions with side constraints and negative weights, each of which should be proved in 10 s."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from experiments.benchmark.timing import KALADONT, Row, race
from kaladont import load
from kaladont.words import datasets

SECONDS = 10
QUESTIONS = [
    "pokemon646 --overlap 1 --objective letters --at-most words=20",
    "pokemon646 --overlap 1 --at-most letters=500",
    "croatian --objective letters --at-most words=1000",
    "google-10000 --at-most letters=1000",
    "family:streets:8:3 --undirected --weight weight --at-most edges=25",
    "family:streets:5:3 --undirected --closed --start 0_0 --at-most weight=600",
]


def rows(scratch: Path) -> Iterator[Row]:
    for question in QUESTIONS:
        source, *options = question.split()
        if source.startswith("family:") or datasets.find(source):
            yield _row(f"`{question}`", [source, *options], scratch)
        else:
            print(f"Skipping {source}: fetch that data set.", file=sys.stderr)

    if path := datasets.find("google-10000"):
        lines = [f"{word},{len(word) - 7}" for word in path.read_text().split()]
        (scratch / "words.csv").write_text("\n".join(["word,worth", *lines]))
        options = [str(scratch / "words.csv"), "--weight", "worth"]
        yield _row("`google-10000`, each word worth its letters less 7", options, scratch)

    streets = (label.rpartition(",") for label in load("family:streets:8:3").labels(slice(None)))
    lines = [f"{ends},{int(weight) - 55}" for ends, _, weight in streets]
    (scratch / "streets.csv").write_text("\n".join(["source,target,worth", *lines]))
    options = [str(scratch / "streets.csv"), "--undirected", "--weight", "worth"]
    yield _row("`family:streets:8:3`, each street worth its weight less 55", options, scratch)


def _row(name: str, arguments: list[str], scratch: Path) -> Row:
    files = ["--certificate", scratch / "certificate", "--json"]
    (timing,) = race([*KALADONT, "solve", *arguments, *files], rounds=3)
    answer = json.loads(timing.output)
    result = f"{answer['value']:,} {answer['status']} in {timing.median:.1f} s"
    is_met = answer["status"] == "optimal" and timing.median < SECONDS
    return name, result, f"proved in {SECONDS} s", is_met
