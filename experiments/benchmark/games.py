"""Time the two-player game against its goals.

The Korean measure takes ten minutes on two cores, so `rows` leaves it out. Run it alone:

    python -m experiments.benchmark.games SECONDS [--jobs N]
"""

import csv
import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

from experiments.benchmark.timing import KALADONT, Row, race

KOREAN_GOAL = 350  # moves, in ten minutes on two cores


def rows(scratch: Path) -> Iterator[Row]:
    """Yield the measure, the result, the target and whether it is met."""
    game, solve = race(
        [*KALADONT, "game", "solve", "croatian", "--json"],
        [*KALADONT, "solve", "croatian", "--json"],
        rounds=5,
    )
    answer = json.loads(game.output)
    settled = not answer["unknown"] and not answer["moves"]["unknown"]
    yield (
        "whole `game solve`, every Croatian key and opening word",
        f"{game.median:.2f} s, {game.over(solve):.2f} times `solve`",
        "at most 2 times",
        settled and game.over(solve) <= 2,
    )


def korean(seconds: float, jobs: int = 2) -> Row:
    """Search the Korean opening moves, and print how the verdicts compare with ggeugle's."""
    from kaladont import Rules, load
    from kaladont.game import solve_game
    from kaladont.game.analysis import Progress
    from kaladont.words.datasets import find

    def tell(progress: Progress) -> None:
        if progress.open_moves not in told:
            told.add(progress.open_moves)
            print(progress, file=sys.stderr)

    told: set[int] = set()
    words = load("korean-nouns", Rules("kkeutmal"))
    solution = solve_game(words, time_limit=seconds, jobs=jobs, progress=tell)
    graph, analysis = solution.state.graph, solution.state.analysis
    settled = sum(analysis.move(arc).outcome != "unknown" for arc in analysis.surviving)
    print(f"{settled} of {len(analysis.surviving)} moves settled, {solution.nodes:,} nodes")
    print(f"Keys: {solution.winning} winning, {solution.losing} losing, {solution.unknown} unknown")

    if path := find("korean-verdicts"):
        with path.open(encoding="utf-8", newline="") as file:
            _, *table = csv.reader(file, delimiter="\t")
        theirs = {word: verdict.removesuffix("s") for word, verdict, _ in table}
        ours = {word: analysis.move(graph.arc(word)).outcome for word in theirs if word in words}
        agreed = [word for word in ours if ours[word] == theirs[word]]
        still_open = [word for word in ours if ours[word] == "unknown"]
        print(f"Of ggeugle's {len(theirs)} verdicts, {len(agreed)} agree")
        print("Not in the list:", *sorted(theirs.keys() - ours.keys()) or ["none"])
        print("Open here:", *still_open or ["none"])
        for word in sorted(ours.keys() - {*agreed, *still_open}):
            print(f"Differs: {word} is a {ours[word]} here, and a {theirs[word]} in ggeugle")
    else:
        print("korean-verdicts is not on this machine, so nothing is compared.")

    measure = f"Korean opening moves settled in {seconds:g} s, {jobs} at a time"
    result = f"{settled} of {len(analysis.surviving)}"
    return measure, result, f"at least {KOREAN_GOAL} in 600 s", settled >= KOREAN_GOAL


if __name__ == "__main__":
    parser = ArgumentParser(description=korean.__doc__)
    parser.add_argument("seconds", type=float)
    parser.add_argument("--jobs", type=int, default=2)
    measure, result, target, met = korean(**vars(parser.parse_args()))
    print(f"| {measure} | {result} | {target}{'' if met else ' **missed**'} |")
