"""Users' own strategies and sources, in studies and on the command line."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import pytest

from kaladont import InputError, Outcome, Rules, load
from kaladont.lab import compare, load_runs, run_study, write_report
from kaladont.lab.plan import plan
from kaladont.lab.study import read_study
from kaladont.strategies.balancing import MultiPair
from kaladont.strategies.ilp import Ilp

MINE = """
from kaladont import Outcome
from helper_of_mine import ARC

def play(graph, budget, loud=False, name="x", share=1, seed=0):
    return Outcome([ARC], details={"got": repr((loud, name, share, seed))})
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "helper_of_mine.py").write_text("ARC = 0\n")
    (tmp_path / "mine.py").write_text(MINE)
    return tmp_path / "mine.py"


def planned(spec):
    return plan(read_study(spec))


@pytest.mark.parametrize("name", ["./mine.py:play", "mine.py:play", "mine:play"])
def test_a_strategy_is_found_beside_the_study(study, mine, name):
    (run,) = planned(study(f'strategy = "{name}"\nloud = true'))
    assert run.parameters["strategy"] == name.removeprefix("./")
    assert run.plugin.versions.keys() == {"mine", "helper_of_mine"}


def test_an_edit_is_noticed_and_only_its_runs_are_redone(cli, study, mine, tmp_path):
    no_figure = 'figure = { x = "words", where = { source = "none" } }'
    path, out = study(f'strategy = ["./mine.py:play", "greedy"]\n{no_figure}'), tmp_path / "out"
    assert "changed" not in cli("experiment", "run", path, "--output", out).out

    (tmp_path / "helper_of_mine.py").write_text("ARC = 0 + 1\n")
    said = cli("experiment", "run", path, "--output", out).out
    assert "0 run, 2 already logged" in said
    assert "helper_of_mine has changed since 1 logged run. --changed redoes only those." in said
    assert "mine.py:play has been edited since 1 of its runs" in write_report(out).warnings[0]
    with pytest.warns(UserWarning, match="rerun='changed'"):
        run_study(path, out)

    before = load_runs(out)["chain"][0]
    said = cli("experiment", "run", path, "--output", out, "--changed").out
    assert said.endswith("1 run, 1 already logged\n")
    assert load_runs(out)["chain"][0] != before


@pytest.mark.parametrize(
    ("options", "got"),
    [
        ("loud", "(True, 'x', 1, 0)"),
        ("loud=False name=3 share=0.5", "(False, '3', 0.5, 0)"),
        ("loud=on name=no seed=4", "(True, 'no', 1, 4)"),
        ("name=a=b", "(False, 'a=b', 1, 0)"),
    ],
)
def test_options_reach_a_strategy_from_the_command_line(cli, mine, word_file, options, got):
    flags = [part for option in options.split() for part in ("--option", option)]
    answer = cli("solve", word_file(["kasa"]), "--strategy", f"{mine}:play", *flags, "--json").json
    assert (answer["strategy"], answer["got"]) == ("play", got)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("./mine.py:play --option loud=2", 'loud = "2": expected true or false'),
        ("./mine.py:play --option quiet", "no option 'quiet'. It takes loud, name"),
        ("./mine.py:play --seed 1 --option seed=2", "given twice"),
        ("./mine.py:paly", "Did you mean 'play'"),
        ("./gone.py:play", "Cannot read the strategy's file"),
        ("./broken.py:play", "Cannot load broken.py: SyntaxError"),
        ("./needy.py:play", "needs a value for its option 'depth'"),
        ("multi-pair --option candidates=many", "expected a whole number"),
    ],
)
def test_a_mistake_in_a_plug_in_is_one_message(
    cli, mine, word_file, monkeypatch, arguments, message
):
    monkeypatch.chdir(mine.parent)
    Path("broken.py").write_text("def play(:")
    Path("needy.py").write_text("def play(graph, budget, depth): ...")
    run = cli("solve", word_file(["kasa"]), "--strategy", *arguments.split())
    assert run.status == 2
    assert message in run.err


def notebook(text):
    cells = {"__name__": "__main__"}
    exec(f"from dataclasses import dataclass\n{text}", cells)
    (run,) = planned({"source": {"a": ["kasa"]}, "strategy": cells["Mine"]})
    return run.plugin.versions


def test_a_notebooks_strategy_changes_with_its_code_and_with_what_it_uses():
    text = (
        "import functools, numpy as np\n"
        "LIMIT = np.array([3])\n"
        "@functools.cache\n"
        "def helper(): return [np.sum(LIMIT) for _ in 'ab']\n"
        "@dataclass(frozen=True)\n"
        "class Mine:\n"
        "    depth: int = 1\n"
        "    def __call__(self, graph, budget): return helper() + 7 + graph.count\n"
    )
    assert notebook(text) == notebook(f"# a comment\nunrelated = count = 2\n{text}")
    for old, new in ("3", "4"), ("'ab'", "'abc'"), ("+ 7", "- 7"), ("= 1", "= 2"):
        assert notebook(text.replace(old, new)) != notebook(text)


def test_a_notebooks_cached_function_reaches_the_worker(tmp_path):
    cells = {"__name__": "__main__"}
    exec(
        "import functools, kaladont\n"
        "@functools.cache\n"
        "def zero(n): return n and zero(n - 1)\n"
        "def mine(graph, budget): return kaladont.Outcome([zero(3)])\n",
        cells,
    )
    assert run_study({"source": {"a": ["kasa"]}, "strategy": cells["mine"]}, tmp_path).failed == 0


