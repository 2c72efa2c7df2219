import networkx as nx
import pytest

from kaladont import InputError
from kaladont.covering import cover
from kaladont.figures import render_figure


def drawn_nodes(ax):
    return ax.collections[0].get_offsets().tolist()


@pytest.mark.parametrize(
    "placed",
    [
        lambda x, y: (f"n{x}", {"X": x, "Y": y}),
        lambda x, y: (f"n{x}", {"pos": f"{x},{y}!"}),
        lambda x, y: (f"n{x}", {"pos": (x, y)}),
        lambda x, y: ((x, y), {}),
        lambda x, y: (f"{x}_{y}", {}),
    ],
)
def test_nodes_stand_at_their_own_coordinates(placed):
    nodes = [placed(0, 5), placed(2, 7)]
    graph = nx.Graph([(nodes[0][0], nodes[1][0])])
    graph.add_nodes_from(nodes)
    assert drawn_nodes(cover(graph).plot()) == [[0, 5], [2, 7]]


@pytest.mark.parametrize("headings", ["x1,y1,x2,y2", "source_x,source_y,target_x,target_y"])
def test_an_edge_list_may_hold_the_coordinates_of_its_ends(headings, word_file):
    path = word_file([f"source,target,{headings}", "a,b,0,5,2,7"])
    assert drawn_nodes(cover(path, undirected=True).plot()) == [[0, 5], [2, 7]]


def test_only_the_repeated_edge_is_drawn_as_repeated():
    positions = {"a": (0, 0), "b": (1, 0), "c": (1, 1), "d": (2, 2)}
    found = cover(list(map(tuple, ["ab", "bc", "ca", "cd"])), undirected=True)
    ax = found.plot(positions=positions)
    assert [line.tolist() for line in ax.collections[-1].get_segments()] == [[[1, 1], [2, 2]]]
    assert "repeats 1 of its 5 steps" in ax.get_title("left")
    with pytest.raises(InputError, match=r"no .* for 'b'"):
        found.plot(positions={"a": (0, 0)})


def test_names_are_drawn_as_text_and_a_lone_loop_is_drawn():
    ax = cover([("$\\x$", "$\\x$")]).plot()
    assert [text.get_text() for text in ax.texts] == ["$\\x$"]
    assert render_figure(ax.figure, "png").startswith(b"\x89PNG")
