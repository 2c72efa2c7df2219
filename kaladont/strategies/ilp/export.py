"""The model as the text of an LP or MPS file."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pulp

from kaladont.flow.network import FIRST_KEY, SINK, SOURCE

FORMATS = {".lp": "\\", ".mps": "*"}  # each with the mark that begins a comment


def format_model(problem: pulp.LpProblem, keys: Sequence[str], suffix: str) -> str:
    """Return the model, under comments that give the key of each node in its names."""
    with TemporaryDirectory() as folder:
        draft = Path(folder, "model")
        if suffix == ".lp":
            problem.writeLP(str(draft))
        else:
            problem.writeMPS(str(draft), with_objsense=True)
        text = draft.read_text()
    legend = [
        "xA_U_V counts the uses of arc A, from node U to node V.",
        f"Node {SOURCE} is the source and node {SINK} the sink. The keys are:",
        *(f"{node} {json.dumps(key)}" for node, key in enumerate(keys, FIRST_KEY)),
    ]
    return "".join(f"{FORMATS[suffix]} {line}\n" for line in legend) + text
