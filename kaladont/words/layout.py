"""From a file to its entries: a word a line, numbered lines, columns, JSON or Hunspell.

The layout is judged on lines drawn from the whole file, and then applied to all of it. A step that
could go two ways raises `Ambiguous`, whose options are tried on the file before they are advised.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kaladont.errors import InputError
from kaladont.tables import files
from kaladont.tables.cells import clean_lines, join_entries, make_visible
from kaladont.tables.files import File, check_count, choose_part, count_lines, excerpt, refusal_at
from kaladont.tables.headings import count_columns
from kaladont.tables.hunspell import is_hunspell, read_hunspell
from kaladont.tables.rows import Document, Sheet, as_text, parse, shown, split_text, top_rows
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.columns import read_cells, read_count_table, read_sheet, read_word_table
from kaladont.words.lines import check_not_a_paragraph, read_lines, read_numbered, sample_of
from kaladont.words.notices import with_notices, without_trimmings
from kaladont.words.reading import Ambiguous, Reading, Request

# A first line that says `--format lines`. It is the ASCII record separator, which `str.strip`
# takes for white space, so the stand-alone checker sees a blank line.
VERBATIM = b"\x1e\n"

# Text with none of these has no columns, numbering or quotes.
_LAYOUT = frozenset("\t ,;|:=\"'“„、，،；：＝0123456789")
_COMMENT_LINE = rb"\n\t*(?:#(?![\d,;|\t])|//|% |;;; |; (?=[^;\n]*\n)).*"
_COMMENT_AFTER = rb'(?m)[ \t](?:#(?![\d,;|\tN]|$)|// )[^"\n]*$'
_TRIAL = 1 << 16  # bytes of a file on which an option is tried
_LONG_ROW = 20_000  # bytes; no table has rows like that
_ARROWS = "-->", "->", "=>", "→", "⇒", "➡", "⟶", ">", " - ", " – ", " — "


def document_of(file: File, reading: Reading) -> Document:
    """Unpack and parse a file. What `kaladont words` wrote is text, whatever the options say."""
    file = files.unpacked(file, reading.encoding, reading.part)
    is_ours = file.data.startswith((VERBATIM, b"word,"))
    return Document(file) if is_ours else parse(file, reading.format)


def entries_of(source: File | Entries, reading: Request) -> Entries:
    """Return the entries of a source that has been opened."""
    if isinstance(source, Entries):
        return source
    return read_entries(document_of(source, reading), reading)


def read_entries(document: Document, reading: Request) -> Entries:
    """Return a file's entries, and say in `how` all that was decided on the way."""
    try:
        return _read(document, reading)
    except Ambiguous as doubt:
        advice = "; ".join(_advice(doubt, document, reading))
        mend = f"Say how to read it: {advice}" if advice else "Save it with one word a line"
        raise InputError(f"{doubt.args[0]} {mend}.") from None


def _advice(doubt: Ambiguous, document: Document, reading: Request) -> Iterator[str]:
    """Yield each option that reads the beginning of the file, with the words that it gives."""
    file, seen = document.file, set()
    if document.json is None and document.sheets is None and len(file.data) > _TRIAL:
        data = file.utf8[:_TRIAL].decode(errors="ignore").encode()
        document = Document(replace(file, data=data, encoding=None))
    for options in doubt.options:
        with suppress(InputError):
            entries = _read(document, replace(reading, **options))
            words = [excerpt(word, 24) for word in entries.lines.decode().split("\n") if word]
            if words and entries.lines not in seen and (entries.sheet or not reading.beside):
                seen.add(entries.lines)
                typed = " ".join(option(name, value) for name, value in options.items())
                yield f"{typed} gives {', '.join(words[:3])}"


def chain_readings(file: File) -> Iterator[list[str]]:
    """Yield the entries of a chain under each way in which it can be read."""
    ways = [(file, Request(format="lines", header=False)), (file, Request())]
    with suppress(InputError):
        arrows = [arrow.encode() for arrow in _ARROWS if arrow.encode() in file.utf8]
        ways += [(replace(file, data=file.utf8.replace(x, b"\n")), Request()) for x in arrows]
    for separator in "comma", "semicolon", "、", "space", "-":
        ways.append((file, Request(separator=separator, column="all", header=False)))
    ways += [(file, Request(format="numbered")), (file, Request(part="chain"))]  # `solve --json`
    for source, reading in ways:
        with suppress(InputError):
            yield _read(document_of(source, reading), reading).lines.decode().split("\n")


