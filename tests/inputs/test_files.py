import gzip
import io
import json
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

from kaladont import InputError, Rules, WordList, build_graph, load, load_words
from kaladont.analysis.export import to_graphml, to_networkx
from tests.words.formats.forms import workbook, zipped

ALL = slice(None)
PLAIN = "source,target,km\nSplit,Šibenik,1.5\nŠibenik,Novi Sad,20\n"
LABELS = ["Split,Šibenik,1.5", "Šibenik,Novi Sad,20"]


RECORDS = [
    {"source": "Split", "target": "Šibenik", "km": 1.5},
    {"source": "Šibenik", "target": "Novi Sad", "km": 20},
]
FORMS = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "decimal commas": "sep=;\n" + PLAIN.replace(",", ";").replace(".", ","),
    "quoted decimal comma": PLAIN.replace("1.5", '"1,5"'),
    "padded": PLAIN.replace(",", " , ").replace("Novi Sad", '"Novi Sad"'),
    "spaces": PLAIN.replace("Novi Sad", '"Novi Sad"').replace(",", "  "),
    "other headings": PLAIN.replace("source,target,km", "From Node,TO_NODE,KM"),
    "other order": "km,node2,node1\n1.5,Šibenik,Split\n20,Novi Sad,Šibenik",
    "titles": "Roads of 2024,,\n,,\n" + PLAIN + "\nTotal,,21.5\n",
    "comments": "# roads, all of them\n" + PLAIN.replace("1.5", "1.5 # short") + "#a,b,3\n",
    "commented header": "# A map\n# " + PLAIN,
    "joined": PLAIN.replace("1.5\n", "1.5\n\ufeffsource,target,km\n"),
    "empty columns": PLAIN.replace("\n", ",,\n"),
    "markdown": "|source|target|km|\n|---|---|---|\n|Split|Šibenik|1.5|\n|Šibenik|Novi Sad|20|",
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "old mac": PLAIN.replace("\n", "\r"),
    "utf-16": PLAIN.encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode(), mtime=0),
    "zip": zipped({"roads.csv": PLAIN}),
    "json": json.dumps(RECORDS),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json in a fence": f"```json\n// roads\n{json.dumps(RECORDS)}\n```",
    "json rows": json.dumps([list(RECORDS[0]), *(list(r.values()) for r in RECORDS)]),
    "cytoscape": json.dumps({"elements": {"edges": [{"data": record} for record in RECORDS]}}),
    "node-link": json.dumps({"directed": True, "nodes": [{"id": "Split"}], "links": RECORDS}),
    "xlsx": workbook(
        {
            "towns": [["name"], ["Split"]],
            "roads": [["Roads"], [], list(RECORDS[0]), *(list(r.values()) for r in RECORDS)],
        }
    ),
    "dot": 'digraph { Split -> Šibenik [km=1.5]; Šibenik -> "Novi Sad" [km="20"] }',
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_gives_the_same_edges(form, read):
    edges = read(FORMS[form], "roads", weight="km")
    assert (edges.labels(ALL), edges.weights.scaled.tolist()) == (LABELS, [15, 200])


def test_a_legacy_encoding_is_asked_for(read):
    with pytest.raises(InputError, match="encoding"):
        read(PLAIN.encode("cp1250"))
    assert read(PLAIN.encode("cp1250"), encoding="cp1250").labels(ALL) == LABELS


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a b 1.5\nb c 2\n", {}),
        ("a b 1,5\nb c 2\n", {}),
        ("% a map\na,b,1.5\nb,c,2\n", {}),
        ("here;there;km\na;b;1,5\nb;c;2\n", {}),
        ("km,here,there\n1.5,a,b\n2,b,c\n", {"column": "here,there", "weight": "km"}),
        ('[["a", "b", 1.5], ["b", "c", 2]]', {}),
        (workbook({"roads": [["a", "b", 1.5], ["b", "c", 2]]}), {}),
    ],
    ids=range(7),
)
def test_declared_edges_need_no_known_header(text, options, read):
    edges = read(text, format="edges", **{"weight": 3} | options)
    assert edges.labels(ALL) == ["a,b,1.5", "b,c,2"]


def test_a_doubtful_first_row_and_unused_numbers_get_a_notice(read):
    assert "'x, y', is an edge unless" in read("x y\na b\n", format="edges").origin.how
    assert read("x y\na b\n", format="edges", header=True).labels(ALL) == ["a,b"]
    assert "the numbers in 'km' count only under" in read(PLAIN).origin.how
    assert "only under" not in read(PLAIN, weight="km").origin.how


@pytest.mark.parametrize("twin", ["SPLIT", "Split.", "Spl\u200bit", "Ｓplit", "7.0", "007", "n/a"])
def test_a_node_that_may_be_a_slip_gets_a_notice(twin, read):
    assert "node" not in read("source,target\nSplit,7\n").origin.how
    assert "node" in read(f"source,target\nSplit,7\n7,{twin}\n").origin.how


