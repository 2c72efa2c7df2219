"""Deciding whether lines with spaces, digits or punctuation are words, or hold words.

The layout is judged on lines drawn from the whole file, and then applied to all of it. Entries
that still look odd after that are pointed out in the summary.
"""

import re

from kaladont.words.cleaning import clean_lines
from kaladont.words.formats import File
from kaladont.words.formats.advice import Ambiguous, Options
from kaladont.words.formats.lines import read_lines
from kaladont.words.formats.numbered import read_numbered
from kaladont.words.reading import Entries, Request, line_at

_SAMPLE = 300  # lines


def read_layout(file: File, reading: Request) -> Entries:
    name, data, in_sheet = file.name, file.data, file.is_named(".csv", ".tsv")
    sample = _sample(data)
    if reading.delimiter:
        return _read_cells(data, reading.delimiter, name, reading)
    is_csv = in_sheet or reading.format == "csv"
    if reading.format != "numbered" and (delimiter := _delimiter(data, sample, is_csv)):
        return _read_guessed(data, sample, delimiter, file, reading)
    if reading.column or reading.group or reading.keys_from:
        is_spaced = 2 * sum(" " in line for line in sample) > len(sample) and not is_csv
        return _read_cells(data, " " if is_spaced else ",", name, reading)

    if b"\t" in data:
        data = clean_lines(data, {"\t"})
        sample = _sample(data)
    if numbered := read_numbered(data, sample, name, reading):
        return numbered
    if not is_csv and not reading.phrases:
        _check_not_a_paragraph(data, sample, name)
    return read_lines(data, name, reading, in_sheet=in_sheet)


def _read_guessed(
    data: bytes, sample: list[str], delimiter: str, file: File, reading: Request
) -> Entries:
    """Read cells whose delimiter is a guess, which a refusal must therefore put in doubt too."""
    if reading.column and not reading.format and _is_in_prose(delimiter, sample, file):
        line = next(line for line in sample if delimiter in line)
        cause = f"may have its columns parted by spaces or by {delimiter!r}."
        options = {"separator": "space"}, {"separator": delimiter}
        raise Ambiguous(file.name, *line_at(data, data.find(line.encode())), cause, *options)
    try:
        return _read_cells(data, delimiter, file.name, reading)
    except Ambiguous as doubt:
        if delimiter != "\t" and not file.is_named(".csv"):
            if _is_in_prose(delimiter, sample, file):
                doubt.options.insert(0, {"separator": "space"})
            doubt.options += [{"separator": "space"}, {"format": "lines"}]
        raise


def _read_cells(data: bytes, delimiter: str, name: str, reading: Request) -> Entries:
    from kaladont.words.formats.delimited import read_delimited  # a plain list needs no tables

    return read_delimited(data, delimiter, name, reading)


def _is_in_prose(delimiter: str, sample: list[str], file: File) -> bool:
    """Say whether a delimiter comes irregularly, and mostly after several words."""
    if delimiter in "\t|" or file.is_named(".csv") or any('"' in line for line in sample):
        return False
    after_words = sum(" " in line.partition(delimiter)[0].strip() for line in sample)
    return len({line.count(delimiter) for line in sample}) > 1 and after_words > 0.75 * len(sample)


def _sample(data: bytes) -> list[str]:
    """Return all the lines of a short file, and evenly spread lines of a long one."""
    step = len(data) // _SAMPLE if len(data) > 40 * _SAMPLE else 0
    lines, at, line = [], 0, re.compile(rb"(?m)^[ \t]*\S.{0,2000}")
    while found := line.search(data, at):
        lines.append(found[0].decode(errors="ignore").strip())
        at = max(data.find(b"\n", found.end()) + 1 or len(data), at + step)
    return lines


def _delimiter(data: bytes, sample: list[str], is_csv: bool) -> str | None:
    """Return what parts the cells, if the lines have cells."""
    if declared := re.match(rb'"?sep=([\t,;|])"?\n', data):
        return declared[1].decode()
    text = re.sub(r"&#?\w+;", "x", "\n".join(sample))  # an HTML entity ends in a semicolon
    # Neither a comma within quotes nor that of `word 1,234` parts anything.
    bare = re.sub(r'"[^"]*"|(?<![^ \n(])\d[\d.,]*\d(?![^ \n)%])', "0", text)
    if not is_csv:  # nor does a mark within a note, as in `oaks <oak=n>`
        bare = re.sub(r"(?<=[^\n\t])(?:<[^<>\t\n]*>|\[[^\]\t\n]*\]|\([^)\t\n]*\))", "", bare)
    for delimiter in "\t;|,、，،；":
        if bare.count(delimiter) >= max(1, len(sample) / 2):
            # Semicolons that are outnumbered by commas between words are only punctuation.
            commas = len(re.findall(r"(?<!\d),|,(?!\d)", bare))
            rare = bare.count(delimiter) < len(sample) - 2 <= commas
            return "," if rare else delimiter
    if b"\t" in data and re.search(rb"\t(?<=[^\n\t]\t)[\t ]*\S", data):
        return "\t"
    for delimiter in (" - ", " – ", " — ", ": ", "：", "=", "＝"):  # a glossary
        between_words = rf"(?m)[^\W\d] ?{delimiter} ?[^\W\d].*"
        if 2 * len(re.findall(between_words, bare)) > len(sample):
            return delimiter
    quoted = sum(bool(re.fullmatch("[\"'“„].+[\"'”“]", line)) for line in sample)
    if is_csv and (b'"' in data or b"," in data):
        return ";" if ";" in bare else ","
    if 2 * quoted > len(sample):
        return ","
    return None


def _check_not_a_paragraph(data: bytes, sample: list[str], name: str) -> None:
    """Refuse lines that mostly hold several words, unless they are plainly names."""
    spaced = [line for line in sample if " " in line]
    spaces = sum(line.count(" ") for line in spaced)
    if not spaced or (len(spaced) < 0.75 * len(sample) and spaces < 1.5 * len(sample)):
        return
    names = sum(line[0].isupper() and line.rpartition(" ")[2].istitle() for line in spaced)
    if len(sample) > 1 and names >= 0.75 * len(spaced) and spaces < 2 * len(spaced):
        return
    widest = max(spaced, key=lambda line: line.count(" "))
    options: list[Options] = [
        {"separator": "space"},
        {"separator": "space", "column": 1},
        {"format": "lines"},
    ]
    if any(mark in widest for mark in "([<（"):
        options.insert(0, {"format": "annotated"})
    line = line_at(data, data.find(widest.encode()))
    raise Ambiguous(name, *line, "may be several words or one entry.", *options)