def _read(document: Document, asked: Request) -> Entries:
    """Read the entries, take off what is no part of a word, and point out what is still odd."""
    file, has_notes = document.file, asked.format == "annotated"
    reading = replace(asked, format=None, phrases=True) if has_notes else asked
    if document.sheets is not None:
        sheet = document.sheets[choose_part(file, "sheets", list(document.sheets))]
        entries = read_count_table(sheet, reading) or read_sheet(sheet, reading)
    elif document.json is not None:
        entries = replace(_read_json(document.json, file, reading), format="json")
    elif file.part:
        raise InputError(f"{file.name} has no parts to choose from. Leave out {option('part')}.")
    elif reading.format == "hunspell" or (not reading.format and is_hunspell(file)):
        entries = read_hunspell(file)
    else:
        entries = _read_text(file, reading)
    files.check_lengths(entries.lines, file.name)
    entries = replace(entries, how=file.described(entries.how))
    if reading.format == "lines" or entries.counts is not None:
        return entries
    if not reading.format and not entries.is_verbatim:
        entries = without_trimmings(entries, notes=has_notes)
    present = file.characters if entries.lines is file.data else files.characters(entries.lines)
    return with_notices(entries, present, asked)


def _read_json(value: Any, file: File, reading: Request) -> Entries:
    """Read a list of words, rows or records, or an object of words and their counts."""
    name, how = file.name, "JSON"
    while isinstance(value, dict):
        lists, objects = ([k for k, x in value.items() if type(x) is kind] for kind in (list, dict))
        parts = lists or objects
        keys_are_words = reading.column in (1, "1") and len(parts) == len(value) > 1
        if not parts or (keys_are_words and not file.part):
            break
        key = choose_part(file, "lists", list(map(str, parts))) if parts[1:] else parts[0]
        value, how = value.get(key), f"{how}, under {key!r}"

    header: list[object] = []
    if isinstance(value, dict):
        rows: list[Any] = list(value.items())
        column = reading.column or (None if any(type(v) is str for v in value.values()) else 1)
        reading = replace(reading, header=False, column=column)
    elif not isinstance(value, list):
        raise InputError(f'{name} holds no list. Give JSON such as ["jabuka", "kalodont"].')
    elif value and all(isinstance(item, dict) for item in value):
        header = list(dict.fromkeys(key for item in value for key in item))
        check_count(len(header) * len(value), name)
        rows = [map(item.get, header) for item in value]
    elif value and all(isinstance(item, list | tuple) for item in value):
        rows = value
    elif any(isinstance(item, list | dict) for item in value):
        raise InputError(f"{name} mixes words with lists or objects. Give a list of one kind.")
    else:
        lines = join_entries((item if isinstance(item, str) else "" for item in value), name)
        others = [shown([repr(item)]) for item in value if not isinstance(item, str)]
        return Entries(name, how, lines, {"not text": others})
    sheet = Sheet(name, how, list(map(as_text, rows)), as_text(header), unit="entry")
    return read_count_table(sheet, reading) or read_sheet(sheet, reading)


def _read_text(file: File, reading: Request) -> Entries:
    if is_verbatim := file.data.startswith(VERBATIM):
        file, reading = replace(file, encoding=None), Request(format="lines")
    name, present, in_sheet = file.name, file.characters, file.is_named(".csv", ".tsv")
    if reading.format == "lines":
        entries = read_lines(clean_lines(file.utf8, present), name, reading)
        return replace(entries, is_verbatim=is_verbatim)
    if table := read_word_table(file, reading) or _read_counts(file, reading):
        return table

    data = re.sub(rb"(?m)^```\w*$", b"", file.utf8) if "`" in present else file.utf8
    data, comments = _without_comments(clean_lines(data, present, keep="\t"), present)
    is_csv = in_sheet or reading.format == "csv"
    if not (present & _LAYOUT or reading.format or reading.separator or reading.column):
        entries = read_lines(data, name, reading, in_sheet=in_sheet)
    elif delimiter := _delimiter(data, name, reading, is_csv=is_csv):
        try:
            entries = _read_delimited(data, delimiter, name, reading)
        except Ambiguous as doubt:  # in which case the delimiter is in doubt too
            if not (reading.delimiter or is_csv or delimiter == "\t"):
                doubt.options += [{"separator": "space"}, {"format": "lines"}]
            raise
    else:
        data = clean_lines(data, present & {"\t"})
        numbered = read_numbered(data, name, reading)
        if not (numbered or is_csv or reading.phrases):
            check_not_a_paragraph(data, name)
        entries = numbered or read_lines(data, name, reading, in_sheet=in_sheet)
    return replace(entries, dropped={"commented out": comments, **entries.dropped})


def _read_counts(file: File, reading: Request) -> Entries | None:
    """Spaces around a key are padding, unless they are what makes all keys equally long."""
    for _, _, delimiter, cells in top_rows(file.head, reading.delimiter):
        if count_columns(cells):
            text = make_visible(file.utf8, file.characters, keep="\t").decode()
            table = read_count_table(split_text(text, delimiter, file.name), reading)
            if len(_key_lengths(table)) > 1:
                with suppress(InputError):
                    sheet = split_text(text, delimiter, file.name, trim=False)
                    if len(_key_lengths(padded := read_count_table(sheet, reading))) == 1:
                        return padded
            return table
    return None


def _key_lengths(table: Entries | None) -> set[int]:
    return {len(key) for pair in table.counts or () for key in pair} if table else set()


