from dataclasses import replace

import numpy as np
import pytest

from kaladont import Budget, build_graph, solve
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.subtours import Pieces
from kaladont.strategies.local_search import LocalSearch, good_chain
from tests.oracle import random_problem


def network_of(problem):
    return ChainNetwork(build_graph(problem.edges, problem.question)).network


def is_chain(network, flow):
    return network.admits(flow) and (Pieces(network, flow).trail() == flow).all()


@pytest.mark.parametrize("block", range(6))
def test_small_problems_are_solved_under_every_option(block):
    for seed in range(100 * block, 100 * block + 100):
        problem = random_problem(seed)
        result = solve(problem.edges, LocalSearch(), question=problem.question)
        found = result.value if result.length else None
        assert found == problem.optimum, seed


def test_no_time_is_enough_for_a_chain_that_requires_no_edge():
    for seed in range(1000):
        problem = random_problem(seed)
        question = problem.question
        if question.require or (question.simple and question.named_words()):
            continue
        chains = ChainNetwork(build_graph(problem.edges, question))
        flow = good_chain(chains.network, Budget(0))
        found = flow is not None and len(chains.trail(flow)) > 0
        assert found == (problem.optimum is not None), seed


def test_chains_keep_the_tightened_limits_of_a_core():
    for seed in range(300):
        rng, network = np.random.default_rng(seed), network_of(random_problem(seed, most=12))
        if len(network.tail):
            network = Core(network).network
        closed, forced = rng.random((2, len(network.tail))) < [[0.15], [0.04]]
        upper = np.maximum(network.upper - closed, network.lower)
        network = replace(network, upper=upper, lower=network.lower | (forced & (upper > 0)))
        flow = good_chain(network, Budget(), seed)
        assert flow is None or is_chain(network, flow), seed