def test_a_heading_may_run_over_lines_or_look_like_a_formula(read):
    edges = read('source,target,"length\n(km)",=x\na,b,1,2\n')
    assert (
        edges.headings
        == read(edges.format_list()).headings
        == ("source", "target", "length\n(km)", "=x")
    )


def test_a_sample_does_not_doubt_the_weights_again(read):
    edges = read("source;target;km\na;b;1,125\nb;c;0,5\n", weight="km")
    assert edges.with_copies(np.array([1, 0])).cells("km") == ["1.125"]


def test_edges_without_a_header_are_never_words_in_silence(read):
    assert "may be edges" in read("aa bb 3\nbb cc 4\n", "list").origin.how
    assert "may be edges" not in read("aa bb 3\ncc dd 4\n", "list").origin.how
    for text in ("10 20\n20 30\n", "aa,bb\nbb,cc\n", "aa -> bb\nbb -> cc\n"):
        with pytest.raises(InputError, match="format='edges'"):
            read(text, "list")
    with pytest.raises(InputError, match="adjacency matrix"):
        read(",aa,bb\naa,0,1\nbb,1,0\n")


def test_hashtags_and_nodes_named_like_the_header_are_edges(read):
    assert read("source,target\n#a,#b\n# a remark\n").labels(ALL) == ["#a,#b"]
    assert read("u,v\nu,v\nv,w\n").labels(ALL) == ["u,v", "v,w"]
    assert len(read("s,u\nu,v\nv,t\n", format="edges")) == 3


def test_prefix_suffix_and_weight_are_edges_but_with_a_count_a_table(read):
    edges = read("prefix,suffix,weight\nKa,va,3\n", weight="weight")
    assert (edges.labels(ALL), len(edges)) == (["Ka,va,3"], 1)
    assert len(read("prefix,suffix,count\nka,va,3\n")) == 3


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("source,target,word\nen,hr,jabuka\nen,hr,kava\n", {}, ["jabuka", "kava"]),
        ("source,target\napple,jabuka\ncoffee,kava\n", {"column": "target"}, ["jabuka", "kava"]),
        ("name,start,end\njabuka,1,2\nkava,3,4\n", {}, ["jabuka", "kava"]),
        ("source\ntarget\n", {}, ["source", "target"]),
        ("the,from,to,and\n", {}, ["and", "from", "the", "to"]),
        ('["source", "target"]', {}, ["source", "target"]),
        ('[{"word": "kava", "from": "tr", "to": "hr"}]', {}, ["kava"]),
        ("graph\ndigraph\n", {}, ["digraph", "graph"]),
        ("# prefix, suffix\nkava\n", {}, ["kava"]),
        (workbook({"list": [["word", "count"], ["kava", 3], ["vaza", 1]]}), {}, ["kava", "vaza"]),
    ],
    ids=range(10),
)
def test_word_lists_stay_words(text, options, words, read):
    found = read(text, "list", **options)
    assert isinstance(found, WordList)
    assert list(found) == words


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "x,y\n", "line 4: the weight is missing"),
        (PLAIN + "x,y,3 km\n", "line 4: the weight '3 km' is not a number"),
        (PLAIN + "x,y,1e-999999\n", "line 4"),
        (PLAIN + "x,y,2,5\n", "line 4: .* more than 3 cells"),
        (PLAIN + "x,,2\n", "line 4: .* lacks one of an edge's ends"),
        (PLAIN + '"x,y,2\n', "line 4: .* stray quote"),
        ("source;target;km\na;b;1,250\n", "may be 1250 or 1.250"),
        ("source,target,miles\na,b,1\n", "no column 'km'"),
        ("source,target,km\n", "no edges"),
        ('[{"from": "a", "to": "b", "name": "High St"}', "line 1: .* is not JSON"),
        (">phage\nGGGCGGCGACCTCGCGGGTT\nTTCGCTATTTATGAAAATTT\n", "FASTA"),
        ("graph [\n  node [\n    id 0\n  ]\n]\n", "GML"),
        ("digraph { a -> b; b -- c }", "not valid DOT.*line 1"),
        ("digraph { a -> b [dir=both] }", "direction is unclear"),
        ("digraph { a -> b } digraph { b -> c }", "Give one graph"),
        ("digraph { a -> b }\nc -> d", "line 2"),
        ("<graphml><graph><edge source='a' target='b'/>", "not valid XML"),
        ("<graphml><graph><hyperedge/></graph></graphml>", "hyperedges"),
        (
            "<graphml><graph edgedefault='directed'><edge source='a' target='b'/>"
            "<edge source='b' target='c' directed='false'/></graph></graphml>",
            "mixes directed and undirected",
        ),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_fault(text, message, read):
    with pytest.raises(InputError, match=message):
        read(text, weight="km")


