"""Wires graph, strategy and checker together. No result leaves here unchecked.

The module is not called `solve`, because importing it would then replace `kaladont.solve`.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.flow.obstacles import why_no_chain
from kaladont.graph.edges import Column, Steps
from kaladont.graph.multigraph import Graph, Walk, build_graph, choose_edges, turned_steps
from kaladont.graph.question import Question
from kaladont.inputs import load
from kaladont.proof.checker import Rejected
from kaladont.proof.verification import as_walk, check_bound, check_labels
from kaladont.result import Result, status_of
from kaladont.strategies import make_strategy, name_of
from kaladont.strategies.interface import Outcome, Strategy, unhonoured
from kaladont.trace import Trace
from kaladont.wording import feature

_OVERRUN = 1  # seconds past the time limit, from which the summary says where they went


def solve(
    words: Any,
    strategy: str | Strategy = "exact",
    question: Question | None = None,
    *,
    weight: Column | None = None,
    group: Column | None = None,
    warm_start: Iterable[Any] | os.PathLike[str] | None = None,
    time_limit: float = 60.0,
    progress: Callable[[Any, Any], None] | None = None,
) -> Result:
    """Find the best chain that a strategy can within the time limit, or before Ctrl-C.

    A strategy whose chain, bound or proof does not hold up raises `Rejected`.

    Args:
        words: A word list or a graph, in any form that `load` takes.
        strategy: A strategy's name, or a function or an object that is one.
        question: Which chains count. The default asks for the most edges, with free ends.
        weight: A column, a mapping or a function that weighs each edge, as for `load`.
        group: A column, a mapping or a function that gives each edge's group, as for `load`.
        warm_start: A chain to improve on: a `Result.chain`, or the `Path` of a file.
        time_limit: Seconds, after which the best chain so far is returned.
        progress: Called with the best value so far, and a bound or None.

    >>> solve(["kasa", "saka", "kalodont"], question=Question(closed=True)).length
    2
    """
    if isinstance(strategy, str):
        strategy = make_strategy(strategy)
    name, edges = name_of(strategy), load(words, weight=weight, group=group)

    changes_model = getattr(strategy, "changes_model", False)
    if changes_model and warm_start is not None:
        raise InputError("A warm start may break the rows of a changed model. Leave it out.")

    trace = Trace()

    def report(value: int, bound: int | None) -> None:
        best = graph.amount(value) if value > graph.floor else None
        most = None if bound is None else graph.amount(bound)
        trace.note(best, most)
        if progress:
            progress(graph.amount(0) if best is None else best, most)

    budget = Budget(time_limit, report)
    with budget.stop_on_ctrl_c():
        graph = build_graph(edges, question)
        if unmet := unhonoured(strategy, graph):
            what = feature(unmet[0])
            raise InputError(f"The {name} strategy cannot honour {what}. Use exact or ilp.")
        if changes_model:  # the user's rows may tell any two edges apart
            graph = graph.by_edge()
        if warm_start is not None:
            budget.warm_start = _warm_walk(graph, warm_start)
        built = budget.elapsed
        try:
            outcome = strategy(graph, budget)
            searched = budget.elapsed
            answer = _validated(graph, _no_worse(graph, outcome, budget.warm_start))
            if not len(answer.trail) and (graph.weight <= 0).any():
                answer = _settle_by_counting(
                    graph, None if changes_model else strategy, answer, budget
                )
        except Rejected as fault:
            raise Rejected(f"the {name} strategy gave a wrong answer: {fault}") from None

    value = graph.amount(graph.weight[answer.trail].sum()) if len(answer.trail) else None
    bound = None if answer.bound is None else graph.amount(answer.bound)
    details = dict(answer.details)
    if status_of(value, bound) == "infeasible":
        details["reason"] = why_no_chain(graph)
    phases = {}
    if budget.elapsed > time_limit + _OVERRUN:
        phases = {
            "building the graph": built,
            "searching and ordering the chain": searched - built,
            "checking": budget.elapsed - searched,
        }
    return Result(
        graph=graph,
        strategy=name,
        trail=answer.trail,
        steps=answer.steps,
        bound=bound,
        proof=answer.proof,
        details=details,
        trace=trace.finish(value, bound),
        seconds=trace.seconds,
        interrupted=budget.interrupted,
        phases=phases,
    )


def _warm_walk(graph: Graph, chain: Iterable[Any] | os.PathLike[str]) -> Walk:
    edges, undirected = graph.edges, graph.question.undirected
    if isinstance(chain, os.PathLike):
        labels = edges.read_chain(chain, undirected=undirected, question=graph.question)
    else:
        labels = edges.chain_labels(chain, undirected=undirected, question=graph.question)
    try:
        return as_walk(graph, labels)
    except Rejected as fault:
        raise InputError(f"The warm start is no chain for this question: {fault}.") from None


def _no_worse(graph: Graph, outcome: Outcome, warm: Walk | None) -> Outcome:
    """Return a strategy's outcome, with the warm start as its chain if that is the better one."""
    if warm is None:
        return outcome
    found = _validated(graph, replace(outcome, bound=None)).trail
    if len(found) and graph.weight[found].sum() >= graph.weight[warm.trail].sum():
        return outcome
    return replace(outcome, trail=warm.trail)


