"""`kaladont cover` on grids, random graphs and a town, and the reading of a large graph."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from experiments.benchmark.timing import KALADONT, Command, Row, race
from kaladont.tables.datasets import find

# Shortest paths between the odd nodes, and a matching of least weight among them.
NETWORKX = """
import csv, sys, networkx as nx
graph = nx.Graph()
graph.add_weighted_edges_from((u, v, int(w)) for u, v, w in list(csv.reader(open(sys.argv[1])))[1:])
odd, pairs = [node for node, degree in graph.degree if degree % 2], nx.Graph()
for u in odd:
    distance = nx.single_source_dijkstra_path_length(graph, u)
    pairs.add_weighted_edges_from((u, v, distance[v]) for v in odd if u < v)
repeats = sum(pairs[u][v]["weight"] for u, v in nx.min_weight_matching(pairs))
print(int(graph.size("weight")) + repeats)
"""
LOAD = "import sys, kaladont; print(len(kaladont.load(sys.argv[1], weight='weight')))"


def rows(scratch: Path) -> Iterator[Row]:
    """Yield each measure. The graphs and the routes are written to the scratch folder."""
    small = _streets(scratch, 40)
    (ours,) = race(_cover(small, scratch), rounds=5)
    (theirs,) = race([sys.executable, "-c", NETWORKX, small], rounds=1)
    if _proved(ours.output) != int(theirs.output):
        sys.exit(f"networkx found another optimum for streets 40: {theirs.output}")
    lead = theirs.median / ours.median
    result = f"{lead:.0f} ({theirs.median:.1f} s / {ours.median:.2f} s)"
    yield "`streets 40 1`: paths and matching in networkx / `cover`", result, "≥ 50", lead >= 50

    (large,) = race(_cover(_streets(scratch, 300), scratch), rounds=3)
    yield (
        f"`cover` of `streets 300 1` (optimum {_proved(large.output):,})",
        f"{large.median:.1f} s, {large.megabytes:.0f} MB",
        "< 8 s, < 1 GB",
        large.median < 8 and large.megabytes < 1000,
    )

    yield _timed("`family:cubic:20000`", ["family:cubic:20000"], 10)
    yield _timed(
        "50,000 random edges",
        [_random(scratch), "--undirected", "--weight", "weight", "--largest-component"],
        15,
    )
    if find("piedmont"):
        town = ["piedmont", "--weight", "length"]
        yield _timed("Piedmont, undirected", [*town, "--undirected"], 3)
        yield _timed("Piedmont, mixed", [*town, "--one-way", "oneway", "--largest-component"], 10)

    (load,) = race([sys.executable, "-c", LOAD, _streets(scratch, 750)], rounds=1)
    result = f"{load.median:.1f} s, {load.megabytes:.0f} MB"
    yield f"`load` of {int(load.output):,} weighted edges", result, "< 8 s", load.median < 8


def _timed(name: str, arguments: Command, seconds: float) -> Row:
    (run,) = race([*KALADONT, "cover", *arguments, "--json"], rounds=1)
    measure = f"`cover` of {name} (optimum {_proved(run.output):,})"
    return measure, f"{run.median:.1f} s", f"< {seconds} s", run.median < seconds


def _random(scratch: Path, edges: int = 50_000) -> Path:
    rng, path = Random(1), scratch / "random.csv"
    rows = ((*rng.choices(range(edges // 4), k=2), rng.randint(1, 99)) for _ in range(edges))
    path.write_text("source,target,weight\n" + "".join(f"{u},{v},{w}\n" for u, v, w in rows))
    return path


def _streets(scratch: Path, size: int) -> Path:
    path = scratch / f"streets-{size}.csv"
    with path.open("wb") as file:
        subprocess.run([*KALADONT, "generate", "streets", str(size)], stdout=file, check=True)
    return path


def _cover(path: Path, scratch: Path) -> Command:
    options = ["--undirected", "--weight", "weight", "--json"]
    return [*KALADONT, "cover", path, *options, "--route", scratch / "route.csv"]


def _proved(output: str) -> float:
    answer = json.loads(output)
    if answer["status"] != "optimal":
        sys.exit(f"A route was not proved optimal, so its time means nothing: {answer}")
    value: float = answer["value"]
    return value
