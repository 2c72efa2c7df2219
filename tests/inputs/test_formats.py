"""Graphs in the standard formats, as their definitions and their usual writers have them."""

import gzip
import io
import json
import random
import re
import shlex
from contextlib import suppress

import networkx as nx
import pytest
import scipy.io

from kaladont import InputError, Question, WordList, cover, load, load_words, solve
from kaladont.inputs.formats import FORMATS
from kaladont.words.reading import GRAPH_FORMATS

KITE = [("1", "2"), ("1", "3"), ("2", "3"), ("3", "4")]
XML_KITE = "".join(f'<edge source="{u}" target="{v}"/>' for u, v in KITE)
ROWS = "".join(f"{u} {v}\n" for u, v in KITE)
ARROWS = "".join(f"{u} -> {v};" for u, v in KITE)

# Each holds the kite, and says whether it is undirected.
STATED = {
    "DIMACS edges": ("c a kite\np edge 4 4\n" + re.sub("(?m)^(?=.)", "e ", ROWS), True),
    "DIMACS as FHCP": ("p 4 4\nc NAME : kite\n" + re.sub("(?m)^(?=.)", "e ", ROWS), True),
    "DIMACS both ways": ("p col 4 8\n" + re.sub(r"(.) (.)", r"e \1 \2\ne \2 \1", ROWS), True),
    "DIMACS arcs": ("p max 4 4\nn 1 s\nn 4 t\n" + re.sub("(.+)", r"a \1 7", ROWS), False),
    "PACE": ("p tw 4 4\n" + ROWS, True),
    "METIS": ("% a kite\n5 4\n2 3\n1 3\n1 2 4\n3\n\n", True),
    "METIS with weights": ("4 4 011 2\n1 1 2 5 3 6\n1 1 1 5 3 7\n1 1 1 6 2 7 4 8\n1 1 3 8\n", True),
    "HCP": (f"NAME: k\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_SECTION\n{ROWS}-1\nEOF\n", True),
    "HCP neighbours": (
        "TYPE : HCP\nEDGE_DATA_FORMAT : ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 -1\n2 3 -1\n3 4 -1\n",
        True,
    ),
    "Matrix Market": (f"%%MatrixMarket matrix coordinate pattern general\n%\n4 4 4\n{ROWS}", False),
    "Network Repository": (
        "%MatrixMarket matrix coordinate pattern symmetric\n4 4 4\n2 1\n3 1\n3 2\n4 3\n",
        True,
    ),
    "Pajek arcs": ("*Vertices 4\n*Arcs\n" + ROWS + "*Edges\n", False),
    "Pajek lists": (
        "*Network k\n*vertices 4\n*edgeslist\n1 2 3\n2 3\n3 4\n*Partition p\n1\n",
        True,
    ),
    "Pajek matrix": ("*Vertices 4\n*Matrix\n0 1 1 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n", False),
    "GML": (
        'Creator "me"\ngraph\n[\n directed 1\n'
        + "".join(f"node [ id {n} ]\n" for n in "1234")
        + "".join(f"edge [ source {u} target {v} ]\n" for u, v in KITE)
        + "]",
        False,
    ),
    "GEXF": (f"<gexf><graph><edges>{XML_KITE}</edges></graph></gexf>", True),
    "DOT with arrows": (f"graph {{ edge [dir=forward] {ARROWS.replace('->', '--')} }}", False),
    "DOT without": (f"digraph {{ edge [dir=none] {ARROWS} }}", True),
    "Gephi": ("Source,Target,Type\n" + re.sub("(.) (.)", r"\1,\2,Undirected", ROWS), True),
    "SNAP": ("# Undirected graph\n# Nodes: 4 Edges: 4\n# FromNodeId\tToNodeId\n" + ROWS, True),
    "SNAP directed": ("# Directed graph: k.txt\n# Nodes: 4 Edges: 4\n" + ROWS, False),
    "KONECT": ("% sym unweighted\n% 4 4 4\n" + ROWS, True),
    "JSON Graph Format": (
        json.dumps(
            {"graph": {"edges": [{"source": u, "target": v, "directed": False} for u, v in KITE]}}
        ),
        True,
    ),
}


def pairs(edges):
    ends = ((str(u), str(v)) for u, v, *_ in edges)
    return sorted(tuple(sorted(pair)) if edges.undirected else pair for pair in ends)


@pytest.mark.parametrize("form", STATED)
def test_a_format_is_known_by_its_content_and_its_direction_is_obeyed(form, read):
    text, undirected = STATED[form]
    for content in text, gzip.compress(text.replace("\n", "\r\n").encode("utf-8-sig")):
        edges = read(content, "data.txt")
        assert (pairs(edges), edges.undirected) == (KITE, undirected)
        assert "unless you give undirected" not in edges.describe()


