"""Writing a certificate. docs/proof.md specifies the format; checker.py reads it."""

import json
from collections.abc import Iterable
from typing import Any

from kaladont.graph.multigraph import Graph

MAGIC = "kaladont-certificate 2"


def subject(graph: Graph) -> dict[str, Any]:
    """Return what a certificate for this graph is about."""
    edges = graph.edges
    return {"list": edges.digest, "rules": edges.claimed_rules(), "question": question_of(graph)}


def question_of(graph: Graph) -> dict[str, Any]:
    """Return the question as a certificate states it, with the columns that it depends on."""
    edges, question = graph.edges, graph.question.options()
    if edges.weights:
        question |= {"weight": edges.weights.name, "decimals": edges.weights.decimals}
    if edges.groups:
        question["group"] = edges.groups.name
    return question


def format_certificate(graph: Graph, bound: int | None, steps: Iterable[str]) -> str:
    """Return a certificate for a bound on sums of `Graph.weight`; None says there is no chain."""
    claim = subject(graph) | {"bound": bound}
    lines = [f"{name} {json.dumps(value, sort_keys=True)}" for name, value in claim.items()]
    return "\n".join([MAGIC, *lines, *steps, ""])
