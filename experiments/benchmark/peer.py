"""What a user would write in place of kaladont: CP-SAT's circuit constraint.

With --simple it finds the longest simple path of an undirected graph, and otherwise the longest
trail of a directed one, as a path in its line graph. Both count edges. The answer is JSON.
"""

import argparse
import csv
import json
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from ortools.sat.python import cp_model

Pair = tuple[int, int]


def both_ways(edges: list[list[str]], names: list[str]) -> list[Pair]:
    """Return an arc each way for each edge."""
    number = {name: at for at, name in enumerate(names)}
    arcs = [(number[one], number[other]) for one, other in edges]
    return arcs + [(head, tail) for tail, head in arcs]


def line_graph(edges: list[list[str]]) -> list[Pair]:
    """Return an arc from each edge to each that may follow it."""
    leaving = defaultdict(list)
    for at, (tail, _) in enumerate(edges):
        leaving[tail].append(at)
    arcs = [(at, after) for at, (_, head) in enumerate(edges) for after in leaving[head]]
    return [(at, after) for at, after in arcs if at != after]


def most_nodes(size: int, arcs: list[Pair], args: argparse.Namespace) -> tuple[list[int], int]:
    """Return the nodes of the best path or cycle found, in order, and a bound on their number."""
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = args.time_limit
    solver.parameters.random_seed = args.seed
    if not args.closed:  # one more node joins the two ends
        arcs = arcs + [arc for node in range(size) for arc in ((size, node), (node, size))]
    circuit = [(tail, head, model.new_bool_var(f"{tail} {head}")) for tail, head in arcs]
    if args.hamiltonian:  # on this question CP-SAT does best with one worker and no LP
        model.add_circuit(circuit)
        solver.parameters.num_workers, solver.parameters.linearization_level = 1, 0
    else:
        skips = [(node, node, model.new_bool_var(f"skip {node}")) for node in range(size)]
        model.add_circuit(circuit + skips)
        model.maximize(size - sum(skip for _, _, skip in skips))
        solver.parameters.num_workers = 8
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return [], size

    after = {tail: head for tail, head, taken in circuit if solver.value(taken)}
    nodes = [max(after)] if after else []
    while len(nodes) < len(after):
        nodes.append(after[nodes[-1]])
    bound = size if args.hamiltonian else round(solver.best_objective_bound)
    return [node for node in nodes if node < size], bound


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", type=Path, help="CSV with a header")
    parser.add_argument("--simple", action="store_true")
    parser.add_argument("--closed", action="store_true")
    parser.add_argument("--hamiltonian", action="store_true", help="visit every node, or give up")
    parser.add_argument("--time-limit", type=float, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--chain", type=Path, help="write it here as CSV; empty if there is none")
    args = parser.parse_args()

    with args.edges.open(newline="", encoding="utf-8") as file:
        edges = [row[:2] for row in csv.reader(file)][1:]
    if args.simple:
        names = list(dict.fromkeys(name for edge in edges for name in edge))
        nodes, bound = most_nodes(len(names), both_ways(edges, names), args)
        if args.closed:
            nodes += nodes[:1]
        else:  # a path has one edge fewer than it has nodes
            bound -= 1
        chain = [[names[tail], names[head]] for tail, head in pairwise(nodes)]
    else:
        nodes, bound = most_nodes(len(edges), line_graph(edges), args)
        chain = [edges[node] for node in nodes]

    if args.chain:
        with args.chain.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["source", "target"], *chain] if chain else [])
    status = "optimal" if len(chain) == bound else "feasible"
    print(json.dumps({"value": len(chain), "bound": bound, "status": status}))


if __name__ == "__main__":
    main()
