"""The columns of a table that have a job: its weights and its groups."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from kaladont.arrays import Mask
from kaladont.errors import InputError
from kaladont.graph.edges import Column
from kaladont.graph.weights import Weights, exact_weights
from kaladont.inputs.table import ENDS, Table, unused_name
from kaladont.tables.cells import cell_text, read_decimals
from kaladont.tables.files import excerpt, listing
from kaladont.tables.headings import column_number
from kaladont.wording import did_you_mean, option

_PLAIN = re.compile(r"(?!-[0.]*$)-?[0-9]+(?:\.[0-9]+)?")
_TRUTH = {
    **dict.fromkeys(["1", "true", "t", "yes", "y", "x", "required"], True),
    **dict.fromkeys(["0", "false", "f", "no", "n", "", "optional"], False),
}
_SAMPLE = 100  # cells by which a column is judged to hold numbers


def with_weight_column(table: Table, weight: Column) -> tuple[Table, Weights]:
    """Return the table with its weights as plain decimals in a column, and each row's weight."""
    name, values = _column(table, weight, "weight")
    texts: Sequence[str] = values
    if not (table.is_text and name in table.columns):
        texts = list(map(_shown, values))
    times = Counter(texts)  # in the order of the rows, so the first fault is the one named
    distinct = list(times)

    def place(at: int) -> str:
        return table.place(texts.index(distinct[at]))

    pointed, notice = distinct, ""
    is_plain = all(map(_PLAIN.fullmatch, distinct))
    if not is_plain or (table.delimiter not in ("", ",") and name not in table.respelt):
        pointed, notice = read_decimals(distinct, place, table.delimiter)
    weights = exact_weights(pointed, name, place, np.array(list(times.values())))
    plain = [
        x if _PLAIN.fullmatch(x) else cell_text(Decimal(x) or abs(Decimal(x))) for x in pointed
    ]
    if odd := [at for at, text in enumerate(plain) if not _PLAIN.fullmatch(text)]:
        raise InputError(f"{place(odd[0])}: the weight {distinct[odd[0]]} is too fine. Round it.")
    if plain != distinct:
        respelt = {text: new for text, new in zip(distinct, plain, strict=True) if new != text}
        values = [respelt.get(text, value) for text, value in zip(texts, values, strict=True)]
    if values is not table.columns.get(name):
        table = table.with_column(name, values)
    number = {text: at for at, text in enumerate(distinct)}
    of_row = np.fromiter(map(number.__getitem__, texts), np.int64, len(texts))
    table = replace(table, how=table.how + notice, respelt=(*table.respelt, name))
    return table, weights.take(of_row)


def with_group_column(table: Table, group: Column) -> tuple[Table, str]:
    """Return the table with its groups in a column, and that column's heading."""
    name, values = _column(table, group, "group")
    if table.is_text and name in table.columns:
        return table, name
    names = list(values)
    # Among numbers, `nan` is no group, although among names it may be one.
    is_text = any(isinstance(value, str) and not _is_missing(value) for value in values)
    for row, value in enumerate(values):
        if isinstance(value, list | set | frozenset | Mapping):
            raise InputError(f"{table.place(row)}: an edge has one group at most, not {value!r}.")
        if _is_missing(value):
            names[row] = value if is_text else None
        elif not cell_text(value):
            names[row] = str(value)
    return table.with_column(name, names), name


def marked_rows(table: Table, column: Column, use: str) -> Mask:
    """Read a column of yes and no. An empty cell is no."""
    texts = list(map(_shown, _column(table, column, use)[1]))
    meaning = {
        text: _TRUTH.get(re.sub(r"[.,]0+$", "", text.lower())) for text in dict.fromkeys(texts)
    }
    for text in (text for text, truth in meaning.items() if truth is None):
        raise InputError(
            f"{table.place(texts.index(text))}: {excerpt(text)} is neither yes nor no. "
            f"For {option(use)}, write 1 or 0."
        )
    return np.array([meaning[text] for text in texts], dtype=bool)


def unused_numbers(table: Table, group: str | None) -> str | None:
    """Point out the columns of numbers, for a table that is read without weights."""
    names = []
    for name, texts in table.texts.items():
        sample = [text for text in texts[:_SAMPLE] if text]
        numbers = sum(bool(re.fullmatch(r"[-+]?[.,]?\d[\d.,' eE+-]*", text)) for text in sample)
        if 2 * numbers > len(sample) and name not in (group, table.key_column, "id"):
            names.append(name)
    return f"the numbers in {listing(names)} count only under {option('weight')}" if names else None


def _find_column(table: Table, wanted: object) -> str:
    """Return the heading of the column that an option names, by heading or by number from 1."""
    if wanted in ENDS and f"{wanted}_2" in table.columns:  # an attribute that an end displaced
        return f"{wanted}_2"
    headings = list(dict.fromkeys([*(table.order or ENDS), *table.columns]))
    at = column_number(headings, wanted)
    if at is None:
        hint = did_you_mean(str(wanted), table.columns)
        raise InputError(
            f"{table.name} has no column {wanted!r}. It has {listing(headings)}.{hint}"
        )
    return headings[at]


def _column(table: Table, column: Column, use: str) -> tuple[str, Sequence[Any]]:
    """Return a heading, which is new unless the values are those of one of `table.columns`."""
    fresh = unused_name(use, table.columns)
    if isinstance(column, str | int) and not isinstance(column, bool):
        name = _find_column(table, column)
        if name in ENDS:
            return fresh, getattr(table, name)
        return name, table.columns[name]
    if isinstance(column, Mapping):
        values = [_looked_up(table, row, column) for row in range(len(table))]
        if all(value is None for value in values):
            raise InputError(
                f"The mapping for the {use} has no edge as a key, such as {table.edge(0)[:2]}."
            )
        return fresh, values
    if not callable(column):
        raise InputError(
            f"{option(use)} takes a column's name, a mapping or a function, "
            f"not {type(column).__name__}."
        )
    rows = zip(table.source, table.target, map(table.attributes, range(len(table))), strict=True)
    if _takes(column, 3):
        return fresh, [column(u, v, attributes) for u, v, attributes in rows]
    if _takes(column, 2):
        return fresh, [column(u, v) for u, v, _ in rows]
    return fresh, [column({"source": u, "target": v, **attributes}) for u, v, attributes in rows]


def _takes(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return True


def _looked_up(table: Table, row: int, mapping: Mapping[Any, Any]) -> Any:
    """Return what a mapping holds for an edge: for all of its tuple, or else for its two ends."""
    for turned in (False, True) if table.undirected else (False,):
        edge = table.edge(row, turned=turned)
        for key in (edge, edge[:2]):
            with suppress(TypeError):  # the tuple holds a dict
                if key in mapping:
                    return mapping[key]
    with suppress(KeyError):  # a defaultdict has an answer still
        return mapping[table.source[row], table.target[row]]
    return None


def _shown(value: object) -> str:
    """Return a value's text, or else enough of it for a message to refuse."""
    return cell_text(value) or ("" if _is_missing(value) else repr(value))


def _is_missing(value: object) -> bool:
    return value is None or str(value).strip().lower() in ("", "nan", "<na>", "nat")
