"""Keys for nodes of any type."""

import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from operator import itemgetter

from kaladont.errors import InputError
from kaladont.inputs.cells import cell_text
from kaladont.inputs.table import Table
from kaladont.words.cleaning import visible


def name_nodes(table: Table, known: Mapping[Hashable, str] | None = None) -> dict[Hashable, str]:
    """Give each node a key of its own, or the `known` one, and return them in the keys' order.

    >>> name_nodes(Table("pairs", "", [1, "1"], [(0, 1), "a "]))
    {'a ': "'a '", (0, 1): '(0, 1)', '1': '1', 1: '1 (int)'}
    """
    try:
        nodes = {*table.source, *table.target}
    except TypeError:
        raise _not_a_node(table) from None
    if known is not None:
        return {node: key for node, key in known.items() if node in nodes}
    if table.is_text:
        if "" in nodes:
            raise _not_a_node(table)
        return {node: node for node in sorted(nodes)}  # type: ignore[type-var,misc]
    if not all(map(_is_node, nodes)):
        raise _not_a_node(table)

    keys = {node: node for node in nodes if isinstance(node, str) and cell_text(node) == node != ""}
    key_of: dict[Hashable, str] = {node: str(key) for node, key in keys.items()}
    taken = set(keys)
    for node in sorted(nodes - taken, key=lambda node: (type(node).__name__, _spelling(node))):
        key = _spelling(node)
        while key in taken:
            key += f" ({type(node).__name__})"
        taken.add(key)
        key_of[node] = key
    return dict(sorted(key_of.items(), key=itemgetter(1)))


def look_alikes(keys: Sequence[str]) -> str | None:
    """Point out two nodes that may be one node, typed in two ways."""
    text = "\0".join(keys)
    one_case = text in (text.lower(), text.upper())
    if text.isascii() and one_case and "  " not in text and ".0" not in text:
        return None
    seen: dict[str, str] = {}
    for key in keys:
        look = " ".join(unicodedata.normalize("NFC", visible(key)).casefold().split())
        look = look.removesuffix(".0")
        if seen.setdefault(look, key) != key:
            shown = repr if seen[look].casefold() == key.casefold() else ascii
            return f"{shown(seen[look])} and {shown(key)} are different nodes"
    return None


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
