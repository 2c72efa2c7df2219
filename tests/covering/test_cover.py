import heapq
import signal
from collections import Counter
from decimal import Decimal
from functools import cache
from itertools import combinations
from random import Random

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from kaladont import InputError, Rejected, Rules, load
from kaladont.covering import cover
from kaladont.covering.network import Network
from kaladont.covering.walks import Walk, check_chains, check_route
from kaladont.graph.edges import Steps

WEIGHTS = {
    "unit": [1],
    "small": [0, 0, 1, 2, 7, 30],
    "decimal": [Decimal(text) for text in ("0.1", "0.25", "3", "1.007")],
    "huge": [1, 2**24, 2**24 + 1, 10**12 - 1, 10**12, 5 * 10**11 + 3],
}


def random_rows(rng, weights, optional):
    """Return rows of source, target, number, weight and whether the edge is required."""
    nodes = range(rng.randint(1, 6))
    pairs = [rng.choices(nodes, k=2) for _ in range(rng.randint(1, 10 if optional else 7))]
    required = [True] + [not optional or rng.random() < 0.3 for _ in pairs[1:]]
    return [(u, v, at, rng.choice(weights), required[at]) for at, (u, v) in enumerate(pairs)]


def as_frame(rows):
    return pd.DataFrame(rows, columns=["source", "target", "number", "cost", "must"], dtype=object)


def moves_of(rows, two_way):
    moves = [(u, v, at, cost) for u, v, at, cost, _ in rows]
    return moves + [(v, u, at, cost) for u, v, at, cost in moves if two_way[at]]


def cheapest_by_search(rows, two_way, start=None, end=None, open=False, reset=None, first=None):
    """Run Dijkstra's algorithm on the first node, the present one and the edges still to take."""
    due = sum(1 << row[2] for row in rows if row[4])
    starts = {node for row in rows for node in row[:2]} if start is None else {start}
    queue, seen = sorted((0, node, node, due) for node in starts), set()
    if first:
        queue = [(first[3], first[0], first[1], due & ~(1 << first[2]))]
    while queue:
        spent, *state = heapq.heappop(queue)
        home, node, due = state
        if not due and (open or node == (home if end is None else end)):
            return spent
        if tuple(state) not in seen:
            seen.add(tuple(state))
            for u, v, at, cost in moves_of(rows, two_way):
                if u == node:
                    heapq.heappush(queue, (spent + cost, home, v, due & ~(1 << at)))
            if reset is not None:
                heapq.heappush(queue, (spent + reset, home, home, due))
    return None


def fewest_by_search(rows, undirected):
    @cache
    def fewest(node, due):
        moves = [move for move in moves_of(rows, [undirected] * len(rows)) if due >> move[2] & 1]
        return min(((u != node) + fewest(v, due ^ 1 << at) for u, v, at, _ in moves), default=0)

    return fewest(None, 2 ** len(rows) - 1)


def assert_is_route(found, rows, two_way, start=None, end=None, open=False, reset=None, first=None):
    assert {step[:4] for step in found.route} <= set(moves_of(rows, two_way))
    assert {step[2] for step in found.route} >= {row[2] for row in rows if row[4]}
    assert first in (None, found.route[0][:4])
    home = found.route[0][0]
    assert start in (None, home)
    for case in found.chains:
        assert [step[0] for step in case] == [home, *(step[1] for step in case[:-1])]
    goal = home if end is None else end
    assert open or found.end == goal
    jumps = len(found.chains) - 1 + (not open and found.route[-1][1] != goal)
    assert found.resets == jumps
    assert reset is not None or not jumps
    assert found.value == sum(step[3] for step in found.route) + jumps * (reset or 0)


def random_question(rng, rows, two_way):
    nodes = [node for row in rows for node in row[:2]]
    asked = rng.choice(
        [{}, {"start": rng.choice(nodes)}, {"first": rng.choice(moves_of(rows, two_way))}]
    )
    if asked and not any(two_way):
        asked["reset"] = rng.choice([None, None, 0, Decimal("0.5"), 4])
    return asked | rng.choice([{}, {"open": True}, {"end": rng.choice(nodes)}])


