"""Street networks: two-way and one-way streets, the largest component, and the nearest node."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.errors import InputError
from kaladont.graph.edges import Column
from kaladont.graph.question import Question
from kaladont.graph.reach import strong_components, weak_components
from kaladont.graph.weights import amount
from kaladont.inputs.columns import marked_rows
from kaladont.inputs.coordinates import are_degrees, map_layout, metres_between, points_of
from kaladont.inputs.table import unused_name
from kaladont.wording import counted, exact, option

if TYPE_CHECKING:
    from kaladont.inputs.edge_list import EdgeList

_NEAR = 10_000  # metres within which a start may lie, however small the graph
_LONGEST_LABEL = 30  # that a message shows


def arranged(edges: "EdgeList", question: Question) -> tuple["EdgeList", Question]:
    """Apply the options that change the graph, and return it with the rest of the question.

    Among one-way streets, a two-way street becomes two opposite arcs in one group, of which a
    chain takes at most one.
    """
    has_options = question.one_way is not None or question.largest_component
    if not (has_options or question.start_near is not None or "osmid" in edges.headings):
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
    is_excluded = np.zeros_like(two_way)
    is_excluded[[street_position(edges, two_way, typed) for typed in question.exclude]] = True
    arcs, street = _with_opposite_arcs(edges, two_way)
    return arcs, replace(rest, undirected=False, exclude=arcs.labels(is_excluded[street]))


def street_graph(
    edges: "EdgeList", undirected: bool, one_way: Column | None, largest_component: bool
) -> tuple["EdgeList", Mask]:
    """Return the graph with one edge for each street, and mark those that lead both ways."""
    if undirected or one_way is not None:
        edges = edges.with_direction_given()
    if one_way is not None:
        edges, is_one_way = _one_way_rows(edges, one_way)
    else:
        is_one_way = np.full(len(edges), not (undirected or edges.undirected))
    table, kept = edges.table, np.ones(len(edges), dtype=bool)

    if not edges.undirected and "osmid" in table.columns:  # as OSMnx makes them
        if one_way is not None or undirected:
            kept[_second_arcs(edges, is_one_way)] = False
            if not kept.all():
                pairs = counted(int((~kept).sum()), "pair")
                table = table.noting(f"{pairs} of opposite arcs taken as one street each")
        elif not edges.groups and _choices() not in table.how:
            table = table.noting(_choices())
    if largest_component:
        outside = kept & ~_in_largest_component(edges, kept, is_one_way)
        table = table.noting(_left_out(edges, outside))
        kept &= ~outside

    is_undirected = not is_one_way[kept].any()
    if table is not edges.table:
        table = replace(table.take(np.flatnonzero(kept).tolist()), undirected=is_undirected)
        edges = edges.with_table(table)
    elif is_undirected and one_way is not None:
        edges = _as_undirected(edges)
    return edges, ~is_one_way[kept][edges.rows[edges.first_row]]


def chosen_start(edges: "EdgeList", start: Any, near: Any) -> Any:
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


def street_position(edges: "EdgeList", two_way: Mask, typed: Any) -> int:
    """Return the edge that a user names. A two-way one may have its ends in either order."""
    try:
        return edges.position(typed)
    except InputError:
        if two_way[edge := _as_undirected(edges).position(typed)]:
            return edge
        raise


def short_name(edges: "EdgeList", edge: int) -> str:
    """Name an edge for a message: by its label or, if that is long, by its `name` or its ends."""
    label = edges.sorted_labels[edge]
    if len(label) <= _LONGEST_LABEL:
        return label
    return str(edges.attributes(edge).get("name") or ",".join(edges.keys_of(label)))


def _choices() -> str:
    either = f"{option('undirected', True)} or {option('one_way', 'oneway')}"
    return f"directed, so a two-way street counts as two: {either} makes it one"


def _as_undirected(edges: "EdgeList") -> "EdgeList":
    return replace(edges, table=replace(edges.table, undirected=True))


def _edge_of_row(edges: "EdgeList") -> Ints:
    edge = np.empty_like(edges.rows)
    edge[edges.rows] = np.repeat(np.arange(len(edges.copies)), edges.copies)
    return edge


def _one_way_rows(edges: "EdgeList", column: Column) -> tuple["EdgeList", Mask]:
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


def _second_arcs(edges: "EdgeList", is_one_way: Mask) -> list[int]:
    """Return the rows that repeat a two-way street: the same ways and length, the other way."""
    table, second = edges.table, []
    waiting: dict[tuple[Any, ...], list[float]] = defaultdict(list)
    for row in edges.rows[~is_one_way[edges.rows]].tolist():
        attributes = table.attributes(row)
        if str(attributes.get("oneway")).lower() in ("true", "yes", "1"):
            continue
        ways = frozenset(re.findall(r"\d+", str(attributes.get("osmid"))))
        length = _number(attributes.get("length"))
        tail, head = table.source[row], table.target[row]
        opposite = waiting[head, tail, ways]
        same = [other for other in opposite if math.isclose(other, length, abs_tol=0.01)]
        if ways and same:
            opposite.remove(same[0])
            second.append(row)
        else:
            waiting[tail, head, ways].append(length)
    return second


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return 0


def _in_largest_component(edges: "EdgeList", kept: Mask, is_one_way: Mask) -> Mask:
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


def _left_out(edges: "EdgeList", rows: Mask) -> str:
    lost = np.sort(_edge_of_row(edges)[rows])
    if not len(lost):
        return "all in one component"
    names = list(dict.fromkeys(repr(short_name(edges, edge)) for edge in lost[:20].tolist()))
    notice = f"left out {counted(len(lost), 'edge')} outside the largest component"
    if weights := edges.weights:
        notice += f", weighing {exact(amount(int(weights.scaled[lost].sum()), weights.decimals))}"
    return f"{notice}: {', '.join(names[:3])}{' and more' if names[3:] else ''}"


def _with_opposite_arcs(edges: "EdgeList", two_way: Mask) -> tuple["EdgeList", Ints]:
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
    return arcs, edge[rows + opposite][arcs.rows[arcs.first_row]]
