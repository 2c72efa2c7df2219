"""Street networks: two-way and one-way streets, the largest component, and the nearest node."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.errors import InputError
from kaladont.graph.edges import STREET_OPTIONS, Column
from kaladont.graph.question import Question
from kaladont.graph.reach import strong_components, weak_components
from kaladont.graph.weights import Amount, amount, exact_number
from kaladont.inputs.columns import marked_rows
from kaladont.inputs.coordinates import are_degrees, map_layout, metres_between, points_of
from kaladont.inputs.labelling import LabelledEdges
from kaladont.inputs.table import unused_name
from kaladont.wording import counted, exact, option

Streets = TypeVar("Streets", bound=LabelledEdges)

_NEAR = 10_000  # metres within which a start may lie, however small the graph
_LONGEST_LABEL = 30  # that a message shows


def arranged(edges: Streets, question: Question) -> tuple[Streets, Question]:
    """Apply the options that change the graph, and return it with the rest of the question.

    Among one-way streets, a two-way street becomes two opposite arcs in one group, of which a
    chain takes at most one.
    """
    if question.undirected:
        edges = edges.with_direction(undirected=edges.undirected)
    if "osmid" not in edges.headings and not question.options().keys() & STREET_OPTIONS:
        return edges, question
    edges, two_way = street_graph(
        edges, question.undirected, question.one_way, question.largest_component
    )
    start = chosen_start(edges, question.start, question.start_near)
    rest = replace(question, start=start, one_way=None, largest_component=False, start_near=None)
    if question.one_way is None or two_way.all():
        return edges, rest
    if question.per_group > 1:
        raise InputError(f"Give {option('one_way')} or {option('per_group')}, not both.")
    excluded = [street_position(edges, two_way, typed) for typed in question.exclude]
    arcs, street = _with_opposite_arcs(edges, two_way)
    return arcs, replace(rest, undirected=False, exclude=arcs.labels(np.isin(street, excluded)))


def street_graph(
    edges: Streets, undirected: bool, one_way: Column | None, largest_component: bool
) -> tuple[Streets, Mask]:
    """Return the graph with one edge for each street, and mark those that lead both ways."""
    is_told = undirected or one_way is not None
    if one_way is not None:
        edges, is_one_way = _one_way_rows(edges, one_way)
    else:
        is_one_way = np.full(len(edges), not (undirected or edges.undirected))
    table, kept = edges.table, np.ones(len(edges), dtype=bool)

    if not edges.undirected and "osmid" in table.columns:  # as OSMnx makes them
        either = f"{option('undirected', True)} or {option('one_way', 'oneway')}"
        choices = f"directed, so a two-way street counts as two: {either} makes it one"
        if is_told and (second := _second_arcs(edges, is_one_way)):
            kept[second] = False
            pairs = counted(len(second), "pair")
            table = table.noting(f"{pairs} of opposite arcs taken as one street each")
        elif not is_told and not edges.groups and choices not in table.how:
            table = table.noting(choices)
    if largest_component:
        outside = kept & ~_in_largest_component(edges, kept, is_one_way)
        table = table.noting(_left_out(edges, outside))
        kept &= ~outside

    if table is not edges.table:
        edges = edges.with_table(table.take(np.flatnonzero(kept).tolist()))
    if is_told:
        edges = edges.with_direction(undirected=not is_one_way[kept].any())
    return edges, ~is_one_way[kept][edges.row_of_edge]


def chosen_start(edges: LabelledEdges, start: Any, near: Any) -> Any:
    """Return the start that is named, or the key of the node nearest to (latitude, longitude)."""
    if near is None:
        return start
    asked = option("start_near")
    if start is not None:
        raise InputError(f"Give {option('start')} or {asked}, not both.")
    point = points_of([near])
    if point is None or not are_degrees(point[:, ::-1]):
        raise InputError(f"{asked} takes a latitude and a longitude, as 45.81,15.98, not {near!r}.")
    metres = metres_between(point[0, ::-1], map_layout(edges, asked).points)
    if metres.min() > max(_NEAR, np.ptp(metres)):
        raise InputError(
            f"{near!r} is {metres.min() / 1000:,.0f} km from the nearest node of "
            f"{edges.origin.name}. Give {asked} the latitude first, and then the longitude."
        )
    return edges.keys[int(metres.argmin())]


def street_position(edges: LabelledEdges, two_way: Mask, typed: Any) -> int:
    """Return the edge that a user names. A two-way one may have its ends in either order."""
    try:
        return edges.position(typed)
    except InputError:
        if two_way[edge := edges.with_direction(undirected=True).position(typed)]:
            return edge
        raise


def short_name(edges: LabelledEdges, edge: int) -> str:
    """Name an edge for a message: by its label or, if that is long, by its `name` or its ends."""
    label = edges.sorted_labels[edge]
    if len(label) <= _LONGEST_LABEL:
        return label
    return str(edges.attributes(edge).get("name") or ",".join(edges.keys_of(label)))


def _edge_of_row(edges: LabelledEdges) -> Ints:
    edge = np.empty_like(edges.rows)
    edge[edges.rows] = np.repeat(np.arange(len(edges.copies)), edges.copies)
    return edge


def _one_way_rows(edges: Streets, column: Column) -> tuple[Streets, Mask]:
    """Mark the one-way rows, having turned those that OpenStreetMap's -1 marks as backwards."""
    table = edges.table
    if edges.undirected:
        raise InputError(
            f"{table.name} is undirected, so it has no directions to keep. "
            f"Leave out {option('one_way')}."
        )
    if isinstance(column, str) and "-1" in table.texts.get(column, ()):
        rows = zip(table.source, table.target, table.texts[column], strict=True)
        turned = [(v, u, "yes") if mark == "-1" else (u, v, mark) for u, v, mark in rows]
        source, target, marks = zip(*turned, strict=True)
        table = replace(table, source=source, target=target).with_column(column, marks)
        edges = edges.with_table(table)
    return edges, marked_rows(edges.table, column, "one_way")


