"""Experiments: `compare` for one list, and for a study `run_study`, `load_runs`, `write_report`."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from kaladont.graph.edges import Column
from kaladont.graph.question import Question
from kaladont.lab import comparison
from kaladont.strategies import STRATEGIES

if TYPE_CHECKING:
    from kaladont.lab.gaps import ComparisonTable
    from kaladont.lab.report import write_report
    from kaladont.lab.results import load_runs
    from kaladont.lab.runner import run_study, verify_study

__all__ = ["compare", "load_runs", "run_study", "verify_study", "write_report"]

# Every run's process imports this package, and pandas would slow its start.
_HOMES = {
    "load_runs": "results",
    "run_study": "runner",
    "verify_study": "runner",
    "write_report": "report",
}


def compare(
    source: Any,
    strategies: comparison.Strategies | None = None,
    question: Question | None = None,
    *,
    weight: Column | None = None,
    group: Column | None = None,
    options: Mapping[str, Any] | None = None,
    time_limit: float = 60.0,
) -> "ComparisonTable":
    """Run strategies on anything that `load` takes, and return a table with a row for each.

    The table is a DataFrame whose `figure()` draws each gap and time, as a notebook does below it.
    Strategies that cannot honour the question are left out, with the reason in the table's
    `attrs["skipped"]`. A bound that another's chain exceeds raises `Rejected`.

    Args:
        source: A word list or a graph, in any form that `load` takes.
        strategies: Names, functions or objects; a dict gives each a label. By default all the
            built-in ones run.
        question: Which chains count. The default asks for the most edges, with free ends.
        weight: A column, a mapping or a function that weighs each edge, as for `load`.
        group: A column, a mapping or a function that gives each edge's group, as for `load`.
        options: Options by name, such as `candidates`, for the strategies that take them.
        time_limit: Seconds for each strategy.

    >>> table = compare(["kasa", "kosa", "sat", "koko"], ["balance", "exact"])
    >>> table[["strategy", "length", "gap", "outcome"]]
      strategy  length  gap            outcome
    0  balance       2    1           feasible
    1    exact       3    0  certified optimal
    """
    names = list(STRATEGIES) if strategies is None else strategies
    return comparison.compare(
        source, names, question, weight=weight, group=group, options=options, time_limit=time_limit
    ).to_frame()


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kaladont.lab' has no attribute {name!r}")
    return getattr(import_module(f"kaladont.lab.{_HOMES[name]}"), name)
