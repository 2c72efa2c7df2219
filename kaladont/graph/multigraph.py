"""The multigraph that strategies see, in which interchangeable edges are one arc with a count.

`build_graph` gathers the edges into arcs, and `choose_edges` puts them back along a trail.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, ranges, run_starts, stable_order, sum_by
from kaladont.errors import InputError
from kaladont.graph.edges import Edges
from kaladont.graph.question import Question
from kaladont.graph.side import SideConstraints, has_negative_weights, side_constraints, touching
from kaladont.graph.weights import Amount, amount
from kaladont.wording import option


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Edges and a question about them, as arrays with one element an arc.

    Arc a stands for `count[a]` edges from node `prefix[a]` to node `suffix[a]`, each of the whole
    number `weight[a]`. Arcs are sorted by prefix, suffix, weight and tag. Excluded edges are not
    counted, so a count may be zero. In an undirected graph the prefix is the lower of the two ends.

    An edge that shares a group with another is an arc of its own, whose `tag` is its position
    plus 1. Other edges that count in `side` constraints are one arc only if they count alike, and
    are tagged by the first such edge. All other arcs have the tag 0.

    Each row (a, b) of `links` lets a chain that has arrived at a go on from b. Only rules with
    one-way sound changes have any.
    """

    edges: Edges
    question: Question
    prefix: Ints
    suffix: Ints
    count: Ints
    weight: Ints
    tag: Ints
    links: Ints
    members: Ints  # positions in `edges`, arc by arc
    first_member: Ints  # where each arc begins in `members`
    side: SideConstraints = field(default_factory=SideConstraints)

    def __repr__(self) -> str:
        return f"<Graph: {len(self.keys):,} {self.edges.node_noun}s, {len(self.count):,} arcs>"

    @property
    def keys(self) -> tuple[str, ...]:
        return self.edges.keys

    @property
    def words(self) -> Any:
        """Another name for `edges`, which is a `WordList` if the graph was made of words."""
        return self.edges

    @property
    def worth(self) -> Ints:
        """Another name for `weight`."""
        return self.weight

    @property
    def out_degree(self) -> Ints:
        """The number of edges that leave each node."""
        return sum_by(self.prefix, self.count, len(self.keys))

    @property
    def in_degree(self) -> Ints:
        """The number of edges that enter each node."""
        return sum_by(self.suffix, self.count, len(self.keys))

    @property
    def imbalance(self) -> Ints:
        """Out-degree less in-degree: positive at sources, negative at sinks."""
        return self.out_degree - self.in_degree

    @property
    def decimals(self) -> int:
        """How many decimals of the weights' own unit the whole numbers in `weight` hold."""
        return self.edges.weights.decimals if self.edges.weights else 0

    def amount(self, total: int) -> Amount:
        """Return a sum of `weight` in the weights' own units."""
        return amount(int(total), self.decimals)

    def features(self) -> list[str]:
        """Return all that a strategy must honour: options, `weight`, `negative` and `group`."""
        features = list(self.question.options())
        if self.edges.weights:
            features.append("weight")
        if has_negative_weights(self.edges):
            features.append("negative")
        if self.edges.groups:
            features.append("group")
        return features

    @cached_property
    def floor(self) -> int:
        """The value of no chain: 0, or less than any chain weighs if some weights are negative."""
        losses = self.weight.clip(max=0)
        return int(losses @ self.count) - 1 if losses.any() else 0

    @cached_property
    def is_grouped(self) -> Mask:
        """The arcs whose edge shares a group of which a chain may take only one."""
        return _shares_a_group(self.edges, self.question)[self.members[self.first_member]]

    def node(self, key: str) -> int:
        """Return the number of one of `keys`."""
        return bisect_left(self.keys, key)

    def arc(self, word: Any) -> int:
        """Return the arc that a word or an edge belongs to."""
        return int(self.arc_of_edge[self.edges.position(word)])

    def groups_of(self, arc: int) -> tuple[str, ...]:
        """Return the groups of an arc that shares one with another edge."""
        groups = self.edges.groups
        return groups.of_edge[self.tag[arc] - 1] if groups and self.is_grouped[arc] else ()

    def unweighted(self) -> "Graph":
        """Return the graph of the same edges and question in which every edge weighs 1."""
        return _gather(self.edges, self.question, None)

    def by_edge(self) -> "Graph":
        """Return the graph in which each distinct edge is an arc, tagged with its position plus 1.

        Its network merges no loops and folds no fringes, so a model of it takes any further row.
        """
        weight = self.weight[self.arc_of_edge]
        return _gather(self.edges, self.question, weight, np.arange(len(weight)) + 1)

    @cached_property
    def arc_of_edge(self) -> Ints:
        """The arc of each of `edges`."""
        sizes = np.diff(self.first_member, append=len(self.members))
        arcs = np.empty_like(self.members)
        arcs[self.members] = np.repeat(np.arange(len(sizes)), sizes)
        return arcs


def build_graph(words: Edges, question: Question | None = None) -> Graph:
    """Gather the words, or any other edges, into arcs.

    Args:
        words: A word list or an edge list, as `load` returns it.
        question: Which chains count. The default asks for the most edges, with free ends.

    >>> from kaladont import load_words
    >>> graph = build_graph(load_words(["kava", "kakva", "vaza"]))
    >>> graph.keys, graph.count.tolist(), graph.imbalance.tolist()
    (('ka', 'va', 'za'), [2, 1], [2, -1, -1])
    """
    words, question = words.arranged_for(question or Question())
    question = question.spelled_for(words)
    return _gather(words, question, _weights(words, question))


