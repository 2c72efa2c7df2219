"""Saying in a sentence why a question has no answer."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from kaladont.graph.multigraph import Graph
from kaladont.graph.reach import reachable


def why_no_chain(graph: Graph) -> str:
    """Return the first simple obstacle found, for a question that is known to be impossible.

    >>> from kaladont import Question, build_graph, load
    >>> why_no_chain(build_graph(load([("a", "b"), ("c", "d")]), Question(start="a", end="d")))
    "no edges lead from 'a' to 'd'"
    """
    for obstacles in (_contradictions, _wrong_ends, _missing_paths):
        for obstacle in obstacles(graph):
            return obstacle
    return "no chain meets all the conditions at once"


def _keys(graph: Graph, label: str) -> tuple[str, str]:
    arc = graph.arc(label)
    return graph.keys[graph.prefix[arc]], graph.keys[graph.suffix[arc]]


def _contradictions(graph: Graph) -> Iterator[str]:
    question = graph.question
    for label in sorted(question.named_words() & set(question.exclude)):
        yield f"{label!r} is both asked for and excluded"
    for key in sorted({question.start, question.end, *question.via} & set(question.avoid)):
        yield f"{key!r} is both asked for and avoided"
    for name in sorted(question.at_most.keys() & question.at_least.keys()):
        if question.at_least[name] > question.at_most[name]:
            yield f"the least {name} allowed is more than the most"
    if not graph.count.any():
        yield f"every {graph.edges.noun} is excluded"
    for one, other in combinations(sorted(question.named_words()), 2):
        if set(graph.groups_of(graph.arc(one))) & set(graph.groups_of(graph.arc(other))):
            yield f"{one!r} and {other!r} are in the same group"
    same_ends = question.start is not None and question.start == question.end
    if question.simple and same_ends and not question.closed:
        yield f"a simple chain returns to {question.start!r} only if it is closed"


def _wrong_ends(graph: Graph) -> Iterator[str]:
    question, noun = graph.question, graph.edges.noun
    sides = (
        ("begin", question.start, question.first, 0, graph.out_degree),
        ("end", question.end, question.last, 1, graph.in_degree),
    )
    for verb, key, label, side, degree in sides:
        if key is None:
            continue
        if label is not None:
            keys = _keys(graph, label)
            if key not in (keys if question.undirected else [keys[side]]):
                yield f"{label!r} does not {verb} with {key!r}"
        if not question.undirected and not degree[graph.node(key)]:
            yield f"no playable {noun} {verb}s with {key!r}"


def _missing_paths(graph: Graph) -> Iterator[str]:
    question, playable = graph.question, graph.count > 0
    tail = np.concatenate([graph.prefix[playable], graph.links[:, 0]])
    head = np.concatenate([graph.suffix[playable], graph.links[:, 1]])
    if question.undirected:
        tail, head = np.append(tail, head), np.append(head, tail)

    def leads(a: str | None, b: str | None) -> bool:
        if a is None or b is None:
            return True
        return bool(reachable(len(graph.keys), tail, head, [graph.node(a)])[graph.node(b)])

    start, end, none_lead = question.start, question.end, f"no {graph.edges.noun}s lead"
    if not question.undirected:
        start = start if question.first is None else _keys(graph, question.first)[0]
        end = end if question.last is None else _keys(graph, question.last)[1]
    if question.closed and start is not None and end is not None:
        if start not in (end, *graph.edges.also_leads_to(end)):
            yield f"a chain from {start!r} to {end!r} is not closed"
    elif not leads(start, end):
        yield f"{none_lead} from {start!r} to {end!r}"
    for key in question.via:
        if not leads(start, key):
            yield f"{none_lead} from {start!r} to {key!r}"
        if not leads(key, end):
            yield f"{none_lead} from {key!r} to {end!r}"
    for label in sorted(question.named_words()):
        prefix, suffix = _keys(graph, label)
        if not leads(start, prefix):
            yield f"{none_lead} from {start!r} to {label!r}"
        if not leads(suffix, end):
            yield f"{none_lead} from {label!r} to {end!r}"
        if question.closed and not leads(suffix, prefix):
            yield f"{none_lead} from {label!r} back to {prefix!r}"
