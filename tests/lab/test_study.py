import re
from pathlib import Path

import pytest

from kaladont import InputError
from kaladont.lab.plan import plan
from kaladont.lab.study import read_study

STUNT = 'strategy = ["exact", "stunts:Stunt"]\n'
SHIPPED = sorted((Path(__file__).parents[2] / "experiments").glob("*.toml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("overlaps = 2", "no key 'overlaps'. Did you mean 'overlap'"),
        ('overlap = [1, "2"]', 'overlap = "2": expected a whole number'),
        ("overlap = true", "overlap = true: expected a whole number"),
        ("overlap = 0", "overlap = 0: The overlap must be"),
        ("overlap = []", "overlap = []: give at least one value"),
        ('strategy = "exakt"', "strategy: There is no strategy named 'exakt'"),
        ('rules = "klingon"', 'rules = "klingon": '),
        ('objective = "fame"', 'objective = "fame": expected "words" or "letters"'),
        ('start = "zz"', 'start = "zz": No word'),
        ("sample = 7", "sample = 7: Cannot sample 7"),
        ("sample = 2\nseed = -1", "seed = -1"),
        ("seed = [1, 2]", "Nothing here uses 'seed'"),
        ("time_limit = nan", "time_limit = NaN"),
        ("grace = -1", "grace: expected"),
        ("title = 3", "title = 3: expected text"),
        ("version = 2", "Upgrade kaladont"),
        ('version = "one"', "Write `version = 1`"),
        ("sample_seed = [1, 2]", "Nothing here uses 'sample_seed'"),
        (
            "sample = 2\nstrategy_seed = 1\nstrategy = 'balance'",
            "Nothing here uses 'strategy_seed'",
        ),
        ('[[figure]]\nkind = "profile"\nx = "words"', "has its own"),
        ('[[figure]]\nkind = "profile"\ny = "gap"', "choose from time_to_target"),
        ('[[table]]\nrows = "source"\ninterval = 95', "a level between 0 and 1"),
        ('[[table]]\nrows = "source"\nstatistic = "mode"', 'expected "mean", "median"'),
        ('[[test]]\nvalue = "length"', "test 1: The key 'strategies' must name"),
        ('repeat = "3..1"', "repeat: The range 3..1 is empty"),
        ('repeat = "1..999999999999"', "a study may have 100,000"),
        ('repeat = "1..1000"\ntime_limit = "1..1000"', "That makes 1,000,000 runs"),
        ('[[grid]]\nsource = "graphs/*.col"', "no data set, matches 'graphs/*.col'"),
        ("sed = 1", "Did you mean 'seed' or 'end'"),
        ("chains = 1", "chains = 1: expected true or false"),
        ('best_known = "best.csv"', "best_known: Cannot read best.csv"),
        ('best_known = "words.txt"', "needs a header with the columns source and value"),
        ('strategy = "p"\ncommands.p = "./p {edges}"', "expected a list"),
        ('strategy = "p"\ncommands.p = []', "The command p is empty"),
        ('strategy = "p"\ncommands.p = ["./words.txt"]', "Cannot run './words.txt' for p"),
        ('strategy = "p"\ncommands.p = ["cat", "{edge}"]', "no value. Did you mean 'edges'"),
        ('strategy = "p"\nsample = 2\ncommands.p = ["cat", "{source}"]', "Give it {edges}"),
        ('strategy = "rivl"\ncommands.rival = ["cat"]', "Did you mean 'rival'"),
        ('commands.exact = ["cat"]', "A built-in strategy is named 'exact' too"),
        ("source = 1", "not a TOML file"),
        ("candidates = 2", "No strategy here takes 'candidates'"),
        ('strategy = "multi-pair"\ncandidates = 0', "candidates = 0: "),
        ('strategy = "ilp"\nsolver = "abacus"', 'solver = "abacus": '),
        ("commonest = 0", "commonest = 0: "),
        (STUNT + "closed = true", "cannot honour 'closed'"),
        (STUNT + "act = 1", "act = 1: expected text"),
        ("[[grid]]\n[[grid]]\nsampel = 2", "grid 2: There is no key 'sampel'"),
        ('[[grid]]\ntitle = "x"', "'title' belongs above"),
        ('[[grid]]\nsource = "nowhere.txt"', 'grid 1: source = "nowhere.txt": There is no file'),
        ('[[grid]]\nsource = "-"', 'source = "-"'),
        ("notes = { length = 3 }", "notes: 'length' is already a column"),
        ('baseline = "published"', "baseline: No grid has a number named 'published'"),
        ("baseline = { stratgy = 1 }", "baseline: There is no parameter 'stratgy'"),
        ('[[figure]]\nx = "lenght"', "figure 1: x: There is no column 'lenght'"),
        ('[[figure]]\ny = "length"', "figure 1: The key 'x' must name a column"),
        ('[[figure]]\nx = "words"\ny = "status"', "holds no numbers"),
        ('[[figure]]\nx = "words"\ny = "change"', "needs the study to have a `baseline`"),
        ('[[figure]]\nx = "words"\nkind = "pie"', 'kind = "pie": expected "line", '),
        ('[[table]]\nrows = "source"\nvalues = []', "table 1: The key 'values' must name"),
        ('[[table]]\nrows = "source"\nwhere = { sauce = 1 }', "where: There is no column"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(cli, study, tmp_path, text, message):
    run = cli("experiment", "run", study(text), "--output", tmp_path / "out")
    assert run.status == 2
    assert message in run.err
    assert not (tmp_path / "out").exists()


def test_all_missing_lists_are_named_at_once(study, monkeypatch):
    monkeypatch.delenv("KALADONT_DATA", raising=False)
    with pytest.raises(InputError, match=re.compile("fetch croatian.*pokemon70.txt", re.S)):
        plan(read_study(study(source='["croatian", "words.txt", "pokemon70"]')))


def test_ranges_include_both_ends_and_name_the_runs_that_lists_do(study):
    def ids(seeds, source):
        return [
            run.id
            for run in plan(read_study(study(f"strategy = 'greedy'\nseed = {seeds}", source)))
        ]

    listed = ids("[0, 1, 2, 7]", '["family:grid:3:1", "family:grid:3:2"]')
    assert ids('["0..2", 7]', '"family:grid:3:1..2"') == listed
    assert [point.values["part"] for point in read_study(study('part = "2..3"')).points] == [2, 3]


def test_a_pattern_finds_files_beside_the_study_in_natural_order(study, word_file, tmp_path):
    (tmp_path / "lists" / "a folder.txt").mkdir(parents=True)
    for name in ("g10.txt", "g2.txt", "g[1].txt", "notes.md"):
        word_file(["kasa"], f"lists/{name}")

    def sources(pattern):
        return [Path(p.source).name for p in read_study(study(source=f'"{pattern}"')).points]

    assert sources("lists/*.txt") == ["g2.txt", "g10.txt", "g[1].txt"]
    assert sources("lists/g[1].txt") == ["g[1].txt"]
    assert sources("kalp/maze_t*") == ["maze_three", "maze_two"]


def test_the_version_may_be_in_quotes(study):
    assert len(read_study(study('version = "1"')).points) == 1


def test_two_key_columns_are_one_value(study):
    (point,) = read_study(study('keys_from = ["a", 2]\ntreat = { "á" = "a" }')).points
    assert (point.values["keys_from"], point.values["treat"]) == (["a", 2], {"á": "a"})


def test_a_grid_overrides_the_keys_above_it(study):
    text = "overlap = [1, 2]\n[[grid]]\nclosed = [false, true]\n[[grid]]\noverlap = 3"
    points = read_study(study(text)).points
    found = [(point.values["overlap"], point.values.get("closed")) for point in points]
    assert found == [(1, False), (1, True), (2, False), (2, True), (3, None)]


def test_an_option_multiplies_only_the_strategies_that_take_it(study):
    points = read_study(study(STUNT + 'act = ["a", "b"]')).points
    assert [point.options for point in points] == [{}, {"act": "a"}, {"act": "b"}]


def test_a_list_of_words_is_one_value_and_false_is_none(study):
    text = 'require = ["kasa", "sat"]\nexclude = [[], ["lomi"]]\nend = [false, "at"]'
    questions = [run.job.question for run in plan(read_study(study(text)))]
    assert {question.require for question in questions} == {("kasa", "sat")}
    found = [(question.exclude, question.end) for question in questions]
    assert found == [((), None), ((), "at"), (("lomi",), None), (("lomi",), "at")]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_study_is_sound_and_asks_a_question(path):
    study = read_study(path)
    assert len(study.points) >= 4
    assert study.outline["title"].endswith("?")