@pytest.mark.parametrize("optional", [False, True], ids=["all", "some"])
@pytest.mark.parametrize("kind", ["directed", "undirected", "mixed"])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_a_route_is_the_cheapest_that_a_search_finds(weights, kind, optional):
    rng, outcomes = Random(f"{weights} {kind}"), Counter()
    for _ in range(25):
        rows = random_rows(rng, WEIGHTS[weights], optional)
        share = {"directed": 0, "undirected": 1, "mixed": 0.6}[kind]
        two_way = [rng.random() < share for _ in rows]
        asked = random_question(rng, rows, two_way)
        streets = {"one_way": lambda u, v, edge, two_way=two_way: not two_way[edge["number"]]}
        if kind != "mixed":
            streets = {"undirected": kind == "undirected"}
        found = cover(as_frame(rows), weight="cost", required="must", **asked, **streets)
        best = cheapest_by_search(rows, two_way, **asked)
        outcomes[found.status] += 1
        assert (found.value, found.bound) == (best, best), (rows, two_way, asked)
        if best is None:
            assert len(found.reason.splitlines()) <= 3
        else:
            assert_is_route(found, rows, two_way, **asked)
    assert outcomes["optimal"] >= 5


@pytest.mark.parametrize("undirected", [False, True])
def test_the_chains_are_the_fewest_that_a_search_finds(undirected):
    rng = Random(2)
    for _ in range(80):
        rows = random_rows(rng, [1], optional=False)
        found = cover(as_frame(rows), chains=True, undirected=undirected)
        assert (len(found.chains), found.status) == (fewest_by_search(rows, undirected), "optimal")
        assert sorted(step[2] for step in found.route) == list(range(len(rows)))
        for chain in found.chains:
            assert [step[0] for step in chain[1:]] == [step[1] for step in chain[:-1]]


def test_weights_too_fine_for_pymatching_still_give_a_proved_optimum():
    rng = Random(3)
    rows = [(u, v, w * 10**9 + rng.randrange(1000)) for u, v, w in load("family:streets:8")]
    graph = nx.Graph((u, v, {"weight": w}) for u, v, w in rows)
    odd = [node for node, degree in graph.degree if degree % 2]
    apart = dict(nx.all_pairs_dijkstra_path_length(graph))
    pairs = nx.Graph((u, v, {"weight": apart[u][v]}) for u, v in combinations(odd, 2))
    best = sum(w for *_, w in rows) + sum(apart[u][v] for u, v in nx.min_weight_matching(pairs))
    found = cover(graph, weight="weight")
    assert (found.value, found.status) == (best, "optimal")


def test_a_large_graph_of_equal_costs_is_matched_or_gets_a_true_bound_without_time():
    edges = load(nx.random_regular_graph(3, 3000, seed=1))
    found = cover(edges)
    assert (found.value, found.bound) == (6000, 6000)  # it has a perfect matching
    hurried = cover(edges, time_limit=0)
    assert 5990 < hurried.bound <= 6000 < hurried.value < 6600


def test_ctrl_c_gives_the_best_route_so_far():
    def progress(value, bound):
        signal.raise_signal(signal.SIGINT)

    ends = {(0, 1): True, (3, 4): True}
    found = cover(nx.path_graph(5), required=ends, progress=progress)
    assert (found.value, found.bound) == (8, 4)
    assert "feasible (interrupted)" in str(found)


def test_long_paths_of_heavy_edges_do_not_overflow_pymatching():
    rng = Random(4)
    graph = nx.Graph()
    for u, v in nx.random_regular_graph(3, 30, seed=4).edges:
        nx.add_path(graph, [u, *((u, v, at) for at in range(rng.randint(100, 200))), v])
    heavy = cover(graph, weight=lambda u, v: 2**24 - 1 - (u == 0))
    assert heavy.status == "optimal"
    assert heavy.length == cover(graph).value


