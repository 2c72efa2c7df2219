"""Saying in a sentence why a question has no answer."""

import numpy as np

from kaladont.flow.paths import FAR, Distances
from kaladont.graph.multigraph import Graph


def why_no_chain(graph: Graph) -> str:
    """Return the first simple obstacle found, for a question that is known to be impossible."""
    question, keys, playable = graph.question, graph.keys, graph.count > 0
    for word in sorted(question.named_words() & set(question.exclude)):
        return f"{word!r} is both asked for and excluded"
    if not playable.any():
        return "every word is excluded"

    def ends(word: str) -> tuple[str, str]:
        arc = graph.arc(word)
        return keys[graph.prefix[arc]], keys[graph.suffix[arc]]

    start, end = question.start, question.end
    if question.first is not None and start not in (None, ends(question.first)[0]):
        return f"{question.first!r} does not begin with {start!r}"
    if question.last is not None and end not in (None, ends(question.last)[1]):
        return f"{question.last!r} does not end with {end!r}"
    if start is not None and not graph.out_degree[graph.node(start)]:
        return f"no playable word begins with {start!r}"
    if end is not None and not graph.in_degree[graph.node(end)]:
        return f"no playable word ends with {end!r}"

    tail = np.concatenate([graph.prefix[playable], graph.links[:, 0]])
    head = np.concatenate([graph.suffix[playable], graph.links[:, 1]])
    paths = Distances(len(keys), tail, head, np.zeros_like(tail))

    def leads(a: str | None, b: str | None) -> bool:
        return a is None or b is None or paths.from_node(graph.node(a))[graph.node(b)] < FAR

    start = start if question.first is None else ends(question.first)[0]
    end = end if question.last is None else ends(question.last)[1]
    if question.closed and start is not None and end is not None:
        if start not in (end, *graph.words.language.also_leads_to(end)):
            return f"a chain from {start!r} to {end!r} is not closed"
    elif not leads(start, end):
        return f"no words lead from {start!r} to {end!r}"
    for word in sorted(question.named_words()):
        prefix, suffix = ends(word)
        if not leads(start, prefix):
            return f"no words lead from {start!r} to {word!r}"
        if not leads(suffix, end):
            return f"no words lead from {word!r} to {end!r}"
        if question.closed and not leads(suffix, prefix):
            return f"no words lead from {word!r} back to {prefix!r}"
    return "no chain meets all the conditions at once"