def test_grouped_thousands_are_read_where_another_weight_shows_the_decimal_mark(read):
    edges = read("source;target;m\na;b;1.250\nb;c;1.250,5\n", weight="m")
    assert edges.cells("m") == ["1250", "1250.5"]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_graphml_keeps_what_networkx_wrote(kind, read):
    graph = kind([("A", "b", {"km": 1.5, "toll": True}), ("b", "c", {"km": 2.0})])
    graph.add_node("A", x=1.0)
    edges = read("\n".join(nx.generate_graphml(graph)), "map.xml", weight="km")
    assert (edges.undirected, edges.keys) == (not graph.is_directed(), ("A", "b", "c"))
    assert (edges.weights.scaled.tolist(), edges.cells("toll")) == ([15, 20], ["True", ""])
    assert edges.node_attributes(0) == {"x": 1.0}


def test_graphml_applies_defaults_and_keeps_orientation_and_edges_that_share_an_id(read):
    edges = read(
        "<graphml><key id='d' for='edge' attr.name='km' attr.type='int'><default>4</default></key>"
        "<graph edgedefault='undirected'><node id='a'/><node id='b'/><node id='z'/>"
        + "<edge id='e' source='b' target='a'/>" * 2
        + "</graph></graphml>"
    )
    assert (list(edges), edges.origin.dropped) == (
        [("b", "a", "e", 4)] * 2,
        {"without an edge": ["z"]},
    )


def test_our_own_export_gives_back_an_edge_for_each_word(read):
    graph = build_graph(load(["kava", "kakva", "vaza", "a b"]))
    for edges in (read(to_graphml(graph)), load(to_networkx(graph))):
        assert (len(edges), edges.keys) == (4, tuple(sorted(edges.keys)))
        assert edges.copies_of(["ka,va"]) == {"ka,va": 2}


@pytest.mark.parametrize("version", [1, 2])
def test_both_versions_of_the_export_load_unless_they_have_links(version, read):
    graph = nx.DiGraph([("n0", "n1", {"count": 2})], format=f"kaladont graph {version}")
    if version == 2:
        nx.set_node_attributes(graph, {"n0": "ka", "n1": "va"}, "key")
    edges = read("\n".join(nx.generate_graphml(graph)))
    assert list(edges) == [("ka", "va") if version == 2 else ("n0", "n1")] * 2
    graph.add_edge("n1", "n0", count=0, link=True)
    with pytest.raises(InputError, match="one-way links"):
        load(graph)


def test_the_export_of_a_graph_reads_back_as_that_graph(read):
    edges = read(PLAIN + "Split,Šibenik,1.5\n")
    assert read(to_graphml(build_graph(edges))).copies_of(LABELS[:1]) == {LABELS[0]: 2}


def test_dot_has_chains_subgraphs_defaults_ports_and_a_start(read):
    edges = read(
        """/* a machine */ digraph "g" {
            __start0 [shape=none]; __start0 -> a
            a:n -> {b "c:d"} -> e [label="x -- \\"y\\""]
            subgraph cluster { edge [label=z]; e -> a }
            e -> e; e [pos="1,2"]
        }""",
        "machine.txt",
    )
    said = 'x -- "y"'
    assert list(edges) == [
        *[("a", "b", said), ("a", "c:d", said), ("b", "e", said), ("c:d", "e", said)],
        *[("e", "a", "z"), ("e", "e", None)],
    ]
    assert (edges.table.start, edges.node_attributes(3)) == ("a", {"pos": "1,2"})
    strict = read("strict graph { a -- b; b -- a [km=2] }")
    assert (strict.undirected, list(strict)) == (True, [("a", "b", 2)])


def test_the_subway_is_undirected_and_keeps_its_stations_names(dataset):
    edges = load(dataset("nyc-subway"), weight="distance")
    assert (len(edges), len(edges.keys), edges.undirected) == (134, 83, True)
    assert "Van Cortlandt Park 242 St" in edges.keys


def test_overlaps_join_any_list_of_phrases(word_file):
    path = word_file(["Live and Let Die", "die hard", "Hard, Fast", "Die", "Up"])
    edges = load(f"overlaps:{path}")
    assert [edge[:2] for edge in edges] == [
        *[("Die", "die hard"), ("Live and Let Die", "Die"), ("Live and Let Die", "die hard")]
    ]


def test_the_rules_reach_the_reader_of_words(word_file):
    path = word_file(["word,reading", "猫,ねこ", "子供,こども"], "list.csv")
    rules = Rules("shiritori", keys_from="reading")
    assert load(path, rules).digest == load_words(path, rules).digest


def test_a_pipe_is_read_once(monkeypatch):
    for data, size in (PLAIN.encode(), 2), (gzip.compress(b"kava\nvaza\nzaba\n"), 3):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert len(load("-")) == size


def test_neither_words_nor_a_plain_edge_list_import_anything_heavy(word_file):
    program = (
        "import sys, kaladont\n"
        "kaladont.load(sys.argv[1])\n"
        "kaladont.load(sys.argv[2])\n"
        "assert not {'pandas', 'networkx', 'scipy', 'pygraphviz', 'openpyxl'} & set(sys.modules)"
    )
    paths = word_file(["kava", "vaza"]), word_file([PLAIN], "edges.csv")
    assert subprocess.run([sys.executable, "-c", program, *paths], check=False).returncode == 0


def test_a_count_table_is_not_suspected_of_being_edges():
    assert load("croatian-counts").origin.how == "count table"
