"""How close does `cover` come to the published optima of the rural postman problem?

    python -m experiments.rural results/rural

It writes a table and a report. It needs the data set urpp, and up to a minute for each instance.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

import networkx as nx
import pandas as pd

from experiments.games import markdown
from kaladont import cover
from kaladont.files import write_file
from kaladont.spreadsheet import to_csv

# The instances and their optima are those of Á. Corberán, I. Plana and J. M. Sanchis.
OPTIMA = {
    **{"UR132": 23913, "UR137": 42797, "UR142": 25548, "UR147": 55959},
    **{"UR152": 28975, "UR157": 70231, "UR162": 32341, "UR167": 82481},
    **{"UR532": 17277, "UR537": 30098, "UR542": 17830, "UR547": 38692},
    **{"UR552": 20097, "UR557": 48307, "UR562": 24556, "UR567": 58971},
    **{"UR732": 21114, "UR737": 36588, "UR742": 22557, "UR747": 47764},
    **{"UR752": 25131, "UR757": 58416, "UR762": 27880, "UR767": 72950},
}

REPORT = """\
# How close does `cover` come to the published optima of the rural postman problem?

These are {instances} undirected instances by Á. Corberán, I. Plana and J. M. Sanchis, who published
their optima. Each had {seconds:g} s. The required edges fall into *pieces*, which a route must
join. [docs/cover.md](../../docs/cover.md) has the method.

{table}

[rural.csv](rural.csv) has this table. To make it again:

    python -m experiments.rural results/rural
"""


def row(name: str, seconds: float) -> dict[str, object]:
    found = cover(f"urpp/{name}", weight="cost", required="required", time_limit=seconds)
    edges, optimum = found.edges, OPTIMA[name]
    if found.bound is None or found.value is None or not found.bound <= optimum <= found.value:
        raise SystemExit(f"{name} contradicts its published optimum of {optimum}:\n{found}")
    required = zip(edges.prefix[found.needed > 0], edges.suffix[found.needed > 0], strict=True)
    return {
        "instance": name,
        "nodes": len(edges.keys),
        "edges": len(edges),
        "pieces": nx.number_connected_components(nx.Graph(required)),
        "published": optimum,
        "route": found.value,
        "bound": found.bound,
        "% over": f"{100 * (int(found.value) / optimum - 1):.2f}",
        "status": found.status,
        "basis": found.basis,
        "seconds": f"{found.seconds:.1f}",
    }


def main(folder: Path, names: Sequence[str], seconds: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    table = pd.DataFrame(row(name, seconds) for name in names)
    write_file(folder / "rural.csv", to_csv(table))
    report = REPORT.format(instances=len(table), seconds=seconds, table=markdown(table))
    write_file(folder / "report.md", report)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where to write")
    parser.add_argument("--only", nargs="+", choices=OPTIMA, default=list(OPTIMA), metavar="NAME")
    parser.add_argument("--time-limit", type=float, default=60, metavar="SECONDS")
    args = parser.parse_args()
    main(args.folder, args.only, args.time_limit)
