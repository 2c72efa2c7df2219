import math
import random
from collections import Counter
from functools import partial
from itertools import islice, pairwise, permutations, product

import numpy as np
import pytest
from flint import fmpz, fmpz_mat
from scipy.stats import chisquare

from kaladont import Question, Rules, load, optima, solve, verify
from kaladont.budget import Budget
from kaladont.optimal_chains import euler_trails
from kaladont.optimal_chains.euler_trails import (
    Arcs,
    arborescences_lower_bound,
    count_arborescences,
)
from kaladont.optimal_chains.selections import Item, Selections, every_outcome
from tests.optimal_chains.enumerator import graph_instance, word_instance


def de_bruijn(order, letters="01"):
    words = map("".join, product(letters, repeat=order))
    return [(f"<{word[:-1]}", f"<{word[1:]}", {"word": word}) for word in words]


def test_pokemon_has_the_count_that_rosetta_code_publishes(dataset):
    words = load(dataset("pokemon70"), Rules(overlap=1))
    best = optima(words)
    assert best.count == 1248
    assert best.membership.tally() == {"always": 20, "sometimes": 7, "never": 43, "undecided": 0}
    chains = list(best.chains())
    assert len(set(chains)) == len(chains) == 1248
    assert all(len(set(chain)) == 23 for chain in chains)
    assert all(a[-1] == b[0] for chain in chains for a, b in pairwise(chain))


@pytest.mark.parametrize("order", range(1, 10))
def test_binary_de_bruijn_sequences_match_their_formula(order):
    edges, cycles = load(de_bruijn(order)), 2 ** (2 ** (order - 1) - order)
    once = Question(closed=True, first=edges.labels(slice(1))[0])
    assert optima(edges, once).count == cycles
    assert optima(edges, Question(closed=True)).count == cycles * 2**order
    assert optima(edges).count == cycles * 2**order


def test_de_bruijn_sequences_of_four_letters_match_their_formula():
    assert optima(de_bruijn(3, "acgt")).count == math.factorial(4) ** 4**2


@pytest.mark.parametrize(("nodes", "circuits"), [(3, 3), (4, 256), (5, 972_000)])
def test_complete_digraphs_have_the_circuits_of_the_best_theorem(nodes, circuits):
    assert circuits == nodes ** (nodes - 2) * math.factorial(nodes - 2) ** nodes
    edges = list(permutations(range(nodes), 2))
    assert optima(edges, Question(closed=True, first=(0, 1))).count == circuits


def test_phage_lambda_comes_back_from_its_17_mers(dataset):
    genome = "".join(dataset("lambda-virus").read_text().splitlines()[1:])
    best = optima([(genome[at : at + 16], genome[at + 1 : at + 17]) for at in range(48_486)])
    (chain,) = best.chains()
    assert best.count == 1
    assert chain[0][0] + "".join(edge[1][-1] for edge in chain) == genome


@pytest.mark.parametrize(("size", "steps"), [(9, 15), (14, 250)], ids=["sparse", "dense"])
def test_arborescences_equal_the_determinant_and_its_bound_is_no_more(size, steps):
    for seed in range(30):
        rng = random.Random(seed)
        walk = [*range(size), *rng.choices(range(size), k=rng.randrange(2 * steps)), 0]
        times = Counter(pairwise(walk))
        arcs = Arcs(*np.array([(*pair, n) for pair, n in times.items()]).T)
        adjacency = np.zeros((size, size), dtype=int)
        adjacency[arcs.tail, arcs.head] = arcs.times
        determinant = fmpz_mat((np.diag(adjacency.sum(axis=1)) - adjacency)[1:, 1:].tolist()).det()
        assert count_arborescences(arcs, 0, Budget()) == determinant
        assert 1 <= arborescences_lower_bound(arcs, 0) <= determinant


def test_a_determinant_that_there_is_no_time_for_leaves_a_true_bound(monkeypatch):
    monkeypatch.setattr(euler_trails, "MAX_DENSE", 0)
    best = optima(de_bruijn(8))
    assert best.count is None
    assert 2**40 < best.at_least <= 2**128
    assert best.uniform
    assert "a lower bound" in repr(best)


def test_sequences_are_counted_and_each_selection_is_made_once():
    for seed in range(30):
        rng = random.Random(seed)
        limits = rng.choices([(0, 1), (0, 1), (1, 1), (0, 2), (1, 3), (2, 2)], k=rng.randint(0, 4))
        items = [Item(edge, *limit) for edge, limit in enumerate(limits)]
        selections = Selections(items)
        for length in set(selections.lengths) & set(range(6)):
            every = product(range(len(items)), repeat=length)
            true = [s for s in every if all(i.least <= s.count(i.edge) <= i.most for i in items)]
            assert selections.count(length) == len(true)
            made = every_outcome(partial(selections.select, length))
            held = sorted(tuple(sorted(Counter(times).elements())) for times in made)
            assert held == sorted({tuple(sorted(sequence)) for sequence in true})


@pytest.mark.parametrize("make", [word_instance, graph_instance])
def test_samples_are_uniform_where_that_is_claimed(make):
    instances = ((i, i.optimal_chains()) for i in map(make, range(200)))
    for instance, chains in islice(((i, c) for i, c in instances if 6 <= len(c) <= 24), 6):
        best = optima(instance.source, instance.question)
        drawn = Counter(tuple(steps.edge) for steps in best.sample_steps(25 * len(chains)))
        assert best.uniform
        assert len(drawn) == len(chains)
        assert chisquare(list(drawn.values())).pvalue > 1e-4


def many_ties(forks=60):
    """A path on which each step may go by either of two nodes: 2**forks optimal flows."""
    ways = [(f"n{at}", f"{way}{at}", f"n{at + 1}") for at in range(forks) for way in "ab"]
    return load([edge for nodes in ways for edge in pairwise(nodes)])


def test_too_many_flows_give_a_bound_varied_samples_and_a_lazy_list():
    edges = many_ties()
    best = optima(edges, time_limit=math.inf)
    assert (best.count, best.uniform) == (None, False)
    assert best.membership.tally()["sometimes"] == 240
    assert "at least" in repr(best)
    assert best.sample(5, seed=1) == best.sample(5, seed=1) != best.sample(5, seed=2)
    chains = [*islice(best.chains(), 20), *best.sample(5, seed=1)]
    assert len(set(chains)) == 25
    for chain in chains:
        assert len(chain) == 120
        verify(edges, chain)


def test_a_list_that_runs_out_of_time_does_not_look_whole():
    with pytest.raises(TimeoutError):
        list(optima(solve(many_ties()), time_limit=0).chains(time_limit=0))


@pytest.mark.parametrize("count", [1, 999, 1000, 1248, 10**30 - 1, 10**30, 7**900])
def test_the_logarithm_is_rounded_down(count, monkeypatch):
    best = optima(["kava"])
    monkeypatch.setattr(type(best), "at_least", count)
    assert math.log10(count) - 2e-6 <= best.log10_at_least <= math.log10(count)
    assert math.floor(best.log10_at_least) == len(str(fmpz(count))) - 1


def test_each_of_many_lone_loops_is_a_chain():
    best = optima([(node, node) for node in range(300)])
    assert (best.count, best.membership.tally()["sometimes"]) == (300, 300)
