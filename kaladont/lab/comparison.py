"""Several strategies on one list or graph, held against the best bound that any of them gives."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from kaladont.errors import InputError
from kaladont.graph.edges import Column
from kaladont.graph.multigraph import build_graph
from kaladont.graph.question import Question
from kaladont.graph.weights import Amount, as_json
from kaladont.inputs import load
from kaladont.lab.columns import SETTLED, TIMED_OUT, milestones, timed_out
from kaladont.lab.schema import plain
from kaladont.proof.checker import Rejected
from kaladont.result import Result
from kaladont.solving import solve
from kaladont.strategies import STRATEGIES, name_of, option_defaults, strategy_class, with_options
from kaladont.strategies.interface import Strategy, unhonoured
from kaladont.wording import feature

if TYPE_CHECKING:
    from kaladont.lab.gaps import ComparisonTable

Watcher = Callable[[str, Any, Any], None]  # called with a strategy, its value and its bound
# Names, functions, classes or objects. The keys of a mapping label them.
Strategies = Iterable[Any] | Mapping[str, Any]


@dataclass(frozen=True)
class Comparison:
    """The results in the order run, and for each strategy left out, the reason."""

    runs: tuple[Result, ...]
    skipped: Mapping[str, str]
    time_limit: float = 60.0

    @property
    def rivals(self) -> list[Result]:
        """The runs that answer the question as it was asked, and not a changed model of it."""
        return [run for run in self.runs if not run.details.get("changed_model")]

    @property
    def best(self) -> Result | None:
        """The rival with the best chain, if any found one."""
        found = [run for run in self.rivals if run.length]
        return max(found, key=lambda run: run.value, default=None)

    @property
    def bound(self) -> Amount | None:
        return min((run.bound for run in self.rivals if run.bound is not None), default=None)

    def gap(self, run: Result) -> Amount | None:
        """Return how far a run's chain falls short of the bound."""
        if self.bound is None or not run.length or run not in self.rivals:
            return None
        return self.bound - run.value

    def own_value(self, run: Result) -> Any:
        """Return what a method reached by itself, if it lost to the one that it falls back on."""
        own = run.details.get("surcharged")
        return own if own is not None and own < run.value else None

    def outcome(self, run: Result) -> str:
        """Return a run's verdict, saying besides if it has a proof, or if time ran out."""
        if run.interrupted:
            return "interrupted"
        if timed_out(run.strategy, run.status, run.seconds, self.time_limit):
            return run.verdict.replace(run.status, TIMED_OUT[run.status])
        is_certified = run.status in SETTLED and run.proof is not None
        return f"certified {run.verdict}" if is_certified else run.verdict

    def to_dict(self) -> dict[str, Any]:
        return {
            "bound": as_json(self.bound),
            "runs": [run.to_dict() | {"gap": as_json(self.gap(run))} for run in self.runs],
            "skipped": dict(self.skipped),
        }

    def to_frame(self) -> "ComparisonTable":
        """Return one row a strategy. Its `attrs["skipped"]` says which were left out, and why."""
        from kaladont.lab.gaps import ComparisonTable  # imports pandas and matplotlib

        table = ComparisonTable(list(map(self._row, self.runs)))
        table.attrs["skipped"] = dict(self.skipped)
        return table

    def _row(self, run: Result) -> dict[str, Any]:
        is_rival = run in self.rivals
        best = (self.best or run).value if is_rival else run.value
        # Having no chain counts as a value of 0, unless that would be as good as the best.
        has_shortfall = is_rival and (run.length or best > 0 or not self.best)
        # The primal integral ends at the time limit, or without one with the longest run.
        horizon = self.time_limit if self.time_limit < inf else max(r.seconds for r in self.runs)
        return {
            "strategy": run.strategy,
            "length": run.length,
            "value": as_json(run.value),
            "bound": as_json(run.bound),
            "gap": as_json(self.gap(run)),
            "shortfall": as_json(best - run.value) if has_shortfall else None,
            "status": run.status,
            "certified": run.proof is not None,
            "outcome": self.outcome(run),
            "seconds": run.seconds,
            **milestones(plain(run.trace), float(best), horizon),
            "time_to_proof": run.seconds if run.status in SETTLED else None,
            "own_value": self.own_value(run),
        }


def compare(
    words: Any,
    names: Strategies = STRATEGIES,
    question: Question | None = None,
    *,
    weight: Column | None = None,
    group: Column | None = None,
    options: Mapping[str, Any] | None = None,
    time_limit: float = 60.0,
    watch: Watcher | None = None,
) -> Comparison:
    """Run each strategy with those of the options that it takes, and the time limit to itself.

    `words` is anything that `load` takes. Ctrl-C ends the running strategy with what it has, and
    skips the rest.

    >>> comparison = compare(["kasa", "kosa", "sat", "koko"], ["balance", "exact"])
    >>> [comparison.gap(run) for run in comparison.runs]
    [1, 0]
    """
    strategies = _configured(_labelled(names), options or {})
    edges = load(words, weight=weight, group=group)
    graph, skipped = build_graph(edges, question), {}
    for name, strategy in strategies.items():
        if refused := list(map(feature, unhonoured(strategy, graph))):
            skipped[name] = f"it cannot honour {' or '.join(refused)}"
    if len(skipped) == len(strategies):
        raise InputError("None of these strategies can honour the question. Add exact or ilp.")

    runs: list[Result] = []
    for name, strategy in strategies.items():
        if runs and runs[-1].interrupted:
            skipped.setdefault(name, "interrupted")
        if name in skipped:
            continue
        progress = None if watch is None else partial(watch, name)
        if progress:
            progress(0, None)
        result = solve(edges, strategy, question, time_limit=time_limit, progress=progress)
        if isinstance(names, Mapping) or result.strategy in (run.strategy for run in runs):
            result = replace(result, strategy=name)
        runs.append(result)

    comparison = Comparison(tuple(runs), skipped, time_limit)
    _check_bounds(comparison)
    return comparison


def _check_bounds(comparison: Comparison) -> None:
    if not (best := comparison.best):
        return
    for run in comparison.rivals:
        found = f"but {best.strategy} found a chain worth {best.value}"
        if run.status == "infeasible":
            raise Rejected(f"the {run.strategy} strategy said that there is no chain, {found}")
        if run.bound is not None and run.bound < best.value:
            raise Rejected(f"the {run.strategy} strategy gave a bound of {run.bound}, {found}")


def _labelled(given: Strategies) -> dict[str, Any]:
    """Return each strategy's class, function or object by a label. Namesakes are numbered."""
    if isinstance(given, Mapping):
        return {name: strategy_class(s) if isinstance(s, str) else s for name, s in given.items()}
    entries = [given] if isinstance(given, str) or callable(given) else list(given)
    kinds: dict[str, Any] = {}
    for entry in entries:
        kind = strategy_class(entry) if isinstance(entry, str) else entry
        if not callable(kind):
            raise InputError(f"{kind!r} is not a strategy. Give a name, or a function.")
        if not any(kind is other for other in kinds.values()):
            name = entry if isinstance(entry, str) else name_of(kind)
            kinds[f"{name} ({len(kinds) + 1})" if name in kinds else name] = kind
    return kinds


def _configured(kinds: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Strategy]:
    """Give each strategy those of the options that it takes."""
    takes = {name: options.keys() & option_defaults(kind) for name, kind in kinds.items()}
    if unused := set(options).difference(*takes.values()):
        raise InputError(f"None of these strategies has an option {min(unused)!r}. Leave it out.")
    return {n: with_options(kinds[n], {key: options[key] for key in takes[n]}, n) for n in kinds}
