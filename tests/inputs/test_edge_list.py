from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaladont import InputError, Question, Reading, Rejected, Rules, WordList, load, solve, verify
from kaladont.families import generate
from kaladont.graph.edges import Steps
from kaladont.proof import checker

ALL = slice(None)


def walk(edges, *numbers, turned=()):
    return Steps(np.array(numbers), np.array([at in turned for at in range(len(numbers))]))


def every_edge(edges):
    return walk(edges, *np.repeat(np.arange(len(edges.copies)), edges.copies))


def test_nodes_keep_their_case_and_type():
    edges = load([(1, "1"), ("a", "A"), ((0, 1), "a "), ("", 2.5)])
    assert len(set(edges.keys)) == 8
    assert set(edges.chain(every_edge(edges))) == {(1, "1"), ("a", "A"), ((0, 1), "a "), ("", 2.5)}
    assert edges.key(1) != edges.key("1")
    assert all(edges.key(key) == key for key in edges.keys)
    assert "different nodes" in load([("a", "a ")]).describe()
    assert "'A' and 'a' are different nodes" in load([("a", "A")]).describe()


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_a_step_of_a_networkx_graph_indexes_its_edges(kind):
    graph = kind()
    graph.add_node(1, x=3)
    graph.add_edge(1, 2, km=2, shape=[1, 2])
    graph.add_edge(1, 2, km=5, shape=[3])
    graph.add_edge(2, 3, km=1)
    edges = load(graph, weight="km")
    steps = every_edge(edges)
    assert edges.undirected == (not graph.is_directed())
    assert [graph.edges[step]["km"] for step in edges.chain(steps)] == edges.weights.scaled.tolist()
    back = edges.to_networkx(steps)
    assert back.nodes[1] == {"x": 3}
    assert {"km": 5, "shape": [3], "step": len(edges) - 1} in back[1][2].values()
    assert edges.chain_labels(edges.chain(steps)) == edges.labels(ALL)


def test_identical_rows_are_copies_that_come_back_as_themselves():
    frame = pd.DataFrame({"from": [1, 1], "to": [2, 2], "via": [["x"], ["y"]]}, index=[7, 9])
    edges = load(frame)
    assert (edges.labels(ALL), edges.copies.tolist()) == (["1,2,"], [2])
    assert edges.chain(every_edge(edges)) == ((1, 2, ["x"]), (1, 2, ["y"]))
    table = edges.to_frame(every_edge(edges))
    assert list(table) == ["source", "target", "via", "row"]
    assert table["row"].tolist() == [7, 9]
    assert edges.chain_labels(table) == ["1,2,", "1,2,"]


def test_the_order_of_rows_changes_nothing():
    rows = [("b", "a", 2), ("a", "b", 1), ("a", "b", 1), ("a", "c", 0.5)]
    assert load(rows, weight=3).digest == load(rows[::-1], weight="weight").digest
    assert load(rows).digest != load(rows, weight=3).digest


@pytest.mark.parametrize(
    "weight",
    [
        "km",
        3,
        {("a", "b"): 1.5, ("b", "c"): Fraction(1, 4)},
        defaultdict(lambda: Decimal("0.25"), {("a", "b"): "1.5"}),
        lambda u, v, attributes: attributes["km"],
        lambda row: row["km"],
        lambda u, v: 1.5 if u == "a" else 0.25,
    ],
)
def test_weights_come_from_a_column_a_mapping_or_a_function(weight, word_file):
    path = word_file(["source,target,km", "a,b,1.5", "b,c,0.25"])
    for edges in (load(path, weight=weight), load(path).with_weights(weight)):
        assert (edges.weights.scaled.tolist(), edges.weights.decimals) == ([150, 25], 2)
        assert edges.cells(edges.weights.name) == ["1.5", "0.25"]


def test_the_weight_column_holds_plain_unrounded_decimals():
    edges = load([("a", "b", 1e-7), ("b", "c", "1e3"), ("c", "d", 100 / 3)], weight="weight")
    assert edges.cells("weight") == ["0.0000001", "1000", "33.333333333333336"]
    assert edges.weights.rounded


@pytest.mark.parametrize(
    ("bad", "fault"), [(None, "missing"), ([1], "not a number"), (True, "not a")]
)
def test_a_bad_weight_names_its_edge(bad, fault):
    with pytest.raises(InputError, match=rf"edge 2 \('b' to 'c'\): .*{fault}"):
        load([("a", "b", 1), ("b", "c", bad)], weight="weight")


def test_a_group_becomes_a_column_and_an_edge_has_one_at_most():
    edges = load([("a", "b"), ("b", "c"), ("c", "a")], group={("a", "b"): (1, 2), ("b", "c"): 7})
    assert edges.labels(ALL) == ['a,b,"(1, 2)"', "b,c,7", "c,a,"]
    assert (edges.groups.name, edges.groups.of_edge) == ("group", (("(1, 2)",), ("7",), ()))
    assert load([("a", "b")], group="source").labels(ALL) == ["a,b,a"]
    with pytest.raises(InputError, match="one group at most"):
        load([("a", "b")], group=lambda u, v, _: [u, v])