@pytest.mark.parametrize("form", STATED)
def test_a_damaged_graph_is_read_or_refused(form, read):
    rng, text = random.Random(form), STATED[form][0]
    for _ in range(12):
        at = rng.randrange(len(text))
        damaged = text[:at] + rng.choice(["", text[at + 1 :], rng.choice('x9 \n"-[') + text[at:]])
        with suppress(InputError):
            assert len(read(damaged, "data.txt"))


def written(write, graph):
    write(graph, file := io.BytesIO())
    return file.getvalue()


WRITERS = {
    "gml": lambda g: written(nx.write_gml, g),
    "gexf": lambda g: written(nx.write_gexf, g),
    "net": lambda g: written(nx.write_pajek, g),
    "graphml": lambda g: written(nx.write_graphml, g),
    "node-link": lambda g: json.dumps(nx.node_link_data(g, edges="links")),
    "cyjs": lambda g: json.dumps(nx.cytoscape_data(g)),
}


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("form", WRITERS)
def test_what_networkx_writes_reads_back(form, kind, read):
    rng, graph = random.Random(form), kind()
    for _ in range(14):
        graph.add_edge(
            *rng.choices(["Novi Sad", "Šid", "7", "1", "b"], k=2), weight=rng.randint(-2, 9)
        )
    edges = read(WRITERS[form](graph), "graph", weight="weight")
    assert (pairs(edges), edges.undirected) == (pairs(load(graph)), not graph.is_directed())
    assert edges.weights.scaled @ edges.copies == graph.size("weight")


@pytest.mark.parametrize("size", [5, 63, 70])
@pytest.mark.parametrize("write", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
def test_graph6_and_sparse6_read_back_and_a_part_picks_one(write, size, read):
    graphs = [nx.gnm_random_graph(size, size + 2, seed) for seed in range(3)]
    lines = [write(graph, header=False) for graph in graphs]
    assert pairs(read(write(graphs[0]), "one")) == pairs(load(graphs[0]))
    assert pairs(read(b"".join(lines), "many.g6", part=3)) == pairs(load(graphs[2]))
    with pytest.raises(InputError, match=r"holds 3 graphs.*part"):
        read(b"".join(lines), "many.g6")
    with pytest.raises(InputError, match="not valid in the format graph6"):
        read(nx.to_graph6_bytes(graphs[0], header=False)[:-2], "short.g6")


def test_a_matrix_from_scipy_keeps_its_weights(read):
    scipy.io.mmwrite(file := io.BytesIO(), scipy.sparse.coo_array([[0, 0.1], [-2.5, 4]]))
    assert list(read(file.getvalue(), "m")) == [("1", "2", 0.1), ("2", "1", -2.5), ("2", "2", 4)]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("g.txt", nx.write_edgelist),
        ("g.txt", nx.write_adjlist),
        ("g.edgelist", nx.write_weighted_edgelist),
        ("g.adjlist", lambda g, file: file.write("\n".join(nx.generate_adjlist(g)).encode())),
    ],
)
def test_networkxs_lists_do_not_state_their_direction_and_the_summary_says_so(name, write, read):
    graph = nx.DiGraph([(u, v, {"weight": 2}) for u, v in KITE])
    edges = read(written(write, graph), name)
    assert pairs(edges) == KITE
    assert "directed unless you give undirected=True" in edges.describe()


def test_geojson_does_not_state_its_direction_either(read):
    line = json.dumps({"type": "LineString", "coordinates": [[16, 45], [16, 46]]})
    assert "directed unless you give undirected=True" in read(line).describe()


def test_a_table_that_does_not_state_its_direction_names_the_option(cli, word_file):
    path = word_file(["City A,City B,km", "a,b,2", "a,c,3", "b,c,1"], "board.csv")
    assert "directed unless you give --undirected" in cli("solve", path).out
    assert "unless you give" not in cli("solve", path, "--undirected").out
    assert cli("solve", path, "--weight", "km", "--undirected", "--json").json["value"] == 6


def test_gml_may_have_parallel_edges_and_labels_that_repeat_or_run_over_lines(read):
    nodes = 'node [ id 0 label "a\nb" ] node [ id 1 label "c" ] node [ id 2 label "c" ]'
    edges = read(f"graph [ {nodes} {'edge [ source 0 target 1 key 0 ] ' * 2} ]")
    assert (len(edges), edges.keys, edges.key(1)) == (2, ("a b", "c (1)"), "c (1)")


@pytest.mark.parametrize("export", [nx.to_dict_of_lists, nx.to_dict_of_dicts])
def test_json_of_neighbours_is_a_graph(export, read):
    assert pairs(read(json.dumps(export(nx.DiGraph(KITE))))) == KITE


