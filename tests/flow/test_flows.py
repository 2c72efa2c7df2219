import networkx as nx
import numpy as np
import pytest

from kaladont import build_graph, explain, load, solve
from kaladont.flow import relaxation
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.min_cost import min_cost_flow
from kaladont.flow.subtours import Pieces
from kaladont.graph.euler import euler_trail
from kaladont.strategies.exact.connectivity import pockets
from tests.oracle import random_problem


def test_a_flow_with_costs_too_large_for_ortools_is_still_the_cheapest():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        graph = nx.gnm_random_graph(200, 900, seed, directed=True)
        tail, head = np.array(graph.edges).T
        cost = rng.integers(-5, 5, len(tail)) * 10**14 + rng.integers(100, size=len(tail))
        for (u, v), weight in zip(graph.edges, cost.tolist(), strict=True):
            graph.edges[u, v].update(weight=weight, capacity=1)
        flow = min_cost_flow(tail, head, np.ones_like(tail), cost, np.zeros(200, dtype=np.int64))
        assert int(cost @ flow) == nx.min_cost_flow_cost(graph)


def test_a_large_flow_is_found_in_another_process_or_given_up_in_time(monkeypatch):
    words = ["kava", "vaza", "lomi", "mili", "lilo", "oslo", "milo", "lika", "zali"]
    expected = solve(words)
    monkeypatch.setattr(relaxation, "LARGE_FLOW", 0)
    assert solve(words).certificate == expected.certificate
    late = solve(words, time_limit=0)
    assert "flow_bound" not in late.details
    assert late.value <= expected.value <= late.bound <= len(words)


@pytest.mark.parametrize("strategy", ["balance", "bridge-aware"])
def test_balancing_gives_up_a_large_flow_in_time(strategy, monkeypatch):
    words = ["kava", "kasa", "kapa", "vaza"]
    monkeypatch.setattr(relaxation, "LARGE_FLOW", 0)
    assert solve(words, strategy, time_limit=0).status == "unknown"
    assert "Time ran out" in explain(words, time_limit=0).not_analysed["balance"]


def test_components_bound_a_large_network_in_another_process(monkeypatch):
    monkeypatch.setattr(relaxation, "LARGE_FLOW", 0)
    result = solve("family:cycles:5")
    assert (result.value, result.status, result.details["flow_bound"]) == (100, "optimal", 500)


def test_a_chain_becomes_a_flow_of_the_core_and_a_chain_again():
    for seed in range(200):
        problem = random_problem(seed)
        result = solve(problem.edges, question=problem.question)
        if result.chain:
            graph = result.graph
            chains = ChainNetwork(graph)
            core = Core(chains.network)
            flow = core.fold(chains.flow(result.trail, graph.node(result.start)))
            assert core.network.admits(flow), seed
            assert not len(Pieces(core.network, flow).subtours()), seed
            back = chains.trail(core.unfold(flow))
            assert graph.weight[back].sum() == graph.weight[result.trail].sum(), seed


def test_wide_and_narrow_fringes_fold_into_the_longest_path():
    for seed, density in enumerate([0.004, 0.02, 0.2]):
        graph = nx.gnp_random_graph(400, density, seed, directed=True)
        dag = nx.DiGraph((u, v) for u, v in graph.edges if u < v)
        core = Core(ChainNetwork(build_graph(load(dag))).network)
        assert core.network.weight.tolist() == [nx.dag_longest_path_length(dag)]


def test_an_undirected_walk_is_put_back_in_order():
    walk = np.random.default_rng(0).integers(30, size=5000)
    (tail, head), times = np.unique(np.sort([walk[:-1], walk[1:]], 0), axis=1, return_counts=True)
    trail, here = euler_trail(tail, head, times, int(walk[0]), undirected=True), walk[0]
    assert (np.bincount(trail) == times).all()
    for arc in trail:
        assert here in (tail[arc], head[arc])
        here = tail[arc] + head[arc] - here


def test_a_pocket_is_a_component_once_its_gate_is_gone():
    found = 0
    for seed in range(50):
        graph = nx.gnm_random_graph(30, 34, seed)
        for gate, nodes in pockets(30, *np.array(graph.edges).T):
            rest = nx.restricted_view(graph, [gate], [])
            assert set(nodes) == nx.node_connected_component(rest, nodes[0])
            found += gate in nx.articulation_points(graph)
    assert found
