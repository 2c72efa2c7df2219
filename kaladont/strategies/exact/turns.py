"""How the tables and the SAT search take turns with the linear programs of branch and cut.

Turns are measured in work, never in seconds, so until its time is up a run depends only on its
instance. The unit is one pair of table entries, which takes a few microseconds.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from kaladont.flow.network import SINK, SOURCE
from kaladont.strategies.exact.options import Switches
from kaladont.strategies.exact.tables import fill_tables
from kaladont.strategies.exact.tree import Tree

# The turns, in work for each arc. A linear program with its cuts and its rounding takes about 20.
_TABLES_FIRST, _SAT_FIRST = 500, 60  # before any program
_SAT_BLIND = 200  # after each program, as long as none has lowered the bound at all
_SAT, _TABLES = 10, 30  # after any other program that has left the bound where it was


@dataclass
class _Method:
    """A search that yields the work it has done, or None if it has nothing to do for now."""

    steps: Iterator[int | None] | None
    tree: Tree
    credit: int = 0

    def run(self, work_per_arc: int) -> None:
        tree = self.tree
        self.credit += work_per_arc * len(tree.subproblem.tail)
        while self.steps and self.credit > 0 and tree.is_open and not tree.incumbent.budget.expired:
            work = next(self.steps)
            self.credit = 0 if work is None else self.credit - work


class Turns:
    """The turns in one tree. Both methods need simple chains, and no groups or side constraints."""

    def __init__(self, tree: Tree, switches: Switches) -> None:
        network = tree.subproblem
        can_start = network.upper[(network.tail == SOURCE) & (network.head != SINK)].any()
        is_plain = not network.side and not (network.tag > 0).any()
        applies = network.simple and can_start and is_plain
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


def _meet_bound(tree: Tree) -> Iterator[int | None]:
    from kaladont.strategies.exact.sat import meet_bound  # which loads the SAT solver

    yield from meet_bound(tree)
