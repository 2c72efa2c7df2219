import math
from itertools import islice, product

import pytest

from kaladont.ladder import Route, find_ladder, letter_graph, load_index
from kaladont.ladder.figure import plot_levels


def cube(size):
    """Return the words of a hypercube, in which opposite corners have size! shortest ladders."""
    return list(map("".join, product("ab", repeat=size)))


def test_the_commoner_words_win_among_equals(cli, small):
    assert cli("ladder", "solve", " COLD", "Warm", *small, "--json").json == {
        "ladder": ["cold", "cord", "word", "ward", "warm"],
        "steps": 4,
        "count": 2,
        "status": "found",
    }


def test_a_word_is_no_steps_from_itself(cli, small):
    answer = cli("ladder", "solve", "quiz", "quiz", *small, "--json").json
    assert (answer["ladder"], answer["steps"], answer["count"]) == (["quiz"], 0, 1)


def test_no_ladder_is_an_answer_with_the_size_of_each_island(cli, small):
    run = cli("ladder", "solve", "cold", "quiz", *small, "--json")
    assert (run.status, run.json["ladder"], run.json["count"]) == (1, None, 0)
    assert run.json["islands"] == {"cold": 7, "quiz": 2}
    assert "island of 7 words" in cli("ladder", "solve", "cold", "quiz", *small).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve cold wurm", "Did you mean 'warm'"),
        ("solve colder warmer", "'colder' is not in the word list"),
        ("solve cold cod", "different lengths (4 and 3"),
        ("solve cold warm --via old", "different lengths"),
        ("solve cold warm --avoid warm", "both use and avoid 'warm'"),
        ("solve cold warm --via cord --via card", "--via once"),
        ("solve cold warm --steps -1", "0 or more"),
        ("solve cold warm --limit 0", "from 1 up"),
        ("solve cold warm --time-limit nan", "number of seconds, 0 or more"),
        ("solve cold warm --language xx", "no language 'xx'"),
        ("solve cold warm --links pairs.txt", "Leave out --words"),
        ("solve cold warm --figure levels.doc", ".png, .svg or .pdf"),
        ("stats --length 9", "no 9-letter words"),
        ("stats --length 4 --add-remove", "Leave out --length"),
        ("puzzle --difficulty hard", "7 to 10 steps apart"),
        ("check cold", "two words or more"),
        ("play cold", "both FROM and TO"),
        ("play cold quiz", "No ladder joins"),
    ],
)
def test_bad_input_gets_one_plain_message(cli, small, arguments, message):
    run = cli("ladder", *arguments.split(), *small)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_options_shape_the_ladder(cli, small):
    def solve(*arguments):
        return cli("ladder", "solve", *arguments, *small, "--json").json["ladder"]

    assert solve("cold", "warm", "--avoid", "WORD,bold")[2] == "card"
    assert solve("cold", "warm", "--via", "card")[2] == "card"
    assert solve("cold", "warm", "--via", "bold") is None
    assert solve("cord", "card", "--steps", "3") == ["cord", "word", "ward", "card"]
    assert solve("cod", "old", "--add-remove") == ["cod", "cold", "old"]


def test_listing_stops_at_the_limit_and_says_so(cli, small):
    for limit, complete in (1, False), (2, True):
        run = cli("ladder", "solve", "cold", "warm", "--limit", limit, *small, "--json")
        assert (len(run.json["ladders"]), run.json["complete"]) == (limit, complete)
        assert ("--limit" in run.err) is not complete


def test_ladders_are_counted_without_being_listed():
    answer = find_ladder(letter_graph(cube(12)), "a" * 12, "b" * 12)
    assert answer.count == math.factorial(12)
    assert len(set(islice(answer.ladders(), 5))) == 5


def test_a_search_that_runs_out_of_time_does_not_say_no(cli, word_file):
    # Every ladder between these corners has an even number of steps, which the search cannot see.
    options = "--steps", 41, "--time-limit", 0.05, "--words", word_file(cube(6))
    run = cli("ladder", "solve", "aaaaaa", "bbbbbb", *options, "--json")
    assert (run.status, run.json["status"], run.json["count"]) == (1, "unknown", None)
    assert "may or may not exist" in cli("ladder", "solve", "aaaaaa", "bbbbbb", *options).out


def test_a_long_exact_ladder_does_not_wall_itself_in():
    ladder = find_ladder(load_index().graph(4), "cold", "warm", Route(steps=500)).ladder
    assert len(set(ladder)) == len(ladder) == 501


def test_a_mark_stays_with_its_letter_in_any_script(cli, word_file):
    words = word_file(["कील", "काल", "ताल", "žab", "zab"])
    assert cli("ladder", "solve", "कील", "ताल", "--words", words, "--json").json["steps"] == 1
    assert cli("ladder", "solve", "Z\u030cAB", "zab", "--words", words, "--json").json["steps"] == 1


def test_links_may_be_pairs_groups_or_phrases(cli, word_file):
    links = word_file(
        ["# synonyms", "Shut close", "", "close, near, next to", "next to\tby", "far"]
    )
    run = cli("ladder", "solve", "by", "shut", "--links", links, "--json")
    assert run.json["ladder"] == ["by", "next to", "close", "shut"]
    assert cli("ladder", "solve", "near", "far", "--links", links).status == 1
    assert "not linked" in cli("ladder", "check", "shut", "near", "--links", links).out
    assert "no links" in cli("ladder", "stats", "--links", word_file(["a", "b"])).err


def test_the_figure_names_the_ladder_and_counts_each_level(cli, small, tmp_path):
    graph = load_index(small[1]).graph(4)
    words, sizes = plot_levels(graph, find_ladder(graph, "cold", "warm").ladder).axes
    assert {text.get_text(): text.get_position()[1] for text in words.texts} == dict(
        zip(["cold", "cord", "card", "word", "ward", "warm"], [0, 1, 2, 2, 3, 4], strict=True)
    )
    assert [bar.get_width() for bar in sizes.patches] == [1, 2, 2, 1, 1]
    cli("ladder", "solve", "cold", "warm", *small, "--figure", tmp_path / "levels.svg")
    assert "2 shortest ladders" in (tmp_path / "levels.svg").read_text()
