"""From a table to labelled edges: a key for each node, and a label for each row.

Certificates hold a hash of the labels, so their spelling must never change.
"""

import csv
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, count
from typing import Any, ClassVar, Self

import numpy as np

from kaladont.arrays import Ints, Mask, run_starts
from kaladont.errors import InputError
from kaladont.graph.edges import Column, Edges, Groups, Origin, named_groups
from kaladont.graph.weights import Weights
from kaladont.inputs.columns import unused_numbers, with_group_column, with_weight_column
from kaladont.inputs.table import ENDS, Table
from kaladont.spreadsheet import quoted
from kaladont.tables.cells import NUMBER, cell_text, visible
from kaladont.wording import did_you_mean, option

_DIRECTED = "directed unless you give "
_BLOCK = 1 << 14  # labels encoded at a time
_NO_VALUE = r"\0(NA|NaN|nan|NULL|null|None|<NA>|#?[Nn]/[Aa]|#[A-Z/0]+[!?]|[-?])\0"


@dataclass(frozen=True, eq=False, repr=False)
class LabelledEdges(Edges):
    """A table's rows, sorted by their labels. `EdgeList` adds the chains that run along them."""

    table: Table
    sorted_labels: list[str]
    rows: Ints  # the table's rows, edge by edge
    copies: Ints
    keys: tuple[str, ...]
    key_of: Mapping[Hashable, str]  # for each node object, in the order of `keys`
    prefix: Ints
    suffix: Ints
    origin: Origin
    weights: Weights | None
    groups: Groups | None

    noun: ClassVar = "edge"
    node_noun: ClassVar = "node"

    @classmethod
    def of(
        cls,
        table: Table,
        weight: Column | None = None,
        group: Column | None = None,
        known_keys: Mapping[Hashable, str] | None = None,
    ) -> Self:
        """Label the rows of a table, sort them, and gather those that cannot be told apart."""
        if not len(table):
            raise InputError(f"There are no edges in {table.name} ({table.how}).")
        key_of, source, target = _number_nodes(table, known_keys)
        weights = groups = None
        if weight is not None:
            table, weights = with_weight_column(table, weight)
        if group is not None:
            table, group = with_group_column(table, group)

        keys = tuple(key_of.values())
        spelt = np.array(keys, dtype=object)
        labels = _labels([spelt[source].tolist(), spelt[target].tolist(), *table.texts.values()])
        rows = np.array(sorted(range(len(labels)), key=labels.__getitem__), dtype=np.int64)
        in_order = np.array(labels, dtype=object)[rows]
        starts = np.flatnonzero(run_starts(in_order))
        labels, copies = in_order[starts].tolist(), np.diff(starts, append=len(rows))
        first = rows[starts]
        prefix, suffix, weights = source[first], target[first], weights and weights.take(first)
        if group is not None:
            groups = named_groups(([table.texts[group][row]] for row in first.tolist()), group)

        notices = [*_odd_nodes(keys), "" if weights else unused_numbers(table, group)]
        if table.undirected is None and "osmid" not in table.columns:
            notices.insert(0, _DIRECTED + option("undirected", True))
        isolated = [] if known_keys else [str(node) for node in table.nodes if node not in key_of]
        dropped = {**table.dropped, "without an edge": isolated}
        dropped = {why: lost for why, lost in dropped.items() if lost}
        origin = Origin(table.name, "; ".join(filter(None, [table.how, *notices])), dropped)
        return cls(
            table, labels, rows, copies, keys, key_of, prefix, suffix, origin, weights, groups
        )

    @property
    def undirected(self) -> bool:
        return bool(self.table.undirected)

    @property
    def headings(self) -> tuple[str, ...]:
        """The names of the cells in a label."""
        return (*ENDS, *self.table.columns)

    @cached_property
    def first_row(self) -> Ints:
        """Where each edge begins in `rows`."""
        return np.cumsum(self.copies) - self.copies

    @cached_property
    def row_of_edge(self) -> Ints:
        """The table's row for each edge's first copy."""
        return self.rows[self.first_row]

    def cells(self, heading: str) -> list[str]:
        """Return each edge's text in one of the other columns."""
        texts = self.table.texts[heading]
        return [texts[row] for row in self.row_of_edge.tolist()]

    def numbers(self, name: str) -> Weights:
        return with_weight_column(self.table, name)[1].take(self.row_of_edge)

    def attributes(self, edge: int) -> dict[str, Any]:
        return self.table.attributes(int(self.row_of_edge[edge]))

    # Nodes.

    @cached_property
    def _objects(self) -> tuple[Hashable, ...]:
        return tuple(self.key_of)

    @cached_property
    def _other_names(self) -> dict[str, str]:
        """The keys of nodes by their labels, or by their ids where the labels are the keys."""
        ids = {node: cell_text(said.get("id")) for node, said in self.table.nodes.items()}
        names = chain(ids.items(), self.table.labels.items())
        return {name: self.key_of[node] for node, name in names if name and node in self.key_of}

    def node_object(self, node: int) -> Any:
        return self.table.shown(self._objects[node])

    def node_attributes(self, node: int) -> Mapping[str, Any]:
        """Return what the source says about a node, such as its coordinates."""
        return self.table.nodes.get(self._objects[node], {})

    def find_key(self, typed: Any) -> str | None:
        """Return the key of a node, given the node itself, its key or its label."""
        try:
            return self.key_of[typed]
        except (KeyError, TypeError):
            text = cell_text(typed)
        for key in (text, *(unicodedata.normalize(form, text) for form in ("NFC", "NFD"))):
            if _position(self.keys, key) is not None:
                return key
        return self._other_names.get(text)

    def key(self, typed: Any, *, as_suffix: bool = False) -> str:
        if key := self.find_key(typed):
            return key
        text, names = str(typed), [*self.keys, *self._other_names]
        alike = [name for name in names if name.casefold().startswith(text.casefold())]
        hint = f" Did you mean {alike[0]!r}?" if alike else did_you_mean(text, names)
        raise InputError(f"No edge of {self.origin.name} begins or ends at {typed!r}.{hint}")

    # Labels.

    def labels(self, which: Ints | Mask | slice) -> list[str]:
        if isinstance(which, slice):
            return self.sorted_labels[which]
        chosen = np.flatnonzero(which) if which.dtype == bool else which
        return [self.sorted_labels[edge] for edge in chosen.tolist()]

    def label_text(self) -> Iterator[bytes]:
        for at in range(0, len(self.sorted_labels), _BLOCK):
            yield ("\n".join(self.sorted_labels[at : at + _BLOCK]) + "\n").encode()

    def find(self, label: str) -> int | None:
        return _position(self.sorted_labels, label)

    def copies_of(self, labels: Sequence[str]) -> dict[str, int]:
        found = ((label, self.find(label)) for label in set(labels))
        return {label: int(self.copies[edge]) for label, edge in found if edge is not None}

    def keys_of(self, label: str) -> Sequence[str]:
        return (next(csv.reader([label])) if '"' in label else label.split(","))[:2]

    def claimed_rules(self) -> None:
        return None

    # Changed copies.

    def with_table(
        self, table: Table, weight: Column | None = None, group: Column | None = None
    ) -> Self:
        """Return the edges of a changed table, with the same keys, weights and groups."""
        if weight is None and self.weights:
            weight = self.weights.name
        if group is None and self.groups:
            group = self.groups.name
        return self.of(table, weight, group, self.key_of)

    def with_weights(self, weight: Column) -> Self:
        return self.with_table(self.table, weight=weight)

    def with_groups(self, group: Column) -> Self:
        return self.with_table(self.table, group=group)

    def with_numbers(self, names: Sequence[str]) -> Self:
        table = self.table
        for name in names:
            table = with_weight_column(table, name)[0]
        edges = self if table.columns is self.table.columns else self.with_table(table)
        return replace(edges, origin=edges.origin.without("the numbers in")) if names else self

    def with_direction(self, *, undirected: bool) -> Self:
        """Return the same edges with a direction that is given, and so needs no notice."""
        if undirected == self.table.undirected:
            return self
        table = replace(self.table, undirected=undirected)
        return replace(self, table=table, origin=self.origin.without(_DIRECTED))


