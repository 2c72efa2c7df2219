"""The numbers of an explanation: what each step of the article's method loses, and which words."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kaladont.analysis.keys import leading_to
from kaladont.analysis.structure import components, counted_edges
from kaladont.analysis.subjects import NotApplicable, as_result, plain
from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.explanation.null_models import NULL_MODELS
from kaladont.graph.edges import Steps
from kaladont.graph.multigraph import Graph, choose_edges
from kaladont.graph.weights import MAX_TOTAL, Amount, Weights, as_json
from kaladont.result import Result
from kaladont.solving import solve
from kaladont.strategies import make_strategy
from kaladont.strategies.balancing.balancer import Balancer
from kaladont.wording import option

Watcher = Callable[[str, Any, Any], None]  # called with a step, its value and its bound

METHODS = ("balance", "multi-pair", "bridge-aware", "ilp")


class Words(NamedTuple):
    """Some of a list's words."""

    number: int  # with their copies
    weight: Amount
    labels: list[str]


class Facts:
    """`runs` has the result of "exact", of each method and of each null model, by name.

    One that is missing has its reason in `not_analysed`. `inside` marks the keys of the largest
    component. `best` is the best chain found: of equal ones, that most like the chain of balancing.
    `won` are the words that it has and balancing lacks, and `lost` the reverse. Without "balance",
    those two and `stranded` are None.
    """

    stranded: Words | None = None
    won: Words | None = None
    lost: Words | None = None

    def __init__(
        self, graph: Graph, names: Iterable[str], seed: int, budget: Budget, watch: Watcher | None
    ) -> None:
        self.seed, self.runs, self.not_analysed = seed, dict[str, Result](), dict[str, str]()
        for name in ("exact", *names):
            try:
                self.runs[name] = _run(name, graph, seed, budget, watch)
            except NotApplicable as reason:
                self.not_analysed[name] = str(reason)

        # If time ran out, another method may have the better chain. The proof stays that of exact.
        chains = [run for name, run in self.runs.items() if name not in NULL_MODELS]
        best = max(chains, key=lambda run: (run.length > 0, run.value))
        self.best = replace(self.runs["exact"], trail=best.trail, steps=best.steps)
        if balance := self.runs.get("balance"):
            self.inside, kept = _balanced(balance)
            self.best = _most_like(balance, self.best, budget)
            played, optimal = _times(balance), _times(self.best)
            self.stranded = _words(graph, kept, played)
            self.won, self.lost = _words(graph, optimal, played), _words(graph, played, optimal)
        else:
            self.inside = components(graph).weak_component.to_numpy() == 0
        self.outside = _words(graph, graph.count * ~self.inside[graph.prefix])

    def own_value(self, name: str) -> Amount | None:
        """Return the value of a run's own chain. Bridge-aware would fall back on another."""
        run = self.runs.get(name)
        if run is None or not run.length:
            return None
        if name != "bridge-aware":
            return run.value
        own, unit = run.details.get("surcharged"), 10**run.graph.decimals
        return None if own is None else run.graph.amount(round(own * unit))

    def to_dict(self) -> dict[str, Any]:
        """Return the figures that `explain --json` prints."""
        graph, best = self.best.graph, self.best
        lists = {name: getattr(self, name) for name in ("outside", "stranded", "won", "lost")}
        values = {name: as_json(self.own_value(name)) for name in (*METHODS, *NULL_MODELS)}
        return {
            "words": int(graph.count.sum()),
            "degree_bound": degree_bound(graph),
            "balanced": self.stranded and self.runs["balance"].length + self.stranded.number,
            **{name: words and words.number for name, words in lists.items()},
            **{name.replace("-", "_"): value for name, value in values.items()},
            "optimum": as_json(best.value) if best.status == "optimal" else None,
            **{name: best.to_dict()[name] for name in ("length", "value", "bound", "status")},
            "seed": self.seed,
            **{f"{name}_words": words and words.labels for name, words in lists.items()},
            "unproved": [name for name in self.runs if self.is_unproved(name)],
            "not_analysed": dict(self.not_analysed),
        }

    def is_unproved(self, name: str) -> bool:
        """Say whether time ran out on a run that would have ended with a proof."""
        proves = name in ("exact", "ilp", *NULL_MODELS)
        return proves and self.runs[name].status in ("feasible", "unknown")


def _run(name: str, graph: Graph, seed: int, budget: Budget, watch: Watcher | None) -> Result:
    """Solve with a strategy, or solve a null model, in half of the time that is left."""
    if name in METHODS:
        method = "The integer program" if name == "ilp" else "Balancing"
        plain(graph, method, but=getattr(make_strategy(name), "honours", ()))
    too_late = NotApplicable(f"Time ran out. Raise {option('time_limit')}.")
    if budget.expired and name not in ("exact", "balance"):
        raise too_late
    progress = watch and partial(watch, name)
    if progress:
        progress(0, None)
    if name in NULL_MODELS:
        graph, name = NULL_MODELS[name](graph, seed), "exact"
    seconds = budget.remaining / 2
    result = solve(graph.edges, name, graph.question, time_limit=seconds, progress=progress)
    budget.interrupted |= result.interrupted
    if name in METHODS and name != "ilp" and not result.length:  # on a very large graph
        raise too_late
    return result


