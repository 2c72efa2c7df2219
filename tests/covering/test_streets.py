"""Street networks as people have them: OSMnx's files and graphs, GeoJSON, and one-way streets."""

import json
from random import Random

import gpxpy
import networkx as nx
import pytest

from kaladont import InputError, Question, cover, solve

CORNERS = {1: (16.0, 45.0), 2: (16.001, 45.0), 3: (16.001, 45.001), 4: (16.0, 45.001)}
STREETS = [(1, 2, 100), (2, 3, 150), (3, 1, 120), (4, 1, 90)]  # and 3 to 4 is one-way


@pytest.fixture
def town():
    graph = nx.MultiDiGraph()
    graph.add_nodes_from((node, {"x": x, "y": y}) for node, (x, y) in CORNERS.items())
    for way, (u, v, length) in enumerate(STREETS):
        for ends in (u, v), (v, u):
            graph.add_edge(*ends, osmid=way, oneway=False, length=length, name=f"Street {way}")
    bend = "LINESTRING (16.001 45.001, 16.0005 45.002, 16 45.001)"
    graph.add_edge(3, 4, osmid=9, oneway=True, length=80, name="<b>&\x01 Lane", geometry=bend)
    return graph


@pytest.fixture
def town_file(town, tmp_path):
    town.edges[3, 4, 0]["name"] = "Lane"
    nx.write_graphml(town, tmp_path / "town.graphml")
    return tmp_path / "town.graphml"


def lines(*paths, **properties):
    features = [
        {
            "type": "Feature",
            "properties": properties,
            "geometry": {"type": "LineString", "coordinates": path},
        }
        for path in paths
    ]
    return [json.dumps({"type": "FeatureCollection", "features": features})]


@pytest.mark.parametrize(("command", "value"), [("cover", 660), ("solve", 540)])
@pytest.mark.parametrize("flags", [["--undirected"], ["--one-way", "oneway"]])
def test_the_two_arcs_of_a_street_are_one_street(command, value, flags, cli, town_file):
    answer = cli(command, town_file, *flags, "--weight", "length", "--json").json
    assert (answer["value"], answer["status"]) == (value, "optimal")
    assert "4 pairs of opposite arcs" in answer["read_as"]


def test_without_a_flag_the_graph_stays_directed_and_the_choices_are_named(cli, town_file):
    answer = cli("cover", town_file, "--json").json
    assert answer["edges"] == 9
    assert "--undirected or --one-way oneway" in answer["read_as"]


def test_arcs_pair_by_their_ways_and_length_however_those_are_written():
    graph = nx.MultiDiGraph()
    for u, v, ways, length, oneway in [
        (1, 2, [7, 8], 42.65, False),
        (2, 1, [8, 7], 42.650000000000006, False),
        (1, 2, [7, 8], 90, False),  # another street, whose other arc is missing
        (2, 2, 5, 10, False),  # a two-way loop
        (2, 2, 5, 10, False),
        (2, 3, 6, 20, True),  # the halves of a roundabout
        (3, 2, 6, 20, True),
    ]:
        graph.add_edge(u, v, osmid=ways, length=length, oneway=oneway)
    assert float(cover(graph, weight="length", undirected=True).value) == 182.65


def test_opposite_arcs_of_any_other_graph_stay_two_edges():
    assert len(cover(nx.DiGraph([(1, 2), (2, 1)]), undirected=True).edges) == 2


@pytest.mark.parametrize(
    ("rows", "options", "value"),
    [
        ("a,b,1,1 a,c,1,1 b,c,1,0 c,d,2,0 d,a,2,0", "--weight km --one-way mark", 11),
        ("a,b,1,yes c,a,1,-1 b,c,1, c,d,2,no d,a,2,no", "--weight km --one-way mark", 11),
        ("a,b b,c c,a c,d d,b", "--start a --end d", 9),
        ("a,b b,c c,a c,d d,b", "--first c,d", 6),
        ("a,b,2 b,c,3 c,a,4 x,y,1", "--weight km --undirected --largest-component", 9),
        (
            "a,b,5,1 b,c,9,0 c,d,3,1 d,e,5,0 e,f,2,1 f,g,2,0 g,h,6,1 h,a,8,0 e,g,6,0 a,f,4,0 "
            "c,f,9,0 c,h,8,0",
            "--weight km --undirected --required mark",
            40,
        ),
    ],
)
def test_small_towns(rows, options, value, cli, word_file):
    header = ",".join(["source", "target", "km", "mark"][: rows.split()[0].count(",") + 1])
    path = word_file([header, *rows.split()], "town.csv")
    answer = cli("cover", path, *options.split(), "--json").json
    assert (answer["value"], answer["status"]) == (value, "optimal")


def longest_by_search(moves, node=None, used=frozenset()):
    onward = [m for m in moves if m[2] not in used and node in (None, m[0])]
    return max((w + longest_by_search(moves, v, used | {at}) for _, v, at, w in onward), default=0)