def test_the_sides_of_a_bipartite_konect_file_stay_apart(read):
    assert pairs(read("% bip unweighted\n1 1\n1 2\n", "out.x")) == [("L1", "R1"), ("L1", "R2")]


@pytest.mark.parametrize(
    "text",
    [
        "4\n" + re.sub("(.+)", r"\1 70", ROWS),
        "4 4\n" + re.sub("(.+)", r"\1 70", ROWS),
        "LINK,A,B,cost\n" + "".join(f"{at},{u},{v},5\n" for at, (u, v) in enumerate(KITE)),
        "".join(f"Town{u} to Town{v} = 12\n" for u, v in KITE),
        "".join(f"Town{u}-Town{v}\n" for u, v in KITE),
        "".join(f"Town{u} Town{v} 3\n" for u, v in KITE),
        "Town1 Town2 Town3\nTown2 Town3\nTown3 Town4\nTown4\n",
        "1: 2, 3\n2: 3\n3: 4\n",
        "1 -> 2,3\n2 -> 3\n3 -> 4\n",
        "(1, 2)\n(1, 3)\n(2, 3)\n(3, 4)\n",
        "page one,page two\n" + ROWS.replace(" ", ","),
        "hero1,hero2\n" + "".join(f"Town{u},Town{v}\n" for u, v in KITE),
        json.dumps(KITE),
        "".join(f"Town{u}\tjoins\tTown{v}\n" for u, v in KITE),
    ],
)
def test_a_graph_is_never_words_in_silence_and_the_advice_reads_it(text, cli, word_file):
    path = word_file([text])
    advice = re.search("--format (edges|adjlist)( --column 1,3)?", cli("words", path).err)
    rows = cli("words", path, *shlex.split(advice[0])).out.replace("Town", "").splitlines()
    assert [tuple(row.split(",")[:2]) for row in rows[1:]] == KITE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("DL N = 2\nData:\n0 1\n0 0\n", "UCINET"),
        ("0 1 1\n0 0 1\n1 0 0\n", "adjacency matrix"),
        ("NAME: a\nTYPE: TSP\nNODE_COORD_SECTION\n1 0 0\n", "only its type HCP"),
        ("p sp 2 2\na 1 2 1\ne 2 1\n", "mixes directed and undirected"),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected\n", "mixes directed and undirected"),
        (
            '[{"from": 1, "to": 2, "directed": true}, {"from": 2, "to": 1, "directed": false}]',
            "mixes",
        ),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3\n", "square"),
        ("digraph { a -> b [km=1e3] }", "badly delimited number"),
        ("digraph { {%s} -> {%s} }" % ((" ".join(f"n{n}" for n in range(3000)),) * 2), "limit"),
        ('{"nodes": [], "links": [{"source": %s, "target": 1}]}' % ("[" * 900 + "]" * 900), "deep"),
    ],
    ids=lambda value: value[:16],
)
def test_what_cannot_be_read_rightly_is_refused(text, message, read, capfd):
    with pytest.raises(InputError, match=message):
        read(text, "data.txt")
    assert not capfd.readouterr().err


def test_words_are_words_under_any_name_and_a_graph_is_not_under_load_words(read, word_file):
    assert all(isinstance(read("kava\nvaza\n", f"a.{x}"), WordList) for x in ("net", "dot", "col"))
    with pytest.raises(InputError, match=r"Pajek.*no list of words"):
        load_words(word_file(["*Vertices 2", "*Arcs", "1 2"]))


def test_every_format_can_be_named_and_takes_no_option_that_it_would_ignore(read):
    assert {form.name for form in FORMATS} | {"edges"} == set(GRAPH_FORMATS)
    assert len(read("Bw\n", format="graph6")) == 3
    with pytest.raises(InputError, match="takes no column"):
        read("digraph { a -> b }", column=1)


@pytest.mark.parametrize(
    ("body", "labels"),
    [
        ("a [name=x]; a -> b [km=1; label=x]", ["a,b,1,x"]),
        ("a, b -> c", ["a,c", "b,c"]),
        ("गोवा -> -1", ["गोवा,-1"]),
        ("label=<a <!-- c --> b>; <a> -> b; c -> a", ["a,b", "c,a"]),
        ("a -> b [key=k]; a -> b [key=k]", ["a,b,k"]),
        ("subgraph s { b c } a -> subgraph s {}", ["a,b", "a,c"]),
        ("edge [w=1]; subgraph s { edge [w=9] } subgraph s { a -> b }", ["a,b,9"]),
        ('a:p:n -> "%b" [label=<<i>x</i>>, note=""]', ["a,%b,<<i>x</i>>,"]),
        ("subgraph {" * 40 + "a -> b" + "}" * 40, ["a,b"]),
    ],
    ids=range(9),
)
def test_dot_means_what_it_means_to_graphviz(body, labels, read):
    edges = read(f"digraph {{ {body} }}")
    assert (edges.labels(slice(None)), len(edges)) == (labels, len(labels))


