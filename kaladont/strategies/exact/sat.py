"""The search for a simple chain that meets the bound, as a problem of satisfiability.

Such a chain has almost nothing to lose, so the root's prices fix most arcs and make its cuts tight.
A SAT solver picks among the other arcs so that every node balances. Subtours are merged if they
can be, and else forbidden by a clause, as by Ohashi, Soh and others (SAT 2025). Success needs no
proof beyond the bound's. Failure proves nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np
from pysat.solvers import Gluecard4

from kaladont.arrays import Ints
from kaladont.flow.network import SOURCE
from kaladont.graph.reach import weak_components
from kaladont.strategies.exact.cuts import Borders
from kaladont.strategies.exact.tree import Tree

_CONFLICTS = 1000  # between two looks at the clock
_CONFLICT_WORK, _ARCS_PER_WORK = 10, 5  # the work of a conflict, and of reading a solution
_NOISE = 1e-6  # a price below this share of a typical weight is a rounding error
_LARGEST_FACTOR = 2  # a literal is repeated so many times, and cuts with more are left out


def meet_bound(tree: Tree) -> Iterator[int | None]:
    """Search once for each bound and dual. Yield the work done, or None while waiting."""
    while True:
        dual, bound = tree.root.dual, tree.bound()
        with Gluecard4() as solver:
            for work in _Formula(tree, solver).search():
                yield work
                if tree.bound() < bound:
                    break
        yield 0  # the tree may be closed by now
        while tree.root.dual is dual and tree.bound() == bound:
            yield None


class _Formula:
    """Variable `arc + 1` says that an arc is taken once more than its lower limit."""

    def __init__(self, tree: Tree, solver: Gluecard4) -> None:
        self._tree, self._solver = tree, solver
        network, dual, target = tree.subproblem, tree.root.dual, tree.bound()
        priced = dual.priced(network, tree.cuts)
        self._lower, upper = priced.narrow(tree.limits, target - 1)
        is_free = self._lower < upper
        self._is_free, self._least = is_free.tolist(), self._lower.tolist()
        for arc in np.flatnonzero(~is_free).tolist():
            solver.add_clause([-arc - 1])

        self._borders = Borders(network)
        can_turn = is_free & (self._lower == 0) & ~network.is_end & network.undirected
        arcs = np.flatnonzero(can_turn & (network.tail != network.head))
        self._edges = np.stack([network.tail[arcs], network.head[arcs], arcs], axis=1)
        self._edge_between = {(a, b): arc for a, b, arc in self._edges.tolist()}

        rows = defaultdict(list)
        for node, arc, factor in zip(*(part.tolist() for part in network.balance()), strict=True):
            rows[node].append((arc, factor))
        for node, terms in rows.items():
            self._add_equation(terms, int(network.supply[node]))
        for cut in (tree.cuts[at] for at in dual.multipliers):
            if cut.kind != "colour" and abs(cut.factors).max() <= _LARGEST_FACTOR:
                terms = list(zip(cut.arcs.tolist(), cut.factors.tolist(), strict=True))
                self._add_equation(terms, -cut.constant)

        # The free arcs that have a price share the slack, as if each had the largest.
        price = np.where(is_free, priced.per_unit(), 0)
        costly = np.flatnonzero(abs(price) > _NOISE * network.typical_weight)
        if len(costly):
            slack = priced.total(tree.limits) / priced.scale - target
            losses = np.where(price[costly] < 0, costly + 1, -costly - 1)
            self._add_at_most(losses.tolist(), int(slack / abs(price).max() + _NOISE))

    def search(self) -> Iterator[int]:
        """Offer a chain to the incumbent, if the formula has one. Yield the work on the way."""
        solver, arcs, counted = self._solver, len(self._lower), 0
        yield 2 * arcs
        while True:
            solver.conf_budget(_CONFLICTS)
            # Unless it expects an interrupt, the solver takes over the handling of Ctrl-C.
            is_satisfied = solver.solve_limited(expect_interrupt=True)
            conflicts = solver.accum_stats()["conflicts"]
            yield _CONFLICT_WORK * (conflicts - counted) + arcs // _ARCS_PER_WORK + 1
            counted = conflicts
            if is_satisfied is False:
                return
            if is_satisfied:
                model, flow = np.array(solver.get_model(), dtype=np.int64), self._lower.copy()
                flow[model[model > 0] - 1] += 1
                taken = np.flatnonzero(flow)
                if not self._forbid_subtours(taken, self._merge_pieces(flow)):
                    self._tree.incumbent.offer(flow)
                    return

    def _merge_pieces(self, flow: Ints) -> Ints:
        """Join pieces of a flow by 2-opt: edges a-b and c-d for a-c and b-d. Label those left."""
        network, edges = self._tree.subproblem, self._edges
        tail, head, weight = network.tail, network.head, network.weight
        piece = weak_components(network.size, tail[flow > 0], head[flow > 0])
        taken_at = defaultdict(list)
        for a, b, ab in edges[flow[edges[:, 2]] > 0].tolist():
            taken_at[a].append((b, ab))
            taken_at[b].append((a, ab))
        for a, c, ac in edges[piece[edges[:, 0]] != piece[edges[:, 1]]].tolist():
            for (b, ab), (d, cd) in product(taken_at[a], taken_at[c]):
                bd = self._edge_between.get((b, d) if b < d else (d, b))
                if bd is None or piece[a] == piece[c] or not (flow[ab] and flow[cd]):
                    continue
                if weight[ac] + weight[bd] >= weight[ab] + weight[cd]:
                    flow[[ab, cd, ac, bd]] = 0, 0, 1, 1
                    piece[piece == piece[a]] = piece[c]
        return piece

    def _forbid_subtours(self, taken: Ints, piece: Ints) -> int:
        """Add for each subtour that it is entered, or one of its arcs is not taken. Count them."""
        network = self._tree.subproblem
        # The clause is strongest for an arc that must be taken, and next for a visit.
        taken = taken[np.lexsort((network.is_visit[taken], self._lower[taken]))]
        chosen = dict(zip(piece[network.tail[taken]].tolist(), taken.tolist(), strict=True))
        chosen.pop(piece[SOURCE], None)
        for label, arc in chosen.items():
            entering = self._borders.of(np.flatnonzero(piece == label)) + 1
            self._solver.add_clause(entering.tolist() + ([] if self._least[arc] else [-arc - 1]))
        return len(chosen)

    def _add_equation(self, terms: Iterable[tuple[int, int]], total: int) -> None:
        """Require that the sum of factor times flow is the total."""
        literals = []
        for arc, factor in terms:
            total -= factor * self._least[arc]
            if self._is_free[arc]:  # -x is (not x) - 1
                literals += [arc + 1 if factor > 0 else -arc - 1] * abs(factor)
                total -= min(factor, 0)
        self._add_at_most(literals, total)
        self._add_at_most([-literal for literal in literals], len(literals) - total)

    def _add_at_most(self, literals: list[int], most: int) -> None:
        if most < 0:
            self._solver.add_clause([])
        elif most < len(literals):
            self._solver.add_atmost(literals, most)
