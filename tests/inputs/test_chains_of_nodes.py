"""Chains as other solvers print them."""

import networkx as nx
import pytest

from kaladont import Question, Rejected, verify

ROADS = [(1, 2, 5), (1, 2, 9), (2, 1, 1), (2, 3, 2), (3, 1, 4)]


@pytest.mark.parametrize(
    "chain",
    [
        [1, 2, 1, 2, 3],
        "1 2 1 2 3\n",
        "1,2,1,2,3",
        "node\n1\n2\n1\n2\n3\n",
        "Path: 1 -> 2 -> 1 -> 2 -> 3",
        "# a remark\n1 2 1\n2 3\n",
        "1-2-1-2-3",
        '["1", "2", "1", "2", "3"]',
        "1 2\n2 1\n1 2\n2 3\n",
    ],
    ids=str,
)
def test_a_chain_of_nodes_takes_the_best_parallel_edge_that_is_left(chain):
    assert verify(ROADS, chain, weight="weight")[:2] == (4, 17)


def test_a_tour_file_closes_itself_and_so_does_a_chain_that_is_asked_to():
    tour = "NAME : x\nTYPE : TOUR\nDIMENSION : 3\nTOUR_SECTION\n1\n2\n3\n-1\nEOF\n"
    question = Question(closed=True, simple=True)
    assert verify(ROADS, tour, weight="weight")[:2] == (3, 15)
    assert verify(ROADS, "1 2 3", question=question).length == 3


@pytest.mark.parametrize(
    "asked", [{"exclude": ["1,2,9"]}, {"require": ["1,2,5"]}, {"first": "1,2,5"}]
)
def test_the_question_chooses_among_parallel_edges(asked):
    assert verify(ROADS, "1 2 3", question=Question(**asked), weight="weight").value == 7


@pytest.mark.parametrize(
    ("chain", "fault"), [("1 3", "not in the list"), ("1 2 9", "not in"), ("2 3 1 2 3", "already")]
)
def test_a_wrong_chain_of_nodes_is_rejected(chain, fault):
    with pytest.raises(Rejected, match=fault):
        verify(ROADS, chain)


def test_nodes_may_be_tuples_or_have_spaces_and_edges_may_be_turned():
    assert verify(nx.grid_2d_graph(2, 2), [(1, 1), (0, 1), (0, 0)]).length == 2
    towns = nx.Graph([("Novi Sad", "Šid"), ("Šid", "Ruma")])
    assert (
        verify(towns, "Ruma → Šid → Novi Sad").length == verify(towns, "Ruma\nŠid\nNovi Sad").length
    )
