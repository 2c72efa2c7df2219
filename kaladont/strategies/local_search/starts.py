"""Chains to start from: by depth-first search, from a flow, or by making degrees even."""

import itertools
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, stable_order, sum_by
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.relaxation import heaviest_flow, split_loops
from kaladont.flow.subtours import Pieces, splice_subtours
from kaladont.graph.reach import weak_components
from kaladont.strategies.local_search.engine import ENGINE
from kaladont.strategies.local_search.inner.depth_first import NEW, NO_WAY, Traversal, explore
from kaladont.strategies.local_search.landscape import Landscape

_GROUP_TRIES = 20  # choices of one arc from each group
_TIE_BREAK = 1e-4  # added to every weight, so that a chain takes an edge even if none weighs
_GRACE = 0.5  # seconds by which a start may overrun the time limit
_PYTHON_STEPS = 300_000  # of depth-first search in a second, if it is not compiled
_EVEN_SECONDS = 1e-6  # for each arc, to make degrees even
# A flow cannot be interrupted. It takes about this many seconds for each arc and root of a node.
_FLOW_SECONDS = 4e-8
_MOST_SECONDS = 4
_DENSE = 4  # edges for each node
_SPARSE_SPLICES = 2


def random_chain(landscape: Landscape, budget: Budget, rng: np.random.Generator) -> Ints | None:
    """Return a path or a cycle that keeps the groups. It may break the other constraints.

    Without groups, None means that there is no chain, and on an acyclic network the path is the
    best there is.
    """
    network = landscape.network
    usable = (network.upper > 0) & ~network.is_mark
    usable[landscape.marks] = True
    for tries_left in reversed(range(_GROUP_TRIES)):
        chain = _best_found(landscape, usable, budget, rng)
        if chain is None or (network.group_uses(chain) <= 1).all():
            return chain
        surplus = _surplus_in_groups(network, chain, rng)
        chain = _best_found(landscape, usable & ~surplus, budget, rng)
        if chain is not None:
            rank = landscape.rank(chain)
            if rank.value or rank.is_long or not tries_left:
                return chain
    return None


def _surplus_in_groups(network: Network, flow: Ints, rng: np.random.Generator) -> Mask:
    """Mark all arcs of each group but one: a required one, or else by preference one with flow."""
    row, arc, _ = network.groups
    priority = rng.random(len(flow)) + 0.9 * (flow > 0) + 2 * (network.lower > 0)
    priority[network.upper == 0] = -1
    highest = np.zeros(int(row.max(initial=0)) + 1)
    np.maximum.at(highest, row, priority[arc])
    marked = np.zeros(len(flow), dtype=bool)
    marked[arc[priority[arc] < highest[row]]] = True
    return marked


def _best_found(
    landscape: Landscape, usable: Mask, budget: Budget, rng: np.random.Generator
) -> Ints | None:
    network, size = landscape.network, landscape.network.size
    arc, origin, target = _steps(network, usable, rng)
    opening, closing = np.full((2, size), -1)
    opening[target[origin == SOURCE]] = arc[origin == SOURCE]
    closing[origin[target == SINK]] = arc[target == SINK]
    is_anchor = opening >= 0
    if not network.ring:
        is_anchor &= (closing >= 0) & (not network.simple)

    weight = landscape.weight + landscape.penalty * (network.lower > 0) + _TIE_BREAK
    once = np.concatenate([landscape.loops, np.flatnonzero(network.is_visit & network.simple)])
    bonus = np.bincount(network.tail[once], weight[once], minlength=size)
    weight[once] = 0
    first_step = np.append(0, np.bincount(origin, minlength=size).cumsum())
    dfs = Traversal(
        enough=math.inf if ENGINE.is_compiled else _PYTHON_STEPS * (_GRACE + budget.remaining),
        first_step=first_step,
        target=target,
        weight=weight[arc] + bonus[target],
        arc=arc,
        is_single=(network.upper[arc] == 1).astype(np.int64),
        is_anchor=is_anchor.astype(np.int64),
        next_step=first_step.copy(),
        depth=np.where(np.arange(size) == SOURCE, 0, NEW),
        parent=np.full(size, -1),
        entered_by=np.zeros(size, dtype=np.int64),
        earned=np.zeros(size),
        anchor=np.full(size, SOURCE),
        onward=np.where(np.arange(size) == SINK, 0, NO_WAY),
        onward_step=np.full(size, -1),
        closing=np.full(2, -1),
    )
    ENGINE.run(explore, dfs, work=len(arc))

    found = []
    if dfs.onward_step[SOURCE] >= 0:
        found.append(arc[_path(dfs)])
    if (last := dfs.closing[0]) >= 0:
        ends = opening[dfs.anchor[last]], closing[dfs.anchor[last]]
        found.append(np.append(arc[_cycle(dfs)], ends[: 1 if network.ring else 2]))
    flows = [landscape.completed(np.bincount(arcs, minlength=len(weight))) for arcs in found]
    return max((f for f in flows if (f <= network.upper).all()), key=landscape.rank, default=None)


