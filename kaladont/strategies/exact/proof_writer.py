"""Writing a search down as the steps of a proof (docs/proof.md)."""

import numpy as np

from kaladont.arrays import Ints
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.strategies.exact.cuts import Cut
from kaladont.strategies.exact.decomposition import Plan
from kaladont.strategies.exact.dual import Dual
from kaladont.strategies.exact.tree import TableBound, Tree

NO_START = [f"close 0 {SOURCE}:-1"]  # the proof that nothing can leave the source


class ProofWriter:
    """Collects the steps that prove a bound. `names` gives each node's number in the checker."""

    def __init__(self, network: Network, names: Ints, bound: int) -> None:
        self._network, self._names, self._bound = network, names, bound
        self._steps: list[str] = []
        self._cuts_written = 0

    def steps(self, plan: Plan) -> list[str]:
        for part in plan:
            if not isinstance(part, Tree):
                self._steps.append(f"{part.kind} {self._names[part.node]}")
            elif part.table and part.leaf_bound() > self._bound:
                self._write_table(part, part.table)
            else:
                self._write_tree(part)
        return self._steps

    def _write_table(self, tree: Tree, table: TableBound) -> None:
        number = self._write_cuts(tree, [table.dual])
        terms = self._terms(table.dual, np.arange(self._network.size), number)
        self._steps.append(" ".join(["table", terms, *map(str, self._names[table.order].tolist())]))

    def _write_cuts(self, tree: Tree, duals: list[Dual]) -> dict[int, int]:
        """Write the cuts that some duals use, and return their numbers in the proof."""
        used = sorted({cut for dual in duals for cut in dual.multipliers})
        number = {cut: self._cuts_written + at for at, cut in enumerate(used)}
        self._cuts_written += len(used)
        self._steps += [self._cut(tree.cuts[cut]) for cut in used]
        return number

    def _write_tree(self, tree: Tree) -> None:
        """Write the cuts that the tree's duals use, and then its nodes, depth first."""
        network, bound = self._network, self._bound
        nodes = list(tree.nodes(bound))
        branched = [node for node in nodes if node.bound > bound]
        duals = [node.dual for node in nodes if node.bound <= bound or node is tree.root]
        number = self._write_cuts(tree, duals)

        live = np.arange(network.size)
        if branched and tree.is_narrowed:
            self._steps.append(f"narrow {self._terms(tree.root.dual, live, number)}")
            # The potential of a node with no open arc plays no part.
            arcs = tree.narrowed(bound).upper > 0
            arcs[[node.arc for node in branched]] = True
            live = np.union1d([network.tail[arcs], network.head[arcs]], [SOURCE, SINK])
        for node in nodes:
            if node.bound > bound:
                self._steps.append(f"branch {self._arcs(np.array([node.arc]))[0]} {node.most}")
            else:
                self._steps.append(f"close {self._terms(node.dual, live, number)}")

    def _cut(self, cut: Cut) -> str:
        arcs = self._arcs(cut.listed)
        if cut.kind == "cut":
            arcs = [f"{arc}:{share}" for arc, share in zip(arcs, cut.shares.tolist(), strict=True)]
        if cut.kind == "parity":
            paired = np.flatnonzero(cut.partners >= 0)
            for at, partner in zip(paired, self._arcs(cut.partners[paired]), strict=True):
                arcs[at] += f"+{partner}"
        if cut.kind == "side":
            arcs = [str(cut.number)]
        if cut.kind == "colour":
            arcs = [str(-cut.constant - 1)]
        return " ".join([cut.kind, *arcs, *map(str, self._names[cut.inside].tolist())])

    def _arcs(self, arcs: Ints) -> list[str]:
        network = self._network
        tail, head = self._names[network.tail[arcs]], self._names[network.head[arcs]]
        columns = (
            column.tolist() for column in (tail, head, network.weight[arcs], network.tag[arcs])
        )
        return [
            f"{u},{v},{weight},{tag}" if tag else f"{u},{v},{weight}"
            for u, v, weight, tag in zip(*columns, strict=True)
        ]

    def _terms(self, dual: Dual, nodes: Ints, number: dict[int, int]) -> str:
        nodes = nodes[dual.potential[nodes] != 0]
        potentials = zip(self._names[nodes].tolist(), dual.potential[nodes].tolist(), strict=True)
        terms = [f"{node}:{potential}" for node, potential in potentials]
        terms += [f"c{number[cut]}:{multiplier}" for cut, multiplier in dual.multipliers.items()]
        return " ".join([str(dual.scale), *terms])
