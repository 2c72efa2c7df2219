"""The model as the text of an LP or MPS file."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pulp

from kaladont.flow.network import FIRST_KEY, SINK, SOURCE
from kaladont.graph.multigraph import Graph

FORMATS = {".lp": "\\", ".mps": "*"}  # each with the mark that begins a comment
_LONGEST_COMMENT = 200  # characters; readers cut long lines in two, and trip on the second half


def format_model(problem: pulp.LpProblem, graph: Graph, suffix: str) -> str:
    """Return the model, under comments that say what its variables count."""
    with TemporaryDirectory() as folder:
        draft = Path(folder, "model")
        if suffix == ".lp":
            problem.writeLP(str(draft))
            text = _mended_lp(draft.read_text(), problem)
        else:
            problem.writeMPS(str(draft))
            text = _mended_mps(draft.read_text(), problem)

    legend = ["The objective is to be maximised. CBC must be told so: cbc FILE -max -solve"]
    if graph.decimals:
        legend.append(f"It counts weight in units of 1e-{graph.decimals}.")
    legend += [
        "edge_N counts the uses of edge N. xA_U_V counts the uses of an arc that is no edge, from",
        f"node U to node V. Node {SOURCE} is the source and node {SINK} the sink. The keys are:",
        *(f"{node} {json.dumps(key)}" for node, key in enumerate(graph.keys, FIRST_KEY)),
        "The edges are:",
        *(
            f"edge_{n} {json.dumps(label)}"
            for n, label in enumerate(graph.edges.labels(slice(None)))
        ),
    ]
    return "".join(f"{FORMATS[suffix]} {line[:_LONGEST_COMMENT]}\n" for line in legend) + text


def _mended_lp(text: str, problem: pulp.LpProblem) -> str:
    """Write the weights in full, where PuLP keeps twelve digits."""
    terms = "".join(
        f" {'-' if weight < 0 else '+'} {abs(weight)} {x.name}\n"
        for x, weight in problem.objective.items()
    )
    return f"Maximize\nOBJ:{terms}{text[text.index('Subject To') :]}"


def _mended_mps(text: str, problem: pulp.LpProblem) -> str:
    """Write the weights in full, and OBJSENSE after NAME, where readers look for it."""
    weight = {x.name: weight for x, weight in problem.objective.items()}
    rows = text[text.index("ROWS") :]
    rows = re.sub(r"(?m)^    (\S+) +OBJ .*", lambda m: _cost(m[1], weight), rows)
    return f"NAME          {problem.name}\nOBJSENSE\n    MAX\n{rows}"


def _cost(column: str, weight: dict[str, int]) -> str:
    return f"    {column:<8}  OBJ       {weight.get(column, 0)}"
