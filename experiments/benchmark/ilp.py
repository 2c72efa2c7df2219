"""The integer program on long weights and undirected edges, and the heuristics' time limits."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

from experiments.benchmark.timing import KALADONT, Row, race

_HUB_EDGES = 200_000


def rows(scratch: Path) -> Iterator[Row]:
    ilp = [*KALADONT, "solve", "--strategy", "ilp", "--json"]
    streets = "family:streets:30:1", "--undirected", "--weight", "weight"
    rng, heavy = Random(1), scratch / "heavy.csv"
    edges = (
        f"{rng.randrange(300)},{rng.randrange(300)},{rng.randrange(10**12)}" for _ in range(900)
    )
    heavy.write_text("\n".join(["source,target,weight", *edges]))
    cases = {"`streets 30 1`": streets, "900 twelve-digit weights": (heavy, "--weight", "weight")}
    for name, arguments in cases.items():
        (run,) = race([*ilp, *arguments], rounds=1)
        status = json.loads(run.output)["status"]
        yield f"`ilp` on {name}", f"{status} in {run.median:.1f} s", "optimal", status == "optimal"

    hub = scratch / "hub.csv"
    spokes = (f"hub,{leaf}\n{leaf},hub\n" for leaf in range(_HUB_EDGES // 2))
    hub.write_text("source,target\n" + "".join(spokes))
    for strategy in "greedy", "bridge-aware", "ilp":
        limited = [*KALADONT, "solve", hub, "--json", "--strategy", strategy, "--time-limit"]
        idle, busy = race([*limited, "0"], [*limited, "3"], rounds=1)
        extra = busy.median - idle.median
        name = f"`{strategy}` on a hub of {_HUB_EDGES:,} edges: a limit of 3 s adds"
        yield name, f"{extra:.1f} s", "< 4 s", extra < 4
