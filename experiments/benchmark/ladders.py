"""Time the word ladders against their three speed goals.

The five-letter list is sgb-words if it is on this machine, and otherwise the default list's.
"""

import os
import random
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations, islice
from pathlib import Path

import networkx as nx
import wordfreq

from experiments.benchmark.timing import KALADONT, Row
from kaladont.ladder import find_ladder, letter_graph, load_index
from kaladont.words.datasets import find

Pairs = Sequence[tuple[str, str]]


def rows(scratch: Path) -> list[Row]:
    """Return the measure, the result, the target and whether it is met, for each goal."""
    path = find("sgb-words")
    words = path.read_text().split() if path else list(load_index().graph(5).words)
    # Pairs come from the largest island: most other pairs are refused at once.
    island = sorted(max(nx.connected_components(networkx_graph(words)), key=len))
    chance = random.Random(0)
    pairs = [(chance.choice(island), chance.choice(island)) for _ in range(1000)]
    return [query(words, pairs), whole_command(scratch), against_networkx(words, pairs[0])]


def query(words: Sequence[str], pairs: Pairs) -> Row:
    graph = letter_graph(words)
    mean = fastest(lambda: [find_ladder(graph, *pair) for pair in pairs]) / len(pairs)
    measure = f"ladder and count on a loaded index, {len(words):,} words, mean of solvable pairs"
    return measure, f"{1000 * mean:.2f} ms", "under 1 ms", mean < 0.001


def whole_command(scratch: Path) -> Row:
    words = list(islice(filter(str.isalpha, wordfreq.iter_wordlist("de")), 600_000))
    file = scratch / "german.txt"
    file.write_text("\n".join(words), encoding="utf-8")
    command = [*KALADONT, "ladder", "solve", "sommer", "winter", "--words", str(file)]
    environment = os.environ | {"KALADONT_CACHE": str(scratch)}

    def solve() -> None:
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)

    solve()  # builds the index
    seconds = fastest(solve)
    measure = f"whole `ladder solve`, {len(words):,} German words, once indexed"
    return measure, f"{seconds:.2f} s", "about 1 s", seconds <= 1


def against_networkx(words: Sequence[str], pair: tuple[str, str]) -> Row:
    """Both sides use buckets and search from both ends. networkx is spared the counting."""

    def ours() -> int | None:
        return find_ladder(letter_graph(words), *pair).steps

    def theirs() -> int:
        return len(nx.bidirectional_shortest_path(networkx_graph(words), *pair)) - 1

    assert ours() == theirs()
    mine, baseline = fastest(ours), fastest(theirs)
    measure = f"build the graph of {len(words):,} words and find a ladder"
    target = f"under networkx's {1000 * baseline:.0f} ms"
    return measure, f"{1000 * mine:.0f} ms", target, mine < baseline


def networkx_graph(words: Sequence[str]) -> nx.Graph:
    buckets = defaultdict(list)
    for word in words:
        for at in range(len(word)):
            buckets[f"{word[:at]}_{word[at + 1 :]}"].append(word)
    graph = nx.Graph()
    graph.add_nodes_from(words)
    graph.add_edges_from(pair for bucket in buckets.values() for pair in combinations(bucket, 2))
    return graph


def fastest(job: Callable[[], object], repeats: int = 5) -> float:
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - began)
    return min(seconds)
