"""Tables as booktabs LaTeX. Whatever a user wrote is escaped, so that it prints as it is."""

import re
from collections.abc import Iterator, Sequence
from textwrap import wrap
from unicodedata import normalize

from kaladont.figures import printable
from kaladont.lab.tables import Summary

_T1_NAMES = (
    *("dj", "DJ", "dh", "DH", "th", "TH", "ng", "NG", "guillemotleft", "guillemotright"),
    *("guilsinglleft", "guilsinglright", "quotedblbase", "quotesinglbase"),
)
_COMMANDS = {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    '"': r"{\ttfamily\char34}",  # the one font that has it in every encoding
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
    "¶": r"\P{}",
    "–": "--",
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    # LaTeX's default font encoding lacks these, so they are taken from T1, which it always has.
    **{
        letter: rf"\protect\UseTextSymbol{{T1}}{{\{name}}}"
        for letter, name in zip("đĐðÐþÞŋŊ«»‹›„‚", _T1_NAMES, strict=True)
    },
    **{
        normalize(
            "NFC", f"{letter}\N{COMBINING OGONEK}"
        ): rf"\protect\UseTextAccent{{T1}}{{\k}}{{{letter}}}"
        for letter in "aeiouAEIOU"
    },
}
# Widths in letters of \footnotesize: of a journal's column, of its page, and between two columns.
_COLUMN, _PAGE, _GAP = 58, 124, 2
_LONGEST_CELL, _SHORT_HEADING = 34, 12  # longer text wraps
_MOST_LINES = 55  # in one float, which cannot break across pages


def escaped(value: object) -> str:
    r"""Return LaTeX that prints this text.

    >>> print(escaped(r"50% of a_b & \input{x} -- [y]"))
    50\% of a\_b \& \textbackslash{}input\{x\} -{}- [y]
    """
    text = printable(normalize("NFC", " ".join(str(value).split())))
    pieces = re.split(r"(?<=-)(?=-)|(?<=,)(?=,)", text)  # such pairs would become one sign
    if text.startswith(("[", "*")):  # which the \\ before it would take for an argument
        pieces.insert(0, "")
    return "{}".join(piece.translate(str.maketrans(_COMMANDS)) for piece in pieces)


def latex_table(table: Summary, label: str) -> str:
    """Return a table as a float, or as several if it is too wide or too long for a page."""
    widths = [_width(table, at) for at in range(len(table.header))]
    floats: list[str] = []
    for columns in _across(widths, table.naming):
        for rows in _down(table.rows):
            caption = rf"\caption{{{escaped(table.heading)}. {escaped(table.note)}".rstrip()
            caption += rf"}}\label{{{label}}}"
            if floats:
                caption = r"\addtocounter{table}{-1}\caption{Continued.}"
            floats.append(_float(table, rows, {at: widths[at] for at in columns}, caption))
    return "% Needs \\usepackage{booktabs}.\n" + "\n".join(floats)


def _float(table: Summary, rows: range, widths: dict[int, int], caption: str) -> str:
    kinds = "".join("r" if table.numeric[at] else "l" for at in widths)
    header = [
        _stacked(table.header[at], widths[at], kind, "b")
        for at, kind in zip(widths, kinds, strict=True)
    ]
    body = [[_cell(table, row, at) for at in widths] for row in rows]
    environment = "table" if sum(w + _GAP for w in widths.values()) <= _COLUMN else "table*"
    lines = [
        rf"\begin{{{environment}}}[tp]",
        r"\centering",
        caption,
        r"\smallskip\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\begin{{tabular}}{{{kinds}}}",
        r"\toprule",
        " & ".join(header) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in body),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"


def _cell(table: Summary, row: int, column: int) -> str:
    text = table.rows[row][column]
    if not table.numeric[column]:
        return _stacked(text, _LONGEST_CELL, "l", "t")
    number = re.sub(r"(?<![\w-])-(?=\d)", "$-$", escaped(text))
    return rf"\textbf{{{number}}}" if (row, column) in table.bold else number


def _stacked(text: str, width: int, side: str, anchor: str) -> str:
    """Break text into lines, set to the left or the right, and anchored at the top or bottom."""
    lines = [escaped(line) for line in wrap(text, width)]
    if len(lines) < 2:
        return "".join(lines)
    stack = r" \\ ".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}"


def _width(table: Summary, at: int) -> int:
    heading = table.header[at]
    words = heading.split() if len(heading) > _SHORT_HEADING else [heading]
    longest = max(len(text) for text in [*words, *(row[at] for row in table.rows)])
    return max(min(longest, _LONGEST_CELL), len(heading) // 3 + 1)


def _across(widths: Sequence[int], naming: int) -> list[list[int]]:
    """Share the columns among pages. Each begins with those that name the rows."""
    pages = [list(range(naming))]
    for at in range(naming, len(widths)):
        if pages[-1][naming:] and sum(widths[i] + _GAP for i in (*pages[-1], at)) > _PAGE:
            pages.append(list(range(naming)))
        pages[-1].append(at)
    return pages


def _down(rows: Sequence[Sequence[str]]) -> Iterator[range]:
    """Share the rows among pages."""
    tallest = max(1 + len(cell) // (_LONGEST_CELL + 1) for row in rows for cell in row)
    step = max(1, _MOST_LINES // tallest)
    return (range(len(rows))[at : at + step] for at in range(0, len(rows), step))
