"""The integer program with a variable for each edge, for a user's rows and for export."""

import json
import re
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pulp

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.network import FIRST_KEY, SINK, SOURCE
from kaladont.graph.edges import Steps
from kaladont.graph.multigraph import Graph
from kaladont.strategies.ilp.model import Model
from kaladont.wording import option

FORMATS = {".lp": "\\", ".mps": "*"}  # each with the mark that begins a comment
_LONGEST_COMMENT = 200  # characters; readers cut long lines in two, and trip on the second half


class Use(NamedTuple):
    """An edge, and the PuLP `variable` that counts how often the chain takes it.

    `edge` is the word or the tuple that `Result.chain` would hold, and `source` and `target` are
    its two keys or nodes. `attributes` has its columns, by their headings.
    """

    variable: Any
    edge: Any
    source: Hashable
    target: Hashable
    weight: float
    attributes: dict[str, Any]


Constrain = Callable[[pulp.LpProblem, list[Use]], object]


class EdgeModel(Model):
    """The model of a `Graph.by_edge()`. Its variable `edge_N` counts the uses of edge N."""

    def __init__(self, graph: Graph, budget: Budget, *, commodity: bool) -> None:
        self._graph, chains = graph, ChainNetwork(graph)
        super().__init__(chains.network, budget, commodity=commodity)
        self._variables = self._edge_variables(graph, chains)
        self.problem += pulp.lpSum(self._variables) >= 1, "not_empty"

    def _edge_variables(self, graph: Graph, chains: ChainNetwork) -> list[Any]:
        """Name each edge's variable. The network keeps the first and last edges on its end arcs."""
        network, question = self.network, graph.question
        x_of_arc = dict(zip(chains.plain.tolist(), self.x, strict=False))
        at_ends = [] if question.simple else [question.first, question.last]
        pinned = [graph.arc(label) for label in at_ends if label is not None]
        # An arc from the source to the sink is one edge that is both first and last.
        alone = np.flatnonzero((network.tail == SOURCE) & (network.head == SINK))
        variables = []
        for edge, arc in self._in_time(enumerate(graph.arc_of_edge.tolist())):
            if arc in x_of_arc and arc not in pinned:
                variable = x_of_arc[arc]
                variable.name = f"edge_{edge}"
            else:
                most = int(graph.count[arc])
                variable = self.problem.add_variable(f"edge_{edge}", 0, most, pulp.LpInteger)
                uses = x_of_arc.get(arc, 0) + pinned.count(arc)
                if arc in pinned:
                    uses -= self.total(alone, np.ones_like(alone))
                self.problem += variable == uses, f"count_{edge}"
            variables.append(variable)
        return variables

    def add_user_rows(self, constrain: Constrain) -> list[Any]:
        """Let a user's function change the model, and return the variables that it has added."""
        problem = self.problem
        objective, rows = self._costs(), problem.numConstraints()
        names = {x.name for x in problem.variables()}
        constrain(problem, _uses(self._graph, self._variables))
        if self._costs() != objective or problem.sense != pulp.LpMaximize:
            raise InputError(
                f"{option('constrain')} may add rows and variables, but not change the objective. "
                f"Use {option('weight')} for that."
            )
        problem.checkDuplicateVars()
        self.user_rows = problem.constraints()[rows:]
        return [x for x in problem.variables() if x.name not in names]

    def text(self, suffix: str) -> str:
        """Return an LP or MPS file, with the weights in full where PuLP keeps twelve digits."""
        with TemporaryDirectory() as folder:
            path = Path(folder, "model")
            write = self.problem.writeLP if suffix == ".lp" else self.problem.writeMPS
            write(str(path))
            draft, cost = path.read_text(), self._costs()
        if suffix == ".lp":
            terms = (f" {'-' if c < 0 else '+'} {abs(c)} {name}\n" for name, c in cost.items())
            model = f"Maximize\nOBJ:{''.join(terms)}{draft[draft.index('Subject To') :]}"
        else:  # readers look for OBJSENSE after NAME
            rows = draft[draft.index("ROWS") :]
            rows = re.sub(r"(?m)^( +(\S+) +OBJ {7}).*", lambda m: f"{m[1]}{cost[m[2]]}", rows)
            model = f"NAME          {self.problem.name}\nOBJSENSE\n    MAX\n{rows}"
        legend = (f"{FORMATS[suffix]} {line[:_LONGEST_COMMENT]}\n" for line in _legend(self._graph))
        return "".join(legend) + model

    def _costs(self) -> dict[str, int]:
        return {x.name: cost for x, cost in self.problem.objective.items()}


def _uses(graph: Graph, variables: list[Any]) -> list[Use]:
    edges, every = graph.edges, np.arange(len(variables))
    given = edges.chain(Steps(every, np.zeros(len(every), dtype=bool)))
    weights = graph.weight[graph.arc_of_edge]
    weights = (weights / 10**graph.decimals if graph.decimals else weights).tolist()
    sources, targets = (
        map(edges.node_object, end.tolist()) for end in (edges.prefix, edges.suffix)
    )
    attributes = map(edges.attributes, every.tolist())
    return list(map(Use, variables, given, sources, targets, weights, attributes))


def _legend(graph: Graph) -> Iterator[str]:
    """Yield the comments that say what a file's variables count."""
    yield "The objective is to be maximised. CBC must be told so: cbc FILE -max -solve"
    if graph.decimals:
        yield f"It counts weight in units of 1e-{graph.decimals}."
    yield "edge_N counts the uses of edge N. xA_U_V counts the uses of an arc that is no edge, from"
    yield f"node U to node V. Node {SOURCE} is the source and node {SINK} the sink. The keys are:"
    for node, key in enumerate(graph.keys, FIRST_KEY):
        yield f"{node} {json.dumps(key)}"
    yield "The edges are:"
    for edge, label in enumerate(graph.edges.labels(slice(None))):
        yield f"edge_{edge} {json.dumps(label)}"
