"""Writing a certificate. docs/proof.md specifies the format; checker.py reads it."""

import json
from collections.abc import Sequence
from typing import Any

from kaladont.graph.multigraph import Graph
from kaladont.graph.side import has_negative_weights, summed_columns
from kaladont.proof.checker import needs_version_3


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
    if columns := summed_columns(edges, graph.question):
        question["columns"] = {name: column.decimals for name, column in columns.items()}
    if has_negative_weights(edges):
        question["negative"] = True
    return question


def format_certificate(graph: Graph, bound: int | None, steps: Sequence[str]) -> str:
    """Return a certificate for a bound on sums of `Graph.weight`; None says there is no chain."""
    claim = subject(graph) | {"bound": bound}
    lines = [f"{name} {json.dumps(value, sort_keys=True)}" for name, value in claim.items()]
    version = 3 if needs_version_3(question_of(graph), steps) else 2  # the oldest that will do
    return "\n".join([f"kaladont-certificate {version}", *lines, *steps, ""])
