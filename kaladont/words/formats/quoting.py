"""Cells of the tables that kaladont writes, where it matters whether a cell was in quotes."""

import re

FORMULA = re.compile(r"'*\s*[=+@-]")  # how text begins that a spreadsheet might compute
_GUARD = re.compile(rf"""(?<![^\n,;\t|])"'(?={FORMULA.pattern})""")


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def quoted(text: str) -> str:
    """Quote a cell as CSV needs, and also where it could pass for padding or a comment."""
    if text != text.strip() or text.startswith("#") or "," in text or '"' in text:
        return in_quotes(text)
    return text


def guarded(text: str) -> str:
    """Quote a cell, with an apostrophe in front if a spreadsheet would take it for a formula.

    >>> print(guarded("=c"), guarded("ab"), unquoted(guarded("'=c")))
    "'=c" ab '=c
    """
    return in_quotes(f"'{text}") if FORMULA.match(text) else quoted(text)


def without_guards(text: str) -> str:
    """Take the apostrophes of `guarded` off all the cells of a table."""
    return _GUARD.sub('"', text) if "\"'" in text else text


def split(line: str, delimiter: str) -> tuple[str, ...]:
    """Split a line into cells, and leave their quotes on: the csv module forgets which had any."""
    if '"' not in line:
        return tuple(line.split(None if delimiter == " " else delimiter))
    mark = re.escape(delimiter)
    return tuple(re.findall(rf'( *"(?:[^"]|"")*" *|[^{mark}]*){mark}', line + delimiter))


def unquoted(cell: str, *, trim: bool = True) -> str:
    """Return the text of a cell of `split`."""
    bare = cell.strip()
    if len(bare) > 1 and bare[0] == bare[-1] == '"':
        text = bare[1:-1].replace('""', '"')
        return text[1:] if text.startswith("'") and FORMULA.match(text) else text
    return bare if trim else cell
