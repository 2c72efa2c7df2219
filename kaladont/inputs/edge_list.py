"""A graph as its source gave it: edges with their attributes, and nodes with their types."""

import csv
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, count
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from kaladont.arrays import Ints, Mask, ranges, run_starts, stable_order
from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.graph.edges import STREET_OPTIONS, Column, Edges, Origin, Steps
from kaladont.graph.groups import Groups, named_groups
from kaladont.graph.question import Question
from kaladont.graph.weights import Weights
from kaladont.inputs import streets
from kaladont.inputs.columns import unused_numbers, with_group_column, with_weight_column
from kaladont.inputs.matching import Matcher
from kaladont.inputs.table import ENDS, Table, unused_name
from kaladont.spreadsheet import format_rows, quoted
from kaladont.tables.cells import NUMBER, cell_text
from kaladont.tables.cleaning import visible
from kaladont.tables.files import open_file, unpacked
from kaladont.wording import did_you_mean, option

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

_DIRECTED = "directed unless you give "
_BLOCK = 1 << 14  # labels encoded at a time
_NO_VALUE = r"\0(NA|NaN|nan|NULL|null|None|<NA>|#?[Nn]/[Aa]|#[A-Z/0]+[!?]|[-?])\0"


@dataclass(frozen=True, eq=False, repr=False)
class EdgeList(Edges):
    """The edges of a graph. Make one with `load`.

    An edge's label is a row of CSV: its two keys, then its other cells. Rows of the source that
    have the same label are the copies of one edge.

    >>> from kaladont import load
    >>> edges = load([("b", "a", 2.5), ("a", "b", 1), ("a", "b", 1)], weight="weight")
    >>> edges.labels(slice(None)), edges.copies.tolist(), edges.weights.scaled.tolist()
    (['a,b,1', 'b,a,2.5'], [2, 1], [10, 25])
    """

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

    def __repr__(self) -> str:
        return f"<EdgeList {self.origin.name}: {len(self):,} edges on {len(self.keys):,} nodes>"

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return map(self.table.edge, self.rows.tolist())

    @property
    def undirected(self) -> bool:
        return self.table.undirected

    @property
    def headings(self) -> tuple[str, ...]:
        """The names of the cells in a label."""
        return (*ENDS, *self.table.columns)

    @cached_property
    def first_row(self) -> Ints:
        """Where each edge begins in `rows`."""
        return np.cumsum(self.copies) - self.copies

    @cached_property
    def _objects(self) -> tuple[Hashable, ...]:
        return tuple(self.key_of)

    def node_object(self, node: int) -> Hashable:
        return self.table.shown(self._objects[node])  # type: ignore[no-any-return]

    def node_attributes(self, node: int) -> Mapping[str, Any]:
        """Return what the source says about a node, such as its coordinates."""
        return self.table.nodes.get(self._objects[node], {})

    def cells(self, heading: str) -> list[str]:
        """Return each edge's text in one of the other columns."""
        texts = self.table.texts[heading]
        return [texts[row] for row in self.rows[self.first_row].tolist()]

    def numbers(self, name: str) -> Weights:
        return with_weight_column(self.table, name)[1].take(self.rows[self.first_row])

    def attributes(self, edge: int) -> dict[str, Any]:
        return self.table.attributes(int(self.rows[self.first_row[edge]]))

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
        at = bisect_left(self.sorted_labels, label)
        return at if self.sorted_labels[at : at + 1] == [label] else None

    def copies_of(self, labels: Sequence[str]) -> dict[str, int]:
        found = ((label, self.find(label)) for label in set(labels))
        return {label: int(self.copies[edge]) for label, edge in found if edge is not None}

    def keys_of(self, label: str) -> Sequence[str]:
        return (next(csv.reader([label])) if '"' in label else label.split(","))[:2]

    def claimed_rules(self) -> None:
        return None

    # What users type.

    def find_key(self, typed: Any) -> str | None:
        """Return the key of a node, given the node itself, its key or its label."""
        try:
            return self.key_of[typed]
        except (KeyError, TypeError):
            text = cell_text(typed)
        for key in (text, *(unicodedata.normalize(form, text) for form in ("NFC", "NFD"))):
            at = bisect_left(self.keys, key)
            if self.keys[at : at + 1] == (key,):
                return key
        return self._other_names.get(text)

    @cached_property
    def _other_names(self) -> dict[str, str]:
        """The keys of nodes by their labels, or by their ids where the labels are the keys."""
        ids = {node: cell_text(said.get("id")) for node, said in self.table.nodes.items()}
        names = chain(ids.items(), self.table.labels.items())
        return {name: self.key_of[node] for node, name in names if name and node in self.key_of}

    def key(self, typed: Any, *, as_suffix: bool = False) -> str:
        key = self.find_key(typed)
        if key is None:
            text, names = str(typed), [*self.keys, *self._other_names]
            alike = [key for key in names if key.casefold().startswith(text.casefold())]
            hint = f" Did you mean {alike[0]!r}?" if alike else did_you_mean(text, names)
            raise InputError(f"No edge of {self.origin.name} begins or ends at {typed!r}.{hint}")
        return key

    def position(self, typed: Any) -> int:
        edge = self.find(typed) if isinstance(typed, str) else None
        return Matcher(self, self.undirected).position(typed) if edge is None else edge

    def chain_labels(
        self, chain: Iterable[Any], *, undirected: bool = False, question: Question | None = None
    ) -> list[str]:
        return Matcher(self, undirected or self.undirected, question).labels(chain, "the chain")

    def read_chain(
        self, path: StrPath, *, undirected: bool = False, question: Question | None = None
    ) -> list[str]:
        text = unpacked(open_file(path)).text
        return Matcher(self, undirected or self.undirected, question).labels(text, str(path))

    # What users are given.

    def chain(self, steps: Steps) -> tuple[tuple[Any, ...], ...]:
        edges = (self.table.edge(row, turned=turned) for row, turned in self._walk(steps))
        return tuple((self.table.shown(u), self.table.shown(v), *rest) for u, v, *rest in edges)

    def to_frame(self, steps: Steps) -> "pd.DataFrame":
        import pandas as pd

        table, walk, chain = self.table, self._walk(steps), self.chain(steps)
        columns = {end: [edge[side] for edge in chain] for side, end in enumerate(ENDS)}
        others = dict(table.values)
        if table.indexed and table.places is not None:
            others[unused_name("row", others)] = table.places
        columns |= {name: [cells[row] for row, _ in walk] for name, cells in others.items()}
        for end in ENDS:  # pandas would make floats of whole numbers that stand beside some
            if len(set(map(type, columns[end]))) > 1:
                columns[end] = np.fromiter(columns[end], object)  # type: ignore[assignment]
        return pd.DataFrame(columns, pd.RangeIndex(1, len(walk) + 1, name="step"))

    def to_networkx(self, steps: Steps) -> "nx.MultiDiGraph":
        import networkx as nx

        table, graph = self.table, nx.MultiDiGraph()
        number = unused_name("step", table.columns)
        for step, (row, turned) in enumerate(self._walk(steps), 1):
            tail, head = table.edge(row, turned=turned)[:2]
            key = table.columns[table.key_column][row] if table.key_column else None
            if key is not None and graph.has_edge(tail, head, key):  # a route may repeat an edge
                key = (key, step)
            key = graph.add_edge(tail, head, key)
            graph.edges[tail, head, key].update(table.attributes(row) | {number: step})
        graph.add_nodes_from((node, table.nodes.get(node, {})) for node in list(graph))
        return nx.relabel_nodes(graph, table.shown) if table.shows_labels else graph

    def step_cells(self, steps: Steps, *, by_keys: bool = False) -> Iterator[tuple[str, ...]]:
        """Return the cells of each step under `headings`, turned the way it is walked.

        Nodes are named as results show them, or else `by_keys`, as the checker knows them.
        """
        names = self.keys
        if self.table.shows_labels and not by_keys:
            names = tuple(map(self.table.shown, self._objects))
        prefix, suffix = self.prefix[steps.edge], self.suffix[steps.edge]
        ends = np.where(steps.turned, suffix, prefix), np.where(steps.turned, prefix, suffix)
        rows = self.rows[self.first_row[steps.edge]].tolist()
        return zip(
            *([names[node] for node in side.tolist()] for side in ends),
            *([texts[row] for row in rows] for texts in self.table.texts.values()),
            strict=True,
        )

    def format_chain(self, steps: Steps) -> str:
        return format_rows([self.headings, *self.step_cells(steps, by_keys=True)])

    def format_list(self) -> str:
        """Return all edges as plain CSV, which `load` and the stand-alone checker both read."""
        every = np.repeat(np.arange(len(self.copies)), self.copies)
        return self.format_chain(Steps(every, every < 0))

    def _walk(self, steps: Steps) -> list[tuple[int, bool]]:
        """Return each step's row of the table and direction. An edge's copies take turns."""
        order = stable_order(steps.edge)
        starts = np.flatnonzero(run_starts(steps.edge[order]))
        earlier = np.empty_like(order)
        earlier[order] = ranges(np.zeros_like(starts), np.diff(starts, append=len(order)))
        rows = self.rows[self.first_row[steps.edge] + earlier % self.copies[steps.edge]]
        return list(zip(rows.tolist(), steps.turned.tolist(), strict=True))

    # Changed copies.

    def with_copies(self, copies: Ints) -> "EdgeList":
        edge = np.repeat(np.arange(len(copies)), copies)
        rows = [row for row, _ in self._walk(Steps(edge, edge < 0))]
        return self.with_table(self.table.take(rows))

    def with_weights(self, weight: Column) -> "EdgeList":
        return self.with_table(self.table, weight=weight)

    def with_groups(self, group: Column) -> "EdgeList":
        return self.with_table(self.table, group=group)

    def with_numbers(self, names: Sequence[str]) -> "EdgeList":
        table = self.table
        for name in names:
            table = with_weight_column(table, name)[0]
        edges = self if table.columns is self.table.columns else self.with_table(table)
        return replace(edges, origin=edges.origin.without("the numbers in")) if names else self

    def arranged_for(self, question: Question) -> tuple["EdgeList", Question]:
        edges = self.with_numbers(self.limited_columns(question))
        if question.undirected or question.one_way is not None:
            edges = edges.with_direction_given()
        if "osmid" in self.table.columns or question.options().keys() & STREET_OPTIONS:
            return streets.arranged(edges, question)
        return edges, question

    def with_direction_given(self) -> "EdgeList":
        """Return the edges without the notice that their direction is a guess."""
        if self.table.states_direction:
            return self
        table = replace(self.table, states_direction=True)
        return replace(self, table=table, origin=self.origin.without(_DIRECTED))

    def with_table(
        self, table: Table, weight: Column | None = None, group: Column | None = None
    ) -> "EdgeList":
        """Return the edges of a changed table, with the same keys, weights and groups."""
        if weight is None and self.weights:
            weight = self.weights.name
        if group is None and self.groups:
            group = self.groups.name
        return edge_list(table, weight, group, self.key_of)


