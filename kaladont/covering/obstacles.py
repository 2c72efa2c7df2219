"""Why there is no route, and which option would give one."""

from dataclasses import replace

import numpy as np

from kaladont.arrays import Mask
from kaladont.covering.network import Network, ShortestPaths
from kaladont.covering.reach import Reach, reach
from kaladont.flow.paths import FAR
from kaladont.graph.edges import Edges
from kaladont.wording import counted, phrased

_SHOWN = 3  # edges that a message names


def why_no_route(edges: Edges, network: Network, found: Reach, *, may_reset: bool) -> str:
    """Name the stranded edges. The network holds the edges, and no resets."""
    stranded = found.stranded[: len(network.tail)]
    home = int(found.nodes.argmax()) if network.start is None else network.start
    roots = home if network.closed else found.nodes
    is_reached = ShortestPaths(network, roots).distance[network.tail] < FAR

    def some(which: Mask) -> str:
        chosen = np.flatnonzero(which & (stranded > 0))
        names = ", ".join(map(repr, edges.labels(chosen[:_SHOWN])))
        more = " and more" if len(chosen) > _SHOWN else ""
        return f"{counted(int(stranded[chosen].sum()), edges.noun)} ({names}{more})"

    place, causes = repr(edges.keys[home]), []
    if stranded[~is_reached].any():
        causes.append(f"{some(~is_reached)} cannot be reached from {place}")
    if stranded[is_reached].any():
        rest = f"to return to {place}" if network.closed else "to go on to all the others"
        causes.append(f"{some(is_reached)} cannot be left {rest}")
    return phrased(f"{', and '.join(causes)}. {_remedy(edges, network, may_reset)}")


def _remedy(edges: Edges, network: Network, may_reset: bool) -> str:
    """Offer the options that have been tried, and work."""
    trials = {}
    if network.closed and not may_reset:
        trials["--open"] = replace(network, closed=False)
    if network.start is not None and not may_reset and not network.undirected:
        trials["--reset COST"] = network.with_resets(0)
    if network.start is None and not network.undirected:
        start = _root(network)
        option = f"--start {edges.keys[start]!r} with --reset COST"
        trials[option] = replace(network, start=start).with_resets(0)
    if network.start is not None:
        start = _root(network) if may_reset else int(network.tail[network.needed > 0][0])
        moved = replace(network, start=start)
        trials[f"--start {edges.keys[start]!r}"] = moved.with_resets(0) if may_reset else moved
    if not network.undirected and not may_reset:
        trials["--undirected"] = replace(network, undirected=True)
    helping = [option for option, trial in trials.items() if not reach(trial).stranded.any()]
    if helping:
        return f"There is a route under {', or under '.join(helping)}."
    return f"Use --chains to split the {edges.noun}s into several chains."


def _root(network: Network) -> int:
    """Return a node from which all can be reached, if there is one."""
    from kaladont.graph.reach import strong_components

    component = strong_components(network.size, network.tail, network.head)
    entered = component[network.head][component[network.tail] != component[network.head]]
    return int((~np.isin(component, entered)).argmax())