class _Validated(NamedTuple):
    """An `Outcome` that has been checked, with the edges of its trail."""

    trail: Ints
    steps: Steps
    bound: int | None
    proof: Sequence[str] | None
    details: Mapping[str, Any]


def _validated(graph: Graph, outcome: Outcome) -> _Validated:
    trail = np.asarray(outcome.trail, dtype=np.int64)
    steps = _steps(graph, trail)
    if outcome.bound is None:
        return _Validated(trail, steps, None, None, outcome.details)
    value, bound = int(graph.weight[trail].sum()), int(outcome.bound)
    if len(trail) and value > bound:
        raise Rejected(
            f"its chain is worth {graph.amount(value)}, "
            f"more than its bound of {graph.amount(bound)}"
        )
    if outcome.proof is not None:
        check_bound(graph, outcome.proof, bound)
    return _Validated(trail, steps, bound, outcome.proof, outcome.details)


def _steps(graph: Graph, trail: Ints) -> Steps:
    """Choose the edges of a trail, and have the checker validate them."""
    edges, forward = graph.edges, np.zeros(len(trail), dtype=bool)
    if not len(trail):
        return Steps(trail, forward)
    try:
        chosen = choose_edges(graph, trail)
    except ValueError as fault:
        raise Rejected(str(fault)) from None
    if len(chosen) > len(edges.copies):  # a few labels with many copies: make each string once
        labels = np.array(edges.labels(slice(None)), dtype=object)[chosen].tolist()
    else:
        labels = edges.labels(chosen)
    copies = dict(zip(labels, edges.copies[chosen].tolist(), strict=True))
    start = check_labels(graph, labels, copies)
    return Steps(
        chosen, turned_steps(edges, chosen, start) if graph.question.undirected else forward
    )


def _settle_by_counting(
    graph: Graph, strategy: Strategy | None, answer: _Validated, budget: Budget
) -> _Validated:
    """Tell whether there is a chain at all, where one need not weigh more than 0.

    A result with no chain and a bound of 0 says that there is none, so only a count of edges may
    give that bound here. Without a `strategy` to count with, a bound at the floor is believed.
    """
    if answer.bound is not None and answer.bound <= graph.floor:
        if strategy is None:
            return answer._replace(bound=0)
        unweighted = graph.unweighted()
        found = _validated(unweighted, strategy(unweighted, budget.silent()))
        if len(found.trail):
            return answer._replace(trail=graph.arc_of_edge[found.steps.edge], steps=found.steps)
        if found.bound == 0:
            return found
    return answer._replace(bound=None, proof=None) if answer.bound in (0, graph.floor) else answer
