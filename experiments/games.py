"""Who wins the two-player game in each language, and what does barring killer words change?

    python -m experiments.games results/games

It writes a table, two figures and a report. The search has a limit of nodes and none of time, so
every machine gets the same numbers.
"""

from argparse import ArgumentParser
from math import inf
from pathlib import Path

import pandas as pd

from kaladont import Reading, load
from kaladont.figures import save_figure
from kaladont.files import write_file
from kaladont.game import Solution, bar_killers, solve_game
from kaladont.game.figure import plot_keys, plot_shares
from kaladont.graph.edges import Edges
from kaladont.spreadsheet import to_csv

CROATIAN = "Croatian dictionary"
LANGUAGES = {
    "Czech": "cs",
    "English": "en",
    "Finnish": "fi",
    "French": "fr",
    "German": "de",
    "Italian": "it",
    "Romanian": "ro",
    "Russian": "ru",
    "Spanish": "es",
    "Turkish": "tr",
}
COMMONEST, NODES, CROATIAN_NODES = 10_000, 3_000, 10_000
ALLOWED, ONCE, ALWAYS = RULES = ("Killers allowed", "Barred once", "Barred until none is left")

REPORT = """\
# Who wins the two-player game, and what does barring killer words change?

The lists are the Croatian dictionary, as its count table, and the {commonest:,} commonest playable
words of {languages} languages in Robyn Speer's wordfreq, all under Kaladont's rules.
A killer is a word that no other word answers. Each search ends after {nodes:,} positions
({croatian_nodes:,} for the dictionary), and what it leaves open is unknown.
[docs/game.md](../../docs/game.md) has the rules.

{findings}

![The share of winning and losing keys in each language](languages.svg)

The Croatian dictionary, key by key. A blank is a key that has lost all its words.

![Every Croatian key under the three rules](croatian.png)

{table}

[games.csv](games.csv) has this table. To make it again:

    python -m experiments.games results/games
"""


def solve_all(words: Edges, nodes: int) -> dict[str, Solution]:
    lists = (words, bar_killers(words), bar_killers(words, repeat=True))
    return {
        rule: solve_game(played, time_limit=inf, node_limit=nodes)
        for rule, played in zip(RULES, lists, strict=True)
    }


def row(name: str, rule: str, game: Solution) -> dict[str, object]:
    return {
        "list": name,
        "rule": rule,
        "words": len(game.state.graph.edges),
        "winning": game.winning,
        "losing": game.losing,
        "unknown": game.unknown,
        "decided by dead endings": sum(v.within is not None for v in game.state.analysis.keys),
        "first player": game.outcome,
        "positions searched": game.nodes,
    }


def findings(table: pd.DataFrame) -> str:
    lines = []
    for rule, rows in table.groupby("rule", sort=False):
        keys = rows.winning + rows.losing + rows.unknown
        decided = (rows["decided by dead endings"] / keys).median()
        first_wins = (rows["first player"] == "win").sum()
        lines.append(
            f"- **{rule}.** Every key is settled in {(rows.unknown == 0).sum()} of the {len(rows)} "
            f"lists, and the first player is proved to win in {first_wins}. "
            f"In the median list the dead endings alone decide {decided:.0%} of the keys."
        )
    return "\n".join(lines)


def markdown(table: pd.DataFrame) -> str:
    cells = table.map(lambda cell: f"{cell:,}" if isinstance(cell, int) else cell)
    lines = [table.columns, ["---"] * len(table.columns), *cells.to_numpy()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    games = {CROATIAN: solve_all(load("croatian-counts"), CROATIAN_NODES)}
    for name, code in LANGUAGES.items():
        words = load(f"wordfreq:{code}", reading=Reading(commonest=COMMONEST))
        games[name] = solve_all(words, NODES)

    table = pd.DataFrame(row(name, rule, games[name][rule]) for name in games for rule in RULES)
    solved = table[table.unknown == 0].rule.value_counts().reindex(RULES, fill_value=0)
    title = (
        f"Of {len(games)} games, {solved[ALLOWED]} are solved with killers allowed, "
        f"{solved[ONCE]} with killers barred once, and {solved[ALWAYS]} with none left"
    )
    by_rule = {rule: {name: games[name][rule] for name in games} for rule in RULES}
    save_figure(plot_shares(by_rule, title), folder / "languages.svg")
    save_figure(plot_keys(games[CROATIAN]), folder / "croatian.png")
    write_file(folder / "games.csv", to_csv(table))
    report = REPORT.format(
        commonest=COMMONEST,
        languages=len(LANGUAGES),
        nodes=NODES,
        croatian_nodes=CROATIAN_NODES,
        findings=findings(table),
        table=markdown(table),
    )
    write_file(folder / "report.md", report)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where to write")
    main(parser.parse_args().folder)
