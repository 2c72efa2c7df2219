"""The graph of a game as plain lists, and the house rule that bars killer words."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from kaladont.errors import InputError
from kaladont.graph.edges import Edges
from kaladont.graph.multigraph import build_graph
from kaladont.inputs import load
from kaladont.wording import option


class Arcs:
    """Arc a leads from `prefix[a]` to `suffix[a]`. The other lists have one element a key.

    A player who must answer a key may begin with any of its `options`: the key itself, and those
    to which a one-way link leads. `answered` is the inverse: the keys that a prefix answers.
    """

    def __init__(self, source: Any) -> None:
        edges = load(source)
        if edges.undirected:
            name = edges.origin.name
            raise InputError(f"The game needs directed edges, and {name} is undirected.")
        self.graph = graph = build_graph(edges)
        if features := graph.features():
            name = option(features[0])
            raise InputError(f"The game is won or lost by words alone. Leave out {name}.")

        size = len(graph.keys)
        links = sorted({(key, key) for key in range(size)} | set(map(tuple, graph.links.tolist())))
        self.prefix: list[int] = graph.prefix.tolist()
        self.suffix: list[int] = graph.suffix.tolist()
        self.options = grouped(links, size)
        self.answered = grouped(((prefix, key) for key, prefix in links), size)
        self.leaving = grouped(((key, arc) for arc, key in enumerate(self.prefix)), size)
        self.entering = grouped(((key, arc) for arc, key in enumerate(self.suffix)), size)

    def moves(self, count: Sequence[int], key: int | None) -> list[int]:
        """Return the arcs that have a word left to answer a key, or with None to open the game."""
        if key is None:
            return [arc for arc, words in enumerate(count) if words]
        return [arc for option in self.options[key] for arc in self.leaving[option] if count[arc]]

    def answers(self, count: Sequence[int]) -> list[int]:
        """Return the number of words that answer each key."""
        begun = [sum(count[arc] for arc in arcs) for arcs in self.leaving]
        return [sum(begun[option] for option in options) for options in self.options]

    def is_loop(self, arc: int) -> bool:
        """Say whether a word of this arc could answer itself."""
        return self.prefix[arc] in self.options[self.suffix[arc]]


def grouped(pairs: Iterable[tuple[int, int]], size: int) -> list[list[int]]:
    """Gather the second members of pairs by their first.

    >>> grouped([(2, 7), (0, 8), (2, 9)], 3)
    [[8], [], [7, 9]]
    """
    groups: list[list[int]] = [[] for _ in range(size)]
    for group, member in pairs:
        groups[group].append(member)
    return groups


def bar_killers(source: Any, *, repeat: bool = False) -> Edges:
    """Return a list without the words that no other word of it answers.

    That makes killers of words whose only answers were killers. A word that runs out of answers
    during a game may still be played.

    Args:
        source: A word list or a graph, in any form that `load` takes.
        repeat: Whether to bar the new killers too, until none is left.

    >>> words = ["kasa", "saka", "jabuka", "kapa", "pasta"]
    >>> list(bar_killers(words))
    ['jabuka', 'kapa', 'kasa', 'saka']
    >>> list(bar_killers(words, repeat=True))
    ['jabuka', 'kasa', 'saka']
    """
    arcs = Arcs(source)
    edges, count = arcs.graph.edges, arcs.graph.count.tolist()
    answers = arcs.answers(count)

    def killers_into(key: int) -> list[int]:
        if answers[key] > 1:
            return []
        return [arc for arc in arcs.entering[key] if not answers[key] or arcs.is_loop(arc)]

    killers = [arc for key in range(len(answers)) for arc in killers_into(key)]
    for arc in killers:
        barred, count[arc] = count[arc], 0
        if repeat and barred:
            for key in arcs.answered[arcs.prefix[arc]]:
                answers[key] -= barred
                killers += killers_into(key)

    if not any(count):
        raise InputError(f"Barring killers leaves no {edges.noun} of {edges.origin.name} to play.")
    return edges.with_copies(edges.copies * (np.array(count) > 0)[arcs.graph.arc_of_edge])
