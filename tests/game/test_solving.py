import random
import signal
import tomllib
from math import inf
from pathlib import Path

import networkx as nx
import pytest

from kaladont import InputError, Rules, load
from kaladont.game import Match, analysis, bar_killers, board, search, solve_game
from tests.game.minimax import answers, loaded, random_words, wins, without, word_wins

GAMES = tomllib.loads(Path(__file__).with_name("known_results.toml").read_text())["games"]
OUTCOME = {True: "win", False: "lose"}


def assert_equals_minimax(solution, left, key=None):
    facts = solution.to_dict()
    assert facts["unknown"] == 0
    assert not any(wins(lost, left) for lost in facts["losing_keys"])
    for won, word in facts["winning_keys"].items():
        assert word in answers(won, left)
        assert word_wins(word, left)
    for outcome, name in OUTCOME.items():
        expected = [word for word in answers(key, left) if word_wins(word, left) == outcome]
        assert sorted(solution.words_that(name)) == expected
    assert solution.outcome == OUTCOME[wins(key, left)]
    assert solution.best in (solution.words_that("win") or [None])


@pytest.mark.parametrize("row", GAMES, ids=lambda row: f"{row['data']}-{row['overlap']}")
def test_real_lists_have_their_known_verdicts(row, dataset):
    solution = solve_game(load(dataset(row["data"]), Rules(overlap=row["overlap"])))
    assert (solution.winning, solution.losing) == (row["winning"], row["losing"])
    assert solution.unknown == 0
    assert solution.words_that("unknown") == []


def test_the_croatian_count_table_is_the_same_game_as_the_dictionary():
    solution = solve_game("croatian-counts")
    assert (solution.winning, solution.losing, solution.unknown) == (320, 199, 0)


def test_every_key_and_opening_equals_minimax():
    searched = 0
    for seed in range(600):
        words = random_words(seed)
        solution = solve_game(loaded(words))
        assert_equals_minimax(solution, without(words))
        searched += solution.nodes > 0
    assert searched > 150


def test_a_game_in_progress_equals_minimax():
    for seed in range(200):
        words, chance, played, key = random_words(seed), random.Random(seed), [], None
        while len(played) <= seed % 4 and (legal := answers(key, without(words, *played))):
            played.append(chance.choice(legal))
            key = played[-1][-1]
        assert_equals_minimax(solve_game(loaded(words), played), without(words, *played), key)


@pytest.mark.parametrize("memory", [search.MAX_BYTES, 3000])
def test_longer_games_equal_minimax_however_little_is_remembered(memory, monkeypatch):
    monkeypatch.setattr(search, "MAX_BYTES", memory)
    for seed in range(40):
        words = random_words(seed, most=20)
        assert_equals_minimax(solve_game(loaded(words)), without(words))


def test_words_repeated_more_often_than_any_game_can_use_equal_minimax():
    for seed in range(150):
        words = random_words(seed, most=10)
        words += random.Random(seed).sample(words, 2) * 7
        assert_equals_minimax(solve_game(loaded(words)), without(words))


def test_opposite_words_do_not_cancel_across_a_one_way_link():
    # 가려 answers 여가 but hands back 려, from which 려이 can be played. From 여 it cannot.
    words = ["여가", "가려", "려이"]
    solution = solve_game(loaded(words))
    assert_equals_minimax(solution, without(words))
    assert solution.keys_that("win") == ["려", "여"]


def test_several_processes_give_the_same_verdicts(monkeypatch):
    monkeypatch.setattr(analysis, "SERIAL_SECONDS", 0)
    words = next(
        words
        for words in (random_words(seed, most=20) for seed in range(1000))
        if solve_game(loaded(words)).nodes > 30
    )
    solution = solve_game(loaded(words), jobs=2)
    assert solution.nodes > 0
    assert_equals_minimax(solution, without(words))


def test_what_time_leaves_open_is_unknown_and_the_rest_is_right():
    solved, hurried = (solve_game("croatian-counts", time_limit=limit) for limit in (60, 0))
    assert (hurried.unknown, hurried.nodes) == (129, 0)
    for outcome in ("win", "lose"):
        assert set(hurried.keys_that(outcome)) < set(solved.keys_that(outcome))
        assert set(hurried.words_that(outcome)) < set(solved.words_that(outcome))


