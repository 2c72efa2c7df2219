"""The integer program with a variable for each edge, to which a user may add rows."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
import pulp

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.network import SINK, SOURCE
from kaladont.graph.edges import Steps
from kaladont.graph.multigraph import Graph
from kaladont.strategies.ilp.model import Model
from kaladont.wording import option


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

    def __init__(
        self, graph: Graph, budget: Budget, constrain: Constrain | None, *, commodity: bool
    ) -> None:
        chains = ChainNetwork(graph)
        super().__init__(chains.network, budget, commodity=commodity)
        variables = self._edge_variables(graph, chains)
        self.problem += pulp.lpSum(variables) >= 1, "not_empty"
        if constrain:
            self._add_user_rows(constrain, _uses(graph, variables))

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

    def _add_user_rows(self, constrain: Constrain, uses: list[Use]) -> None:
        problem = self.problem
        objective, rows = list(problem.objective.items()), problem.numConstraints()
        names = {x.name for x in problem.variables()}
        constrain(problem, uses)
        before, after = ({x.name: c for x, c in t} for t in (objective, problem.objective.items()))
        if before != after or problem.sense != pulp.LpMaximize:
            raise InputError(
                f"{option('constrain')} may add rows and variables, but not change the objective. "
                f"Use {option('weight')} for that."
            )
        problem.checkDuplicateVars()
        self.user_rows = problem.constraints()[rows:]
        self.user_variables = [x for x in problem.variables() if x.name not in names]
        self.is_changed = True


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
