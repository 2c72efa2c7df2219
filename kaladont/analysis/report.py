"""All the analyses of one list, each computed when first asked for, within one time limit."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import pandas as pd

from kaladont import analysis
from kaladont.analysis.keys import extremes, word_table
from kaladont.analysis.pairs import may_bound
from kaladont.analysis.structure import summary_numbers
from kaladont.analysis.subjects import NotApplicable, as_result, require_directed, terms_of
from kaladont.analysis.usage import edge_fates
from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.graph.multigraph import Graph
from kaladont.optimal_chains import Membership, membership
from kaladont.result import Result

Facts = dict[str, Any]

_BRIEF = 5.0  # seconds: the last few ties among optimal chains can take far longer than the rest


class Report:
    """The chain may take all of the time; the other optima and the pairs share what it leaves.

    Tables are headed in the source's own terms. Facts have one set of names, those for words.
    """

    def __init__(
        self, graph: Graph, top: int, time_limit: float, progress: Callable[[str], None]
    ) -> None:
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
        require_directed(self.graph, "The comparison of all optimal chains")
        result = self.result
        self._progress("comparing all optimal chains")
        seconds = self._budget.remaining
        return membership(result, min(seconds / 3, _BRIEF) if briefly else seconds)

    @cached_property
    def endpoints(self) -> pd.DataFrame:
        result = self.result
        self._progress("trying starts and ends")
        table = analysis.best_endpoints(result, self.top, self._budget.remaining / 2)
        self._budget.interrupted |= table.attrs["interrupted"]
        return table

    @cached_property
    def missing(self) -> pd.DataFrame:
        result = self.result
        self._progress(f"trying missing {self.terms.edge}s")
        return analysis.missing_words(result, self.top, self._budget.remaining)

    def facts(self) -> Facts:
        """Return what `stats --json` prints. `not_analysed` says why any part is missing."""
        # The chain has first call on the time, and the pairs get what the counting leaves.
        graph, result, numbers = self.graph, self.result, self.summary
        outside = analysis.components(graph).weak_component.to_numpy()[graph.edges.prefix] > 0
        each = edge_fates(result)
        facts = {
            **numbers,
            "outside_largest_component": word_table(graph, outside).word.tolist(),
            **self._chain_facts(),
            "fates": dict(zip(each.names, each.totals().tolist(), strict=True)),
        }
        not_analysed = {}
        for name, part in (
            ("imbalance", self._imbalance_facts),
            ("optima", self._optima_facts),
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
        return {
            "top_sources": sources.to_dict(),
            "top_sinks": sinks.to_dict(),
            "top_dead_endings": analysis.dead_endings(self.graph)
            .squeeze(axis=1)
            .head(self.top)
            .to_dict(),
        }

    def _optima_facts(self) -> Facts:
        if not may_bound(self.graph, self._budget):
            raise NotApplicable("Time ran out before the optimal chains could be compared.")
        return {"optima": self.optima(briefly=True).tally()}

    def _endpoint_facts(self) -> Facts:
        result, endpoints = self.result, self.endpoints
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
        for_words = {name: for_words for for_words, name in self.terms.names.items()}
        return {
            "missing_words": self.missing.rename(columns=for_words).to_dict("records"),
            "other_missing_words_at_most": self.missing.attrs["others_at_most"],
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
    "endpoints": lambda report: report.endpoints,
    "missing-words": lambda report: report.missing,
}
