"""Keys for nodes of any type."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from kaladont.arrays import Ints
from kaladont.errors import InputError
from kaladont.inputs.cells import NUMBER, cell_text
from kaladont.inputs.table import Table
from kaladont.words.cleaning import visible

_NO_VALUE = r"\0(NA|NaN|nan|NULL|null|None|<NA>|#?[Nn]/[Aa]|#[A-Z/0]+[!?]|[-?])\0"


class Nodes(NamedTuple):
    key_of: dict[Hashable, str]  # in the order of the keys
    source: Ints  # each row's ends, as positions in that order
    target: Ints


def number_nodes(table: Table, known: Mapping[Hashable, str] | None = None) -> Nodes:
    """Give each node a key of its own, or the `known` one, and number the nodes in that order.

    >>> number_nodes(Table("pairs", "", [1, "1"], [(0, 1), "a "])).key_of
    {'a ': "'a '", (0, 1): '(0, 1)', '1': '1', 1: '1 (int)'}
    """
    arrival: dict[Any, int] = defaultdict(count().__next__)
    try:
        ends = np.fromiter(map(arrival.__getitem__, chain(table.source, table.target)), np.int64)
    except TypeError:
        raise _not_a_node(table) from None
    nodes = list(arrival)
    if "" in arrival if table.is_text else not all(map(_is_node, nodes)):
        raise _not_a_node(table)
    keys = nodes if table.is_text else list(map((known or _keys_of(nodes)).__getitem__, nodes))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    source, target = np.argsort(order)[ends].reshape(2, -1)
    return Nodes({nodes[at]: keys[at] for at in order}, source, target)


def _keys_of(nodes: Sequence[Hashable]) -> dict[Hashable, str]:
    """Trimmed text is its own key. Any other node is spelt out, with its type if need be."""
    key_of: dict[Hashable, str] = {
        node: str(node) for node in nodes if isinstance(node, str) and cell_text(node) == node != ""
    }
    taken = set(key_of.values())
    others = {node: _spelling(node) for node in nodes if node not in key_of}
    for node, key in sorted(others.items(), key=lambda pair: (type(pair[0]).__name__, pair[1])):
        while key in taken:
            key += f" ({type(node).__name__})"
        taken.add(key)
        key_of[node] = key
    return key_of


def odd_nodes(keys: Sequence[str]) -> list[str]:
    """Point out a node that may be a missing value, and two that may be one, typed in two ways.

    >>> odd_nodes(["#N/A", "7", "7.0"])
    ["'#N/A' is read as a node", "'7' and '7.0' are different nodes"]
    """
    text = "\0".join(["", *keys, ""])
    blank = re.search(_NO_VALUE, text)
    notices = [f"{blank[1]!r} is read as a node"] if blank else []
    one_case = text in (text.lower(), text.upper())
    if text.isascii() and one_case and not any(sign in text for sign in ("  ", ".", "'", "\x000")):
        return notices
    seen: dict[object, str] = {}
    for key in keys:
        first = seen.setdefault(_look(key), key)
        if first != key:
            shown = repr if first.casefold() == key.casefold() else ascii
            return [*notices, f"{shown(first)} and {shown(key)} are different nodes"]
    return notices


def _look(key: str) -> object:
    look = (
        " ".join(unicodedata.normalize("NFKC", visible(key)).casefold().split())
        .strip("' ")
        .rstrip(".")
    )
    return Decimal(look) if NUMBER.fullmatch(look) else look


def _spelling(node: Hashable) -> str:
    if isinstance(node, frozenset):  # whose own order changes from run to run
        return "{" + ", ".join(sorted(map(_spelling, node))) + "}"
    if isinstance(node, str):
        return repr(str(node))
    return cell_text(str(node)) or cell_text(repr(node)) or type(node).__name__


def _is_node(node: object) -> bool:
    try:
        hash(node)
        return node is not None and bool(node == node)  # NaN is not even itself
    except TypeError:
        return False


def _not_a_node(table: Table) -> InputError:
    for row, ends in enumerate(zip(table.source, table.target, strict=True)):
        for side, node in zip(("source", "target"), ends, strict=True):
            if not isinstance(node, Hashable) or (isinstance(node, tuple) and not _is_node(node)):
                return InputError(f"{table.place(row)}: the {side} is not hashable. Use a tuple.")
            if not _is_node(node) or (table.is_text and node == ""):
                return InputError(f"{table.place(row)}: the {side} is missing. Give both ends.")
    raise AssertionError("every end is a node")
