"""Seeded families of graphs on which the longest chain is hard to find or to prove.

docs/hard-instances.md says what makes each one hard. Known answers rest on the exact output, so
the order in which a family draws its random numbers must never change.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import product
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from kaladont.errors import check_choice, check_number

Row = tuple[str | int, ...]
_Cell = tuple[int, int]

CYCLE_LENGTH = 100
ISLAND_KEYS = 6
SPLIT = "-split"  # after a family's name: the same problem, as a directed trail


class Instance(NamedTuple):
    """A generated edge list or word list, and the question that its family is meant for.

    An edge list has a `header` and `rows`, with nodes as strings and weights as integers. A word
    list has `words` instead. `start` and `end` are the nodes that a path must join, if any.
    """

    header: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    undirected: bool = False
    words: tuple[str, ...] = ()
    simple: bool = False
    closed: bool = False
    start: str | None = None
    end: str | None = None

    def __repr__(self) -> str:
        kind = "words" if self.words else "edges"
        return f"<Instance of {len(self.words or self.rows):,} {kind}>"

    def text(self) -> str:
        """Return the instance as a file: CSV, or one word a line."""
        lines = self.words or (",".join(map(str, row)) for row in (self.header, *self.rows))
        return "\n".join(lines) + "\n"


def generate(name: str, size: int, seed: int = 1) -> Instance:
    """Return one member of a family. The same arguments always give the same instance.

    Args:
        name: The family, such as "grid". `kaladont generate --help` lists them.
        size: Its size, whose meaning depends on the family.
        seed: Fixes the random choices.

    >>> print(generate("grid", 2).text(), end="")
    source,target
    0_0,1_0
    0_1,0_0
    1_1,0_1
    1_1,1_0
    >>> len(generate("petersen", 5).rows), len(generate("petersen-split", 5).rows)
    (15, 40)
    """
    check_choice("family", name, NAMES)
    family = FAMILIES[name.removesuffix(SPLIT)]
    check_number(f"size of {name}", size, family.least, family.most)
    check_number("seed", seed, 0)
    made = family.make(int(size), Random(int(seed)))
    if family.words:
        return Instance(words=tuple(str(word) for (word,) in made))
    header = ("source", "target", "weight") if family.weighted else ("source", "target")
    if name.endswith(SPLIT):
        return Instance(header, _split_nodes(made), closed=family.closed)
    ends = ("1", str(size**2)) if family.between_corners else (None, None)
    return Instance(header, tuple(made), family.undirected, (), family.simple, family.closed, *ends)


def islands(count: int, rng: Random, keys_each: int = ISLAND_KEYS) -> list[str]:
    """Return words that form clusters rich in cycles, with a few words between the clusters.

    >>> len(islands(2, Random(1)))
    40
    """
    bigrams = list(map("".join, product(ascii_lowercase, repeat=2)))
    keys = rng.sample(bigrams, count * keys_each)

    # Each entry is the keys that one word is drawn from: three words a key, two ferries an island.
    clusters = [keys[at : at + keys_each] for at in range(0, len(keys), keys_each)]
    pools = [cluster for cluster in clusters for _ in range(3 * keys_each)] + [keys] * (2 * count)
    words = set()
    for pool in pools:
        ends = [rng.choice(pool), rng.choice(pool)]
        words.add("".join(rng.choices(ascii_lowercase, k=4)).join(ends))
    return sorted(words)


def _islands(size: int, rng: Random) -> list[Row]:
    return [(word,) for word in islands(size, rng)]


def _grid(size: int, rng: Random) -> list[Row]:
    return [tuple(rng.sample(_names(pair), 2)) for pair in _neighbouring_cells(size)]


def _cycles(size: int, _: Random) -> list[Row]:
    rows: list[Row] = []
    for cycle in range(size):
        nodes = [f"{cycle}_{place}" for place in range(CYCLE_LENGTH)]
        rows += zip(nodes, nodes[1:] + nodes[:1], strict=True)
    return rows


def _streets(size: int, rng: Random) -> list[Row]:
    rows: list[Row] = []
    for pair in _neighbouring_cells(size):
        if rng.random() > 0.1:
            rows.append((*_names(pair), rng.randint(10, 99)))
    return rows


def _cubic(size: int, rng: Random) -> list[Row]:
    tour = rng.sample(range(size), size)
    hidden = zip(tour, tour[1:] + tour[:1], strict=True)
    matching = zip(range(0, size, 2), range(1, size, 2), strict=False)
    return _simple_graph([*hidden, *matching])


def _sparse(size: int, rng: Random) -> list[Row]:
    return _simple_graph(rng.sample(range(size), 2) for _ in range(size * 13 // 10))


def _holes(size: int, rng: Random) -> list[Row]:
    holes = {cell for cell in product(range(size), repeat=2) if rng.random() <= 0.2}
    pairs = filter(holes.isdisjoint, _neighbouring_cells(size))
    return _simple_graph(map(_names, pairs))


def _petersen(size: int, _: Random) -> list[Row]:
    rim = [(node, (node + 1) % size) for node in range(size)]
    spokes = [(node, size + node) for node in range(size)]
    star = [(size + node, size + (node + 2) % size) for node in range(size)]
    return _simple_graph(rim + spokes + star)


def _maze(size: int, rng: Random) -> list[Row]:
    """Block cells at random, again and again, until the first cell and the last are joined."""
    number = {cell: at for at, cell in enumerate(product(range(size), repeat=2), 1)}
    pairs = [(number[one], number[other]) for one, other in _neighbouring_cells(size)]
    while True:
        blocked = set(rng.sample(range(2, size**2), round(0.3 * size * size)))
        edges = list(filter(blocked.isdisjoint, pairs))
        if size**2 in _reached(1, edges):
            return _simple_graph(edges)


def _reached(start: int, edges: list[tuple[int, int]]) -> set[int]:
    """Return the nodes joined to one. `graph.reach` would bring numpy into `generate --help`."""
    neighbours = defaultdict(set)
    for one, other in edges:
        neighbours[one].add(other)
        neighbours[other].add(one)
    reached, waiting = {start}, [start]
    while waiting:
        found = neighbours[waiting.pop()] - reached
        reached |= found
        waiting += found
    return reached


def _divisors(size: int, _: Random) -> list[Row]:
    numbers = range(1, size + 1)
    return _simple_graph((a, multiple) for a in numbers for multiple in range(2 * a, size + 1, a))


def _neighbouring_cells(size: int) -> Iterable[tuple[_Cell, _Cell]]:
    for x, y in product(range(size), repeat=2):
        if x + 1 < size:
            yield (x, y), (x + 1, y)
        if y + 1 < size:
            yield (x, y), (x, y + 1)


def _names(cells: Iterable[_Cell]) -> list[str]:
    return [f"{x}_{y}" for x, y in cells]


def _simple_graph(edges: Iterable[Iterable[int] | Iterable[str]]) -> list[Row]:
    """Return each edge once, in order, with its lower node first."""
    distinct = {tuple(sorted(edge)) for edge in edges}
    return [tuple(map(str, edge)) for edge in sorted(distinct)]


def _split_nodes(edges: list[Row]) -> tuple[Row, ...]:
    """Give each node an entrance and an exit, with one arc between, and each edge two arcs."""
    nodes = dict.fromkeys(node for edge in edges for node in edge)
    rows: list[Row] = [(f"{node}_in", f"{node}_out") for node in nodes]
    for one, other in edges:
        rows += [(f"{one}_out", f"{other}_in"), (f"{other}_out", f"{one}_in")]
    return tuple(rows)


class Family(NamedTuple):
    """How a family is made, and the range of its sizes. The largest have a few million edges."""

    summary: str
    make: Callable[[int, Random], list[Row]]
    least: int
    most: int
    weighted: bool = False
    undirected: bool = False
    simple: bool = False
    closed: bool = False
    words: bool = False
    between_corners: bool = False  # the path is to run from node 1 to node SIZE x SIZE


def _paths(summary: str, make: Callable[[int, Random], list[Row]], least: int, most: int) -> Family:
    return Family(summary, make, least, most, undirected=True, simple=True)


FAMILIES = {
    "grid": Family("SIZE x SIZE cells, each edge pointing one random way", _grid, 2, 2_000),
    "cycles": Family(f"SIZE separate cycles of {CYCLE_LENGTH} arcs", _cycles, 1, 100_000),
    "streets": Family(
        "SIZE x SIZE cells less a tenth of the edges, with weights",
        _streets,
        2,
        2_000,
        weighted=True,
        undirected=True,
    ),
    "cubic": _paths("a hidden cycle through SIZE nodes, and a matching", _cubic, 2, 4_000_000),
    "sparse": _paths("SIZE nodes and 1.3 times as many random edges", _sparse, 2, 4_000_000),
    "holes": _paths("SIZE x SIZE cells less a fifth of them", _holes, 2, 2_000),
    "petersen": _paths(
        "the generalised Petersen graph GP(SIZE, 2)", _petersen, 3, 2_000_000
    )._replace(closed=True),
    "maze": _paths(
        "SIZE x SIZE cells less 30% of them, corner to corner", _maze, 2, 1_000
    )._replace(between_corners=True),
    "divisors": _paths("1 to SIZE, joined where one divides the other", _divisors, 2, 300_000),
    "islands": Family(
        "words in SIZE clusters, with few words between the clusters",
        _islands,
        1,
        len(ascii_lowercase) ** 2 // ISLAND_KEYS,
        words=True,
    ),
}

NAMES = (*FAMILIES, *(name + SPLIT for name in ("cubic", "sparse", "holes", "petersen")))
