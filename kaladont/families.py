"""Seeded families of graphs on which the longest chain is hard to find or to prove.

docs/hard-instances.md says what makes each one hard. Known answers rest on the exact output, so
the order in which a family draws its random numbers must never change.
"""

from collections.abc import Callable, Iterable
from itertools import product
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from kaladont.errors import check_choice, check_number
from kaladont.graph.reach import weak_components

_Cell = tuple[int, int]

_ENDS = ("source", "target")
CYCLE_LENGTH = 100
ISLAND_KEYS = 6
_MOST_ISLANDS = len(ascii_lowercase) ** 2 // ISLAND_KEYS
SPLIT = "-split"  # after a family's name: the same problem, as a directed trail


class Instance(NamedTuple):
    """A generated edge list or word list, and the question that its family is meant for.

    An edge list has a `header` and `rows`, with nodes as strings and weights as integers. A word
    list has `words` instead. `start` and `end` are the nodes that a path must join, if any.
    """

    header: tuple[str, ...] = ()
    rows: tuple[tuple[str | int, ...], ...] = ()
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
    return _split_nodes(made) if name.endswith(SPLIT) else made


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


def _islands(size: int, rng: Random) -> Instance:
    return Instance(words=tuple(islands(size, rng)))


def _grid(size: int, rng: Random) -> Instance:
    rows = (tuple(rng.sample(_names(pair), 2)) for pair in _neighbouring_cells(size))
    return Instance(_ENDS, tuple(rows))


def _cycles(size: int, _: Random) -> Instance:
    places = product(range(size), range(CYCLE_LENGTH))
    rows = ((f"{cycle}_{at}", f"{cycle}_{(at + 1) % CYCLE_LENGTH}") for cycle, at in places)
    return Instance(_ENDS, tuple(rows))


def _streets(size: int, rng: Random) -> Instance:
    pairs = map(_names, _neighbouring_cells(size))
    rows = ((one, other, rng.randint(10, 99)) for one, other in pairs if rng.random() > 0.1)
    return Instance((*_ENDS, "weight"), tuple(rows), undirected=True)


def _cubic(size: int, rng: Random) -> Instance:
    tour = rng.sample(range(size), size)
    hidden = zip(tour, tour[1:] + tour[:1], strict=True)
    matching = zip(range(0, size, 2), range(1, size, 2), strict=False)
    return _for_paths([*hidden, *matching])


def _sparse(size: int, rng: Random) -> Instance:
    return _for_paths(rng.sample(range(size), 2) for _ in range(size * 13 // 10))


def _holes(size: int, rng: Random) -> Instance:
    holes = {cell for cell in product(range(size), repeat=2) if rng.random() <= 0.2}
    return _for_paths(map(_names, filter(holes.isdisjoint, _neighbouring_cells(size))))


def _petersen(size: int, _: Random) -> Instance:
    rim = [(node, (node + 1) % size) for node in range(size)]
    spokes = [(node, size + node) for node in range(size)]
    star = [(size + node, size + (node + 2) % size) for node in range(size)]
    return _for_paths(rim + spokes + star)._replace(closed=True)


def _maze(size: int, rng: Random) -> Instance:
    """Block cells at random, again and again, until the first cell and the last are joined."""
    cells, last = np.array(list(_neighbouring_cells(size))), size**2
    pairs = cells[..., 0] * size + cells[..., 1] + 1  # numbered from 1, row by row
    while True:
        blocked = rng.sample(range(2, last), round(0.3 * size * size))
        edges = pairs[~np.isin(pairs, blocked).any(axis=1)]
        if weak_components(last + 1, *edges.T)[last] == 1:
            return _for_paths(edges.tolist())._replace(start="1", end=str(last))


def _divisors(size: int, _: Random) -> Instance:
    numbers = range(1, size + 1)
    return _for_paths((a, multiple) for a in numbers for multiple in range(2 * a, size + 1, a))


def _neighbouring_cells(size: int) -> Iterable[tuple[_Cell, _Cell]]:
    for x, y in product(range(size), repeat=2):
        if x + 1 < size:
            yield (x, y), (x + 1, y)
        if y + 1 < size:
            yield (x, y), (x, y + 1)


def _names(cells: Iterable[_Cell]) -> list[str]:
    return [f"{x}_{y}" for x, y in cells]


def _for_paths(edges: Iterable[Iterable[int] | Iterable[str]]) -> Instance:
    """Ask for a simple path. Each edge is listed once, in order, with its lower node first."""
    distinct = {tuple(sorted(edge)) for edge in edges}
    rows = (tuple(map(str, edge)) for edge in sorted(distinct))
    return Instance(_ENDS, tuple(rows), undirected=True, simple=True)


def _split_nodes(graph: Instance) -> Instance:
    """Give each node an entrance and an exit, with one arc between, and each edge two arcs."""
    nodes = dict.fromkeys(node for edge in graph.rows for node in edge)
    rows = [(f"{node}_in", f"{node}_out") for node in nodes]
    for one, other in graph.rows:
        rows += [(f"{one}_out", f"{other}_in"), (f"{other}_out", f"{one}_in")]
    return Instance(_ENDS, tuple(rows), closed=graph.closed)


class Family(NamedTuple):
    """How a family is made, and the range of its sizes. The largest have a few million edges."""

    summary: str
    make: Callable[[int, Random], Instance]
    least: int
    most: int


FAMILIES = {
    "grid": Family("SIZE x SIZE cells, each edge pointing one random way", _grid, 2, 2_000),
    "cycles": Family(f"SIZE separate cycles of {CYCLE_LENGTH} arcs", _cycles, 1, 100_000),
    "streets": Family("SIZE x SIZE cells less a tenth of the edges, weighted", _streets, 2, 2_000),
    "cubic": Family("a hidden cycle through SIZE nodes, and a matching", _cubic, 2, 4_000_000),
    "sparse": Family("SIZE nodes and 1.3 times as many random edges", _sparse, 2, 4_000_000),
    "holes": Family("SIZE x SIZE cells less a fifth of them", _holes, 2, 2_000),
    "petersen": Family("the generalised Petersen graph GP(SIZE, 2)", _petersen, 3, 2_000_000),
    "maze": Family("SIZE x SIZE cells less 30% of them, corner to corner", _maze, 2, 1_000),
    "divisors": Family("1 to SIZE, joined where one divides the other", _divisors, 2, 300_000),
    "islands": Family("words in SIZE clusters, with few between them", _islands, 1, _MOST_ISLANDS),
}

NAMES = (*FAMILIES, *(name + SPLIT for name in ("cubic", "sparse", "holes", "petersen")))
