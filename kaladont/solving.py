"""Wires graph, strategy and checker together. No result leaves here unchecked.

The module is not called `solve`, because importing it would then replace `kaladont.solve`.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from kaladont.arrays import Ints
from kaladont.errors import InputError
from kaladont.graph.edges import Column, Steps
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.graph.question import Question
from kaladont.graph.steps import choose_edges
from kaladont.inputs import load
from kaladont.proof.checker import Rejected, check_chain
from kaladont.proof.verification import check_bound
from kaladont.result import Result
from kaladont.strategies import make_strategy, name_of
from kaladont.strategies.interface import Budget, Strategy, unhonoured
from kaladont.trace import Trace


def solve(
    words: Any,
    strategy: str | Strategy = "exact",
    question: Question | None = None,
    *,
    weight: Column | None = None,
    group: Column | None = None,
    time_limit: float = 60.0,
    progress: Callable[[Any, Any], None] | None = None,
) -> Result:
    """Find the best chain that a strategy can within the time limit, or before Ctrl-C.

    `words` is a word list or a graph, in any form that `load` takes, and `weight` and `group` are
    as there. `progress` is called with the best value so far and a bound, or None. A strategy
    whose chain, bound or proof does not hold up raises `Rejected`.

    >>> solve(["kasa", "saka", "kalodont"], question=Question(closed=True)).length
    2
    """
    if not time_limit >= 0:
        raise InputError(f"The time limit must be a number of seconds, not {time_limit}.")
    if isinstance(strategy, str):
        strategy = make_strategy(strategy)
    name, edges = name_of(strategy), load(words, weight=weight, group=group)

    trace = Trace()

    def report(value: int, bound: int | None) -> None:
        best, most = graph.amount(value), None if bound is None else graph.amount(bound)
        trace.note(best or None, most)
        if progress:
            progress(best, most)

    budget = Budget(time_limit, report)
    with _interruptible(budget):
        graph = build_graph(edges, question)
        for feature in unhonoured(strategy, graph):
            raise InputError(f"The {name} strategy cannot honour --{feature}. Use exact or ilp.")
        outcome = strategy(graph, budget)
        trail = np.asarray(outcome.trail, dtype=np.int64)
        bound = None if outcome.bound is None else int(outcome.bound)
        proof = None if bound is None else outcome.proof
        try:
            steps = _validated_steps(graph, trail, bound)
            if bound is not None and proof is not None:
                check_bound(graph, proof, bound)
        except Rejected as fault:
            raise Rejected(f"the {name} strategy gave a wrong answer: {fault}") from None
    details = dict(outcome.details)
    if bound == 0:
        from kaladont.flow.obstacles import why_no_chain

        details["reason"] = why_no_chain(graph)
    value = graph.amount(graph.weight[trail].sum()) if len(trail) else None
    most = None if bound is None else graph.amount(bound)
    points = trace.finish(value, most)
    return Result(
        graph,
        name,
        edges.chain(steps),
        trail,
        steps,
        most,
        proof,
        details,
        trace.seconds,
        budget.interrupted,
        points,
    )


def _validated_steps(graph: Graph, trail: Ints, bound: int | None) -> Steps:
    if not len(trail):
        return Steps(trail, trail < 0)
    try:
        chosen = choose_edges(graph, trail)
    except ValueError as fault:
        raise Rejected(str(fault)) from None
    words = graph.words
    chain = words.labels(chosen)
    copies = dict(zip(chain, words.copies[chosen].tolist(), strict=True))
    value = check_chain(chain, copies, words.language, graph.question.options())
    if bound is not None and value > bound:
        raise Rejected(f"its chain is worth {value}, more than its bound of {bound}")
    return Steps(chosen, trail < 0)


@contextmanager
def _interruptible(budget: Budget) -> Iterator[None]:
    """Let the first Ctrl-C end the budget; a second one interrupts as usual."""
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return

    def stop(*_: object) -> None:
        budget.interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
