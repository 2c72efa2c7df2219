"""Writing a search down as the steps of a proof (docs/proof.md)."""

import numpy as np

from kaladont.arrays import Ints
from kaladont.flow.network import SINK, SOURCE
from kaladont.strategies.exact.division import Plan
from kaladont.strategies.exact.dual import Dual
from kaladont.strategies.exact.tree import Tree


def proof_steps(plan: Plan, bound: int, names: Ints) -> list[str]:
    """Return the proof of a bound that all trees support. `names` gives each node's number."""
    steps: list[str] = []
    for part in plan:
        if isinstance(part, Tree):
            _append_tree(steps, part, bound, names)
        else:
            steps.append(f"{part.kind} {names[part.node]}")
    return steps


def _append_tree(steps: list[str], tree: Tree, bound: int, names: Ints) -> None:
    network = tree.network
    cases = list(tree.cases(bound))
    splits = [case for case in cases if case.bound > bound]
    duals = [case.dual for case in cases if case.bound <= bound or case is tree.root]
    weighted = sorted({cut for dual in duals for cut in dual.weight})
    earlier = sum(step.startswith("cut") for step in steps)
    cut_number = {cut: number for number, cut in enumerate(weighted, earlier)}

    def arc(at: int) -> str:
        return f"{names[network.tail[at]]},{names[network.head[at]]},{network.gain[at]}"

    def terms(dual: Dual, nodes: Ints) -> str:
        nodes = nodes[dual.potential[nodes] != 0]
        potentials = zip(names[nodes].tolist(), dual.potential[nodes].tolist(), strict=True)
        weights = (f"c{cut_number[cut]}:{weight}" for cut, weight in dual.weight.items())
        return " ".join([str(dual.scale), *(f"{node}:{p}" for node, p in potentials), *weights])

    for cut in (tree.cuts[at] for at in weighted):
        shares = map("{}:{}".format, map(arc, cut.arcs), cut.shares)
        steps.append(" ".join(["cut", *shares, *map(str, names[cut.inside].tolist())]))
    nodes = np.arange(network.size)
    if splits:
        steps.append(f"narrow {terms(tree.root.dual, nodes)}")
        alive = tree.narrowed(bound).upper > 0
        alive[[case.arc for case in splits]] = True
        nodes = np.union1d([network.tail[alive], network.head[alive]], [SOURCE, SINK])
    for case in cases:
        if case.bound > bound:
            steps.append(f"branch {arc(case.arc)} {case.most}")
        else:
            steps.append(f"close {terms(case.dual, nodes)}")