def _steps(network: Network, usable: Mask, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """Return the arc, the origin and the target of each way to cross an arc, by origin.

    Steps to nodes with few ways on tend to come first, as in Warnsdorff's rule.
    """
    tail, head = network.tail, network.head
    is_shut = np.zeros(network.size, dtype=bool)
    is_shut[tail[network.is_visit & ~usable]] = True
    usable = usable & ~network.is_visit & ~is_shut[tail] & ~is_shut[head]
    arc = np.flatnonzero(usable)
    origin, target = tail[arc], head[arc]
    if network.undirected:
        turns = ~network.is_end & (tail != head)
        if not network.supply[SINK]:  # both ends hang on SOURCE
            turns |= network.is_end
        turned = np.flatnonzero(usable & turns)
        arc, origin = np.append(arc, turned), np.append(origin, head[turned])
        target = np.append(target, np.where(tail[turned] == SOURCE, SINK, tail[turned]))
    degree = np.bincount(origin, minlength=network.size).clip(max=100)
    lateness = degree[target] * rng.integers(32) + rng.integers(16, size=len(arc))
    # A search that starts at the only end could find no way to it.
    is_last = np.zeros(network.size, dtype=bool)
    is_last[origin[target == SINK]] = True
    lateness += ((origin == SOURCE) & is_last[target]) << 12
    order = stable_order(origin << 13 | lateness)
    return arc[order], origin[order], target[order]


def _path(dfs: Traversal) -> list[int]:
    onward_step, target = dfs.onward_step.data, dfs.target.data
    steps = [onward_step[SOURCE]]
    while (node := target[steps[-1]]) != SINK:
        steps.append(onward_step[node])
    return steps


def _cycle(dfs: Traversal) -> list[int]:
    entered_by, parent = dfs.entered_by.data, dfs.parent.data
    node, step = dfs.closing.tolist()
    steps, first = [step], int(dfs.target[step])
    while node != first:
        steps.append(entered_by[node])
        node = parent[node]
    return steps


class FlowStart(NamedTuple):
    chain: Ints | None  # it may lack required arcs, or break side constraints
    bound: int


def flow_start(network: Network, budget: Budget, rng: np.random.Generator) -> FlowStart | None:
    """Return a chain and a bound, or None if there is no flow or it would take too long."""
    seconds = _FLOW_SECONDS * np.count_nonzero(network.upper) * math.sqrt(network.size)
    if network.undirected or seconds > min(_MOST_SECONDS, _GRACE + budget.remaining / 4):
        return None
    if (flow := _heaviest(network)) is None:
        return None
    bound = int(network.weight @ flow)
    if (network.group_uses(flow) > 1).any():
        narrowed = network.without(_surplus_in_groups(network, flow, rng))
        if narrowed is None or (flow := _heaviest(narrowed)) is None:
            return FlowStart(None, bound)

    # In a sparse network each splice searches far, and annealing does more in the time.
    is_sparse = network.upper[~network.is_end].sum() < _DENSE * network.size
    splices = itertools.count(1)

    def stop() -> bool:
        return budget.expired or (is_sparse and next(splices) >= _SPARSE_SPLICES)

    return FlowStart(splice_subtours(network, flow, stop=stop), bound)


def _heaviest(network: Network) -> Ints | None:
    flow = heaviest_flow(_with_gates(split_loops(network).network))
    return None if flow is None else flow[: len(network.tail)]


def _with_gates(network: Network) -> Network:
    """Let the arcs of one group that leave one node do so through a new arc of capacity 1.

    That is all there is to a group such as the forms of a lemma, which share their prefix.
    """
    arcs, first = np.unique(network.groups.arc, return_index=True)  # each arc has one gate at most
    codes = network.groups.row[first] * network.size + network.tail[arcs]
    codes, gate = np.unique(codes, return_inverse=True)
    tail, added = network.tail.copy(), (0, len(codes))
    tail[arcs] = network.size + gate
    return replace(
        network,
        size=network.size + len(codes),
        tail=np.append(tail, codes % network.size),
        head=np.append(network.head, network.size + np.arange(len(codes))),
        weight=np.pad(network.weight, added),
        tag=np.pad(network.tag, added),
        lower=np.pad(network.lower, added),
        upper=np.pad(network.upper, added, constant_values=1),
    )


def even_start(network: Network, chain: Ints, budget: Budget) -> Ints:
    """Add to a chain all the edges that it has left, but for a few that would make degrees odd.

    Those are a T-join within a lightest spanning forest: a tree edge goes if an odd number of odd
    nodes lie below it. Edges in groups or side constraints are not added.

    >>> from kaladont import Question, build_graph, load
    >>> from kaladont.flow.chains import ChainNetwork
    >>> edges = load([(0, 1), (1, 2), (2, 3), (3, 1), (3, 4)])
    >>> chains = ChainNetwork(build_graph(edges, Question(undirected=True)))
    >>> one_edge = chains.flow(np.array([0]), start=0)
    >>> len(chains.trail(even_start(chains.network, one_edge, Budget())))
    4
    """
    tail, head, size = network.tail, network.head, network.size
    if _EVEN_SECONDS * len(tail) > _GRACE + budget.remaining:
        return chain
    is_free = (tail != head) & ~network.is_end & (network.tag == 0)
    added = np.where(is_free, network.upper - chain, 0)
    is_odd = ((sum_by(tail, added, size) + sum_by(head, added, size)) % 2).tolist()
    for node, parent, arc in reversed(_forest(network, np.flatnonzero(added))):
        if is_odd[node]:
            added[arc] -= 1
            is_odd[parent] ^= 1
    return Pieces(network, chain + added).trail()


def _forest(network: Network, arcs: Ints) -> list[tuple[int, int, int]]:
    """Return each node of a lightest spanning forest, with its parent and their arc, top down."""
    from scipy.sparse import coo_array, csgraph

    size = network.size
    arcs = arcs[np.argsort(network.weight[arcs], kind="stable")]
    pairs = network.tail[arcs] * size + network.head[arcs]
    arcs = arcs[np.sort(np.unique(pairs, return_index=True)[1])]  # the lightest of parallel ones
    # The source is made the parent of every tree, so that one search reaches them all.
    roots = np.unique(weak_components(size, network.tail[arcs], network.head[arcs]))[1:]
    tail = np.append(network.tail[arcs], np.full_like(roots, SOURCE))
    head = np.append(network.head[arcs], roots)
    ends = np.array([tail, head], dtype=np.int32)  # which older releases of scipy require
    ranked = coo_array((np.arange(len(tail)) + 1.0, ends), shape=(size, size))
    tree = csgraph.breadth_first_tree(csgraph.minimum_spanning_tree(ranked), SOURCE, directed=False)
    order = csgraph.breadth_first_order(tree, SOURCE, return_predecessors=False)

    branches = tree[order].tocoo()  # in the order of the parents
    real = branches.row > 0
    arc = arcs[branches.data[real].astype(np.int64) - 1]
    columns = branches.col[real], order[branches.row[real]], arc
    return list(zip(*(column.tolist() for column in columns), strict=True))