def edge_list(
    table: Table,
    weight: Column | None = None,
    group: Column | None = None,
    known_keys: Mapping[Hashable, str] | None = None,
) -> EdgeList:
    """Label the rows of a table, sort them, and gather those that cannot be told apart."""
    if not len(table):
        raise InputError(f"There are no edges in {table.name}. Give at least one.")
    key_of, *ends = _number_nodes(table, known_keys)
    weights = group_name = None
    if weight is not None:
        table, weights = with_weight_column(table, weight)
    if group is not None:
        table, group_name = with_group_column(table, group)

    keys = tuple(key_of.values())
    spelt = np.array(keys, dtype=object)
    labels = _labels_of([*(spelt[side].tolist() for side in ends), *table.texts.values()])
    rows = np.array(sorted(range(len(labels)), key=labels.__getitem__), dtype=np.int64)
    in_order = np.array(labels, dtype=object)[rows]
    starts = np.flatnonzero(run_starts(in_order))
    one = rows[starts]

    groups = None
    if group_name is not None:
        names = table.texts[group_name]
        groups = named_groups(([names[row]] for row in one.tolist()), group_name)
    notices = [*_odd_nodes(keys), None if weights else unused_numbers(table, group_name)]
    if not (table.states_direction or table.undirected or "osmid" in table.columns):
        notices.insert(0, _DIRECTED + option("undirected", True))
    isolated = [str(node) for node in table.nodes if node not in key_of]
    dropped = {**table.dropped, "without an edge": [] if known_keys else isolated}
    origin = Origin(
        table.name,
        "; ".join(filter(None, [table.how, *notices])),
        {why: lost for why, lost in dropped.items() if lost},
    )
    return EdgeList(
        table,
        in_order[starts].tolist(),
        rows,
        np.diff(starts, append=len(rows)),
        keys,
        key_of,
        ends[0][one],
        ends[1][one],
        origin,
        weights and weights.take(one),
        groups,
    )


def _labels_of(columns: Iterable[Sequence[str]]) -> list[str]:
    """Return `label_of` each row of some columns."""
    safe = (c if (text := "".join(c)) == quoted(text) else map(quoted, c) for c in columns)
    return list(map(",".join, zip(*safe, strict=True)))


# Keys for nodes of any type.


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
        raise _not_a_node(table) from None
    nodes = list(arrival)
    if "" in arrival if table.is_text else not all(map(_is_node, nodes)):
        raise _not_a_node(table)
    keys = nodes if table.is_text else list(map((known or _keys_of(nodes)).__getitem__, nodes))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    source, target = np.argsort(order)[ends].reshape(2, -1)
    return {nodes[at]: keys[at] for at in order}, source, target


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


def _odd_nodes(keys: Sequence[str]) -> list[str]:
    """Point out a node that may be a missing value, and two that may be one, typed in two ways.

    >>> _odd_nodes(["#N/A", "7", "7.0"])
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
    words = unicodedata.normalize("NFKC", visible(key)).casefold().split()
    look = " ".join(words).strip("' ").rstrip(".")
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
