"""Recompute the published figures for the Croatian dictionary. Exits 1 if any differs."""

from argparse import ArgumentParser, Namespace
from shutil import get_terminal_size
from textwrap import fill
from typing import NamedTuple

from kaladont.analysis import key_table
from kaladont.cli.compare import print_runs, watcher
from kaladont.cli.options import add_json
from kaladont.cli.output import print_json, print_table
from kaladont.explanation import Explanation, explain
from kaladont.explanation.facts import METHODS
from kaladont.inputs import load
from kaladont.lab.comparison import Comparison
from kaladont.tables.datasets import find, locate

_ARTICLE = (
    'Edvin Teskeredzic, "I Ruined a Children\'s Game Using Graphs and I am Not Sorry", '
    "eteskeredzic.github.io/posts/longest-kaladont-game/"
)
_USING = {
    "croatian": "Using the Croatian dictionary (croatian).",
    "croatian-counts": "Using croatian-counts, the dictionary's count table, which is the same "
    "graph without the words. `kaladont data fetch croatian` downloads the dictionary.",
}


class _Figure(NamedTuple):
    name: str
    published: int
    computed: int

    @property
    def matches(self) -> bool:
        return self.published == self.computed


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> int:
    source = "croatian" if find("croatian") else "croatian-counts"
    explanation = explain(load(locate(source)), null_models=False, watch=watcher())
    if any(result.interrupted for result in explanation.runs.values()):
        raise KeyboardInterrupt  # an unfinished run says nothing about the article
    comparison = Comparison(tuple(explanation.runs[name] for name in (*METHODS, "exact")), {})
    figures, stranded = _figures(explanation), explanation.to_dict()["stranded"]
    matches = all(figure.matches for figure in figures)
    answers = {
        f"Where did the {stranded:,} missing words go?": _stranded(explanation),
        "Why do the most imbalanced pairs miss the best start?": _ends(explanation),
    }

    if args.json:
        checks = [figure._asdict() | {"matches": figure.matches} for figure in figures]
        found = {"source": source, "matches": matches, "figures": checks, "explanations": answers}
        print_json(found | comparison.to_dict())
    else:
        _paragraph(f"The article: {_ARTICLE}")
        _paragraph(_USING[source])
        rows = [(*figure, "matches" if figure.matches else "DIFFERS") for figure in figures]
        print_table(("figure", "published", "computed", ""), rows)
        print()
        print_runs(comparison)
        print()
        for question, answer in answers.items():
            print(question)
            _paragraph(answer, indent="  ")
        matching = sum(figure.matches for figure in figures)
        print(f"{matching} of the {len(figures)} published figures match.")
    return 0 if matches else 1


def _figures(explanation: Explanation) -> list[_Figure]:
    found, keys = explanation.to_dict(), key_table(explanation.best)
    pr = keys.reindex(["pr"], fill_value=0).to_dict("records")[0]
    return [
        _Figure("words in the dictionary", 159_836, found["words"]),
        _Figure("outside the largest component", 7, found["outside"]),
        _Figure('beginning with "pr"', 13_426, pr["out_degree"]),
        _Figure('ending with "pr"', 2, pr["in_degree"]),
        _Figure("left after balancing", 26_571, found["balanced"]),
        _Figure("in the chain", 26_549, found["balance"]),
        _Figure("in the chain of the later update", 26_552, found["length"]),
    ]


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


def _paragraph(text: str, indent: str = "") -> None:
    width = min(80, get_terminal_size().columns)
    lines = fill(
        text, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
    print(lines, end="\n\n")