def _position(ordered: Sequence[str], text: str) -> int | None:
    at = bisect_left(ordered, text)
    return at if at < len(ordered) and ordered[at] == text else None


def label_of(cells: Iterable[str]) -> str:
    """Return the label of an edge, from its two keys and its other cells.

    >>> print(label_of(["a", "Rijeka, port", '5" nail']))
    a,"Rijeka, port","5"" nail"
    """
    return ",".join(map(quoted, cells))


def _labels(columns: Iterable[Sequence[str]]) -> list[str]:
    """Return `label_of` each row of some columns."""
    safe = (c if (text := "".join(c)) == quoted(text) else map(quoted, c) for c in columns)
    return list(map(",".join, zip(*safe, strict=True)))


def _number_nodes(
    table: Table, known: Mapping[Hashable, str] | None = None
) -> tuple[dict[Hashable, str], Ints, Ints]:
    """Give each node a key of its own, or the `known` one, and number the nodes in that order.

    Return the keys, and the numbers of each row's source and target.

    >>> _number_nodes(Table("pairs", "", [1, "1"], [(0, 1), "a "]))[0]
    {'a ': "'a '", (0, 1): '(0, 1)', '1': '1', 1: '1 (int)'}
    """
    arrival: dict[Any, int] = defaultdict(count().__next__)
    try:
        ends = np.fromiter(map(arrival.__getitem__, chain(table.source, table.target)), np.int64)
    except TypeError:
        raise next(_faulty_ends(table)) from None
    nodes = list(arrival)
    if "" in arrival if table.is_text else any(map(_fault, nodes)):
        raise next(_faulty_ends(table))
    keys = nodes if table.is_text else list(map((known or _keys_of(nodes)).__getitem__, nodes))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    source, target = np.argsort(order)[ends].reshape(2, -1)
    return {nodes[at]: keys[at] for at in order}, source, target


