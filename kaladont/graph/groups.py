"""Groups of edges, of which a chain takes at most one each, such as the forms of a lemma."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kaladont.arrays import Ints, Mask


@dataclass(frozen=True, eq=False)
class Groups:
    """For each edge, the names of its groups in code-point order. Make one with `named_groups`."""

    name: str  # of the column, or "group" for a mapping or a function
    of_edge: tuple[tuple[str, ...], ...]

    def take(self, which: Ints | Mask) -> "Groups":
        kept = np.arange(len(self.of_edge))[which].tolist()
        return Groups(self.name, tuple(self.of_edge[at] for at in kept))

    def describe(self) -> str:
        """Say what the groups are, for a summary."""
        return f"groups from {self.name!r}"


def named_groups(groups: Iterable[Iterable[str]], name: str) -> Groups:
    """Take the groups of each edge. An empty name is no group.

    >>> named_groups([["go"], ["wend", "go"], [""]], "lemma").of_edge
    (('go',), ('go', 'wend'), ())
    """
    return Groups(name, tuple(tuple(sorted(set(names) - {""})) for names in groups))