def test_every_copy_of_an_edge_is_taken_and_keeps_its_key():
    graph = nx.MultiDiGraph([(1, 2), (1, 2), (2, 1)])
    found = cover(graph)
    assert sorted(found.route) == [(1, 2, 0), (1, 2, 1), (2, 1, 0), (2, 1, 0)]
    assert (found.to_networkx().number_of_edges(), len(found.to_frame())) == (4, 4)
    assert (found.start, found.end, found.certified) == (1, 1, True)
    assert cover([(1, 2), (1, 2), (2, 1)]).length == 4


@pytest.mark.parametrize(
    ("pairs", "asked", "cause", "remedy"),
    [
        ("ab ba bc", {}, "1 edge ('b,c') cannot be left to return to 'a'.", "open=True"),
        ("ab ba ca", {}, "1 edge ('c,a') cannot be reached from 'a'.", "largest_component=True"),
        ("ab ac", {"open": True}, "to go on", "start='a' with reset=COST, or undirected=True"),
        ("ab ac", {"start": "a"}, "No cycle holds the 2 edges ('a,b' and more)", "reset=COST"),
        ("ab bc", {"start": "b", "reset": 1}, "from 'b'.", "start='a'"),
        ("ab", {"start": "b", "end": "a"}, "No way leads from 'b' to 'a'.", "undirected=True"),
        ("ab cd ef", {"undirected": True}, "cannot be reached from 'a'.", "chains=True"),
    ],
)
def test_without_a_route_the_reason_names_edges_and_an_option_that_works(
    pairs, asked, cause, remedy
):
    found = cover(list(map(tuple, pairs.split())), **asked)
    assert (found.status, found.value, found.route) == ("infeasible", None, ())
    assert cause in found.reason
    assert remedy in found.reason.splitlines()[-1]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"reset": 1}, "Name it with start"),
        ({"reset": -1, "start": "a"}, "negative"),
        ({"reset": 1, "start": "a", "undirected": True}, "directed graph"),
        ({"chains": True, "reset": 0}, "Leave out reset"),
        ({"end": "a", "open": True}, "Leave out open"),
        ({"first": "a,b", "start": "b"}, "cannot be walked from 'b'"),
        ({"chains": True, "one_way": {("a", "b"): True}}, "Leave out one_way"),
        ({"start_near": "45,16"}, "needs coordinates"),
        ({"start_near": "Zagreb"}, "a latitude and a longitude"),
        ({"time_limit": -1}, "time limit"),
        ({"weight": lambda u, v: -1}, "negative"),
        ({"start": "z"}, "begins or ends at 'z'"),
        ({"required": "label"}, "'maybe' is neither yes nor no"),
        ({"required": lambda u, v: False}, "No edge"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(asked, message):
    with pytest.raises(InputError, match=message):
        cover([("a", "b", "maybe"), ("b", "a", "no")], **asked)


def test_groups_and_one_way_links_are_refused():
    with pytest.raises(InputError, match="group"):
        cover(load([("a", "a", "x")], group="label"))
    with pytest.raises(InputError, match="one way"):
        cover(load(["노력", "역사"], Rules("kkeutmal")), chains=True)


@pytest.mark.parametrize(
    ("edges", "parts", "turned", "fault"),
    [
        ([0, 1], [0, 0], [], "leaves out"),
        ([0, 2, 1], [0, 0, 0], [], "does not begin where"),
        ([1, 2, 0], [0, 0, 0], [], "at the start"),
        ([0, 1, 2, 0], [0, 0, 0, 0], [], "without a reset"),
        ([0, 0, 1, 2], [0, 1, 1, 1], [], "without a reset"),
        ([2, 1, 0], [0, 0, 0], [0, 1, 2], "against its edge"),
    ],
)
def test_a_wrong_route_is_rejected(edges, parts, turned, fault):
    ones = np.ones(3, dtype=np.int64)
    ring = Network(
        3, np.array([0, 1, 2]), np.array([1, 2, 0]), ones, ones, ones < 0, start=0, end=0
    )
    walk = Walk(Steps(np.array(edges), np.isin(range(len(edges)), turned)), np.array(parts), 0)
    with pytest.raises(Rejected, match=fault):
        check_route(ring, walk, may_reset=False)
    if len(edges) != 3:
        with pytest.raises(Rejected, match="leave out or repeat"):
            check_chains(ring, walk)
