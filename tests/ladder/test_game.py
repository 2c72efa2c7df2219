from itertools import product

import pytest

from kaladont import InputError
from kaladont.ladder import Game, check_ladder, find_ladder, load_index, make_puzzle
from kaladont.ladder.game import DIFFICULTIES
from kaladont.ladder.graph import Grade


@pytest.mark.parametrize("length", [3, 4, 5, 6])
def test_a_puzzle_is_solvable_at_par_with_common_words(length):
    graph = load_index().graph(length)
    common = graph.only(Grade.COMMON)
    for difficulty, seed in product([*DIFFICULTIES, 8], range(3)):
        puzzle = make_puzzle(graph, difficulty, seed)
        assert puzzle.par in DIFFICULTIES.get(difficulty, [difficulty])
        assert find_ladder(graph, puzzle.start, puzzle.end).steps == puzzle.par
        verdict = check_ladder(common, puzzle.solution)
        assert (verdict.valid, verdict.steps) == (True, puzzle.par)


def test_the_printed_seed_repeats_a_puzzle(cli):
    first = cli("ladder", "puzzle", "--json").json
    assert cli("ladder", "puzzle", "--seed", first["seed"], "--json").json == first
    graph = load_index().graph(4)
    assert len({make_puzzle(graph, seed=seed) for seed in range(5)}) == 5


def test_a_list_without_four_letter_words_gets_a_puzzle_of_its_usual_length(cli, word_file):
    words = word_file(["cat", "cot", "dot", "dog", "zebra"])
    assert cli("ladder", "puzzle", "--steps", 3, "--words", words, "--json").json["par"] == 3


def test_the_only_puzzle_is_found_and_rare_words_need_leave():
    graph = load_index(["cold", "cord", "corm", "worm", "quiz"]).graph(4)
    with pytest.raises(InputError, match="No two common words"):
        make_puzzle(graph, 3)
    for seed in range(5):
        puzzle = make_puzzle(graph, 3, seed, allow_rare=True)
        assert {puzzle.start, puzzle.end} == {"cold", "worm"}


def test_an_offensive_word_is_accepted_but_never_offered():
    graph = load_index(["ship", "shit", "suit"]).graph(4)
    game = Game(graph, "ship", "suit")
    assert game.hint() is None
    assert game.move("shit") is None
    with pytest.raises(InputError):
        make_puzzle(graph, 2, allow_rare=True)


@pytest.mark.parametrize(
    ("ladder", "status", "said"),
    [
        (["cold", "cord", "card", "ward", "WARM"], 0, "4 steps; none is shorter"),
        (["cord -> word -> ward -> card"], 0, "3 steps; par is 1"),
        (["cold,card"], 1, "changes 2 letters"),
        (["cold", "colx", "cola"], 1, "'colx' is not in the word list"),
        (["cold", "cod"], 1, "different lengths"),
        (["cold", "cod", "--add-remove"], 0, "1 step"),
        (["cold", "cord", "cold"], 1, "already in the ladder"),
    ],
)
def test_any_ladder_is_judged(cli, small, ladder, status, said):
    run = cli("ladder", "check", *ladder, *small)
    assert run.status == status
    assert said in run.out


def test_a_game_refuses_hints_undoes_and_scores(cli, small):
    moves = b"undo\nwarm\ncolx\n\nbold\n/hint\n/undo\nhint\nCORD\ncard\nward\nwarm\n"
    run = cli("ladder", "play", "cold", "warm", *small, stdin=moves)
    assert run.status == 0
    rest = run.out
    for said in (
        "Par is 4",
        "nothing to undo",
        "changes 4 letters",
        "not in the word list",
        "dead end",
        "Try cord (4 steps to go)",
        "4 steps: par, with 1 hint",
    ):
        _, found, rest = rest.partition(said)
        assert found, said


@pytest.mark.parametrize("moves", [b"", b"cord\n/quit\n", b"give up\n"])
def test_giving_up_or_ending_the_input_shows_a_solution(cli, small, moves):
    run = cli("ladder", "play", "cold", "warm", *small, stdin=moves)
    assert run.status == 1
    assert "cold -> cord -> word -> ward -> warm" in run.out


def test_a_command_that_is_also_a_legal_move_is_the_move(cli):
    assert "1 over par" in cli("ladder", "play", "mint", "tint", stdin=b"hint\ntint\n").out
