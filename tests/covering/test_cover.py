import heapq
from collections import Counter
from decimal import Decimal
from functools import cache
from random import Random

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from kaladont import InputError, Rejected, Rules, load
from kaladont.covering import cover, t_join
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


def moves_of(rows, undirected):
    moves = [(u, v, at, cost) for u, v, at, cost, _ in rows]
    return moves + [(v, u, at, cost) for u, v, at, cost in moves if undirected]


def cheapest_by_search(rows, undirected, start, is_open, reset):
    """Run Dijkstra's algorithm on the first node, the present one and the edges still to take."""
    due = sum(1 << row[2] for row in rows if row[4])
    starts = {node for row in rows for node in row[:2]} if start is None else {start}
    queue, seen = sorted((0, first, first, due) for first in starts), set()
    while queue:
        spent, *state = heapq.heappop(queue)
        first, node, due = state
        if not due and (is_open or node == first):
            return spent
        if tuple(state) not in seen:
            seen.add(tuple(state))
            for u, v, at, cost in moves_of(rows, undirected):
                if u == node:
                    heapq.heappush(queue, (spent + cost, first, v, due & ~(1 << at)))
            if reset is not None:
                heapq.heappush(queue, (spent + reset, first, first, due))
    return None


def fewest_by_search(rows, undirected):
    @cache
    def fewest(node, due):
        moves = [move for move in moves_of(rows, undirected) if due >> move[2] & 1]
        return min(((u != node) + fewest(v, due ^ 1 << at) for u, v, at, _ in moves), default=0)

    return fewest(None, 2 ** len(rows) - 1)


def assert_is_route(found, rows, undirected, start, is_open, reset):
    moves = set(moves_of(rows, undirected))
    assert {step[:4] for step in found.route} <= moves
    assert {step[2] for step in found.route} >= {row[2] for row in rows if row[4]}
    first = found.route[0][0]
    assert start in (None, first)
    for case in found.chains:
        assert [step[0] for step in case] == [first, *(step[1] for step in case[:-1])]
    jumps = len(found.chains) - 1 + (not is_open and found.route[-1][1] != first)
    assert found.resets == jumps
    assert reset is not None or not jumps
    assert found.value == sum(step[3] for step in found.route) + jumps * (reset or 0)


@pytest.mark.parametrize("optional", [False, True], ids=["all", "some"])
@pytest.mark.parametrize("undirected", [False, True], ids=["directed", "undirected"])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_a_route_is_the_cheapest_that_a_search_finds(weights, undirected, optional):
    rng, outcomes = Random(1), Counter()
    for _ in range(50):
        rows = random_rows(rng, WEIGHTS[weights], optional)
        start = rng.choice([None, rng.choice(rng.choice(rows)[:2])])
        reset = None
        if start is not None and not undirected:
            reset = rng.choice([None, None, 0, Decimal("0.5"), 4])
        question = undirected, start, rng.random() < 0.5, reset
        asked = dict(zip(["undirected", "start", "open", "reset"], question, strict=True))
        found = cover(as_frame(rows), weight="cost", required="must", **asked)
        best = cheapest_by_search(rows, *question)
        outcomes[found.status] += 1
        assert (found.status == "infeasible") == (best is None), (rows, asked)
        if best is None:
            assert found.stranded
            assert repr(found.stranded[0]) in found.reason or len(found.stranded) > 3
            continue
        assert_is_route(found, rows, *question)
        assert found.bound <= best <= found.value, (rows, asked)
        if nx.is_connected(nx.Graph([row[:2] for row in rows if row[4]])):
            assert found.status == "optimal", (rows, asked)
    assert outcomes["optimal"] > 12
    assert outcomes["infeasible"]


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


def test_weights_too_fine_for_pymatching_are_matched_exactly_or_get_a_true_bound(monkeypatch):
    rng = Random(3)
    rows = [(u, v, w * 10**9 + rng.randrange(1000)) for u, v, w in load("family:streets:8")]
    exact = cover(rows, weight=3, undirected=True)
    assert (exact.status, exact.basis, exact.certified) == ("optimal", "on networkx's word", False)
    monkeypatch.setattr(t_join, "MAX_EXACT_ODD", 0)
    rounded = cover(rows, weight=3, undirected=True)
    assert rounded.status == "feasible"
    assert rounded.bound < exact.value <= rounded.value < rounded.bound * 1.000001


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


def test_required_edges_in_pieces_get_a_route_and_a_lower_bound():
    found = cover(nx.path_graph(5), required={(0, 1): True, (4, 3): True})
    assert (found.value, found.bound, found.status) == (8, 4, "feasible")


@pytest.mark.parametrize(
    ("pairs", "asked", "reason"),
    [
        (
            "ab ba bc",
            {},
            "1 edge ('b,c') cannot be left to return to 'a'. There is a route under open",
        ),
        ("ab ba ca", {}, "1 edge ('c,a') cannot be reached from 'a'"),
        ("ab ac", {"open": True}, "under start='a' with reset=COST, or under undirected."),
        ("ab ac", {"start": "a"}, "under reset=COST"),
        ("ab bc", {"start": "b", "reset": 1}, "from 'b'. There is a route under start='a'."),
        ("ab cd", {"undirected": True}, "('c,d') cannot be reached from 'a'. Use chains"),
    ],
)
def test_without_a_route_the_reason_names_edges_and_an_option_that_works(pairs, asked, reason):
    found = cover(list(map(tuple, pairs.split())), **asked)
    assert (found.status, found.value, found.route) == ("infeasible", None, ())
    assert reason in found.reason


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"reset": 1}, "Name it with start"),
        ({"reset": -1, "start": "a"}, "negative"),
        ({"reset": 1, "start": "a", "undirected": True}, "directed graph"),
        ({"chains": True, "reset": 0}, "Leave out reset"),
        ({"start": "z"}, "begins or ends at 'z'"),
        ({"required": "label"}, "'maybe' is neither yes nor no"),
        ({"required": {}}, "No edge"),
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
    ring = Network(3, np.array([0, 1, 2]), np.array([1, 2, 0]), ones, ones, start=0)
    walk = Walk(Steps(np.array(edges), np.isin(range(len(edges)), turned)), np.array(parts), 0)
    with pytest.raises(Rejected, match=fault):
        check_route(ring, walk, may_reset=False)
    if len(edges) != 3:
        with pytest.raises(Rejected, match="leave out or repeat"):
            check_chains(ring, walk)
