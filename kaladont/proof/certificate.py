"""Writing a certificate. docs/proof.md specifies the format; checker.py reads it."""

import json
from collections.abc import Iterable
from typing import Any

from kaladont.graph.multigraph import Graph
from kaladont.proof.checker import MAGIC


def subject(graph: Graph) -> dict[str, Any]:
    """Return what a certificate for this graph is about."""
    return {
        "list": graph.words.digest,
        "rules": graph.words.rules.to_dict(),
        "question": graph.question.options(),
    }


def format_certificate(graph: Graph, bound: Any, steps: Iterable[str]) -> str:
    claim = subject(graph) | {"bound": bound}
    lines = [f"{name} {json.dumps(value, sort_keys=True)}" for name, value in claim.items()]
    return "\n".join([MAGIC, *lines, *steps, ""])