def _second_arcs(edges: LabelledEdges, is_one_way: Mask) -> list[int]:
    """Return the rows that repeat a two-way street: the same ways and length, the other way."""
    table, second = edges.table, []
    waiting: dict[tuple[Any, ...], list[Amount]] = defaultdict(list)
    for row in edges.rows[~is_one_way[edges.rows]].tolist():
        attributes = table.attributes(row)
        if str(attributes.get("oneway")).lower() in ("true", "yes", "1"):
            continue
        ways = frozenset(re.findall(r"\d+", str(attributes.get("osmid"))))
        length = exact_number(attributes.get("length")) or 0
        tail, head = table.source[row], table.target[row]
        opposite = waiting[head, tail, ways]
        same = [other for other in opposite if math.isclose(other, length, abs_tol=0.01)]
        if ways and same:
            opposite.remove(same[0])
            second.append(row)
        else:
            waiting[tail, head, ways].append(length)
    return second


def _in_largest_component(edges: LabelledEdges, kept: Mask, is_one_way: Mask) -> Mask:
    """Mark the rows of the strongly connected component that holds the most of those kept."""
    edge, size = _edge_of_row(edges), len(edges.keys)
    tail, head, two_way = edges.prefix[edge], edges.suffix[edge], ~is_one_way
    if two_way.all():
        component = weak_components(size, tail, head)
    else:
        component = strong_components(size, np.r_[tail, head[two_way]], np.r_[head, tail[two_way]])
    inside = component[tail] == component[head]
    if not inside.any():
        raise InputError(
            f"{edges.origin.name} has no cycle, so {option('largest_component')} leaves nothing. "
            f"Leave it out, or give {option('undirected', True)}."
        )
    largest = np.bincount(component[tail[inside & kept]]).argmax()
    return np.asarray(inside & (component[tail] == largest))


def _left_out(edges: LabelledEdges, rows: Mask) -> str:
    lost = np.sort(_edge_of_row(edges)[rows])
    if not len(lost):
        return "all in one component"
    names = list(dict.fromkeys(repr(short_name(edges, edge)) for edge in lost[:20].tolist()))
    notice = f"left out {counted(len(lost), 'edge')} outside the largest component"
    if weights := edges.weights:
        notice += f", weighing {exact(amount(int(weights.scaled[lost].sum()), weights.decimals))}"
    return f"{notice}: {', '.join(names[:3])}{' and more' if names[3:] else ''}"


def _with_opposite_arcs(edges: Streets, two_way: Mask) -> tuple[Streets, Ints]:
    """Give each two-way street its opposite arc. Return each arc's street too."""
    table, edge = edges.table, _edge_of_row(edges)
    rows = edges.rows.tolist()
    opposite = edges.rows[(two_way & (edges.prefix != edges.suffix))[edge[edges.rows]]].tolist()
    own = table.texts[edges.groups.name] if edges.groups else [""] * len(table)
    group = {row: own[row] or f"street {number}" for number, row in enumerate(opposite, 1)}
    both = replace(
        table.take(rows + opposite),
        source=[table.source[row] for row in rows] + [table.target[row] for row in opposite],
        target=[table.target[row] for row in rows] + [table.source[row] for row in opposite],
    )
    heading = unused_name("street", table.columns)
    both = both.with_column(heading, [group.get(row, own[row]) for row in rows + opposite])
    both = both.noting(f"{counted(len(opposite), 'two-way street')}, each as two arcs")
    arcs = edges.with_table(both, group=heading)
    return arcs, edge[rows + opposite][arcs.row_of_edge]
