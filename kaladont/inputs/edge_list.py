"""A graph as users meet it: the chains that they are given, and the ones that they write."""

import csv
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kaladont.arrays import Ints, stable_order
from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.graph.edges import Steps
from kaladont.graph.question import Question
from kaladont.inputs import streets
from kaladont.inputs.edge_rows import Header, find_header
from kaladont.inputs.labelling import LabelledEdges, label_of
from kaladont.inputs.table import ENDS, unused_name
from kaladont.spreadsheet import format_rows
from kaladont.tables.cells import NUMBER, cell_text
from kaladont.tables.files import open_file, unpacked
from kaladont.tables.rows import split_text, uncommented

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

_ARROW = r"-+>|=>|[→⇒⟶]|--| - "
_NODES_HEADING = r"(?i)\A\s*(?:nodes?|vertex|vertices|path|tour|cycle|route)\s*[:=\n]"
_CHOICES = 5  # parallel edges shown in a message


class _Step(NamedTuple):
    """An edge as a user gave it: its ends, and the text of as many other cells as were given."""

    tail: Any
    head: Any
    cells: Mapping[str, str]

    def __str__(self) -> str:
        return label_of([str(self.tail), str(self.head), *self.cells.values()])


class EdgeList(LabelledEdges):
    """The edges of a graph. Make one with `load`.

    An edge's label is a row of CSV: its two keys, then its other cells. Rows of the source that
    have the same label are the copies of one edge.

    >>> from kaladont import load
    >>> edges = load([("b", "a", 2.5), ("a", "b", 1), ("a", "b", 1)], weight="weight")
    >>> edges.labels(slice(None)), edges.copies.tolist(), edges.weights.scaled.tolist()
    (['a,b,1', 'b,a,2.5'], [2, 1], [10, 25])
    """

    def __repr__(self) -> str:
        return f"<EdgeList {self.origin.name}: {len(self):,} edges on {len(self.keys):,} nodes>"

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return map(self.table.edge, self.rows.tolist())

    def arranged_for(self, question: Question) -> tuple["EdgeList", Question]:
        return streets.arranged(self.with_numbers(self.limited_columns(question)), question)

    def with_copies(self, copies: Ints) -> "EdgeList":
        return self.with_table(self.table.take([row for row, _ in self._walk(_each(copies))]))

    # Chains that users are given.

    def chain(self, steps: Steps) -> tuple[tuple[Any, ...], ...]:
        edges = (self.table.edge(row, turned=turned) for row, turned in self._walk(steps))
        return tuple((self.table.shown(u), self.table.shown(v), *rest) for u, v, *rest in edges)

    def to_frame(self, steps: Steps) -> "pd.DataFrame":
        import pandas as pd

        columns: dict[str, Any] = {}
        for end, nodes in zip(ENDS, self.stops(steps), strict=True):
            columns[end] = list(map(self.node_object, nodes.tolist()))
            if len(set(map(type, columns[end]))) > 1:  # pandas would make floats of whole numbers
                columns[end] = np.fromiter(columns[end], object)
        walk, others = self._walk(steps), dict(self.table.values)
        if self.table.unit == "row" and self.table.places:  # a DataFrame's index
            others[unused_name("row", others)] = self.table.places
        columns |= {name: [cells[row] for row, _ in walk] for name, cells in others.items()}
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
            graph.add_edges_from([(tail, head, key, table.attributes(row) | {number: step})])
        graph.add_nodes_from((node, table.nodes.get(node, {})) for node in list(graph))
        return nx.relabel_nodes(graph, table.shown) if table.shows_labels else graph

    def step_cells(self, steps: Steps, *, by_keys: bool = False) -> Iterator[tuple[str, ...]]:
        """Return the cells of each step under `headings`, turned the way it is walked.

        Nodes are named as results show them, or else `by_keys`, as the checker knows them.
        """
        by_labels = self.table.shows_labels and not by_keys
        name = self.node_object if by_labels else self.keys.__getitem__
        ends = (map(name, nodes.tolist()) for nodes in self.stops(steps))
        rows = self.row_of_edge[steps.edge].tolist()
        others = ([texts[row] for row in rows] for texts in self.table.texts.values())
        return zip(*ends, *others, strict=True)

    def format_chain(self, steps: Steps) -> str:
        return format_rows([self.headings, *self.step_cells(steps, by_keys=True)])

    def format_list(self) -> str:
        """Return all edges as plain CSV, which `load` and the stand-alone checker both read."""
        return self.format_chain(_each(self.copies))

    def _walk(self, steps: Steps) -> list[tuple[int, bool]]:
        """Return each step's row of the table and direction. An edge's copies take turns."""
        order = stable_order(steps.edge)
        in_order, earlier = steps.edge[order], np.empty_like(order)
        earlier[order] = np.arange(len(order)) - np.searchsorted(in_order, in_order)
        rows = self.rows[self.first_row[steps.edge] + earlier % self.copies[steps.edge]]
        return list(zip(rows.tolist(), steps.turned.tolist(), strict=True))

    # Edges and chains that users write.

    def position(self, typed: Any) -> int:
        if isinstance(typed, str) and (edge := self.find(typed)) is not None:
            return edge
        step = self._step(typed)
        if step is None:
            raise InputError(f"{typed!r} names no edge. Give its two ends, such as 'a,b'.")
        tail, head = self.key(step.tail), self.key(step.head)
        found = self._matches(step, self.undirected)
        if len(found) > 1:
            raise self._ambiguous(step, found)
        if not found:
            near = self._between(head, tail, step.cells) or self._between(tail, head, {})
            hint = f" It has {self._choices(near)}." if near else ""
            raise InputError(f"{str(step)!r} is not an edge of {self.origin.name}.{hint}")
        return found[0]

    def read_chain(
        self, path: StrPath, *, undirected: bool = False, question: Question | None = None
    ) -> list[str]:
        text = unpacked(open_file(path)).text
        return self.chain_labels(text, undirected=undirected, question=question, name=str(path))

    def chain_labels(
        self,
        chain: Any,
        *,
        undirected: bool = False,
        question: Question | None = None,
        name: str = "the chain",
    ) -> list[str]:
        undirected = undirected or self.undirected
        if isinstance(chain, str):
            text = chain.removeprefix("\ufeff").replace("\r\n", "\n")
            nodes, steps = self._nodes_in(text, undirected), self._steps_in(text, name)
        elif hasattr(chain, "columns"):
            nodes, steps = [], self._steps_of_frame(chain)
        else:
            items = list(chain)
            is_nodes = items[1:] and self.find_key(items[0])
            nodes = items if is_nodes and not self._is_edge(items[0], undirected) else []
            steps = (self._step(item) or str(item).strip() for item in items)
        if nodes:
            return self._along_nodes(nodes, undirected, question or Question())
        return list(self._along_steps(steps, undirected))

    def _along_steps(self, steps: Iterable[_Step | str], undirected: bool) -> Iterator[str]:
        """Yield the label of each step's edge. An edge and its twin the other way take turns."""
        used: Counter[int] = Counter()
        for step in steps:
            if isinstance(step, str) or not (found := self._matches(step, undirected)):
                yield str(step)
                continue
            if len(found) > 1 and len(set(self.prefix[found])) < len(found):
                raise self._ambiguous(step, found)
            edge = next((edge for edge in found if used[edge] < self.copies[edge]), found[0])
            used[edge] += 1
            yield self.sorted_labels[edge]

    def _along_nodes(self, nodes: Sequence[Any], undirected: bool, question: Question) -> list[str]:
        """Join each node to the next by the best edge that is left."""
        if question.closed and self.find_key(nodes[0]) != self.find_key(nodes[-1]):
            nodes = [*nodes, nodes[0]]  # solvers seldom print a cycle's first node again
        left = self.copies.copy()
        left[list(map(self.position, question.exclude))] = 0
        missing = set(map(self.position, question.require))
        ends = (0, question.first), (len(nodes) - 2, question.last)
        pinned = {at: self.position(edge) for at, edge in ends if edge is not None}
        taken_groups: set[str] = set()

        def merit(edge: int) -> tuple[bool, bool, bool, int]:
            is_new = not self.groups or taken_groups.isdisjoint(self.groups.of_edge[edge])
            weight = int(self.weights.scaled[edge]) if self.weights else 1
            return left[edge] > 0, edge in missing, is_new, weight

        steps = [_Step(tail, head, {}) for tail, head in pairwise(nodes)]
        labels = list(map(str, steps))
        for at in sorted(range(len(steps)), key=lambda at: at not in pinned):
            if found := self._matches(steps[at], undirected):
                edge = pinned[at] if pinned.get(at) in found else max(found, key=merit)
                left[edge] -= 1
                missing.discard(edge)
                taken_groups.update(self.groups.of_edge[edge] if self.groups else ())
                labels[at] = self.sorted_labels[edge]
        return labels

    def _nodes_in(self, text: str, undirected: bool) -> list[str]:
        """Return the nodes of a chain that is written as its nodes, and not as its edges."""
        if "TOUR_SECTION" in text:  # TSPLIB's, which ends at -1 and closes itself
            tour = re.split("-1|EOF", text.partition("TOUR_SECTION")[2])[0].strip(" :").split()
            return tour + tour[:1]
        lines = [line for _, line in uncommented(re.sub(_NODES_HEADING, "", text), ("# ", "% "))]
        if not lines or find_header(lines[0][:1000], None)[0]:
            return []
        if self._is_edge(lines[0], undirected) and (lines[1:] or lines[0].count(",") > 1):
            return []
        for mark in ("\n", _ARROW, "[,;]", r"\s", "-"):
            rows = [list(filter(None, map(self._bare, re.split(mark, line)))) for line in lines]
            nodes = [node for row in rows for node in row]
            if len(nodes) > 1 and 2 * sum(map(bool, map(self.find_key, nodes))) > len(nodes):
                are_pairs = all(len(row) == 2 for row in rows) and nodes[1:-1:2] == nodes[2::2]
                return [nodes[0], *nodes[1::2]] if are_pairs else nodes
        return []

    def _bare(self, cell: str) -> str:
        """Take off the brackets and quotes of a printed list, unless they are part of the node."""
        return cell.strip() if self.find_key(cell) else cell.strip(" \t[](){}\"',")

    def _steps_in(self, text: str, name: str) -> Iterator[_Step | str]:
        """Yield each line's step, or text for a line that holds none."""
        header, delimiter = find_header(text[: 1 << 16], None)
        if not header or header.at > len(text) - len(text.lstrip("\n")):  # a chain has no titles
            header, delimiter = Header(-1, self.headings, (0, 1)), ","
        headings, (tail, head) = header.cells, header.ends
        for at, row in enumerate(split_text(text, delimiter, name).rows):
            cells = tuple(map(str.strip, row))
            if at == header.at:
                headings = cells  # a quoted one may run over lines
            if at == header.at or not any(cells):
                yield ""
            elif len(cells) <= max(tail, head) or any(cells[len(headings) :]):
                yield label_of(cells)
            else:
                headed = enumerate(zip(headings, cells, strict=False))
                others = dict(pair for column, pair in headed if column not in header.ends)
                yield _Step(cells[tail], cells[head], others)

    def _steps_of_frame(self, frame: "pd.DataFrame") -> Iterator[_Step | str]:
        if not set(ENDS) <= set(frame.columns):
            raise InputError("A chain's table needs the columns 'source' and 'target'.")
        given = [heading for heading in self.headings if heading in frame.columns]
        for tail, head, *rest in zip(*(frame[heading].tolist() for heading in given), strict=True):
            yield _Step(tail, head, dict(zip(given[2:], map(cell_text, rest), strict=True)))

    def _step(self, item: Any) -> _Step | None:
        """Read a row of CSV, or a tuple that may end with a dict of attributes."""
        names = self.table.in_tuple or self.headings[2:]
        if isinstance(item, str):
            with suppress(csv.Error):
                row = next(csv.reader([item], skipinitialspace=True))
                item, names = [cell.strip() for cell in row], self.headings[2:]
        if not isinstance(item, tuple | list) or len(item) < 2:
            return None
        tail, head, *rest = item
        has_dict = rest and isinstance(rest[-1], Mapping) and len(rest) != len(self.table.in_tuple)
        attributes = rest.pop() if has_dict else {}
        if len(rest) > len(names):
            return None
        given = (*zip(names, rest, strict=False), *attributes.items())
        return _Step(tail, head, {str(name): cell_text(value) for name, value in given})

    def _is_edge(self, item: Any, undirected: bool) -> bool:
        step = self._step(item)
        return bool(step and self._matches(step, undirected))

    def _matches(self, step: _Step, undirected: bool) -> list[int]:
        """Return the edges that a step may stand for, with those in its own direction first."""
        tail, head = self.find_key(step.tail), self.find_key(step.head)
        if tail is None or head is None:
            return []
        back = self._between(head, tail, step.cells) if undirected and tail != head else []
        return self._between(tail, head, step.cells) + back

    def _between(self, tail: str, head: str, cells: Mapping[str, str]) -> list[int]:
        """Return the edges from one key to another that have these cells."""
        texts, ends = self.table.texts, label_of([tail, head])
        if any(text and name not in texts for name, text in cells.items()):
            return []
        names = [name for name in texts if name in cells]
        if len(names) == len(texts):
            exact = self.find(label_of([tail, head, *(cells[name] for name in names)]))
            if exact is not None:
                return [exact]
        if (ends, *names) not in self._parallels:
            index = self._parallels[ends, *names] = {}
            # Labels are sorted, and a hyphen is the character after the comma.
            for edge in range(*(bisect_left(self.sorted_labels, ends + mark) for mark in ",-")):
                meaning = tuple(_meaning(texts[name][self.row_of_edge[edge]]) for name in names)
                index.setdefault(meaning, []).append(edge)
        return self._parallels[ends, *names].get(tuple(_meaning(cells[x]) for x in names), [])

    @cached_property
    def _parallels(self) -> dict[tuple[str, ...], dict[tuple[object, ...], list[int]]]:
        """For the ends and headings that were looked up: the edges, by their cells there."""
        return {}

    def _ambiguous(self, step: _Step, found: Sequence[int]) -> InputError:
        return InputError(
            f"{str(step)!r} could be any of {len(found):,} parallel edges of "
            f"{self.origin.name}. Name one in full: {self._choices(found)}."
        )

    def _choices(self, found: Sequence[int]) -> str:
        labels = [repr(self.sorted_labels[edge]) for edge in found[:_CHOICES]]
        return " or ".join(labels) + (" and more" if found[_CHOICES:] else "")


def _each(copies: Ints) -> Steps:
    """Return a step forwards for each copy of each edge."""
    edge = np.repeat(np.arange(len(copies)), copies)
    return Steps(edge, np.zeros(len(edge), dtype=bool))


def _meaning(cell: str) -> object:
    """Return what a cell is compared by: pandas and spreadsheets respell 1.50 as 1.5 or 1,5."""
    number = cell.replace(",", ".")
    return Decimal(number) if NUMBER.fullmatch(number) else cell
