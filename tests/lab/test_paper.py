"""The tables and figures for LaTeX."""

import re

from kaladont.lab import write_report
from tests.lab.records import NO_FIGURE, optimal, record

ODD = r"[x] 50% a_b & {c} #1 $d^2$ ~ \input{e} <f>|g -- 'h' `i` " + '"j"'


def test_text_stays_text_in_latex(logged, pdflatex):
    runs = record(1, "[a]"), record(2, "*b"), record(3, "čж")
    table = {"rows": ["source"], "values": ["length"], "heading": ODD}
    folder = logged(
        *runs, title=ODD, about=ODD, tables=[table], figures=[{"x": ["source"], "title": ODD}]
    )
    write_report(folder)
    text = pdflatex(folder / "paper" / "report.tex")
    assert "".join(text.split()).count("".join(ODD.split())) == 4
    assert "[a] 1 *b 2" in text
    assert "[U+0436] 3" in text


def test_a_table_of_latin_letters_needs_only_booktabs(logged, pdflatex):
    table = {"rows": ["source"], "values": ["length"], "heading": "Đaci"}
    folder = logged(record(1, "đak Þór żółć ręka «a» „b“"), tables=[table], figures=NO_FIGURE)
    write_report(folder)
    (folder / "mine.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}"
        r"\begin{document}\input{paper/table-1}\end{document}"
    )
    assert "ak" in pdflatex(folder / "mine.tex")


def test_a_long_and_wide_table_stays_on_its_pages(logged, pdflatex):
    runs = [
        record(123456, f"list {n}", f"strategy number {s}") for n in range(60) for s in range(14)
    ]
    table = {"rows": ["source"], "columns": ["strategy"], "values": ["length"]}
    folder = logged(*runs, tables=[table], figures=NO_FIGURE)
    write_report(folder)
    assert pdflatex(folder / "paper" / "report.tex").count("123,456") == len(runs)
    assert not re.search(
        "Overfull|too large", (folder / "paper" / "report.log").read_text("latin-1")
    )


def test_the_usual_report_has_every_kind_of_figure_at_a_columns_width(logged):
    def run(n, strategy, length):
        trace = [[0.01 * n, length // 2, 30], [0.1 * n, length, length]]
        more = optimal(length, seconds=n, trace=trace if n == 1 else [])
        return record(length, str(n), strategy, more=more)

    folder = logged(*(run(n, name, 20) for n in range(1, 7) for name in ("exact", "_mine")))
    (folder / "paper").mkdir()
    (folder / "paper" / "report.tex").write_text("% Written by kaladont.")
    (folder / "paper" / "table-9.tex").write_text("from an earlier report")
    (folder / "paper" / "table-mine.tex").write_text("mine")
    assert write_report(folder).warnings == []

    headings = re.findall("^## (.*)", (folder / "report.md").read_text(), re.M)
    assert headings[:5] == [
        "Shortfall from the best (%) by strategy",
        "Time (s) by strategy",
        "Value and bound over time",
        "Performance profile of time to best known",
        "Instances proved, over time",
    ]
    assert "_mine" in (folder / "figure-4.svg").read_text()
    for number in range(1, 6):
        pdf = (folder / "paper" / f"figure-{number}.pdf").read_bytes()
        assert b"/MediaBox [ 0 0 244.8 " in pdf
        assert b"/Type3" not in pdf
    assert not (folder / "paper" / "table-9.tex").exists()
    assert (folder / "paper" / "table-mine.tex").exists()


def test_a_users_own_paper_is_left_alone(logged):
    folder = logged(record(1), figures=NO_FIGURE)
    (folder / "paper").mkdir()
    for mine in (folder / "paper" / "table-1.tex", folder / "table-7.tex"):
        mine.write_text("mine")
    assert "No LaTeX is written" in write_report(folder).warnings[-1]
    assert [file.read_text() for file in folder.rglob("*.tex")] == ["mine", "mine"]
