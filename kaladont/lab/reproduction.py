"""The figures of Edvin Teskeredzic's article on the Croatian dictionary, computed afresh."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from kaladont.analysis import key_table
from kaladont.explanation import Explanation, explain
from kaladont.explanation.facts import METHODS
from kaladont.inputs import load
from kaladont.lab.comparison import Comparison, Watcher
from kaladont.words.datasets import find, locate

ARTICLE = (
    'Edvin Teskeredzic, "I Ruined a Children\'s Game Using Graphs and I am Not Sorry", '
    "eteskeredzic.github.io/posts/longest-kaladont-game/"
)


class Figure(NamedTuple):
    name: str
    published: int
    computed: int

    @property
    def matches(self) -> bool:
        return self.published == self.computed


@dataclass(frozen=True)
class Reproduction:
    """The data set used, the figures, the runs behind them, and answers to two questions."""

    source: str
    figures: tuple[Figure, ...]
    comparison: Comparison
    explanations: dict[str, str]

    @property
    def matches(self) -> bool:
        return all(figure.matches for figure in self.figures)

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "matches": self.matches,
            "figures": [figure._asdict() | {"matches": figure.matches} for figure in self.figures],
            "explanations": self.explanations,
        } | self.comparison.to_dict()


def reproduce(watch: Watcher | None = None) -> Reproduction:
    """Use the dictionary if it is on this machine, and its count table if not."""
    source = "croatian" if find("croatian") else "croatian-counts"
    explanation = explain(load(locate(source)), null_models=False, watch=watch)
    if any(run.interrupted for run in explanation.runs.values()):
        raise KeyboardInterrupt  # an unfinished run says nothing about the article
    comparison = Comparison(tuple(explanation.runs[name] for name in (*METHODS, "exact")), {})

    found, keys = explanation.to_dict(), key_table(explanation.best)
    pr = keys.reindex(["pr"], fill_value=0).to_dict("records")[0]
    figures = (
        Figure("words in the dictionary", 159_836, found["words"]),
        Figure("outside the largest component", 7, found["outside"]),
        Figure('beginning with "pr"', 13_426, pr["out_degree"]),
        Figure('ending with "pr"', 2, pr["in_degree"]),
        Figure("left after balancing", 26_571, found["balanced"]),
        Figure("in the chain", 26_549, found["balance"]),
        Figure("in the chain of the later update", 26_552, found["length"]),
    )
    explanations = {
        f"Where did the {found['stranded']:,} missing words go?": _stranded(explanation),
        "Why do the most imbalanced pairs miss the best start?": _ends(explanation),
    }
    return Reproduction(source, figures, comparison, explanations)


def _stranded(explanation: Explanation) -> str:
    found, edges = explanation.to_dict(), explanation.best.graph.edges
    words = [edges.position(word) for word in found["stranded_words"]]
    loops = sum(edges.copies[at] for at in words if edges.prefix[at] == edges.suffix[at])
    return (
        f"Balancing leaves {found['balanced']:,} words, and the chain reaches "
        f"{found['balance']:,}. Of the {found['stranded']:,} stranded, {loops:,} are loops, which "
        f"begin and end with the same key: {' '.join(found['stranded_words'])}. A loop adds "
        "nothing to its key's imbalance, so the flow never removes it, even when it removes every "
        "word that leads there. Balance does not imply connectivity."
    )


def _ends(explanation: Explanation) -> str:
    found, best, balance = explanation.to_dict(), explanation.best, explanation.runs["balance"]
    if not found["won"]:
        return f"On this list the best chain runs from {best.start} to {best.end}."
    imbalance = key_table(best).imbalance
    return (
        "Choosing the ends changes the flow by a single unit, however imbalanced they are: what "
        f"counts is how many words that one unit wins. To run from {best.start} (imbalance "
        f"{imbalance[best.start]:+,}) to {best.end}, and not from {balance.start} "
        f"({imbalance[balance.start]:+,}) to {balance.end}, wins {found['won']} words "
        f"({' '.join(found['won_words'])}) and gives up {found['lost']}. But "
        f"{(imbalance > imbalance[best.start]).sum():,} sources are larger than {best.start}, so a "
        "sweep of the top few never tries it. The exact strategy lets the flow choose both ends, "
        f"and proves that no chain has more than {best.bound:,} words."
    )