def _without_comments(data: bytes, present: set[str]) -> tuple[bytes, list[str]]:
    """Blank the comments, which keeps the numbers of the lines. `c#` and `#1 hit` are none."""
    comments: list[str] = []

    def note(comment: re.Match[bytes]) -> bytes:
        comments.append(comment[0].decode().strip())
        return b"\n" if comment[0].startswith(b"\n") else b""

    if present.intersection("#/;%"):
        data = re.sub(_COMMENT_LINE, note, b"\n" + data)[1:]
    if present.intersection("#/"):
        data = re.sub(_COMMENT_AFTER, note, data)
    return data, comments


def _delimiter(data: bytes, name: str, reading: Request, *, is_csv: bool) -> str | None:
    """Return what parts the cells, if the lines have cells."""
    if reading.delimiter or reading.format == "numbered":
        return reading.delimiter
    if declared := re.match(rb'"?sep=([\t,;|])"?\n', data):
        return declared[1].decode()
    sample = sample_of(data)
    # Nothing is parted by the end of an HTML entity, a mark in quotes, or that of `word 1,234`.
    bare = re.sub(r"&#?\w+;", "x", "\n".join(sample))
    bare = re.sub(r'"[^"]*"|(?<![^ \n(])\d[\d.,]*\d(?![^ \n)%])', "0", bare)
    if not is_csv:  # nor by a mark within a note, as in `oaks <oak=n>`
        bare = re.sub(r"(?<=[^\n\t])(?:<[^<>\t\n]*>|\[[^\]\t\n]*\]|\([^)\t\n]*\))", "", bare)
    for delimiter in "\t;|,、，،；":
        if bare.count(delimiter) >= max(1, len(sample) / 2):
            # Semicolons that are outnumbered by commas between words are only punctuation.
            commas = len(re.findall(r"(?<!\d),|,(?!\d)", bare))
            mark = "," if bare.count(delimiter) < len(sample) - 2 <= commas else delimiter
            if reading.column and not is_csv and _is_in_prose(mark, sample):
                cause = f"may have its columns parted by spaces or by {mark!r}."
                fault = refusal_at(name, data, data.find(mark.encode()), cause)
                raise Ambiguous(fault, {"separator": "space"}, {"separator": mark})
            return mark
    if b"\t" in data and re.search(rb"\t(?<=[^\n\t]\t)[\t ]*\S", data):
        return "\t"
    for delimiter in (" - ", " – ", " — ", ": ", "：", "=", "＝"):  # a glossary
        if 2 * len(re.findall(rf"[^\W\d] ?{delimiter} ?[^\W\d].*", bare)) > len(sample):
            return delimiter
    if is_csv and (b'"' in data or b"," in data):
        return ";" if ";" in bare else ","
    if 2 * sum(bool(re.fullmatch("[\"'“„].+[\"'”“]", line)) for line in sample) > len(sample):
        return ","
    if reading.column or reading.group or reading.keys_from:
        return " " if 2 * sum(" " in line for line in sample) > len(sample) and not is_csv else ","
    return None


def _is_in_prose(delimiter: str, sample: list[str]) -> bool:
    """Say whether a delimiter comes irregularly, and mostly after several words."""
    if delimiter in "\t|" or any('"' in line for line in sample):
        return False
    after_words = sum(" " in line.partition(delimiter)[0].strip() for line in sample)
    return len({line.count(delimiter) for line in sample}) > 1 and after_words > 0.75 * len(sample)


def _read_delimited(data: bytes, delimiter: str, name: str, reading: Request) -> Entries:
    is_one_row = len(data) > _LONG_ROW and b"\n" not in data.strip()
    is_bare = is_one_row and delimiter != " " and not re.search(rb'["\t.\[({]', data)
    if is_bare and not (reading.column or reading.header):  # which spares an object for each cell
        lines = clean_lines(data.replace(delimiter.encode(), b"\n"), set())
        check_count(count_lines(lines), name)
        return read_cells(split_text("", delimiter, name), lines, None, reading)
    text = data.decode()
    if delimiter == " ":
        # In running text, these marks belong to the sentence, but not the brackets of `oak(2)`.
        bare = re.sub(r'(\w\(\w+\))|(?<!\S)["(“„]+|[.,;:!?")”“]+(?!\S)', r"\1", text)
        how = "space-separated" + (", less punctuation" if bare != text else "")
        rows = [tuple(line.split()) for line in bare.split("\n")]
        return read_sheet(Sheet(name, how, rows, delimiter=" "), reading, flowing=True)
    wrapped = re.fullmatch(r"(\n*)(?:[\[{(]([^\[\]{}()]+)[\]})]|([^.\n]+)\.)\n*", text)
    if delimiter == "," and wrapped:  # `[a, b]`, or one line `a, b.`
        text = wrapped[1] + (wrapped[2] or wrapped[3])
    sheet = split_text(text, delimiter, name)
    # One list that is broken over lines ends each of them, but perhaps the last, with its mark.
    *full, last = [row for row in sheet.rows if row] or [()]
    is_broken = delimiter in ",;" and all(not row[-1] and all(row[:-1]) for row in full)
    flowing = is_broken and bool(full) and (bool(last[-1]) or len(last) < len(full[0]))
    return read_sheet(sheet, reading, flowing=flowing)
