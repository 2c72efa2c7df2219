"""Is imbalance why chains are short, in every language?

    python -m experiments.null_models results/null_models

It writes a table, a figure and a report. Every solve ends with a proof and every shuffle has a
seed, so every machine gets the same numbers.
"""

from argparse import ArgumentParser
from math import inf
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from experiments.games import markdown
from kaladont import Reading, build_graph, load, solve
from kaladont.explanation.null_models import NULL_MODELS
from kaladont.figures import BLUE, CHAIN_COLOUR, INK, PALE, figure_style, new_figure, save_figure
from kaladont.files import write_file
from kaladont.spreadsheet import to_csv

COMMONEST, SEED = 10_000, 0
LANGUAGES = """
    ar bg ca cs da de el en es fa fi fil fr he hu id is it lt lv mk ms nb nl pl pt ro ru sh sk sl sv
    tr uk ur
"""

REPORT = """\
# Is imbalance why chains are short, in every language?

The lists are the {commonest:,} commonest playable words of {languages} languages in Robyn Speer's
wordfreq that have an alphabet or an abjad, under Kaladont's rules. Each is held against the two
null models of [`kaladont explain`](../../docs/analysis.md#explain), drawn once with seed {seed}.
*Shuffled suffixes* keep every key's degrees and nothing else. *Shuffled letters* keep every word's
letters, and leave only the imbalance that chance makes. Every length is a certified optimum.

{finding}.

![The share of each list in its longest chain, and in that of each null model](shares.svg)

{table}

[null_models.csv](null_models.csv) has this table. To make it again:

    python -m experiments.null_models results/null_models
"""


def optima(language: str) -> dict[str, object]:
    graph = build_graph(load(f"wordfreq:{language}", reading=Reading(commonest=COMMONEST)))
    graphs = {"real": graph} | {name: model(graph, SEED) for name, model in NULL_MODELS.items()}
    lengths = {name: solve(each.edges, time_limit=inf).length for name, each in graphs.items()}
    return {"language": language, "words": len(graph.edges), **lengths}


def finding(shares: pd.DataFrame) -> str:
    apart = (shares.shuffled_suffixes - shares.real).abs().max()
    return (
        f"The degrees alone give every language's share to within {apart:.2f} points; without the "
        f"imbalance, the median share rises from {shares.real.median():.0f}% to "
        f"{shares.shuffled_letters.median():.0f}%"
    )


def plot_shares(shares: pd.DataFrame) -> Figure:
    with figure_style():
        figure = new_figure((7, 7.5))
        ax = figure.subplots()
        ax.hlines(shares.index, shares.min(axis=1), shares.max(axis=1), color=PALE, zorder=0)
        ax.plot(shares.real, shares.index, "o", color=INK, label="the real list")
        ax.plot(shares.shuffled_suffixes, shares.index, "x", color=BLUE, label="shuffled suffixes")
        ax.plot(
            shares.shuffled_letters, shares.index, "s", color=CHAIN_COLOUR, label="shuffled letters"
        )
        ax.set(xlim=(0, 100), xlabel="words in the longest chain", ylabel="language, by its code")
        ax.xaxis.set_major_formatter("{x:.0f}%")
        ax.margins(y=0.02)
        ax.set_title(finding(shares).replace("; ", ";\n"))
        figure.legend(loc="outside lower center", ncols=3)
    return figure


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    table = pd.DataFrame(map(optima, LANGUAGES.split())).sort_values("real", ignore_index=True)
    lengths = table.set_index("language")
    shares = 100 * lengths.drop(columns="words").div(lengths.words, axis=0)
    save_figure(plot_shares(shares), folder / "shares.svg")
    write_file(folder / "null_models.csv", to_csv(lengths))
    report = REPORT.format(
        commonest=COMMONEST,
        languages=len(table),
        seed=SEED,
        finding=finding(shares),
        table=markdown(table.rename(columns=lambda name: name.replace("_", " "))),
    )
    write_file(folder / "report.md", report)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where to write")
    main(parser.parse_args().folder)
