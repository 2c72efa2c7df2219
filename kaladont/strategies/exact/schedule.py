"""When each method of `exact` runs.

Turns are measured in work, never in seconds, so until its time is up a run depends only on its
instance. The unit is one pair of table entries, which takes a few microseconds.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from kaladont.flow.network import SINK, SOURCE
from kaladont.strategies.exact.decomposition import (
    bound_by_components,
    first_cases,
    part_large_subtours,
)
from kaladont.strategies.exact.incumbent import ExactIncumbent
from kaladont.strategies.exact.tables import fill_tables
from kaladont.strategies.exact.tree import Tree

# The turns of the tables and the SAT search, in work for each arc. A linear program with its cuts
# and its rounding takes about 20.
_TABLES_FIRST, _SAT_FIRST = 500, 60  # before any program
_SAT_BLIND = 200  # after each program, as long as none has lowered the bound at all
_SAT, _TABLES = 10, 30  # after any other program that has left the bound where it was
_MOST_ARCS = 500_000  # on more, either takes many seconds to set up, which cannot be interrupted

# Local search runs while the gap is wide, and the wider it is, the sooner.
_WIDE_EDGES, _WIDE_SHARE = 4, 0.005  # a wide gap is beyond both, the second as a share of the value
_FIRST_PROGRAMS, _FIRST_EFFORT = 32, 2.0  # how long a search waits, and how hard it tries
_GROWTH = 3  # each later search waits so many times as long, and tries so many times as hard
_EARLY, _POOR = 7, 0.25  # a gap of this share waits for only so many programs
_FAR_APART = 2  # a bound of this many times the value waits only for the bound by components
_LARGE, _LARGE_EFFORT = 40_000, 0.1  # an undirected network of so many arcs cannot wait at all


class Schedule:
    """The stages of one solve, which share an incumbent and a `plan` of cases."""

    def __init__(self, incumbent: ExactIncumbent) -> None:
        self._incumbent, self._budget = incumbent, incumbent.budget
        self.plan = first_cases(incumbent)
        self._turns = cache(_Turns)  # of each tree
        self._programs, self._next_search, self._effort = 0, _FIRST_PROGRAMS, _FIRST_EFFORT
        self._report()

    def trees(self) -> list[Tree]:
        return [part for part in self.plan if isinstance(part, Tree)]

    def bound(self) -> int:
        return max((tree.bound() for tree in self.trees()), default=self._incumbent.value)

    def take_first_turns(self) -> None:
        """Try what needs no linear program, for as long as that settles the highest case."""
        while trees := self._open_trees():
            tree = max(trees, key=Tree.bound)
            self._turns(tree).before_programs()
            self._report()
            if tree.is_open:
                break
        incumbent, network = self._incumbent, self._incumbent.network
        if network.undirected and len(network.tail) > _LARGE and self._gap_is_wide():
            incumbent.search_locally(_LARGE_EFFORT)
        elif incumbent.flow is None and self.bound() > incumbent.value:  # even with no time left
            incumbent.search_locally(effort=0)

    def use_structure(self) -> None:
        """Bound by components where subtours hold most of the flow, or else part large ones."""
        far = _FAR_APART * self._incumbent.value
        far_apart = [t for t in self._open_trees() if t.bound() > far and not t.overspends]
        for tree in far_apart:
            bound_by_components(tree)
            self._report()
        if not far_apart:
            self.plan = part_large_subtours(self.plan)
        elif self.bound() > _FAR_APART * self._incumbent.value:
            self._incumbent.search_locally(_FIRST_EFFORT)

    def branch_and_cut(self) -> int:
        """Dive in whichever case has the highest bound. Return the number of search nodes."""
        searches: dict[Tree, Any] = {}
        while trees := [t for t in self._open_trees() if t not in searches or searches[t].has_work]:
            from kaladont.strategies.exact.search import Search  # which loads HiGHS and scipy

            tree = max(trees, key=Tree.bound)
            if tree not in searches:
                searches[tree] = Search(tree, partial(self._pause, tree))
            searches[tree].dive()
            self._report()
        return sum(search.nodes for search in searches.values())

    def _pause(self, tree: Tree) -> None:
        """Report between two linear programs, and let the other methods have their turns."""
        self._report()
        self._turns(tree).after_program()
        self._programs += 1
        # Under a side constraint local search gains slowly, and rounding will soon do better.
        if self._programs == _EARLY and not tree.subproblem.side and self._gap_is_wide(_POOR):
            self._incumbent.search_locally(_FIRST_EFFORT)
        if self._programs >= self._next_search and self._gap_is_wide():
            self._next_search *= _GROWTH
            self._effort *= _GROWTH
            self._incumbent.search_locally(self._effort)

    def _gap_is_wide(self, share: float = _WIDE_SHARE) -> bool:
        """Say whether a local search has much to gain, and any time for it."""
        value, edge = self._incumbent.value, self._incumbent.network.typical_weight
        wide = max(_WIDE_EDGES * edge, share * abs(value))
        return self.bound() - value > wide and not self._budget.expired

    def _open_trees(self) -> list[Tree]:
        """Return the cases that may still hold a better chain, while there is time for them."""
        return [] if self._budget.expired else [tree for tree in self.trees() if tree.is_open]

    def _report(self) -> None:
        self._incumbent.bound = self.bound()
        self._budget.report(self._incumbent.value, self._incumbent.bound)


class _Turns:
    """The turns in one tree. Both methods need simple chains, and no groups or side constraints."""

    def __init__(self, tree: Tree) -> None:
        network, switches = tree.subproblem, tree.incumbent.switches
        can_start = network.upper[(network.tail == SOURCE) & (network.head != SINK)].any()
        is_plain = not network.side and not (network.tag > 0).any()
        applies = network.simple and can_start and is_plain and len(network.tail) <= _MOST_ARCS
        self._tables = _Method(fill_tables(tree) if applies and switches.tables else None, tree)
        self._sat = _Method(_meet_bound(tree) if applies and switches.sat else None, tree)
        self._tree = tree
        self._first_bound = self._last_bound = tree.bound()

    def before_programs(self) -> None:
        """Fill the tables if the graph is narrow, and else see if the first bound is easily met."""
        self._tables.run(_TABLES_FIRST)
        self._sat.run(_SAT_FIRST)

    def after_program(self) -> None:
        """Stand back while the programs lower the bound, and take over when they do not."""
        if self._tree.bound() == self._last_bound:
            self._sat.run(_SAT_BLIND if self._last_bound == self._first_bound else _SAT)
            self._tables.run(_TABLES)
        self._last_bound = self._tree.bound()


class _Method:
    """A search that yields the work it has done, or None if it has nothing to do for now."""

    def __init__(self, steps: Iterator[int | None] | None, tree: Tree) -> None:
        self._steps, self._tree, self._credit = steps, tree, 0

    def run(self, work_per_arc: int) -> None:
        tree, budget = self._tree, self._tree.incumbent.budget
        self._credit += work_per_arc * len(tree.subproblem.tail)
        while self._steps and self._credit > 0 and tree.is_open and not budget.expired:
            work = next(self._steps)
            self._credit = 0 if work is None else self._credit - work


def _meet_bound(tree: Tree) -> Iterator[int | None]:
    from kaladont.strategies.exact.sat import meet_bound  # which loads the SAT solver

    yield from meet_bound(tree)
