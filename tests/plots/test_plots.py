import re
from functools import partial
from itertools import combinations

import networkx as nx
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text

from kaladont import InputError, Outcome, Rules, build_graph, load_words, solve
from kaladont.figures import SINK_COLOUR, SOURCE_COLOUR, figure_style
from kaladont.plots import draw, plot_endpoints, plot_graph, plot_imbalance, plot_usage
from tests.optimal_chains.croatian import count_table_verdicts

KINDS = ["imbalance", "degrees", "heatmap", "usage", "endpoints", "optima", "graph"]
WORDS = ["kava", "kakva", "kasa", "vaza", "jabuka", "kg"]


def texts(ax):
    return [text.get_text() for text in ax.texts]


def keys(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def title(ax):
    return ax.get_title("left").replace("\n", " ")


def assert_no_labels_overlap_or_leave_the_page(figure):
    with figure_style():
        figure.draw_without_rendering()
    ax = figure.axes[0]
    labels = [*ax.texts, ax._left_title]
    if ax.axison:
        labels += [ax.xaxis.label, ax.yaxis.label]
        for axis in (ax.xaxis, ax.yaxis):
            low, high = sorted(axis.get_view_interval())
            labels += [t.label1 for t in axis.get_major_ticks() if low <= t.get_loc() <= high]
    if legend := ax.get_legend():
        labels += legend.get_texts()
    boxes = [(t.get_text(), Text.get_window_extent(t)) for t in labels if t.get_text()]
    assert not [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
    assert all(figure.bbox.contains(*xy) for _, box in boxes for xy in box.corners())


def draw_croatian(kind, *other, **options):
    verdicts = count_table_verdicts()
    return draw(kind, verdicts if kind == "optima" else verdicts.result, *other, **options)


@pytest.fixture(scope="module")
def croatian():
    return {kind: draw_croatian(kind).axes[0] for kind in KINDS}


def test_the_bars_are_the_largest_sources_and_sinks_in_their_colours(croatian):
    ax = croatian["imbalance"]
    bars = dict(zip(keys(ax.yaxis), ax.patches, strict=True))
    widths = [(key, bar.get_width()) for key, bar in bars.items()]
    assert widths[:3] == [("pr", 13424), ("po", 4620), ("ne", 4064)]
    assert widths[-3:] == [("ov", -9313), ("in", -9960), ("ic", -14189)]
    assert to_hex(bars["pr"].get_facecolor()) == SOURCE_COLOUR.lower()
    assert to_hex(bars["ic"].get_facecolor()) == SINK_COLOUR.lower()
    assert title(ax).startswith('"pr" begins 13,426 words and ends 2, so at most 3')


def test_the_degrees_keep_their_zeros_and_name_the_outliers(croatian):
    ax = croatian["degrees"]
    sources, sinks = (points.get_offsets().tolist() for points in ax.collections[:2])
    assert [13426, 2] in sources
    assert [0, 298] in sinks  # "nt"
    assert ax.bbox.contains(*ax.transData.transform((0, 298)))
    assert {text.get_text(): text.xy for text in ax.texts}["pr"] == (13426, 2)


def test_the_heatmap_has_a_cell_for_each_key(croatian):
    ax = croatian["heatmap"]
    cells = ax.images[0].get_array()
    assert (cells.count(), cells.sum()) == (519, 0)
    assert cells[keys(ax.yaxis).index("i"), keys(ax.xaxis).index("c")] == -14189


def test_the_endpoints_mark_the_articles_candidates_and_the_true_best(croatian):
    ax = croatian["endpoints"]
    starts, ends = keys(ax.yaxis), keys(ax.xaxis)
    cells = {(starts[t.xy[1]], ends[t.xy[0]]): t.get_text() for t in ax.texts[:-1]}
    assert (cells["pr", "ic"], cells["ne", "in"]) == ("≤26,549", "≤26,545")
    assert cells["kn", "cb"] == "26,552"
    stars = {(starts[round(y)], ends[round(x)]) for x, y in ax.collections[0].get_offsets()}
    assert stars == {("kn", "cb"), ("kn", "ds"), ("kn", "ea")}
    assert ax.patches[0].get_bbox().bounds == (-0.5, -0.5, 3, 3)
    assert (starts[:3], ends[:3]) == (["pr", "po", "ne"], ["ic", "in", "ov"])


def test_a_large_graph_sizes_its_busiest_keys_by_degree(croatian):
    ax = croatian["graph"]
    size = dict(zip(texts(ax)[:-1], ax.collections[0].get_sizes(), strict=True))
    assert len(size) == 30
    assert sorted(size, key=size.get, reverse=True)[:3] == ["ic", "pr", "in"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_croatian_labels_keep_apart(kind, croatian):
    assert_no_labels_overlap_or_leave_the_page(croatian[kind].figure)


def test_usage_draws_the_chains_words_inside_the_lists():
    ax = Figure().subplots()
    plot_usage(ax, solve(WORDS), top=2)
    assert keys(ax.yaxis) == ["ka", "va"]
    widths = [[bar.get_width() for bar in bars] for bars in ax.containers]
    assert widths == [[3, 1], [1, 1], [-1, -2], [-1, -1]]
    assert title(ax) == "The longest chain plays 3 of 6 words (50%)"


def test_a_small_graph_is_drawn_whole_with_its_chain():
    ax = draw("graph", WORDS).axes[0]
    assert texts(ax)[-5:] == ["1 jabuka", "2 kakva\nkava", "3 vaza", "kasa", "kg"]
    assert [isinstance(patch, FancyArrowPatch) for patch in ax.patches].count(True) == 4
    assert len(ax.patches) == 5  # with the loop "kg"


@pytest.mark.parametrize("plot", [plot_usage, partial(plot_endpoints, time_limit=0), plot_graph])
@pytest.mark.parametrize("found", [[], [1]])
def test_a_chain_that_is_not_proved_optimal_is_not_called_the_longest(plot, found):
    ax = Figure().subplots()
    plot(ax, solve(WORDS, lambda *_: Outcome(found)))
    assert "longest" not in title(ax)
    assert any("not proved optimal" in text.replace("\n", " ") for text in texts(ax))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "words", [["kg"], ["$\\x$ђаво", "ђаво шљака$", "ака$_$^$", "щщщщшшшш"]], ids=len
)
def test_any_list_is_drawn_as_text(kind, words):
    figure = draw(kind, load_words(words, Rules(overlap=2 if len(words) == 1 else 4)))
    assert_no_labels_overlap_or_leave_the_page(figure)


def test_dollars_stay_text_on_a_users_own_axes():
    figure = Figure()
    plot_imbalance(figure.subplots(), build_graph(load_words(["$^$ab"], Rules(overlap=3))))
    figure.draw_without_rendering()  # as mathematics, "$^$" would be an error
    assert keys(figure.axes[0].yaxis) == ["$^$", "$ab"]


@pytest.mark.parametrize(("kind", "top"), [("imbalanse", None), ("usage", 0), ("graph", 41)])
def test_an_unknown_kind_or_too_many_keys_is_refused(kind, top):
    with pytest.raises(InputError, match=r"Did you mean 'imbalance'|from 1 to 40"):
        draw(kind, WORDS, top=top)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [*KINDS, "difference"])
def test_a_figure_survives_a_papers_column(kind):
    figure = draw_croatian(kind, WORDS if kind == "difference" else None, size=(3.4, 2.8))
    assert_no_labels_overlap_or_leave_the_page(figure)
    box = figure.axes[0].get_position()
    assert min(box.width, box.height) > 0.45
    assert min(text.get_size() for text in figure.axes[0].texts) >= 6


@pytest.mark.parametrize("kind", KINDS)
def test_a_graph_is_drawn_in_terms_of_edges_and_a_headline_can_be_left_out(kind):
    graph = nx.DiGraph([("Zagreb", "Split"), ("Split", "Rijeka"), ("Zagreb", 7)])
    with_headline, without = (draw(kind, graph, headline=on) for on in (True, False))
    assert not re.search(
        "word|key|article", " ".join(map(Text.get_text, with_headline.findobj(Text)))
    )
    assert "3 edges on 4 nodes" in " ".join(texts(with_headline.axes[0]))
    assert not title(without.axes[0])
    assert "nodes" not in " ".join(texts(without.axes[0]))


@pytest.mark.parametrize("kind", KINDS)
def test_an_undirected_graph_is_drawn_without_direction_or_refused(kind):
    graph = nx.Graph([(1, 2), (3, 2), (3, 1), (4, 1), (5, 1), (6, 1)])
    if kind not in ("usage", "graph"):
        with pytest.raises(InputError, match="cannot handle undirected edges"):
            draw(kind, graph)
        return
    figure = draw(kind, graph)
    assert title(figure.axes[0]) == "The longest chain takes 5 of 6 edges (83.3%)"
    assert not re.search("imbalance|enter", " ".join(map(Text.get_text, figure.findobj(Text))))


def test_a_weighted_chain_is_called_the_heaviest():
    ax = draw("usage", solve(["kava", "vaza", "kalodontom"], weight=len)).axes[0]
    assert title(ax) == "The heaviest chain plays 1 of 3 words (33.3%), of weight 10"


def test_the_difference_shows_each_lists_share():
    ax = draw("difference", ["kava", "kasa"], ["vaka"], top=2).axes[0]
    assert keys(ax.yaxis) == ["ka", "va"]
    shares = [points.get_offsets()[:, 0].tolist() for points in ax.collections[1:]]
    assert shares == [[100, -50], [-100, 100]]


def test_only_the_articles_list_has_the_articles_candidates(croatian):
    other = draw("endpoints", ["aaxx", "bbyy", "cczz", "ddww"]).axes[0]
    assert "article" in croatian["endpoints"].get_legend().get_texts()[1].get_text()
    assert (len(other.patches), len(other.get_legend().get_texts())) == (0, 1)


def test_a_notebook_displays_a_figure_without_pyplot():
    shown, _ = DisplayFormatter().format(draw("imbalance", WORDS, size=(3, 3)))
    assert shown["image/png"].startswith(b"\x89PNG")