def _gather(
    edges: Edges, question: Question, weight: Ints | None, tag: Ints | None = None
) -> Graph:
    prefix, suffix, links = edges.prefix, edges.suffix, _links(edges)
    if len(links) and (question.undirected or question.simple):
        raise InputError(
            f"These rules let one key lead to another, which {option('undirected')} and "
            f"{option('simple')} cannot follow. Leave those out, or turn the links off with "
            f"{option('setting')}."
        )
    if question.undirected:
        prefix, suffix = np.minimum(prefix, suffix), np.maximum(prefix, suffix)

    side = side_constraints(edges, question)
    if tag is None and (side or edges.groups):
        tag = _tags(edges, question, side)
    pair = prefix * len(edges.keys) + suffix
    columns = [column for column in (tag, weight, pair) if column is not None]
    members = stable_order(pair) if len(columns) == 1 else np.lexsort(columns)
    first_member = np.flatnonzero(np.any([run_starts(c[members]) for c in columns], axis=0))
    count = np.add.reduceat(allowed_copies(edges, question)[members], first_member)
    one = members[first_member]
    return Graph(
        edges,
        question,
        prefix[one],
        suffix[one],
        count,
        np.ones_like(one) if weight is None else weight[one],
        np.zeros_like(one) if tag is None else tag[one],
        links,
        members,
        first_member,
        side.on(one),
    )


def allowed_copies(edges: Edges, question: Question) -> Ints:
    """Return how often each edge may be taken."""
    copies = edges.copies.copy()
    copies[[edges.position(label) for label in question.exclude]] = 0
    if question.avoid:
        copies[touching(edges, list(question.avoid))] = 0
    return copies


def _weights(edges: Edges, question: Question) -> Ints | None:
    if question.objective == "letters":
        return edges.lengths()
    return edges.weights.scaled if edges.weights else None


def _shares_a_group(edges: Edges, question: Question) -> Mask:
    if not edges.groups or question.per_group > 1:  # then each group is a side constraint
        return np.zeros(len(edges.copies), dtype=bool)
    size: Counter[str] = Counter()
    for names, copies in zip(edges.groups.of_edge, edges.copies.tolist(), strict=True):
        for name in names:
            size[name] += copies
    return np.array([any(size[name] > 1 for name in names) for names in edges.groups.of_edge])


def _tags(edges: Edges, question: Question, side: SideConstraints) -> Ints:
    shares = _shares_a_group(edges, question)
    tag = np.where(shares, np.arange(len(shares)) + 1, 0)
    amounts = defaultdict(list)
    for row, edge, value in zip(*(part.tolist() for part in side.amounts), strict=True):
        amounts[edge].append((row, value))
    first_with: dict[Any, int] = {}
    for edge in sorted(amounts):
        if not shares[edge]:
            tag[edge] = first_with.setdefault(tuple(amounts[edge]), edge + 1)
    return tag


def _links(edges: Edges) -> Ints:
    links = [(a, b) for a in edges.keys for b in edges.also_leads_to(a)]
    number = {key: at for at, key in enumerate(edges.keys)} if links else {}
    pairs = [(number[a], number[b]) for a, b in links if b in number]
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


class Walk(NamedTuple):
    """A chain as the graph's arcs in playing order, and the node at which it starts."""

    trail: Ints
    start: int


def choose_edges(graph: Graph, trail: Ints) -> Ints:
    """Return an edge for each step of a trail, as positions in `graph.edges`.

    An arc gives its edges in the order of their labels, after those that the question names.
    """
    edges, question = graph.edges, graph.question
    if ((trail < 0) | (trail >= len(graph.count))).any():
        raise ValueError("the graph has no such arc as the trail takes")
    times = np.bincount(trail, minlength=len(graph.count))
    if (times > graph.count).any():
        raise ValueError(f"the trail takes an arc more often than it has {edges.noun}s")

    copies = allowed_copies(edges, question)
    chosen = np.full(len(trail), -1)
    named: list[tuple[str | None, int | None]] = [
        (question.first, 0),
        (question.last, len(trail) - 1),
    ]
    named += [(e, None) for e in question.require if e not in (question.first, question.last)]
    for label, place in named:
        if label is not None:
            arc = graph.arc(label)
            steps = np.flatnonzero((trail == arc) & (chosen < 0)).tolist()
            if steps and place in (None, *steps):  # if not, validation names what is missing
                position = chosen[steps[0] if place is None else place] = edges.position(label)
                copies[position] -= 1
                times[arc] -= 1

    # Number all copies of all edges, arc by arc; each arc then takes a run of those numbers.
    copies = copies[graph.members]
    copies_through = np.cumsum(copies)
    taken = ranges((copies_through - copies)[graph.first_member], times)
    free = np.flatnonzero(chosen < 0)
    members = np.searchsorted(copies_through, taken, side="right")
    chosen[free[stable_order(trail[free])]] = graph.members[members]
    return chosen


def turned_steps(edges: Edges, walk: Ints, start: int) -> Mask:
    """Mark the edges of an undirected walk from `start` that it takes from suffix to prefix."""
    prefix, suffix = edges.prefix[walk], edges.suffix[walk]
    # Exclusive or with both ends of an edge takes either end to the other.
    arrival = start ^ np.bitwise_xor.accumulate(prefix ^ suffix)
    return np.asarray(arrival != suffix)
