import pytest


def test_a_figure_is_the_same_whatever_the_order_of_the_lines(cli, word_file, tmp_path):
    drawn = []
    for words in (["kava", "vaza", "kasa"], ["kasa", "vaza", "kava"]):
        assert cli("plot", "graph", word_file(words), "--output", tmp_path / "a.svg").status == 0
        drawn.append((tmp_path / "a.svg").read_text(encoding="utf-8"))
    assert drawn[0] == drawn[1]
    assert "<!-- 2 vaza -->" in drawn[0]


@pytest.mark.parametrize(
    ("kind", "output", "message"),
    [
        ("pie", "a.png", "imbalance"),
        ("difference", "a.png", "Name a second"),
        ("usage", "a.jpg", ".png, .svg or .pdf"),
        ("usage", "nowhere/a.png", "folder does not exist"),
    ],
)
def test_bad_options_are_refused_before_the_list_is_read(kind, output, message, cli, tmp_path):
    run = cli("plot", kind, "no-such-list", "--output", tmp_path / output)
    assert run.status == 2
    assert message in run.err


def test_two_sources_are_drawn_at_the_size_asked_without_a_headline(cli, word_file, tmp_path):
    sources = word_file(["kava"], "a.txt"), word_file(["vaka"], "b.txt")
    options = "--size", "3.4x2.8", "--no-headline", "--output", tmp_path / "a.svg"
    assert cli("plot", "difference", *sources, *options).status == 0
    drawn = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert 'width="244.8pt" height="201.6pt"' in drawn
    assert "b.txt" in drawn
    assert "differ" not in drawn


@pytest.mark.parametrize("size", ["3.4", "0x0", "nanx3", "1000x1000"])
def test_a_size_that_cannot_be_drawn_is_refused(size, cli, tmp_path):
    run = cli("plot", "usage", "no-such-list", "--size", size, "--output", tmp_path / "a.png")
    assert run.status == 2
    assert "inches" in run.err
