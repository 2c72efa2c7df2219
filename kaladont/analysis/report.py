"""All the analyses of one list, each computed when first asked for, within one time limit."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import pandas as pd

from kaladont import analysis
from kaladont.analysis.keys import extremes, word_table
from kaladont.analysis.structure import summary_numbers
from kaladont.analysis.subjects import NotApplicable, as_result, directed, require_edges
from kaladont.analysis.terms import terms_of
from kaladont.analysis.usage import edge_fates
from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.graph.multigraph import Graph
from kaladont.optimal_chains import Membership, membership
from kaladont.result import Result
from kaladont.wording import option

Facts = dict[str, Any]

_BRIEF = 5.0  # seconds: the last few ties among optimal chains can take far longer than the rest
_FEW_KEYS = 20_000  # up to here, a flow takes too little time to be worth leaving out


class Report:
    """The chain may take all of the time; the other optima and the pairs share what it leaves.

    Tables are headed in the source's own terms. Facts have one set of names, those for words.
    """

    def __init__(
        self, graph: Graph, top: int, time_limit: float, progress: Callable[[str], None]
    ) -> None:
        require_edges(graph)
        self.graph, self.top, self.terms = graph, top, terms_of(graph)
        self._budget, self._progress = Budget(time_limit), progress

    @cached_property
    def summary(self) -> dict[str, int]:
        self._progress("counting components and bridges")
        return summary_numbers(self.graph)

    @property
    def is_solved(self) -> bool:
        return "result" in vars(self)

    @cached_property
    def result(self) -> Result:
        self._progress("solving")
        return as_result(self.graph, self._budget)

    def optima(self, *, briefly: bool = False) -> Membership:
        """Say which words are in all optimal chains, some or none. `briefly` leaves time over."""
        directed(self.graph, "The comparison of all optimal chains")
        result, seconds = self._begin("comparing all optimal chains")
        return membership(result, min(seconds / 3, _BRIEF) if briefly else seconds)

    def endpoints(self) -> pd.DataFrame:
        result, seconds = self._begin("trying starts and ends")
        table = analysis.best_endpoints(result, self.top, seconds / 2)
        self._budget.interrupted |= table.attrs["interrupted"]
        return table

    def missing_words(self) -> pd.DataFrame:
        result, seconds = self._begin(f"trying missing {self.terms.edge}s")
        return analysis.missing_words(result, self.top, seconds)

    def _begin(self, work: str) -> tuple[Result, float]:
        """Return the chain and the seconds that are left. A large list needs some to be left."""
        result = self.result
        if self._budget.expired and len(self.graph.keys) > _FEW_KEYS:
            raise NotApplicable(f"Time ran out before {work}. Raise {option('time_limit')}.")
        self._progress(work)
        return result, self._budget.remaining

    def facts(self) -> Facts:
        """Return what `stats --json` prints. `not_analysed` says why any part is missing."""
        # The chain has first call on the time, and the pairs get what the counting leaves.
        graph, result, numbers = self.graph, self.result, self.summary
        outside = analysis.components(graph).weak_component.to_numpy()[graph.edges.prefix] > 0
        facts = {
            **numbers,
            "outside_largest_component": word_table(graph, outside).word.tolist(),
            **self._chain_facts(),
            "fates": edge_fates(result).sum().to_dict(),
        }
        not_analysed = {}
        for name, part in (
            ("imbalance", self._imbalance_facts),
            ("optima", lambda: {"optima": self.optima(briefly=True).tally()}),
            ("endpoints", self._endpoint_facts),
            ("missing_words", self._missing_facts),
        ):
            try:
                facts |= part()
            except InputError as reason:
                not_analysed[name] = str(reason)
        return facts | {"not_analysed": not_analysed}

    def key_facts(self, key: str) -> Facts:
        """Return what `stats --key KEY --json` prints, for one of the graph's keys."""
        words = analysis.word_fates(self.result, key)
        return {
            "key": key,
            **analysis.key_usage(self.result).loc[[key]].to_dict("records")[0],
            "story": analysis.key_story(self.result, key),
            "played": words[self.terms.edge][words.used > 0].tolist(),
            **self._chain_facts(),
        }

    def _chain_facts(self) -> Facts:
        figures = self.result.to_dict()
        return {name: figures[name] for name in ("length", "value", "bound", "status")}

    def _imbalance_facts(self) -> Facts:
        sources, sinks = extremes(self.graph, self.top)
        dead = analysis.dead_endings(self.graph).squeeze(axis=1).head(self.top)
        lists = {"top_sources": sources, "top_sinks": sinks, "top_dead_endings": dead}
        return {name: keys.to_dict() for name, keys in lists.items()}

    def _endpoint_facts(self) -> Facts:
        result, endpoints = self.result, self.endpoints()
        proved, others = result.status == "optimal", endpoints.attrs["others_at_most"]
        optimal = endpoints[endpoints.length.eq(result.length).fillna(False) & proved]
        unsettled = [*endpoints.bound.drop(optimal.index).tolist(), others]
        return {
            "optimal_ends": optimal[["start", "end"]].to_numpy().tolist(),
            "optimal_ends_complete": proved and max(unsettled) < result.length,
            "endpoints": endpoints.to_dict("records"),
            "other_endpoints_at_most": others,
        }

    def _missing_facts(self) -> Facts:
        table = self.missing_words()
        table = table.set_axis(["prefix", "suffix", *table.columns[2:]], axis=1)
        return {
            "missing_words": table.to_dict("records"),
            "other_missing_words_at_most": table.attrs["others_at_most"],
        }


TABLES: dict[str, Callable[[Report], pd.DataFrame]] = {
    "keys": lambda report: analysis.key_table(report.graph).join(analysis.components(report.graph)),
    "summary": lambda report: analysis.summary(report.graph),
    "letters": lambda report: analysis.letter_table(report.graph),
    "bridges": lambda report: analysis.bridges(report.graph),
    "dead-endings": lambda report: analysis.dead_endings(report.graph),
    "game-ending-words": lambda report: analysis.game_ending_words(report.graph),
    "chain": lambda report: analysis.chain_table(report.result),
    "usage": lambda report: analysis.key_usage(report.result),
    "fates": lambda report: analysis.fates(report.result),
    "words": lambda report: analysis.word_fates(report.result),
    "optima": lambda report: report.optima().to_frame(),
    "endpoint-bounds": lambda report: analysis.endpoint_bounds(report.graph),
    "endpoints": Report.endpoints,
    "missing-words": Report.missing_words,
}
