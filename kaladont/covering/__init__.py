"""Covering every edge: postman routes, test tours, and the fewest chains. See docs/cover.md."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.covering.network import Network
from kaladont.covering.reach import closed_anywhere, reach, remedy, why_no_route
from kaladont.covering.result import Cover
from kaladont.covering.routing import cheapest_route
from kaladont.covering.walks import as_walk, check_chains, check_route, fewest_chains
from kaladont.errors import InputError
from kaladont.graph.edges import Column, Edges
from kaladont.graph.side import has_negative_weights
from kaladont.graph.weights import MAX_TOTAL, amount, exact_weights
from kaladont.inputs import load
from kaladont.inputs.columns import marked_rows
from kaladont.inputs.edge_list import EdgeList
from kaladont.inputs.streets import chosen_start, street_graph, street_position
from kaladont.proof.checker import Rejected
from kaladont.wording import option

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
    end: Any = None,
    first: Any = None,
    one_way: Column | None = None,
    largest_component: bool = False,
    start_near: Any = None,
    time_limit: float = 60.0,
    progress: Callable[[Any, Any], None] | None = None,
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
        end: The last node. Without a start, the route then begins anywhere.
        first: The edge to begin with, in the direction in which it is written.
        one_way: A column, a mapping or a function that says which edges keep their direction. The
            others may be taken either way.
        largest_component: Whether to leave out all but the largest strongly connected component.
        start_near: A (latitude, longitude), whose nearest node is the start.
        time_limit: Seconds, after which the best route so far is returned, as it is on Ctrl-C.
        progress: Called with the best cost so far and a bound, while a hard case is searched.

    >>> streets = [("a", "b", 2), ("b", "c", 3), ("c", "a", 4), ("c", "d", 1)]
    >>> found = cover(streets, weight="weight", undirected=True)
    >>> found.value, found.status, [step[1] for step in found.route]
    (11, 'optimal', ['b', 'c', 'd', 'c', 'a'])
    >>> cover(streets, chains=True).chains
    ((('c', 'a', 4), ('a', 'b', 2), ('b', 'c', 3), ('c', 'd', 1)),)
    """
    edges = load(graph, weight=weight)

    def report(value: int, bound: int | None) -> None:
        if progress:
            progress(*(amount(opening_cost + (part or 0), decimals) for part in (value, bound)))

    budget = Budget(time_limit, report)
    _check_coverable(edges)
    if isinstance(edges, EdgeList):
        edges, two_way = street_graph(edges, undirected, one_way, largest_component)
        start = chosen_start(edges, start, start_near)
    else:
        is_words = f"{edges.origin.name} is a word list"
        _refuse(is_words, start_near=start_near, required=required, one_way=one_way)
        _refuse(is_words, largest_component=bool(largest_component))
        two_way = np.full(len(edges.copies), bool(undirected))
    cost, reset_cost, decimals = _costs(edges, reset)
    needed = _needed(edges, required)
    network = Network(len(edges.keys), edges.prefix, edges.suffix, cost, needed, two_way)
    found = Cover(edges, needed, network.undirected, None if reset is None else "case")

    if chains:
        ends = {"start_near": start_near, "start": start, "end": end, "first": first}
        _refuse("Chains take every edge once", reset=reset, required=required, one_way=one_way)
        _refuse("Chains begin and end anywhere", open=bool(open), **ends)
        walk, least = fewest_chains(network)
        check_chains(network, walk)
        found = replace(found, part_noun="chain", walk=walk, value=walk.parts, bound=least)
        return replace(found, seconds=budget.elapsed)

    opening, home = _opening(edges, two_way, first, start)
    opening_cost = int(cost[opening].sum())
    if end is not None:
        _refuse(f"The route ends at {end!r}", open=bool(open))
    if open or end is not None:
        network = replace(network, start=home, end=_node(edges, end))
    elif home is None:
        network = closed_anywhere(network)
    else:
        network = replace(network, start=home, end=home)
    whole = network
    if reset is not None:
        if two_way.any():
            _refuse("A reset needs a directed graph", reset=reset)
        if home is None:
            raise InputError(f"A reset needs a node to jump to. Name it with {option('start')}.")
        whole = network.with_resets(home, reset_cost)

    rest = _after(whole, opening)
    usable = reach(rest)
    if not usable.has_route:
        causes = why_no_route(edges, rest, usable)
        advice = remedy(edges, _after(network, opening), home, may_reset=reset is not None)
        stranded = tuple(edges.labels(np.flatnonzero(usable.stranded)))
        reason = "\n".join([*causes, advice])
        return replace(found, seconds=budget.elapsed, reason=reason, stranded=stranded)

    with budget.stop_on_ctrl_c():
        route = cheapest_route(rest, budget)
    begins_at = route.start if home is None else home
    walk = as_walk(whole, np.r_[opening, route.trail], begins_at, len(cost))
    if network.end is None:  # it need not end with a reset
        walk = walk._replace(jumps=walk.parts - 1)
    check_route(network, walk, may_reset=reset is not None)
    total = network.price(np.bincount(walk.steps.edge)) + walk.jumps * reset_cost
    bound = opening_cost + route.bound
    if total < bound:
        raise Rejected(f"a route costs {total}, less than its bound of {bound}")
    found = replace(found, walk=walk, value=amount(total, decimals), bound=amount(bound, decimals))
    return replace(found, basis=route.basis, seconds=budget.elapsed, interrupted=budget.interrupted)