def _balanced(balance: Result) -> tuple[Mask, Ints]:
    """Return the keys that balancing worked on, and the words of each arc that it kept.

    Its result only counts them, so balance again between the same ends.
    """
    graph, balancer = balance.graph, Balancer(balance.graph, "ortools")
    inside = np.isin(np.arange(len(graph.keys)), balancer.keys)
    pair = next(pair for pair in balance.details["pairs"] if pair["feasible"])
    balanced = balancer.priced()(graph.node(pair["start"]), graph.node(pair["end"]))
    assert balanced
    kept, arcs = graph.count * inside[graph.prefix], balancer.chains.plain
    kept[arcs] = balanced.flow[: len(arcs)]  # the other arcs are loops, which always stay
    return inside, kept


def _most_like(balance: Result, best: Result, budget: Budget) -> Result:
    """Return a chain as good as the best that shares the most words with that of balancing.

    Optimal chains can differ in thousands of words, which would hide the few that matter. So solve
    again, with a bonus for each shared word that is too small to make up for any loss of weight.
    """
    graph, played = best.graph, _times(balance)
    if balance.value == best.value:
        return replace(best, trail=balance.trail, steps=balance.steps)
    scale = 1 + int((played - _times(best)).clip(0).sum())
    total = scale * int(graph.weight @ graph.count) + balance.length
    if scale == 1 or total > MAX_TOTAL or budget.expired:
        return best

    weights = Weights("weight", np.append(scale * graph.weight + 1, scale * graph.weight))
    tail, head = np.tile([graph.prefix, graph.suffix], 2)
    edges = counted_edges(tail, head, np.append(played, graph.count - played), graph.links, weights)
    found = as_result(edges, budget, share=0.25)
    if found.status != "optimal":
        return best

    arcs = zip(graph.prefix.tolist(), graph.suffix.tolist(), graph.weight.tolist(), strict=True)
    number = {arc: at for at, arc in enumerate(arcs)}
    trail = np.array([number[a, b, weight // scale] for a, b, weight in found.chain])
    forward = np.zeros(len(trail), dtype=bool)
    return replace(best, trail=trail, steps=Steps(choose_edges(graph, trail), forward))


def _times(result: Result) -> Ints:
    """Return how often a chain takes each arc."""
    return np.bincount(result.trail, minlength=len(result.graph.count))


def _words(graph: Graph, times: Ints, less: Ints | int = 0) -> Words:
    """Return the words that some times of each arc stand for, but for the first `less` of each."""
    extra, arcs = (times - less).clip(0), np.arange(len(times))
    every, first = (choose_edges(graph, np.repeat(arcs, n)) for n in (times, times - extra))
    copies = partial(np.bincount, minlength=len(graph.members))
    labels = graph.edges.labels(copies(every) > copies(first))
    return Words(int(extra.sum()), graph.amount(graph.weight @ extra), labels)


def degree_bound(graph: Graph) -> int:
    """Return 1, for the first word, plus the most words that can follow another at each key.

    >>> from kaladont import build_graph, load
    >>> degree_bound(build_graph(load(["ruka", "kava", "kasa", "kapa"])))
    2
    """
    return 1 + int(_passes(graph).sum())


def weight_bound(graph: Graph, keys: Mask) -> Amount:
    """Return the most that a chain among some keys can weigh, judged by their degrees alone.

    Each time that a chain passes a key it uses one word out of it, so only the heaviest few count
    there, and one more at the start. Undirected, it uses two ends, and each counts for half.
    """
    sides = 2 if graph.question.undirected else 1
    key = np.concatenate([graph.prefix, graph.suffix][:sides])
    weight, count = np.tile([graph.weight.clip(0), graph.count * keys[graph.prefix]], sides)
    order = np.lexsort((-weight, key))
    key, weight, count = key[order], weight[order], count[order]

    before = np.cumsum(count) - count
    heavier_at_key = before - before[np.searchsorted(key, key)]
    taken = (sides * _passes(graph)[key] - heavier_at_key).clip(0, count)
    at_the_ends = np.sort(np.repeat(weight, (count - taken).clip(max=sides)))[-sides:]
    return graph.amount((weight @ taken + at_the_ends.sum()) // sides)


def _passes(graph: Graph) -> Ints:
    """Return the most times that a chain can come to each key and go on from it."""
    if graph.question.undirected:
        passes = (graph.out_degree + graph.in_degree) // 2
    else:
        passes = np.minimum(graph.out_degree, leading_to(graph, graph.in_degree))
    return passes.clip(max=1) if graph.question.simple else passes