def test_ctrl_c_keeps_what_is_settled():
    words = bar_killers("croatian-counts", repeat=True)
    solution = solve_game(words, progress=lambda _: signal.raise_signal(signal.SIGINT))
    assert solution.interrupted
    assert solution.unknown > 0


def test_a_board_too_large_to_search_is_unknown(monkeypatch):
    monkeypatch.setattr(board, "MAX_SIZE", 0)
    solution = solve_game(["ab-cd", "cd-ef", "ef-ab", "gh-ij"])
    assert (solution.winning, solution.losing, solution.unknown) == (1, 1, 3)


def test_a_game_of_over_a_thousand_moves_needs_no_recursion():
    ring = [f"{at} {(at + 1) % 1101}" for at in range(1101)]
    words = load(ring, Rules(keys=lambda word: tuple(word.split())))
    assert solve_game(words, after=["0 1"], time_limit=0).outcome == "lose"
    triangle = load(["ab", "bc", "ca"] * 367, Rules(overlap=1, keep_duplicates=True))
    assert Match(triangle, time_limit=inf).hint().outcome == "win"


def test_huge_counts_cancel(tmp_path):
    table = tmp_path / "counts.csv"
    table.write_text("prefix,suffix,count\nab,cd,3000001\ncd,ab,3000000\ncd,cd,2000000\n")
    solution = solve_game(table)
    assert (solution.keys_that("win"), solution.keys_that("lose")) == (["ab"], ["cd"])


def test_huge_counts_that_no_game_can_use_are_searched(tmp_path):
    table = tmp_path / "counts.csv"
    table.write_text("prefix,suffix,count\nab,cd,20000000\ncd,ef,2\nef,ab,5\n")
    assert solve_game(table).keys_that("lose") == ["cd", "ef"]


def test_an_edge_list_is_played_by_its_rows_and_must_be_directed():
    edges = [("A", "B"), ("B", "C"), ("C", "A"), ("A", "B"), ("C", "D")]
    assert solve_game(nx.MultiDiGraph(edges)).keys_that("win") == ["A", "C"]
    assert solve_game(nx.DiGraph(edges), after=[("B", "C")]).best == "C,D"
    with pytest.raises(InputError, match="needs directed edges"):
        solve_game(nx.Graph(edges))


def test_the_tables_rank_words_and_name_a_winning_one():
    solution = solve_game(["jabuka", "kasa", "saka", "kalodont", "tuja"])
    assert solution.key_table().loc["ka"].tolist() == ["win", "kalodont", 1, 2]
    table = solution.word_table()
    assert list(table.index) == ["kalodont", "kasa", "tuja", "jabuka", "saka"]
    assert table.outcome.tolist() == ["win", "win", "win", "lose", "lose"]
    assert table.within.tolist() == [1, 3, 3, 2, 2]
    assert table.replies.tolist() == [0, 1, 1, 2, 2]


def test_a_finished_game_is_lost_and_has_no_words():
    solution = solve_game(["jabuka", "kalodont"], after=["jabuka", "Kalodont"])
    assert (solution.outcome, solution.best, len(solution.word_table())) == ("lose", None, 0)
    assert "has no word left" in str(solution)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"after": ["kasa", "kasa"]}, "must begin with 'sa'"),
        ({"after": ["kasa", "saka", "kasa"]}, "already been played"),
        ({"after": "kosa"}, "not a playable word"),
        ({"time_limit": float("nan")}, "number of seconds"),
        ({"node_limit": -1}, "node_limit must be"),
        ({"jobs": 0}, "jobs must be"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        solve_game(["kasa", "saka"], **options)


@pytest.mark.parametrize("feature", ["weight", "group"])
def test_weights_and_groups_are_refused(feature):
    with pytest.raises(InputError, match=f"Leave out {feature}"):
        solve_game(load(["kasa", "saka"], **{feature: len}))


def test_a_korean_opening_is_searched_within_a_node_limit(dataset):
    words = load(dataset("korean-nouns"), Rules("kkeutmal"))
    solution = solve_game(words, time_limit=inf, node_limit=12_000)
    assert len(solution.state.analysis.surviving) == 661
    assert solution.nodes == 12_000
    outcome = solution.word_table().outcome
    assert set(outcome[["늠식", "척식", "견이불식", "업시름"]]) == {"lose"}  # as ggeugle has them
    assert outcome["식업"] == "win"  # where it differs; see docs/game.md
    assert solution.unknown > 100
