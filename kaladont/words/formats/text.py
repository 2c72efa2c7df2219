"""Telling what a text file is: a plain list, or one of the layouts that wrap words in more."""

import re
from dataclasses import replace

from kaladont.errors import InputError
from kaladont.words.cleaning import clean_lines, make_visible
from kaladont.words.formats import File
from kaladont.words.formats.decoding import Text, decode
from kaladont.words.formats.foreign import describe_bases, refuse_foreign
from kaladont.words.formats.lines import VERBATIM, read_lines
from kaladont.words.reading import TRIAL_ROWS, Entries, Request

# Text with none of these has no columns, numbering or quotes.
_LAYOUT = frozenset("\t ,;|:=\"'“„、，،；：＝0123456789")
_HEAD = 1 << 14  # bytes in which a format shows itself


def read_text(file: File, reading: Request) -> Entries:
    if file.data.startswith(VERBATIM):
        return replace(_read_decoded(file, Request("UTF-8", "lines")), is_verbatim=True)
    if reading.beside and file.data.startswith(b"word,"):
        from kaladont.words.formats.word_table import read_word_table

        if table := read_word_table(file.data, file.name, reading):
            return table
    if file.data.startswith((b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{file.name} is an office document. Save it as text, CSV or xlsx.")
    if reading.format == "hunspell" or (not reading.format and _is_hunspell(file)):
        from kaladont.words.formats.hunspell import read_hunspell

        return read_hunspell(file, reading)
    return _read_decoded(file, reading)


def _read_decoded(file: File, reading: Request) -> Entries:
    text = decode(file.data, file.name, reading.encoding)
    entries = _parse(file, text, reading)
    if text.encoding == "UTF-8":
        return entries
    return replace(entries, how=f"{text.encoding}, {entries.how}")


def _is_hunspell(file: File) -> bool:
    has_length = re.match(rb"(?:\xef\xbb\xbf)?\s*\d+[ \t]*[\r\n#]", file.data)
    flagged = len(re.findall(rb"(?m)^[^\s,;/]+/\S", file.data[:_HEAD]))
    if file.is_named(".dic"):
        return bool(has_length or flagged or file.beside(file.filename[:-3] + "aff"))
    return bool(has_length) and 5 * flagged >= file.data.count(b"\n", 0, _HEAD) and flagged > 0


def _parse(file: File, text: Text, reading: Request) -> Entries:
    name, present = file.name, text.present
    if reading.format == "lines":
        return read_lines(clean_lines(text.data, present), name, reading)
    if "`" in present:  # the fence around a list pasted from Markdown
        text = text._replace(data=re.sub(rb"(?m)^```\w*$", b"", text.data))
    head = make_visible(text.data[:_HEAD], present, keep="\t")
    if reading.format == "json" or (not reading.format and _is_json(file, head)):
        from kaladont.words.formats.json_lists import read_json

        return read_json(make_visible(text.data, present).decode(), name, reading)
    if reading.part:
        raise InputError(f"{name} has no parts to choose from. Leave out --part.")
    refuse_foreign(file, head.decode(errors="ignore").lstrip())
    if b"prefix" in head.lower() and b"suffix" in head.lower():
        from kaladont.words.formats.counts import read_count_table

        visible = make_visible(text.data, present, keep="\t").decode()
        if table := read_count_table(visible, name, reading):
            return table

    data, comments = _without_comments(clean_lines(text.data, present, keep="\t"), present)
    if reading.trial:
        data = b"\n".join(_beginning(data).split(b"\n")[:TRIAL_ROWS])
    if present & _LAYOUT or reading.format or reading.separator or reading.column:
        from kaladont.words.formats.layout import read_layout

        entries = read_layout(file._replace(data=data), reading)
    else:
        entries = read_lines(data, name, reading, in_sheet=file.is_named(".csv", ".tsv"))
    dropped = {"commented out": comments, **entries.dropped}
    how = entries.how + describe_bases(head)
    return replace(entries, how=how, dropped=dropped, present=present)


def _beginning(data: bytes) -> bytes:
    """Return the first megabyte, up to the end of a character."""
    return data[: 1 << 20].decode(errors="ignore").encode()


def _is_json(file: File, head: bytes) -> bool:
    # A bracket alone is not enough: `[` and `[[` are shell commands, and stand first in their list.
    opening = rb"""\s*(?://.*\n\s*)*[\[{][\s\[{]*(?:["']|(?:[\d.]+|null)\s*,|[\]}]\s*\Z)"""
    if file.is_named(".json", ".jsonl") or re.match(opening, head):
        return True
    if not any(mark in head for mark in b"[({"):
        return False
    from kaladont.words.formats.programs import find_list

    return find_list(head.decode(errors="ignore")) is not None


def _without_comments(data: bytes, present: set[str]) -> tuple[bytes, list[str]]:
    """Blank the comments, which keeps the numbers of the lines. `c#` and `#1 hit` are none."""
    comments: list[str] = []

    def note(comment: re.Match[bytes]) -> bytes:
        comments.append(comment[0].decode().strip())
        return b"\n" if comment[0].startswith(b"\n") else b""

    if present.intersection("#/;%"):
        whole_line = rb"\n\t*(?:#(?![\d,;|\t])|//|% |;;; |; (?=[^;\n]*\n)).*"
        data = re.sub(whole_line, note, b"\n" + data)[1:]
    if "#" in present or "/" in present:
        data = re.sub(rb'(?m)[ \t](?:#(?![\d,;|\tN]|$)|// )[^"\n]*$', note, data)
    return data, comments
