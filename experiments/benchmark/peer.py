"""What a user would write in place of kaladont: CP-SAT's circuit constraint, on eight workers.

    python peer.py EDGES.csv [--simple] [--closed] [--time-limit SECONDS]

With --simple it finds the longest simple path of an undirected graph, and otherwise the longest
trail of a directed one, as a path in its line graph. Both count edges. The answer is JSON.
"""

import argparse
import csv
import json
from collections import defaultdict
from pathlib import Path

from ortools.sat.python import cp_model

Pair = tuple[int, int]


def both_ways(edges: list[list[str]]) -> tuple[int, list[Pair]]:
    """Return the number of nodes, and an arc each way for each edge."""
    names = dict.fromkeys(name for edge in edges for name in edge)
    number = {name: at for at, name in enumerate(names)}
    arcs = [(number[one], number[other]) for one, other in edges]
    return len(number), arcs + [(head, tail) for tail, head in arcs]


def line_graph(edges: list[list[str]]) -> tuple[int, list[Pair]]:
    """Return the number of edges, and an arc from each to each that may follow it."""
    leaving = defaultdict(list)
    for at, (tail, _) in enumerate(edges):
        leaving[tail].append(at)
    arcs = [(at, after) for at, (_, head) in enumerate(edges) for after in leaving[head]]
    return len(edges), [(at, after) for at, after in arcs if at != after]


def most_nodes(size: int, arcs: list[Pair], closed: bool, seconds: float) -> tuple[int, int]:
    """Return the nodes on the best path or cycle found, and a bound."""
    model = cp_model.CpModel()
    skipped = [model.new_bool_var(f"skip {node}") for node in range(size)]
    if not closed:  # one more node joins the two ends
        arcs = arcs + [arc for node in range(size) for arc in ((size, node), (node, size))]
    circuit = [(tail, head, model.new_bool_var(f"{tail} {head}")) for tail, head in arcs]
    model.add_circuit(circuit + [(node, node, skip) for node, skip in enumerate(skipped)])
    model.maximize(size - sum(skipped))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 8
    solver.parameters.max_time_in_seconds = seconds
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return 0, size
    return round(solver.objective_value), round(solver.best_objective_bound)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", type=Path)
    parser.add_argument("--simple", action="store_true")
    parser.add_argument("--closed", action="store_true")
    parser.add_argument("--time-limit", type=float, default=30)
    args = parser.parse_args()

    with args.edges.open(newline="") as file:
        edges = [row[:2] for row in csv.reader(file)][1:]
    size, arcs = both_ways(edges) if args.simple else line_graph(edges)
    value, bound = most_nodes(size, arcs, args.closed, args.time_limit)
    if args.simple and not args.closed:  # a path has one edge fewer than it has nodes
        value, bound = max(0, value - 1), bound - 1
    status = "optimal" if value == bound else "feasible"
    print(json.dumps({"value": value, "bound": bound, "status": status}))


if __name__ == "__main__":
    main()