def test_a_sample_keeps_weights_keys_and_attributes():
    edges = load([(1, "1", 2), (1, 3, 4), (1, 3, 4)], weight="weight")
    some = edges.with_copies(np.array([0, 2]))
    assert (some.labels(ALL), some.copies.tolist()) == (["1 (int),3,4"], [2])
    assert (some.weights.scaled.tolist(), list(some)) == ([4], [(1, 3, 4)] * 2)
    assert len(edges.sample(2)) == 2


def test_an_edge_is_named_by_its_ends_unless_it_has_a_parallel():
    edges = load([("a", "b", "x"), ("a", "b", "y"), ("b", "c", "z")])
    assert [edges.position(t) for t in ("a,b,y", ("a", "b", "x"), "b, c", ("b", "c"))] == [
        1,
        0,
        2,
        2,
    ]
    with pytest.raises(InputError, match="'a,b,x' or 'a,b,y'"):
        edges.position("a,b")
    with pytest.raises(InputError, match="It has 'b,c,z'"):
        edges.position("c,b")
    with pytest.raises(InputError, match="names no edge"):
        edges.position("a")
    assert load(nx.Graph([(1, 2)])).position((2, 1)) == 0


def test_turned_rows_count_only_when_undirected_and_twins_take_turns():
    edges = load([("a", "b"), ("b", "a"), ("b", "c")])
    chain = [("a", "b"), ("a", "b"), ("c", "b"), ("x", "y")]
    assert edges.chain_labels(chain) == ["a,b", "a,b", "c,b", "x,y"]
    assert edges.chain_labels(chain, undirected=True) == ["a,b", "b,a", "b,c", "x,y"]


def test_a_chain_file_is_turned_as_walked_and_holds_no_formula():
    edges = load([("=a", "b", -3), ("b", "'@c", "+x")])
    text = edges.format_chain(walk(edges, 1, 0, turned=[0, 1]))
    assert text == 'source,target,weight\n"\'\'@c",b,"\'+x"\nb,"\'=a",-3\n'
    assert edges.chain_labels(text, undirected=True) == ["", "b,'@c,+x", "=a,b,-3"]


def test_a_chain_file_may_have_passed_through_a_spreadsheet(word_file):
    edges = load(word_file(["source,target,km", "a,b,1.50", "a,b,2"]))
    path = word_file(["\ufeffkm;source;target\r", "1,5;a;b\r", ";;\r", "2;a;b"], "chain.csv")
    assert edges.read_chain(path) == ["", "a,b,1.50", "", "a,b,2"]


cells = st.text("ab#=-'\",; \t\n%/1é", max_size=4)


@given(st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=5))
def test_the_canonical_table_and_the_chain_file_read_back_whole(tmp_path_factory, rows):
    edges = load(rows)
    path = tmp_path_factory.getbasetemp() / "canonical.csv"
    path.write_text(edges.format_list(), encoding="utf-8")
    assert load(path).digest == edges.digest
    labels = Counter(filter(None, edges.read_chain(path)))
    assert labels == edges.copies_of(edges.labels(ALL))
    ends = [[edges.keys[p], edges.keys[s]] for p, s in zip(edges.prefix, edges.suffix, strict=True)]
    assert [edges.keys_of(label) for label in edges.labels(ALL)] == ends


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"ab": ["bc"], "bc": []}, "networkx.DiGraph"),
        ({("a", "b"): 1}, "Cannot tell"),
        (np.array([["ab", "bc"]]), "tolist"),
        (np.eye(2), "for a matrix"),
        (pd.Series([("a", "b")]), "Cannot tell"),
        (pd.DataFrame({"fruit": ["jabuka"]}), "head one column"),
        (
            pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}),
            "row 1: the source is missing",
        ),
        (nx.Graph([("ab", "bc")]).edges, "the graph itself"),
        (nx.empty_graph(["ab", "bc"]), "no edges"),
        ([("a", "b"), "bc"], "entry 2"),
        ([("a", "b"), ("b", "c", 1)], "entry 2"),
        (["ab", ("b", "c")], "entry 2"),
        ([(["a"], "b")], "not hashable"),
        ([("a", float("nan"))], "target is missing"),
        (42, "Cannot read"),
    ],
)
def test_what_is_not_understood_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        load(source)


@pytest.mark.parametrize(
    "options", [{"rules": Rules(overlap=1)}, {"reading": Reading(pattern="a")}]
)
def test_a_graph_takes_no_rules_or_filters(options):
    with pytest.raises(InputError, match="is a graph"):
        load([("a", "b")], **options)


@pytest.mark.parametrize("holder", [list, set, iter, np.array, pd.Series, Counter, dict.fromkeys])
def test_words_in_any_holder_stay_words(holder):
    words = load(holder(["jabuka", "kalodont"]))
    assert isinstance(words, WordList)
    assert list(words) == ["jabuka", "kalodont"]