def test_a_dict_takes_objects_for_strategies_and_sources(tmp_path):
    @dataclass(frozen=True)
    class First:
        arc: int = 0

        def __call__(self, graph, budget):
            return Outcome([self.arc])

    words = load(["kasa", "sat"], Rules(keys=lambda word: (word[:2], word[-2:])))
    spec = {"source": {"two": words}, "strategy": [First(1), MultiPair(candidates=2)]}
    runs = load_runs(run_study(spec, tmp_path).folder)
    assert runs[["source", "strategy", "length"]].to_numpy().tolist() == [
        ["two", "First", 1],
        ["two", "multi-pair", 2],
    ]
    assert (runs["arc"][0], runs["candidates"][1]) == (1, 2)
    assert all(
        trace[-1][1] == value for trace, value in zip(runs["trace"], runs["value"], strict=True)
    )


def test_key_functions_that_differ_make_different_runs():
    lists = {
        str(n): load(["kasa", "sat"], Rules(keys=lambda w, n=n: (w[:n], w[-n:]))) for n in (1, 2)
    }
    assert len({run.id for run in planned({"source": lists})}) == 2


def test_imports_and_preparation_come_before_the_clock_for_every_strategy(study, tmp_path):
    (tmp_path / "late.py").write_text("def use():\n    import colorsys\n")
    (tmp_path / "lazy.py").write_text(
        "import sys, kaladont\n"
        "def play(graph, budget):\n"
        "    ready = {'late', 'colorsys'} <= set(sys.modules) and play.prepared\n"
        "    import late\n"
        "    return kaladont.Outcome([0], details={'ready': ready})\n"
        "play.prepare = lambda: setattr(play, 'prepared', True)\n"
    )
    run_study(study('strategy = "./lazy.py:play"'), tmp_path / "out")
    assert list(load_runs(tmp_path / "out")["details.ready"]) == [True]


def test_namesakes_are_refused():
    with pytest.raises(InputError, match="Two different strategies are named '<lambda>'"):
        planned({"source": "croatian-counts", "strategy": [lambda g, b: 1, lambda g, b: 2]})


def test_the_two_seeds_vary_apart_and_seed_is_both(study):
    text = 'strategy = ["greedy", "exact"]\nsample = 4\n'
    apart = planned(study(text + "sample_seed = [0, 1]\nstrategy_seed = [0, 1, 2]"))
    greedy = {
        (run.parameters["sample_seed"], run.job.options["seed"]): run.id
        for run in apart
        if run.job.options
    }
    assert len(set(greedy.values())) == 6
    assert len({run.id for run in apart}) == 6 + 2
    assert planned(study(text + "seed = 1"))[0].id == greedy[1, 1]


def test_a_graph_with_decimal_weights_is_logged_in_its_own_units(tmp_path):
    roads = nx.Graph([("a", "b", {"km": 0.1}), ("b", "c", {"km": 0.2}), ("b", "d", {"km": 0.05})])
    spec = {"source": {"roads": roads}, "weight": "km", "certificates": True}
    (run,) = load_runs(run_study(spec, tmp_path).folder).to_dict("records")
    assert (run["value"], run["bound"], run["length"], run["undirected"]) == (0.3, 0.3, 2, True)
    assert run["trace"][-1][1:] == (0.3, 0.3)
    with pytest.raises(InputError, match="cannot honour 'undirected'"):
        planned(spec | {"strategy": "stunts:Stunt"})


def test_a_budget_and_a_changed_model_are_instances_of_their_own(tmp_path):
    def one_word(problem, uses):
        problem += sum(use.variable for use in uses) <= 1

    grids = [{"strategy": Ilp(constrain=one_word)}, {"strategy": "ilp", "at_most": {"words": 2}}]
    spec = {"source": {"toy": ["kasa", "saka", "kava"]}, "grid": grids}
    runs = load_runs(run_study(spec, tmp_path, jobs=2).folder)
    assert list(runs["strategy"]) == ["ilp (one_word)", "ilp"]
    assert (list(runs["length"]), list(runs["shortfall"])) == ([1, 2], [0, 0])

    table = compare(spec["source"]["toy"], [Ilp(constrain=one_word), "exact"])
    assert list(table["outcome"]) == ["claimed optimal for a changed model", "certified optimal"]
    assert list(table["gap"].isna()) == [True, False]
    assert "<img" in table._repr_html_()


def test_an_option_or_a_note_may_be_named_like_a_parameter_of_graphs(study, tmp_path):
    (tmp_path / "heavy.py").write_text("def play(graph, budget, weight=1.0): ...")
    (run,) = planned(study('strategy = "heavy:play"\nweight = 0.5\nnotes = { group = "hard" }'))
    assert (run.job.options, run.notes) == ({"weight": 0.5}, {"group": "hard"})


@pytest.mark.parametrize("name", ["chains", "best_known", "commands", "via", "per_group"])
def test_an_option_keeps_a_name_that_a_study_has_too(study, tmp_path, name):
    (tmp_path / "own.py").write_text(f"def play(graph, budget, {name}=1): ...")
    (run,) = planned(study(f'strategy = "own:play"\n{name} = 4'))
    assert run.job.options == {name: 4}


def test_a_version_1_study_resumes(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("version1"), tmp_path / "old")
    with (folder / "study.toml").open("a") as file:
        file.write('\n[[grid]]\nstrategy = "greedy"\n')
    tally = run_study(folder / "study.toml", folder)
    assert (tally.runs, tally.done) == (6, 1)
    assert [bool(trace) for trace in load_runs(folder)["trace"]] == [False] * 5 + [True]