def test_the_longest_chain_among_one_way_streets_is_the_one_that_a_search_finds():
    rng = Random(1)
    for _ in range(30):
        rows = [(*rng.choices("abcd", k=2), at, rng.randint(1, 9)) for at in range(6)]
        one_way = {row: rng.random() < 0.5 for row in rows}
        moves = rows[1:] + [(v, u, at, w) for u, v, at, w in rows[1:] if not one_way[u, v, at, w]]
        u, v, *rest = rows[0]
        left_out = rows[0] if one_way[rows[0]] else (v, u, *rest)
        result = solve(rows, question=Question(one_way=one_way, exclude=[left_out]), weight=4)
        assert (result.value, result.status) == (longest_by_search(moves), "optimal")
        assert set(result.chain) <= set(moves)


def test_a_chain_among_one_way_streets_is_verified(cli, town_file, tmp_path):
    files = "--chain", tmp_path / "chain.csv", "--certificate", tmp_path / "proof.txt"
    cli("solve", town_file, "--one-way", "oneway", *files)
    assert "optimal" in cli("verify", town_file, "--one-way", "oneway", *files).out


def test_a_stray_footpath_is_named_in_few_words_and_can_be_left_out(town):
    town.add_edge(8, 9, osmid=20, oneway=False, length=5, name="Stray Path", geometry="x" * 900)
    refused = cover(town, weight="length", undirected=True)
    assert refused.reason == (
        "1 edge ('Stray Path') cannot be reached from '1'.\n"
        "There is a route under largest_component=True."
    )
    found = cover(town, weight="length", undirected=True, largest_component=True)
    assert found.value == 660
    assert "left out 1 edge outside the largest component, weighing 5: 'Stray Path'" in str(found)


def test_the_start_is_the_node_nearest_to_a_point(town, cli, town_file):
    assert cover(town, start_near=(45.0012, 16.0011)).start == 3
    assert solve(town, question=Question(start_near="45.0012, 15.999")).start == 4
    assert "latitude first" in cli("cover", town_file, "--start-near", "16,45").err
    assert "latitude first" in cli("cover", town_file, "--start-near", "-45,16").err


def test_a_gpx_library_reads_the_route_along_the_streets_own_lines(town):
    found = cover(town, weight="length", undirected=True, first=(4, 3))
    (track,) = gpxpy.parse(found.to_gpx()).tracks
    (segment,) = track.segments
    points = [(point.longitude, point.latitude) for point in segment.points]
    assert points == [CORNERS[4], (16.0005, 45.002), *(CORNERS[step[1]] for step in found.route)]
    assert segment.points[0].name == "<b>&  Lane"


@pytest.mark.parametrize(("command", "flag"), [("cover", "--route"), ("solve", "--chain")])
def test_a_file_has_the_format_of_its_extension(command, flag, cli, town_file, tmp_path):
    asked = command, town_file, "--undirected", "--json", "--figure", tmp_path / "map.svg"
    steps = cli(*asked, flag, tmp_path / "run.GPX").json["length"]
    assert gpxpy.parse((tmp_path / "run.GPX").read_text()).get_points_no() == steps + 2
    assert "OpenStreetMap" in (tmp_path / "map.svg").read_text()
    cli(*asked[:4], flag, tmp_path / "run.geojson")
    again = cover(tmp_path / "run.geojson", open=True)  # the steps, as directed lines, are a trail
    assert (len(again.edges), again.length) == (steps, steps)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["source,target", "1_2,3_4"], "GPX needs coordinates"),
        (["source,target,x1,y1,x2,y2", "a,b,500000,0,500100,0"], "unprojected"),
        (["jabuka", "kalodont"], "is a word list"),
    ],
)
@pytest.mark.parametrize("command", [("cover", "--route"), ("solve", "--chain")])
def test_a_map_needs_longitudes_and_latitudes(command, rows, message, cli, word_file, tmp_path):
    run = cli(command[0], word_file(rows), command[1], tmp_path / "run.gpx")
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_geojson_lines_join_at_their_ends_and_are_measured_in_metres(word_file):
    paths = (
        [[0, 0], [1, 0]],
        [[1.0, 0, 9], [1, 0.5, 9], [1, 1, 9]],
        [[1, 1], [0, 0]],
        [[1, 1], [2, 1]],
    )
    path = word_file(lines(*paths), "paths.geojson")
    assert cover(path, undirected=True).value == 5
    # A degree of the equator or of a meridian is 111,195 m.
    metres = float(cover(path, undirected=True, weight="length").value)
    assert metres == pytest.approx(111_195 * (4 + 2**0.5), rel=1e-3)


def test_geojson_says_what_it_does_not_join(word_file):
    path = word_file(lines([[0, 0], [1, 0], [2, 0]], [[1, 0], [1, 1]], []), "paths.geojson")
    assert "at 1 point a line ends within another" in str(cover(path))
    assert "dropped 1 without a line" in str(cover(path))


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ([[0, 0]], r"not valid GeoJSON \(feature 1\)"),
        ([[0, 0], ["east", 1]], "not valid GeoJSON"),
        ([0, 1], "not valid GeoJSON"),
        ([[0, 0], [500_000, 0]], "EPSG:4326"),
        ([], "has no lines"),
    ],
)
def test_faulty_geojson_is_refused(path, message, word_file):
    with pytest.raises(InputError, match=message):
        cover(word_file(lines(path), "paths.geojson"))
