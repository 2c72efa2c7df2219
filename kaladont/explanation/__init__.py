"""Why a chain is so much shorter than its list, step by step, and what each method adds."""

from textwrap import fill
from typing import NamedTuple

import numpy as np

from kaladont.analysis.keys import extremes, key_limit, tightest_key
from kaladont.analysis.subjects import Subject, as_graph, require_edges, spelled_words
from kaladont.analysis.terms import other_limits, plays, terms_of
from kaladont.budget import Budget
from kaladont.errors import check_number
from kaladont.explanation.facts import METHODS, Facts, Watcher, Words, degree_bound, weight_bound
from kaladont.explanation.null_models import NULL_MODELS
from kaladont.explorer.page import Page, render
from kaladont.files import StrPath, check_writable
from kaladont.graph.weights import Amount
from kaladont.result import Result
from kaladont.wording import counted, exact, listed, sentence

__all__ = ["Explanation", "explain"]

_ON_SCREEN, _ON_PAGE = 115, 2000  # characters for a list of words
_EXTREMES = 10  # sources on the page, and sinks
_MOSTLY = 0.8  # a null model that has this much of the real loss accounts for it


class Explanation(Facts):
    """What `explain` found. It prints as one screen, and `to_dict()` has every figure.

    `best` is the `Result` of the best chain. `outside`, `stranded`, `won` and `lost` each have the
    `number`, the `weight` and the `labels` of some words.
    """

    def text(self, width: int = 100) -> str:
        """Return what `kaladont explain` prints, in lines of up to `width` characters."""
        story = Story(self, _ON_SCREEN)
        rows = [row for table in story.tables.values() for row in table]
        figures = [exact(story.total), *(row.change for row in rows)]
        name, number = max(len(row.name) for row in rows), max(map(len, figures)) + 1
        lines = [fill(story.finding, width)]
        for heading, table in story.tables.items():
            if table:
                lines += ["", heading if story.counts_edges else f"{heading} ({story.unit})"]
            for row in table:
                value = "-" if row.value is None else exact(row.value)
                cells = f"  {row.name:<{name}}{row.change:>{number}}{value:>{number}}  "
                indent = " " * len(cells)
                note = fill(row.note, width, initial_indent=cells, subsequent_indent=indent)
                lines.append(note or cells.rstrip())
        return "\n".join([*lines, fill(story.verdict, width)]).strip()

    def page(self) -> Page:
        """Return the page that `explain --output` writes, which a notebook displays."""
        story, graph = Story(self, _ON_PAGE), self.best.graph
        sides = () if graph.question.undirected else extremes(graph, _EXTREMES)
        content = {"story": story, "sides": sides, "terms": terms_of(graph), "graph": graph}
        return render("explanation", story.finding, content | {"results": [self.best]})

    def __repr__(self) -> str:
        return self.text()


def explain(
    source: Subject,
    *,
    output: StrPath | None = None,
    seed: int = 0,
    null_models: bool = True,
    time_limit: float = 60.0,
    watch: Watcher | None = None,
) -> Explanation:
    """Follow the article's method on any list or graph, and name the words that it loses.

    Args:
        source: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        output: A file to write the page to.
        seed: The seed of the two null models.
        null_models: Whether to solve those too.
        time_limit: Seconds for all the solves together.
        watch: Called with the name of a solve, its best value so far, and a bound or None.

    >>> toy = explain(["ruka", "kava", "vaza", "zamka", "kapa", "papa", "kasa", "kalodont"])
    >>> toy.stranded.labels, toy.won.labels, toy.to_dict()["optimum"]
    (['papa'], ['kapa', 'papa', 'ruka'], 6)
    """
    check_number("seed", seed, 0, 2**32 - 1)
    if output is not None:
        check_writable(output)
    graph = as_graph(source)
    require_edges(graph)
    names = [*METHODS, *NULL_MODELS] if null_models else METHODS
    explanation = Explanation(graph, names, seed, Budget(time_limit), watch)
    if output is not None:
        explanation.page().save(output)
    return explanation


