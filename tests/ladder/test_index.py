from pathlib import Path

import pytest

from kaladont import InputError, Reading
from kaladont.ladder import find_ladder, load_index, neighbours
from kaladont.ladder.graph import Grade

FROZEN = Path(__file__).with_name("version-1.index")
FLAT = "3\ncat\t1\t1\ncot\t1\t0\nemu\t0\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty cache of the test's own."""
    monkeypatch.setenv("KALADONT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "ladders"


def test_a_cached_list_is_not_indexed_again(folder, word_file):
    first = load_index(word_file(["cat", "cot", "lion"]))
    assert first.sizes == {3: 2, 4: 1}
    first.cached_at.write_bytes(FROZEN.read_bytes())
    assert load_index(word_file(["cat", "cot", "lion"])).data == FROZEN.read_bytes()


def test_other_content_or_options_get_another_index(folder, word_file):
    assert load_index(word_file(["cat", "cot"])).graph(3).words == ["cat", "cot"]
    path = word_file(["cat", "cut"])
    assert load_index(path).graph(3).words == ["cat", "cut"]
    path.write_bytes(b"\xe8aj\n")
    assert load_index(path, Reading(encoding="cp1250")).graph(3).words == ["čaj"]
    assert load_index(path, Reading(encoding="cp1252")).graph(3).words == ["èaj"]


def test_filters_apply_and_an_edited_exclusion_file_is_noticed(cli, word_file):
    for word, status in ("word", 0), ("ward", 1):
        options = "--words", "-", "--exclude-file", word_file([word]), "--show-dropped"
        words = b"cold,cord,card,word,ward,warm"
        assert cli("ladder", "solve", "cold", "warm", *options[:-1], stdin=words).status == status
        assert word in cli("ladder", "stats", *options, stdin=words).err
    assert load_index(reading=Reading(commonest=1)).graph().words == ["the"]


def test_a_fault_in_a_piped_list_names_standard_input(cli):
    assert "standard input, line 1" in cli("ladder", "stats", "--words", "-", stdin=b"\xe8aj").err


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
        lambda data: data.replace(b"index 1", b"index 2"),
    ],
)
def test_a_damaged_cache_is_rebuilt(folder, damage):
    sound = load_index(["cat", "cot"]).data
    (file,) = folder.iterdir()
    file.write_bytes(damage(sound))
    assert load_index(["cat", "cot"]).graph(3).neighbours == [[1], [0]]
    assert file.read_bytes() == sound


def test_a_cache_that_cannot_be_written_is_done_without(folder, cli, small):
    folder.parent.write_text("a file, where the folder should be")
    assert load_index(["cat", "cot"]).sizes == {3: 2}
    assert "did not keep" in cli("ladder", "index", *small).out


def test_the_cache_does_not_grow_for_ever(folder):
    for number in range(35):
        load_index([f"w{number}"])
    assert len(list(folder.iterdir())) == 32


def test_an_index_of_version_1_is_still_read():
    index = load_index(FROZEN)
    assert index.sizes == {3: 3, 4: 6}
    assert find_ladder(index.graph(4), "cold", "warm").ladder[2] == "word"
    assert index.graph(3).only(Grade.COMMON).words == ("cat", "cot")


def test_a_damaged_or_newer_index_file_is_refused(tmp_path):
    data, file = FROZEN.read_bytes(), tmp_path / "index"
    for content, message in (data[:-1], "damaged"), (data.replace(b"x 1", b"x 2", 1), "Upgrade"):
        file.write_bytes(content)
        with pytest.raises(InputError, match=message):
            load_index(file)


@pytest.mark.parametrize("option", ["--output", "--flat"])
def test_a_written_index_gives_the_same_graph(cli, small, tmp_path, option):
    assert cli("ladder", "index", *small, option, tmp_path / "index").status == 0
    stats = cli("ladder", "stats", *small).out
    assert cli("ladder", "stats", "--words", tmp_path / "index").out == stats
    piped = cli("ladder", "stats", "--words", "-", stdin=(tmp_path / "index").read_bytes())
    assert piped.out == stats


def test_the_flat_format_is_written_for_one_length(cli, tmp_path):
    arguments = "--words", "-", "--length", 3, "--flat", tmp_path / "flat"
    cli("ladder", "index", *arguments, stdin=b"emu\ncot\nlion\ncat\n")
    assert (tmp_path / "flat").read_text() == FLAT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_flat_index_is_read_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "flat").write_text(FLAT.replace("emu", "мох"), encoding=encoding, newline="\r\n")
    assert load_index(tmp_path / "flat").graph().words == ["cat", "cot", "мох"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("3\n", "4\n", "announces 4"), ("1\t0", "1\t3", "Line 3"), ("1\t1", "2\t1", "Line 2")],
)
def test_a_damaged_flat_index_is_refused(tmp_path, old, new, message):
    (tmp_path / "flat").write_text(FLAT.replace(old, new))
    with pytest.raises(InputError, match=message):
        load_index(tmp_path / "flat")


def test_an_index_never_replaces_its_list(cli, small):
    assert "would replace the input" in cli("ladder", "index", *small, "--flat", small[1]).err


def test_a_count_table_is_refused(cli):
    assert (
        "count table, and has no words" in cli("ladder", "stats", "--words", "croatian-counts").err
    )


def test_a_length_with_too_many_edges_spoils_no_other(folder, monkeypatch):
    monkeypatch.setattr(neighbours, "MAX_EDGES", 5)
    index = load_index([*"abcd", "cat", "cot"])
    assert index.graph(3).neighbours == [[1], [0]]
    with pytest.raises(InputError, match="too many"):
        index.graph(1)
