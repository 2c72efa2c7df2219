"""The house rule that bars killer words: those that no other word answers."""

from typing import Any

import numpy as np

from kaladont.errors import InputError
from kaladont.game.arcs import Arcs, game_graph
from kaladont.graph.edges import Edges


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
    graph = game_graph(source)
    arcs, count = Arcs.of(graph), graph.count.tolist()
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

    edges = graph.edges
    if not any(count):
        raise InputError(f"Barring killers leaves no {edges.noun} of {edges.origin.name} to play.")
    return edges.with_copies(edges.copies * (np.array(count) > 0)[graph.arc_of_edge])
