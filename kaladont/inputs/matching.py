"""From the chains that users write, as tuples, rows of CSV or nodes, back to edges' labels."""

import csv
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from kaladont.errors import InputError
from kaladont.graph.question import Question
from kaladont.inputs.edge_rows import find_header
from kaladont.inputs.table import ENDS, label_of
from kaladont.tables.cells import NUMBER, cell_text
from kaladont.tables.rows import split_text, uncommented

if TYPE_CHECKING:
    from kaladont.inputs.edge_list import EdgeList

_ARROW = r"-+>|=>|[→⇒⟶]|--| - "
_NODES_HEADING = r"(?i)\A\s*(?:nodes?|vertex|vertices|path|tour|cycle|route)\s*[:=\n]"
_CHOICES = 5  # parallel edges shown in a message


class Step(NamedTuple):
    """An edge as a user gave it: its ends, and the text of as many other cells as were given."""

    tail: Any
    head: Any
    cells: Mapping[str, str]

    def text(self) -> str:
        return label_of([str(self.tail), str(self.head), *self.cells.values()])


class Matcher:
    """Finds the edges that steps stand for."""

    def __init__(
        self, edges: "EdgeList", undirected: bool, question: Question | None = None
    ) -> None:
        self._edges, self._undirected, self._question = edges, undirected, question or Question()
        self._columns = tuple(edges.table.columns)
        self._indexes: dict[tuple[str, ...], dict[tuple[object, ...], list[int]]] = {}

    def position(self, typed: Any) -> int:
        """Return the one edge that a tuple or a row of CSV names."""
        name, step = self._edges.origin.name, self._step(typed)
        if step is None:
            raise InputError(f"{typed!r} names no edge. Give its two ends, such as 'a,b'.")
        tail, head = self._edges.key(step.tail), self._edges.key(step.head)
        found = self._either_way(tail, head, step.cells)
        if len(found) > 1:
            raise self._ambiguous(step, found)
        if not found:
            near = self._between(head, tail, step.cells) or self._between(tail, head, {})
            hint = f" It has {self._listing(near)}." if near else ""
            raise InputError(f"{step.text()!r} is not an edge of {name}.{hint}")
        return found[0]

    def labels(self, chain: Any, name: str) -> list[str]:
        """Return a label for each step, or for each line of a file's text."""
        edges, labels = self._edges, []
        chain = chain if isinstance(chain, str) or hasattr(chain, "columns") else list(chain)
        if nodes := self._nodes(chain):
            return self._along(nodes)
        used: Counter[int] = Counter()
        for step in self._steps(chain, name):
            if not isinstance(step, Step):
                labels.append(step)
                continue
            tail, head = edges.find_key(step.tail), edges.find_key(step.head)
            if tail is None or head is None:
                labels.append(step.text())
                continue
            ahead = self._between(tail, head, step.cells)
            turned = self._undirected and tail != head
            back = self._between(head, tail, step.cells) if turned else []
            if len(ahead) > 1 or len(back) > 1:
                raise self._ambiguous(step, ahead + back)
            if not (found := ahead + back):
                labels.append(step.text())
                continue
            edge = next((edge for edge in found if used[edge] < edges.copies[edge]), found[0])
            used[edge] += 1
            labels.append(edges.sorted_labels[edge])
        return labels

    def _nodes(self, chain: Any) -> list[Any] | None:
        """Return the nodes of a chain that is given as its nodes, and not as its edges."""
        known = self._edges.find_key
        if not isinstance(chain, str):
            is_nodes = isinstance(chain, list) and chain[1:] and known(chain[0]) is not None
            return chain if is_nodes and not self._is_edge(self._step(chain[0])) else None
        if "TOUR_SECTION" in chain:  # TSPLIB's, which ends at -1 and closes itself
            tour = re.split("-1|EOF", chain.partition("TOUR_SECTION")[2])[0].strip(" :").split()
            return tour + tour[:1]
        text = chain.removeprefix("\ufeff")
        lines = [line for _, line in uncommented(re.sub(_NODES_HEADING, "", text), ("# ", "% "))]
        if not lines or find_header(lines[0][:1000], None)[0]:
            return None
        if self._is_edge(self._step(lines[0])) and (lines[1:] or lines[0].count(",") > 1):
            return None
        for mark in ("\n", _ARROW, "[,;]", r"\s", "-"):
            rows = [list(filter(None, map(self._bare, re.split(mark, line)))) for line in lines]
            nodes = [node for row in rows for node in row]
            if len(nodes) > 1 and 2 * sum(known(node) is not None for node in nodes) > len(nodes):
                are_pairs = all(len(row) == 2 for row in rows) and nodes[1:-1:2] == nodes[2::2]
                return [nodes[0], *nodes[1::2]] if are_pairs else nodes
        return None

    def _bare(self, cell: str) -> str:
        """Take off the brackets and quotes of a printed list, unless they are part of the node."""
        return cell.strip() if self._edges.find_key(cell) else cell.strip(" \t[](){}\"',")

    def _is_edge(self, step: Step | None) -> bool:
        tail, head = map(self._edges.find_key, step[:2]) if step else (None, None)
        return bool(step and tail and head and self._either_way(tail, head, step.cells))

    def _along(self, nodes: Sequence[Any]) -> list[str]:
        """Join each node to the next by the best edge that is left."""
        edges, question = self._edges, self._question
        left = dict.fromkeys(map(edges.position, question.exclude), 0)
        missing = set(map(edges.position, question.require))
        if question.closed and edges.find_key(nodes[0]) != edges.find_key(nodes[-1]):
            nodes = [*nodes, nodes[0]]  # solvers seldom print a cycle's first node again
        ends = (0, question.first), (len(nodes) - 2, question.last)
        pinned = {at: edges.position(edge) for at, edge in ends if edge is not None}
        taken: set[str] = set()  # groups

        def merit(edge: int) -> tuple[bool, bool, bool, int]:
            is_new = not edges.groups or taken.isdisjoint(edges.groups.of_edge[edge])
            weight = int(edges.weights.scaled[edge]) if edges.weights else 1
            return left.get(edge, edges.copies[edge]) > 0, edge in missing, is_new, weight

        steps = [Step(u, v, {}) for u, v in pairwise(nodes)]
        labels = [step.text() for step in steps]
        for at in sorted(range(len(steps)), key=lambda at: at not in pinned):
            tail, head = map(edges.find_key, steps[at][:2])
            if tail and head and (found := self._either_way(tail, head, {})):
                edge = pinned[at] if pinned.get(at) in found else max(found, key=merit)
                left[edge] = left.get(edge, edges.copies[edge]) - 1
                missing.discard(edge)
                taken.update(edges.groups.of_edge[edge] if edges.groups else ())
                labels[at] = edges.sorted_labels[edge]
        return labels

    def _either_way(self, tail: str, head: str, cells: Mapping[str, str]) -> list[int]:
        back = self._between(head, tail, cells) if self._undirected and tail != head else []
        return self._between(tail, head, cells) + back

    def _steps(self, chain: Any, name: str) -> Iterator[Step | str]:
        """Yield each step, or text for what is no step at all."""
        if isinstance(chain, str):
            yield from self._lines(chain, name)
        elif hasattr(chain, "columns"):  # `Result.to_frame`
            if not set(ENDS) <= set(chain.columns):
                raise InputError("A chain's table needs the columns 'source' and 'target'.")
            given = [*ENDS, *(column for column in self._columns if column in chain.columns)]
            for tail, head, *rest in zip(*(chain[c].tolist() for c in given), strict=True):
                yield Step(tail, head, dict(zip(given[2:], map(cell_text, rest), strict=True)))
        else:
            yield from (self._step(item) or str(item).strip() for item in chain)

    def _lines(self, text: str, name: str) -> Iterator[Step | str]:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        header, delimiter = find_header(text[: 1 << 16], None)
        if header and header.at > len(text) - len(text.lstrip("\n")):
            header = None  # nothing is passed over in a chain
        rows = split_text(text, delimiter if header else ",", name).rows
        top, ends = (header.at, header.ends) if header else (None, (0, 1))
        headings = [*ENDS, *self._columns] if top is None else list(map(str.strip, rows[top]))
        for at, row in enumerate(rows):
            cells = [cell.strip() for cell in row]
            if not any(cells) or at == top:
                yield ""
            elif len(cells) <= max(ends) or any(cells[len(headings) :]):
                yield label_of(cells)
            else:
                others = enumerate(zip(headings, cells, strict=False))
                given = {heading: cell for at, (heading, cell) in others if at not in ends}
                yield Step(cells[ends[0]], cells[ends[1]], given)

    def _step(self, item: Any) -> Step | None:
        names: Sequence[str] = self._edges.table.in_tuple or self._columns
        if isinstance(item, str):
            try:
                row = next(csv.reader([item], skipinitialspace=True))
            except csv.Error:
                return None
            item, names = [cell.strip() for cell in row], self._columns
        if not isinstance(item, tuple | list) or len(item) < 2:
            return None
        tail, head, *rest = item
        attributes = rest.pop() if len(rest) and self._is_attributes(rest) else {}
        if len(rest) > len(names):
            return None
        given = dict(zip(names, rest, strict=False)) | {str(k): v for k, v in attributes.items()}
        return Step(tail, head, {name: cell_text(value) for name, value in given.items()})

    def _is_attributes(self, rest: Sequence[Any]) -> bool:
        """Say whether a tuple ends with a dict of attributes, and not with a cell that is one."""
        return isinstance(rest[-1], Mapping) and len(rest) != len(self._edges.table.in_tuple)

    def _between(self, tail: str, head: str, cells: Mapping[str, str]) -> list[int]:
        """Return the edges from one key to another that have these cells."""
        edges, ends = self._edges, label_of([tail, head])
        if any(text and name not in self._columns for name, text in cells.items()):
            return []
        names = [name for name in self._columns if name in cells]
        if len(names) == len(self._columns):
            exact = edges.find(label_of([tail, head, *(cells[name] for name in names)]))
            if exact is not None:
                return [exact]
        if (ends, *names) not in self._indexes:
            index = self._indexes[ends, *names] = {}
            # Labels are sorted, and a hyphen is the character after the comma.
            for edge in range(*(bisect_left(edges.sorted_labels, ends + mark) for mark in ",-")):
                row = edges.rows[edges.first_row[edge]]
                meaning = tuple(_meaning(edges.table.texts[name][row]) for name in names)
                index.setdefault(meaning, []).append(edge)
        return self._indexes[ends, *names].get(tuple(_meaning(cells[name]) for name in names), [])

    def _ambiguous(self, step: Step, found: Sequence[int]) -> InputError:
        return InputError(
            f"{step.text()!r} could be any of {len(found):,} parallel edges of "
            f"{self._edges.origin.name}. Name one in full: {self._listing(found)}."
        )

    def _listing(self, found: Iterable[int]) -> str:
        labels = [repr(self._edges.sorted_labels[edge]) for edge in found]
        return " or ".join(labels[:_CHOICES]) + (" and more" if labels[_CHOICES:] else "")


def _meaning(cell: str) -> object:
    """Return what a cell is compared by: pandas and spreadsheets respell 1.50 as 1.5 or 1,5."""
    number = cell.replace(",", ".")
    return Decimal(number) if NUMBER.fullmatch(number) else cell
