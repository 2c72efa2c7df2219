"""A game in progress: the words played, the words left, and why a word cannot come next."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from kaladont.errors import InputError
from kaladont.game.analysis import Analysis
from kaladont.game.arcs import Arcs
from kaladont.game.endings import Outcome
from kaladont.graph.multigraph import Graph


class State:
    """The game after some edges were `played`. `key` is to be answered, and None at the start.

    The analysis is made on first use, with the lemmas of an `earlier` one.
    """

    def __init__(
        self, graph: Graph, arcs: Arcs, played: Sequence[int] = (), earlier: Analysis | None = None
    ) -> None:
        self.graph, self.arcs, self.played = graph, arcs, tuple(played)
        self.key = int(graph.edges.suffix[played[-1]]) if played else None
        self.copies = graph.edges.copies.copy()
        self.count: list[int] = graph.count.tolist()
        for edge in played:
            self.copies[edge] -= 1
            self.count[graph.arc_of_edge[edge]] -= 1
        self.moves = arcs.moves(self.count, self.key)
        self._earlier = earlier

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self.arcs, self.count, self._earlier)

    def outcome(self) -> Outcome:
        """Return what the analysis knows so far of the player to move."""
        outcomes = {self.analysis.move(arc).outcome for arc in self.moves}
        if "win" in outcomes:
            return "win"
        return "unknown" if "unknown" in outcomes else "lose"

    def unplayed(self, arc: int) -> list[int]:
        """Return the edges of an arc that are left."""
        graph = self.graph
        end = graph.first_member[arc + 1] if arc + 1 < len(self.count) else None
        edges = graph.members[graph.first_member[arc] : end]
        return [int(edge) for edge in edges[self.copies[edges] > 0]]

    def word(self, arc: int) -> str:
        """Return the first of an arc's words that is left."""
        return label(self.graph, self.unplayed(arc)[0])

    def words_played(self) -> list[str]:
        return [label(self.graph, edge) for edge in self.played]


def label(graph: Graph, edge: int) -> str:
    return graph.edges.labels(slice(edge, edge + 1))[0]


def next_edge(graph: Graph, arcs: Arcs, played: Sequence[int], typed: Any) -> int:
    """Return the edge that a player names, or raise an `InputError` that says why it is refused."""
    edges = graph.edges
    edge = edges.position(typed)
    word = label(graph, edge)
    if played and edges.prefix[edge] not in (options := arcs.options[edges.suffix[played[-1]]]):
        wanted = " or ".join(repr(edges.keys[key]) for key in options)
        raise InputError(
            f"{word!r} begins with {edges.keys[edges.prefix[edge]]!r}, "
            f"but the answer to {label(graph, played[-1])!r} must begin with {wanted}."
        )
    if (times := played.count(edge)) >= edges.copies[edge]:
        often = f" {times:,} times" if times > 1 else ""
        raise InputError(f"{word!r} has already been played{often}.")
    return edge