def test_a_default_does_not_overwrite_a_merged_edge_of_a_strict_graph(read):
    assert list(read("strict graph { edge [km=1]; a -- b [km=5]; b -- a }")) == [("a", "b", 5)]


@pytest.mark.parametrize("extra", [{"start": 1, "end": 5}, {"word": "x"}])
def test_in_node_link_json_the_ends_are_source_and_target(extra, read):
    links = [{**extra, "source": u, "target": v} for u, v in KITE]
    assert pairs(read(json.dumps({"nodes": [], "edges": links}))) == KITE


def test_outside_a_multigraph_an_edge_that_is_listed_again_is_one_edge(read):
    links = [{"source": 0, "target": 1}, {"source": 1, "target": 0}]
    data = {"directed": False, "nodes": [], "links": links}
    assert [len(read(json.dumps(data | {"multigraph": x}))) for x in (False, True)] == [1, 2]


def test_nan_among_numbers_is_no_group(read):
    graph = nx.DiGraph(
        [(1, 2, {"g": float("nan")}), (2, 3, {"g": float("nan")}), (3, 4, {"g": 1.0})]
    )
    assert solve(read(written(nx.write_graphml, graph), group="g")).length == 3


SCREENS, MOVES = ["Start", "Menu", "Help"], [(0, 1), (1, 2), (2, 1), (2, 0)]
LABELLED = {
    "D3": json.dumps(
        {
            "nodes": [{"name": x} for x in SCREENS],
            "links": [{"source": u, "target": v} for u, v in MOVES],
        }
    ),
    "yEd": "<graphml><key id='d' for='node'/><graph edgedefault='directed'>"
    + "".join(
        f"<node id='n{n}'><data key='d'><S><NodeLabel>{x}</NodeLabel></S></data></node>"
        for n, x in enumerate(SCREENS)
    )
    + "".join(f"<edge source='n{u}' target='n{v}'/>" for u, v in MOVES)
    + "</graph></graphml>",
    "Pajek": "*Vertices 3\n"
    + "".join(f'{n} "{x}"\n' for n, x in enumerate(SCREENS, 1))
    + "*Arcs\n"
    + "".join(f"{u + 1} {v + 1}\n" for u, v in MOVES),
}


@pytest.mark.parametrize("form", LABELLED)
def test_a_node_is_known_by_its_label_where_its_id_means_nothing(form, read, cli, tmp_path):
    edges = read(LABELLED[form], "screens")
    result = solve(edges, question=Question(start="Start", end="Start"))
    assert result.chain == (("Start", "Menu"), ("Menu", "Help"), ("Help", "Start"))
    assert edges.chain_labels(result.chain) == edges.labels(result.steps.edge)
    assert cover(edges, start="Start").length == 5
    assert "Start" in cli("solve", tmp_path / "screens", "--start", "Start", "--json").out


def test_a_graphwalker_model_starts_at_its_start_element(read):
    edges = [
        {"id": f"e{u}{v}", "sourceVertexId": f"v{u}", "targetVertexId": f"v{v}"} for u, v in MOVES
    ]
    vertices = [{"id": f"v{n}", "name": x} for n, x in enumerate(SCREENS)]
    for start, more in ("v2", []), ("e21", []), ("e", [{"id": "e", "targetVertexId": "v2"}]):
        model = {"startElementId": start, "vertices": vertices, "edges": edges + more}
        found = read(json.dumps({"models": [model]}))
        assert (len(found), cover(found).start) == (4, "Help")


def test_graphwalker_models_meet_at_their_shared_states(read):
    vertices = [{"id": "a", "name": "Home", "sharedState": "H"}, {"id": "b", "name": "Page"}]
    edges = [{"id": "e", "sourceVertexId": "a", "targetVertexId": "b"}]
    text = json.dumps({"models": [{"name": x, "vertices": vertices, "edges": edges} for x in "XY"]})
    assert read(text).keys == ("Home", "Page (1:b)", "Page (2:b)")
    assert read(text, part="Y").keys == ("Home", "Page")


@pytest.mark.parametrize(
    ("name", "nodes", "edges"),
    [("fhcp/graph1", 66, 99), ("tsplib/alb4000", 4000, 7997), ("kalp/Grid8x8", 64, 112)],
)
def test_published_benchmarks_have_the_sizes_that_their_authors_give(name, nodes, edges, dataset):
    found = load(dataset(name))
    assert (len(found.keys), len(found), found.undirected) == (nodes, edges, True)