def _refuse(why: str, **given: Any) -> None:
    for name, value in given.items():
        if value is not None and value is not False:
            raise InputError(f"{why}. Leave out {option(name)}.")


def _check_coverable(edges: Edges) -> None:
    if has_negative_weights(edges):
        raise InputError(f"A route's costs cannot be negative. Check {option('weight')}.")
    _refuse("A cover takes every edge, and not one of each group", group=edges.groups)
    keys = set(edges.keys)
    if any(keys.intersection(edges.also_leads_to(key)) for key in edges.keys):
        raise InputError(
            "These rules link keys one way only, which a cover cannot honour. "
            f"Use rules under which equal keys link, such as {option('overlap', 1)}."
        )


def _costs(edges: Edges, reset: Any) -> tuple[Ints, int, int]:
    """Return the cost of each edge and of a reset as whole numbers, and their decimals."""
    cost = edges.weights.scaled if edges.weights else np.ones_like(edges.copies)
    decimals = edges.weights.decimals if edges.weights else 0
    if reset is None:
        return cost, 0, decimals
    jump = exact_weights([reset], "reset", lambda _: option("reset"))
    if jump.scaled[0] < 0:
        raise InputError(f"The cost of a reset cannot be negative. Check {option('reset')}.")
    finest = max(decimals, jump.decimals)
    factor, reset_cost = 10 ** (finest - decimals), int(jump.scaled[0])
    reset_cost *= 10 ** (finest - jump.decimals)
    if max(int(cost.sum()), 1) * factor + reset_cost > MAX_TOTAL:
        raise InputError(f"{option('reset')} and the weights need too many digits. Round them.")
    return cost * factor, reset_cost, finest


def _needed(edges: Edges, required: Column | None) -> Ints:
    if required is None or not isinstance(edges, EdgeList):
        return edges.copies
    marked = marked_rows(edges.table, required, "required")
    if not marked.any():
        raise InputError(f"No edge of {edges.origin.name} is required. Check {option('required')}.")
    return np.add.reduceat(marked[edges.rows].astype(np.int64), edges.first_row)


def _node(edges: Edges, typed: Any) -> int | None:
    return None if typed is None else edges.keys.index(edges.key(typed))


def _opening(edges: Edges, two_way: Mask, first: Any, start: Any) -> tuple[Ints, int | None]:
    """Return the route's first edge, in an array that may be empty, and its start if it has one."""
    if first is None:
        own = edges.table.start if isinstance(edges, EdgeList) else None
        return edges.prefix[:0], _node(edges, own if start is None else start)
    if isinstance(edges, EdgeList) and two_way.any():
        edge = street_position(edges, two_way, first)
        if start is None:
            start = edges.keys_of(first)[0] if isinstance(first, str) else first[0]
    else:
        edge = edges.position(first)
    tail, head = int(edges.prefix[edge]), int(edges.suffix[edge])
    node = tail if start is None else _node(edges, start)
    if node != tail and not (two_way[edge] and node == head):
        raise InputError(f"{option('first', first)} cannot be walked from {start!r}.")
    return np.array([edge]), node


def _after(network: Network, first: Ints) -> Network:
    """Return what is left of a route's task once it has taken its first edge, if that is given."""
    if not len(first):
        return network
    needed = network.needed.copy()
    needed[first] = np.maximum(needed[first] - 1, 0)
    tail, head = int(network.tail[first[0]]), int(network.head[first[0]])
    return replace(network, needed=needed, start=head if network.start == tail else tail)
