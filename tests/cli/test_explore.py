import pytest


def test_two_sources_make_one_page(cli, word_file, tmp_path):
    first, second = word_file(["kava", "vaza"], "a.txt"), word_file(["kava", "kasa"], "b.txt")
    run = cli("explore", first, second, "--output", tmp_path / "page.html")
    finding = "The longest chain plays 100% of the words in a.txt, and 50% of those in b.txt."
    assert (run.status, run.out) == (0, "")
    assert finding in run.err
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert f"<h1>{finding}</h1>" in page
    assert str(tmp_path) not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.txt"], "--output"),
        (["a.txt", "b.txt", "--output", "b.txt"], "would replace the input"),
        (["a.txt", "--output", "nowhere/page.html"], "folder does not exist"),
        (["a.txt", "--undirected", "--output", "page.html"], "cannot handle undirected"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_lost(
    arguments, message, cli, word_file, monkeypatch
):
    folder = word_file(["kava"], "a.txt").parent
    second = word_file(["vaza"], "b.txt")
    monkeypatch.chdir(folder)
    run = cli("explore", *arguments)
    assert run.status == 2
    assert message in run.err
    assert (second.read_text(), len(list(folder.iterdir()))) == ("vaza\n", 2)
