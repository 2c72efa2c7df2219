"""Covering every edge: postman routes, test tours, and the fewest chains. See docs/cover.md."""

from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from kaladont.arrays import Ints
from kaladont.covering.network import Network
from kaladont.covering.reach import reach
from kaladont.covering.repeats import CHECKED
from kaladont.covering.result import Cover, no_walk
from kaladont.covering.routing import plan_route
from kaladont.covering.walks import check_chains, check_route, fewest_chains, ordered
from kaladont.errors import InputError
from kaladont.graph.edges import Column, Edges
from kaladont.graph.weights import MAX_TOTAL, amount, exact_weights
from kaladont.inputs import load
from kaladont.inputs.columns import marked_rows
from kaladont.inputs.edge_list import EdgeList
from kaladont.proof.checker import Rejected

__all__ = ["Cover", "cover"]


def cover(
    graph: Any,
    *,
    weight: Column | None = None,
    undirected: bool = False,
    start: Any = None,
    open: bool = False,
    reset: Any = None,
    required: Column | None = None,
    chains: bool = False,
) -> Cover:
    """Find the cheapest closed walk that takes every edge at least once.

    Args:
        graph: A word list or a graph, in any form that `load` takes.
        weight: Each edge's cost, as for `load`. Without weights every step costs 1.
        undirected: Whether an edge may be taken either way.
        start: The first node. The default is a DOT file's start, or else any node.
        open: Whether the route may end anywhere.
        reset: The cost of a jump back to the start. By default there is no such jump.
        required: A column, a mapping or a function that says which edges must be taken. The others
            may be.
        chains: Whether to repeat nothing, and split the edges into the fewest chains instead.

    >>> streets = [("a", "b", 2), ("b", "c", 3), ("c", "a", 4), ("c", "d", 1)]
    >>> found = cover(streets, weight="weight", undirected=True)
    >>> found.value, found.status, [step[1] for step in found.route]
    (11, 'optimal', ['b', 'c', 'd', 'c', 'a'])
    >>> cover(streets, chains=True).chains
    ((('c', 'a', 4), ('a', 'b', 2), ('b', 'c', 3), ('c', 'd', 1)),)
    """
    edges = load(graph, weight=weight)
    began = perf_counter()
    _check_coverable(edges)
    undirected = bool(undirected) or edges.undirected
    cost, reset_cost, decimals = _costs(edges, reset)
    needed = edges.copies if required is None else _needed(edges, required)
    network = Network(len(edges.keys), edges.prefix, edges.suffix, cost, needed, undirected)

    if chains:
        given = {"start": start, "open": open or None, "reset": reset, "required": required}
        for name in (name for name, value in given.items() if value is not None):
            raise InputError(f"Chains take every edge, and begin anywhere. Leave out --{name}.")
        walk, least = fewest_chains(network)
        check_chains(network, walk)
        made, seconds = int(walk.part[-1]) + 1, perf_counter() - began
        return Cover(edges, needed, undirected, "chain", walk, made, least, CHECKED, seconds)

    network = replace(network, start=_start(edges, start), closed=not open)
    may_reset = reset is not None
    if may_reset and network.start is None:
        raise InputError("A reset needs a node to jump to. Name it with --start.")
    if may_reset and undirected:
        raise InputError("A reset leads one way, so it needs a directed graph. Leave out --reset.")
    whole = network.with_resets(reset_cost) if may_reset else network
    part_noun = "case" if may_reset else None

    found = reach(whole)
    if found.stranded.any():
        from kaladont.covering.obstacles import why_no_route

        reason = why_no_route(edges, network, found, may_reset=may_reset)
        stranded = tuple(edges.labels(np.flatnonzero(found.stranded)))
        nothing = Cover(edges, needed, undirected, part_noun, no_walk(), None, None, CHECKED, 0)
        return replace(nothing, seconds=perf_counter() - began, reason=reason, stranded=stranded)

    plan = plan_route(whole, found)
    walk = ordered(whole, plan.times, plan.start, len(cost))
    if open:  # it need not end with a reset
        walk = walk._replace(jumps=int(walk.part[-1]))
    check_route(network, walk, may_reset=may_reset)
    total = network.price(np.bincount(walk.steps.edge, minlength=len(cost)))
    total += walk.jumps * reset_cost
    if total < plan.bound:
        raise Rejected(f"a route costs {total}, less than its bound of {plan.bound}")
    value, bound = amount(total, decimals), amount(plan.bound, decimals)
    seconds = perf_counter() - began
    return Cover(edges, needed, undirected, part_noun, walk, value, bound, plan.basis, seconds)


def _check_coverable(edges: Edges) -> None:
    if edges.groups:
        raise InputError("A cover takes every edge, and not one of each group. Leave out --group.")
    keys = set(edges.keys)
    if any(keys.intersection(edges.also_leads_to(key)) for key in edges.keys):
        raise InputError(
            "These rules link keys one way only, which a cover cannot honour. "
            "Use rules under which equal keys link, such as --overlap 1."
        )


def _costs(edges: Edges, reset: Any) -> tuple[Ints, int, int]:
    """Return the cost of each edge and of a reset as whole numbers, and their decimals."""
    cost = edges.weights.scaled if edges.weights else np.ones_like(edges.copies)
    decimals = edges.weights.decimals if edges.weights else 0
    if reset is None:
        return cost, 0, decimals
    jump = exact_weights([reset], "reset", lambda _: "--reset")
    finest = max(decimals, jump.decimals)
    factor, reset_cost = 10 ** (finest - decimals), int(jump.scaled[0])
    reset_cost *= 10 ** (finest - jump.decimals)
    if max(int(cost.sum()), 1) * factor + reset_cost > MAX_TOTAL:
        raise InputError("The cost of --reset and the weights need too many digits. Round them.")
    return cost * factor, reset_cost, finest


def _needed(edges: Edges, required: Column) -> Ints:
    if not isinstance(edges, EdgeList):
        raise InputError("All words of a list are required. Leave out --required, or filter them.")
    marked = marked_rows(edges.table, required, "required")
    if not marked.any():
        raise InputError(f"No edge of {edges.origin.name} is required. Check --required.")
    return np.add.reduceat(marked[edges.rows].astype(np.int64), edges.first_row)


def _start(edges: Edges, typed: Any) -> int | None:
    if typed is None and isinstance(edges, EdgeList):
        typed = edges.table.start
    return None if typed is None else edges.keys.index(edges.key(typed))
