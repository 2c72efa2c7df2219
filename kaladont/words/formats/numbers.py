"""Numbers as people and spreadsheets write them."""

import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction

from kaladont.errors import InputError
from kaladont.words.formats.headings import plain

_SIGN = r"(?:[^\w\n]|_)"
# Also dates and amounts.
FIGURE = rf"{_SIGN}*\d(?:{_SIGN}|\d)*(?:[eET][-+]?\d(?:{_SIGN}|\d)*Z?)?"
_FIGURE = re.compile(FIGURE)
_NO_VALUE = frozenset(["n/a", "#n/a", "na", "nan", "null", "none", "true", "false"])


def is_figure(cell: str) -> bool:
    return cell.isdecimal() or bool(_FIGURE.fullmatch(cell))


def is_blank(cell: str) -> bool:
    """Say whether a cell is empty, or says that it has no value."""
    return not any(map(str.isalnum, cell)) or plain(cell) in _NO_VALUE


def is_wordy(cell: str) -> bool:
    """Say whether a cell shows that its column holds words."""
    return not is_figure(cell) and any(map(str.isalpha, cell)) and plain(cell) not in _NO_VALUE


def whole_number(cell: str, delimiter: str) -> int | None:
    """Read a count. `1.250` is none: it is 1250 in Zagreb and 1.25 in London.

    >>> [whole_number(cell, ";") for cell in ("12", "12,0", "1 250", "1.250.000", "1.250")]
    [12, 12, 1250, 1250000, None]
    """
    cell = cell.strip()
    if len(cell) > 100:
        return None
    if cell.isdecimal():
        return int(cell)
    if re.fullmatch(r"\d(?:[.,]\d+)?[eE]\+?\d\d?", cell):
        exact = Fraction(cell.replace(",", "."))
        return exact.numerator if exact.denominator == 1 else None
    forms = [
        r"\+?(\d+)(?:[.,](?:00?|0{4,}))?",
        r"([1-9]\d{0,2}([ '’_])\d{3}(?:\2\d{3})*)(?:[.,]0{1,2})?",
    ]
    forms.append(r"([1-9]\d{0,2}([.,])\d{3}(?:(?:\2\d{3})+|(?:\2\d{3})*(?=(?!\2)[.,]0)))(?:.00?)?")
    if delimiter == ",":  # where commas part the cells, the decimal mark is the point
        forms.append(r"([1-9]\d{0,2},\d{3})")
    for form in forms:
        if found := re.fullmatch(form, cell):
            return int(re.sub(r"\D", "", found[1]))
    return None


def read_decimals(
    cells: Sequence[str], place: Callable[[int], str], *, point_is_decimal: bool = False
) -> tuple[list[str], str]:
    """Rewrite a column's numbers with a decimal point and no grouping, and leave other text alone.

    `1.250` is read as the column's other numbers show, or else as `point_is_decimal` suggests, and
    then the second result is a notice that says so. With nothing to go by, it is refused.

    >>> read_decimals(["1.250", "0,5", "1 200", "many"], str)
    (['1250', '0.5', '1200', 'many'], "; '1.250' read as 1250")
    """
    cells = [cell.strip().replace("−", "-") for cell in cells]
    meanings = {cell: _meanings(cell) for cell in set(cells)}
    shown = {mark for ways in meanings.values() if len(ways) == 1 for mark in ways}
    if not shown and point_is_decimal:
        shown = {"."}
    texts, notice = [], ""
    for at, cell in enumerate(cells):
        ways = meanings[cell]
        if len(set(ways.values())) < 2:
            texts.append(next(iter(ways.values()), cell))
            continue
        if len(shown) != 1:
            whole, decimal = sorted(ways.values(), key=len)
            raise InputError(
                f"{place(at)}: the weight {cell} may be {whole} or {decimal}0. Write it as one of "
                "those, or save the table with commas between its cells and decimal points."
            )
        texts.append(ways[min(shown)])
        notice = notice or f"; {cell!r} read as {Decimal(texts[-1]).normalize():f}"
    return texts, notice


def _meanings(cell: str) -> dict[str, str]:
    """Return the number that a cell is under each decimal mark that makes it one."""
    if cell.isdecimal():
        return {".": cell, ",": cell}
    ways = {}
    for mark, other in ".,", ",.":
        whole = rf"\d*|[1-9]\d{{0,2}}([{other} '’_])\d{{3}}(?:\1\d{{3}})*"
        if re.fullmatch(rf"[-+]?(?:{whole})(?:[{mark}]\d*)?(?:[eE][-+]?\d{{1,3}})?", cell):
            ways[mark] = re.sub(f"[{other} '’_]", "", cell).replace(mark, ".")
    return ways


def column_values(cells: Sequence[str]) -> list[float]:
    """Read a column, with minus infinity for no number."""
    # A mark is decimal if it anywhere fails to group thousands.
    text = "\n".join(cells)
    decimal = re.search(r"([.,])(?:\d{1,2}|\d{4,})(?![\d.,])|(?<![\d.,])0([.,])\d", text)
    mark = (decimal[1] or decimal[2]) if decimal else ""
    plainly = str.maketrans(dict.fromkeys(".,'’ %)", "") | ({mark: "."} if mark else {}))
    values = []
    for cell in cells:
        try:
            values.append(float(cell.translate(plainly)) if is_figure(cell) else -math.inf)
        except ValueError:
            values.append(-math.inf)  # a date, say
    return values