def _faulty_ends(table: Table) -> Iterator[InputError]:
    for row, ends in enumerate(zip(table.source, table.target, strict=True)):
        for side, node in zip(ENDS, ends, strict=True):
            if fault := _fault((node or None) if table.is_text else node):
                yield InputError(f"{table.place(row)}: the {side} is {fault}")


def _fault(node: object) -> str:
    """Say why a value cannot be a node, if it cannot."""
    try:
        hash(node)
    except TypeError:
        return "not hashable. Use a tuple."
    with suppress(TypeError):  # from pandas' NA
        if node is not None and node == node:  # NaN is not even itself
            return ""
    return "missing. Give both ends."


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


def _spelling(node: Hashable) -> str:
    if isinstance(node, frozenset):  # whose own order changes from run to run
        return "{" + ", ".join(sorted(map(_spelling, node))) + "}"
    if isinstance(node, str):
        return repr(str(node))
    return cell_text(str(node)) or cell_text(repr(node)) or type(node).__name__


def _odd_nodes(keys: Sequence[str]) -> Iterator[str]:
    """Point out a node that may be a missing value, and two that may be one, typed in two ways.

    >>> list(_odd_nodes(["#N/A", "7", "7.0"]))
    ["'#N/A' is read as a node", "'7' and '7.0' are different nodes"]
    """
    text = "\0".join(["", *keys, ""])
    if blank := re.search(_NO_VALUE, text):
        yield f"{blank[1]!r} is read as a node"
    one_case = text in (text.lower(), text.upper())
    if text.isascii() and one_case and not any(sign in text for sign in ("  ", ".", "'", "\x000")):
        return
    seen: dict[object, str] = {}
    for key in keys:
        words = unicodedata.normalize("NFKC", visible(key)).casefold().split()
        look = " ".join(words).strip("' ").rstrip(".")
        first = seen.setdefault(Decimal(look) if NUMBER.fullmatch(look) else look, key)
        if first != key:
            shown = repr if first.casefold() == key.casefold() else ascii
            yield f"{shown(first)} and {shown(key)} are different nodes"
            return
