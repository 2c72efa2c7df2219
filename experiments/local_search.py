"""The ablation of local search in docs/strategies.md: `python -m experiments.local_search`.

Every search gets the same work, so the table is the same on any machine.
"""

from contextlib import AbstractContextManager, nullcontext
from statistics import mean
from unittest.mock import patch

import numpy as np

from kaladont import Budget, Question, build_graph, load
from kaladont.arrays import Ints
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.network import Network
from kaladont.strategies import local_search as search
from kaladont.strategies.local_search import annealing, good_chain, prepare
from kaladont.strategies.local_search.inner.methods import ANNEAL, KICK
from kaladont.strategies.local_search.landscape import Landscape

WORK, SEEDS = 50_000_000, 3
PATH = Question(undirected=True, simple=True)
CYCLE = Question(undirected=True, simple=True, closed=True)
INSTANCES = {  # the source, its weight and the question
    "grid 60": ("family:grid:60", None, Question()),
    "islands 100": ("family:islands:100", None, Question()),
    "Piedmont": ("piedmont", "length", Question(simple=True)),
    "streets 50": ("family:streets:50", "weight", Question(undirected=True)),
    "sparse 2000": ("family:sparse:2000", None, PATH),
    "holes 30": ("family:holes:30", None, PATH),
    "ladder": ("ladders:5:sgb-words", None, PATH),
    "FHCP 223": ("fhcp/graph223", None, CYCLE),
    "FHCP 424": ("fhcp/graph424", None, CYCLE),
}
# Restarts use annealing or kicks, so where one is left out the other takes its name.
VARIANTS: dict[str, AbstractContextManager[object]] = {
    "everything": nullcontext(),
    "no annealing": patch.multiple(search, OPERATORS=(KICK, search.RESTART), ANNEAL=KICK),
    "no kicks": patch.multiple(search, OPERATORS=(ANNEAL, search.RESTART), KICK=ANNEAL),
    "no restarts": patch.object(search, "OPERATORS", (ANNEAL, KICK)),
    "no crossover": patch.object(Landscape, "crossover", lambda _, chain, __: chain),
    "equal turns": patch.object(search, "PRIORITY", 1),
}


class LimitedAnnealer(annealing.Annealer):
    """Cuts short the run that would exceed WORK."""

    def improve(self, chain: Ints, method: int, work: int) -> Ints:
        return super().improve(chain, method, max(0, min(work, WORK - self.work)))


def value(network: Network, seed: int) -> int:
    rng, chain = np.random.default_rng(seed), good_chain(network, Budget(), seed, effort=0)
    assert chain is not None
    annealer = LimitedAnnealer(Landscape(network), Budget(), rng)
    portfolio = search.Portfolio(annealer, rng)
    while annealer.work < WORK:
        chain = portfolio.improve(chain)
    return int(network.weight @ chain)


def main() -> None:
    prepare()
    print("| instance", *VARIANTS, sep=" | ", end=" |\n")
    print("|---" + "|--:" * len(VARIANTS), end="|\n")
    for name, (source, weight, question) in INSTANCES.items():
        graph = build_graph(load(source, weight=weight), question)
        network, cells = Core(ChainNetwork(graph).network).network, []
        for variant in VARIANTS.values():
            with variant:
                cells.append(mean(graph.amount(value(network, seed)) for seed in range(SEEDS)))
        print(f"| {name}", *(f"{cell:,.0f}" for cell in cells), sep=" | ", end=" |\n", flush=True)


if __name__ == "__main__":
    main()