class Row(NamedTuple):
    name: str
    value: Amount | None  # None if it was not analysed
    before: Amount | None  # what it is compared with
    note: str

    @property
    def change(self) -> str:
        if self.value is None or self.before is None:
            return ""
        change = self.value - self.before
        return f"{'+' * (change > 0)}{exact(change or 0)}".replace("-", "−")


class Story:
    """`tables` has the rows under each heading. A list of words gets about `room` characters."""

    def __init__(self, facts: Facts, room: int) -> None:
        self._facts, self._room = facts, room
        self._graph = graph = facts.best.graph
        self._terms = terms = terms_of(graph)
        self.total = graph.amount(graph.weight.clip(0) @ graph.count)
        self.unit = "weight" if graph.edges.weights else f"{terms.edge}s"
        if graph.question.objective == "letters":
            self.unit = "letters"
        self.counts_edges = self.unit == f"{terms.edge}s"

        self.finding = f"{sentence(plays(facts.best))}."
        if facts.best.status == "optimal" and facts.best.length == 1 and not graph.features():
            self.finding += f" No {terms.edge} can follow another."
        losses, methods = self._losses(), self._methods()
        left = [row.value for row in losses if row.value is not None]
        self.last_step = methods[-1]._replace(before=left[-1])  # of the waterfall
        self.tables = {
            f"From the {terms.whole} to a chain": losses,
            "What each method adds": methods,
            "Is imbalance the cause?": self._null_models(),
        }
        self.verdict = self._verdict()

    def _losses(self) -> list[Row]:
        facts, graph, terms = self._facts, self._graph, self._terms
        inside = graph.amount(graph.weight.clip(0) @ (graph.count * facts.inside[graph.prefix]))
        allowed = weight_bound(graph, facts.inside)
        outside = self._naming("Outside it", facts.outside) or f"It has every {terms.edge}."
        gains = "Only those that weigh more than 0." if (graph.weight < 0).any() else ""
        rows = [
            Row(f"all {terms.edge}s", self.total, None, gains),
            Row("largest component", inside, self.total, outside),
            Row("degree bound", allowed, inside, self._about_degrees(allowed, inside)),
        ]
        if facts.stranded is None:
            return [*rows, Row("balancing", None, None, facts.not_analysed["balance"])]

        chain = facts.runs["balance"]
        balanced = chain.value + facts.stranded.weight
        why = f"From {_ends(chain)}"
        why += "; one removal often forces another." if balanced < allowed else "."
        stranded = self._naming("Stranded", facts.stranded) or "None is stranded."
        return [
            *rows,
            Row("balancing", balanced, allowed, why),
            Row("its chain", chain.value, balanced, stranded),
        ]

    def _about_degrees(self, allowed: Amount, inside: Amount) -> str:
        graph, terms = self._graph, self._terms
        if allowed == inside:
            if graph.question.undirected or graph.imbalance.any():
                return "The degrees alone rule out nothing."
            return f"Every {terms.node} is balanced."
        key = tightest_key(graph, self._facts.inside)
        note = "Only one source can be the start." if key is None else f"{key_limit(graph, key)}."
        if self.counts_edges and degree_bound(graph) > allowed:
            note += f" For the whole {terms.whole} the bound is {degree_bound(graph):,}."
        return note

    def _methods(self) -> list[Row]:
        facts = self._facts
        before = facts.own_value("balance")
        rows = []
        for name in METHODS[1:] if facts.stranded else ["ilp"]:
            note = facts.not_analysed.get(name) or self._about_method(name)
            rows.append(Row(name, facts.own_value(name), before, note))
        name = "optimum" if facts.best.status in ("optimal", "infeasible") else "best found"
        value = facts.best.value if facts.best.length else None
        return [*rows, Row(name, value, before, self._about_best())]

    def _about_method(self, name: str) -> str:
        run = self._facts.runs[name]
        if name == "multi-pair":
            return f"Best of {counted(len(run.details['pairs']), 'pair')} of ends: {_ends(run)}."
        if name == "ilp":
            return self._doubt(name) or f"An integer program, {run.verdict} by its solver."
        if "bridges" not in run.details:
            return "Time ran out."
        return f"The same pairs, with a surcharge on {counted(run.details['bridges'], 'bridge')}."

    def _about_best(self) -> str:
        facts, graph, best = self._facts, self._graph, self._facts.best
        if best.status == "infeasible":
            return sentence(best.details["reason"]).removesuffix(".") + "."
        notes = ["Certified." if best.status == "optimal" else self._doubt("exact")]
        if not best.length:
            return notes[0]
        notes += [f"From {_ends(best)}.", other_limits(graph)]
        start = graph.prefix[best.trail[0]]
        larger = int((graph.imbalance > max(0, graph.imbalance[start])).sum())
        if not facts.inside[start]:
            notes.append("It lies outside the largest component.")
        elif facts.won and facts.won.number and larger:
            notes.append(f"Its start ranks below {counted(larger, 'source')}.")
        if facts.won and facts.lost:
            notes += [self._naming("Won", facts.won), self._naming("Given up", facts.lost)]
        return " ".join(filter(None, notes))

    def _null_models(self) -> list[Row]:
        facts = self._facts
        meanings = "The same degrees, joined at random.", "The same letters, in any order."
        before = facts.best.value if facts.best.length else None
        rows = []
        for name, meaning in zip(NULL_MODELS, meanings, strict=True):
            label = name.replace("_", " ").replace("suffixes", self._terms.name("suffixes"))
            if name in facts.runs:
                note = f"{meaning} {self._doubt(name)}".strip()
                rows.append(Row(label, facts.own_value(name), before, note))
            elif name in facts.not_analysed:
                rows.append(Row(label, None, None, facts.not_analysed[name]))
        return rows

    def _verdict(self) -> str:
        """Say what the null models show, if they and the chain are proved optimal."""
        facts, graph, terms = self._facts, self._graph, self._terms
        proved = {name: run for name, run in facts.runs.items() if run.status == "optimal"}
        if facts.best.status != "optimal" or "shuffled_suffixes" not in proved:
            return ""
        loss = self.total - facts.best.value
        if not loss:
            return "Nothing is lost, so there is nothing to explain."
        if facts.outside.number and not graph.features() and not graph.imbalance.any():
            return f"No: every {terms.node} is balanced. The {terms.edge}s are not all connected."

        by_degrees = self.total - proved["shuffled_suffixes"].value
        figures = f"The {terms.whole} loses {exact(loss)}, its degrees alone {exact(by_degrees)}"
        draw = f"(seed {facts.seed})."
        if by_degrees / loss < _MOSTLY:
            return f"Not alone. {figures} {draw} It matters which {terms.node}s are joined."
        if "shuffled_letters" not in proved:
            return f"The degrees explain the loss. {figures} {draw}"
        by_chance = self.total - proved["shuffled_letters"].value
        figures += f", its shuffled letters {exact(by_chance)} {draw}"
        if by_chance / loss > _MOSTLY:
            return f"Hardly: a list so sparse loses about as much or more. {figures}"
        return f"{'Yes' if by_chance / loss < 0.5 else 'In part'}. {figures}"

    def _doubt(self, name: str) -> str:
        if not self._facts.is_unproved(name):
            return ""
        bound = self._facts.runs[name].bound
        return "Time ran out" + ("." if bound is None else f" at a bound of {exact(bound)}.")

    def _naming(self, title: str, words: Words) -> str:
        labels = words.labels
        if spelled_words(self._graph) is None:  # such a label is a whole row of a table
            joint = "–" if self._graph.question.undirected else "→"
            labels = [joint.join(self._graph.edges.keys_of(label)) for label in labels]
        fitting = np.searchsorted(np.cumsum([len(label) + 2 for label in labels]), self._room)
        return f"{title}: {listed(labels, max(2, int(fitting)))}." if labels else ""


def _ends(result: Result) -> str:
    return f'"{result.start}" to "{result.end}"'
