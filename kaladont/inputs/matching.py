"""From the edges that a user writes, as tuples or rows of CSV, back to their labels."""

import csv
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from kaladont.errors import InputError
from kaladont.inputs.cells import NUMBER, cell_text, label_of
from kaladont.inputs.delimited import read_header
from kaladont.inputs.table import ENDS
from kaladont.words.formats.rows import split_rows

if TYPE_CHECKING:
    from kaladont.inputs.edge_list import EdgeList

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

    def __init__(self, edges: "EdgeList", undirected: bool) -> None:
        self._edges, self._undirected = edges, undirected
        self._columns = tuple(edges.table.columns)
        self._indexes: dict[tuple[str, ...], dict[tuple[object, ...], list[int]]] = {}

    def position(self, typed: Any) -> int:
        """Return the one edge that a tuple or a row of CSV names."""
        name, step = self._edges.origin.name, self._step(typed)
        if step is None:
            raise InputError(f"{typed!r} names no edge. Give its two ends, such as 'a,b'.")
        tail, head = self._edges.key(step.tail), self._edges.key(step.head)
        found = self._between(tail, head, step.cells)
        turned = self._between(head, tail, step.cells) if tail != head else []
        if self._undirected:
            found = found + turned
        if len(found) > 1:
            raise self._ambiguous(step, found)
        if not found:
            near = turned or self._between(tail, head, {})
            hint = f" It has {self._listing(near)}." if near else ""
            raise InputError(f"{step.text()!r} is not an edge of {name}.{hint}")
        return found[0]

    def labels(self, chain: Any, name: str) -> list[str]:
        """Return a label for each step, or for each line of a file's text."""
        edges, labels = self._edges, []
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
        header = read_header(text, None, name)
        if header is not None and header.line > 1 + len(text) - len(text.lstrip("\n")):
            header = None  # nothing is passed over in a chain
        ends = header.ends if header else (0, 1)
        headings = header.cells if header else [*ENDS, *self._columns]
        done = 0
        for line, row in split_rows(text, header.delimiter if header else ",", name):
            yield from [""] * (line - done - 1)
            done, cells = line, [cell.strip() for cell in row]
            if not any(cells) or (header and line == header.line):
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
