import os
import subprocess
import sys

import pytest

WORDS = ["jabuka", "kasa", "saka", "kalodont", "tuja", "kapa", "pasta"]


@pytest.fixture
def words(word_file):
    return word_file(WORDS)


@pytest.fixture
def play(cli, words):
    def run(*lines, options=()):
        typed = "".join(f"{line}\n" for line in lines).encode()
        return cli("game", "play", words, "--seed", 1, *options, stdin=typed)

    return run


def test_solve_counts_keys_and_lists_winning_openings(cli, words):
    answer = cli("game", "solve", words, "--json").json
    assert (answer["winning"], answer["losing"], answer["unknown"]) == (3, 4, 0)
    assert answer["winning_keys"] == {"ka": "kalodont", "pa": "pasta", "tu": "tuja"}
    assert answer["winning_words"] == ["kalodont", "pasta", "kasa", "tuja"]
    run = cli("game", "solve", words, "--top", 2)
    assert "Winning opening words (4): kalodont; pasta ..." in run.out
    assert (run.status, run.err) == (0, "")


@pytest.mark.parametrize("after", [["tuja", "jabuka"], ["tuja", "--after", "jabuka"]])
def test_a_game_in_progress_is_judged(cli, words, after):
    answer = cli("game", "solve", words, "--after", *after, "--json").json
    assert (answer["outcome"], answer["best"]) == ("win", "kalodont")
    assert answer["moves"] == {"winning": 2, "losing": 1, "unknown": 0}


def test_a_lost_position_has_no_best_word(cli, words):
    answer = cli("game", "solve", words, "--after", "tuja", "--json").json
    assert (answer["outcome"], answer["best"]) == ("lose", None)


def test_tables_are_csv_in_which_words_stay_text(cli, word_file, tmp_path):
    words = word_file(["=abc", "bcde"])
    assert cli("game", "solve", words, "--table", "words").out.splitlines() == [
        "word,prefix,suffix,outcome,within,replies",
        "bcde,bc,de,win,1,0",
        "'=abc,'=a,bc,lose,2,1",
    ]
    cli("game", "solve", words, "--csv", tmp_path / "keys.csv")
    assert "bc,win,bcde,1,1\n" in (tmp_path / "keys.csv").read_text()


def test_what_is_unknown_is_said_to_be(cli):
    run = cli("game", "solve", "croatian-counts", "--time-limit", 0, "--json")
    assert run.json["unknown"] == 129
    assert "Raise --time-limit" in run.err


@pytest.mark.parametrize(("flag", "barred"), [("--bar-killers", 2), ("--bar-all-killers", 3)])
def test_killers_can_be_barred(cli, words, flag, barred):
    assert cli("game", "solve", words, flag, "--json").json["barred"] == barred


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--after", "kasa", "kapa"], "must begin with 'sa'"),
        (["--after", "kalodont", "--bar-killers"], "barred as a killer"),
        (["--bar-killers", "--bar-all-killers"], "not allowed with"),
        (["--table", "keys", "--json"], "not JSON"),
        (["--undirected"], "nrecognised"),
    ],
)
def test_bad_options_are_refused(cli, words, options, message):
    run = cli("game", "solve", words, *options)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_an_easy_game_loads_no_heavy_library():
    script = (
        "import sys; from kaladont.cli import main; main(['game', 'solve', 'croatian-counts']);"
        "sys.exit(bool({'numba', 'pandas', 'scipy', 'rich', 'multiprocessing'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_a_lost_game_ends_with_the_mistake(play):
    run = play("jabuka")
    assert run.status == 1
    assert "Computer: kalodont\nNo word is left that begins with nt. The computer wins." in run.out
    assert "You lost the game at turn 1, with jabuka: kalodont would have won." in run.out


def test_each_refusal_says_why_and_the_game_goes_on(play):
    run = play("kosa", "kasa", "tuja", "kasa", "/what", "/hint", "KALODONT")
    assert "'kosa' is not a playable word" in run.out
    assert "'tuja' begins with 'tu', but the answer to 'saka' must begin with 'ka'." in run.out
    assert "'kasa' has already been played." in run.out
    assert "Try kalodont: it wins." in run.out
    assert "You win." in run.out
    assert "The computer never had a win" in run.out
    assert run.status == 0


def test_undo_takes_back_both_words(play):
    run = play("/undo", "kasa", "undo", "tuja", "/quit")
    assert "There is nothing to undo." in run.out
    assert "Back at the start." in run.out
    assert (
        "You gave up.\n2 words: tuja -> jabuka\nYou could still have won, with kalodont." in run.out
    )


def test_the_computer_can_open_and_killers_can_be_barred(play):
    run = play("kalodont", options=["--bar-all-killers", "--computer-first", "--strength", 0])
    assert run.out.splitlines()[1] == "Barred 3 killer words, which leaves 4."
    assert run.out.splitlines()[4].startswith("Computer: ")
    assert "'kalodont' is barred as a killer" in run.out


def test_the_list_cannot_come_from_the_keyboard(cli):
    assert "Give the list as a file" in cli("game", "play", "-").err


def test_the_computer_opens_with_a_word_that_can_be_answered(play):
    run = play("/quit", options=["--computer-first"])
    assert run.out.splitlines()[3] in ("Computer: kasa", "Computer: tuja")
    assert "You gave up." in run.out


def test_commonest_limits_the_computer_and_not_the_player(play):
    run = play("saka", options=["--commonest", 2])
    assert "Computer: kasa\n" in run.out
    run = play("kapa", options=["--commonest", 2])
    assert "The computer knows no word that begins with pa. You win." in run.out
    assert run.status == 0


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_commonest_takes_its_list_from_a_pipe(cli):
    reader, writer = os.pipe()
    with os.fdopen(writer, "w") as pipe:
        pipe.write("\n".join(WORDS))
    with os.fdopen(reader):
        run = cli("game", "play", f"/dev/fd/{reader}", "--commonest", 2, stdin=b"saka\n")
    assert f"7 words from /dev/fd/{reader} " in run.out
    assert "Computer: kasa\n" in run.out