def test_other_shapes_of_edges():
    graph = nx.MultiDiGraph([(1, 2, {"km": 3})])
    assert list(load(list(graph.edges(data=True)))) == [(1, 2, {"km": 3})]
    assert list(load(list(graph.edges(keys=True, data=True)))) == [(1, 2, 0, {"km": 3})]
    assert list(load([{"to": 2, "from": 1, "km": 3}])) == [(1, 2, 3)]
    assert list(load([["source", "target"], [1, 2]])) == [(1, 2)]
    assert len(load([("source", "target"), ("target", "sink")])) == 2
    indexed = pd.DataFrame({"u": [1], "v": [2], "km": [3]}).set_index(["u", "v"])
    assert list(load(indexed)) == [(1, 2, 3)]
    assert list(load(pd.DataFrame([[1, 2]]), reading=Reading(format="edges"))) == [(1, 2)]


def test_a_family_loads_by_name_or_as_an_instance_and_equals_its_file(word_file):
    instance = generate("streets", 4, 2)
    named = load("family:streets:4:2", weight="weight")
    assert named.undirected
    assert named.digest == load(instance, weight="weight").digest
    assert named.digest == load(word_file([instance.text()]), weight="weight").digest
    assert isinstance(load("family:islands:2"), WordList)
    with pytest.raises(InputError, match="family:NAME:SIZE"):
        load("family:streets")


def test_keys_and_attributes_that_are_tuples_or_dates_keep_edges_apart():
    graph = nx.MultiDiGraph([(1, 2, ("A", 1), {}), (1, 2, ("A", 2), {}), (2, 1, ("B", 1), {})])
    assert solve(graph, question=Question(exclude=[(1, 2, ("A", 1))])).value == 2
    assert solve(graph, question=Question(first=(1, 2, ("A", 2)))).chain[0] == (1, 2, ("A", 2))
    for chain in [(1, 2, ("A", 1)), (2, 1, ("B", 1)), (1, 2, ("A", 1))], [(1, 2, ("Z", 9))]:
        with pytest.raises(Rejected):
            verify(graph, chain)
    days = pd.to_datetime(["2020-01-01", "2020-01-02"])
    frame = pd.DataFrame({"source": ["a", "a"], "target": ["b", "b"], "day": days})
    assert solve(frame, question=Question(first=("a", "b", days[1]))).chain == (
        ("a", "b", days[1]),
    )


def test_a_column_is_the_one_that_the_user_sees():
    graph = nx.DiGraph([("a", "b", {"source": "osm"}), ("b", "c", {"source": "osm"})])
    assert solve(graph, group="source").value == 1
    weights = pd.Series([0.1, 0.2], dtype="float32")
    frame = pd.DataFrame({"id": [100, 200], "source": [1, 2], "target": [2, 3], "w": weights})
    assert solve(frame.set_index("id"), weight=3).value == Decimal("0.3")


@pytest.mark.parametrize("source", [["kava", "vaza"], [("cat", "dog")]])
def test_a_mapping_that_names_no_edge_is_refused(source):
    with pytest.raises(InputError, match="mapping for the group"):
        load(source, group={"cat": 3})


@pytest.mark.parametrize(
    "text",
    [
        "word;km;toll\nab;1,5;-2\nbc;2;3\ncd;0,25;1\n",
        "from;to;km;toll\na;b;1,5;-2\nb;c;2;3\nc;d;0,25;1\n",
    ],
)
def test_any_column_gives_its_numbers_and_reaches_the_checker(text, read, cli, tmp_path):
    flags = ["--overlap", 1] * text.startswith("word") + ["--weight", "toll"]
    edges = read(text)
    assert (edges.numbers("km").scaled.tolist(), edges.attributes(0)["toll"]) == (
        [150, 200, 25],
        -2,
    )
    with pytest.raises(InputError, match="no column 'miles'"):
        edges.numbers("miles")
    with pytest.raises(InputError, match=r"line 3: .*'far' is not a number"):
        read(text.replace(";2;", ";far;")).numbers("km")
    read(text)
    source, chain, proof = (tmp_path / name for name in ("edges.csv", "chain", "proof"))
    asked = "--at-most", "km=2.2", "--chain", chain, "--certificate", proof, "--json"
    assert cli("solve", source, *flags, *asked).json["value"] == 3
    plain = cli("words", source, *flags, "--numbers", "km").out
    assert "none is better" in checker.check(plain, chain.read_text(), proof.read_text())


def test_a_frame_of_words_keeps_its_other_columns():
    words = load(pd.DataFrame({"word": ["Vaza", "kava"], "cost": [2.5, 1], "kind": ["n", None]}))
    assert (list(words), words.numbers("cost").scaled.tolist()) == (["kava", "vaza"], [10, 25])
    assert words.attributes(1) == {"cost": 2.5, "kind": "n"}
