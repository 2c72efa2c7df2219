"""Check that a chain is valid, and that no better one exists.

    python checker.py LIST CHAIN CERTIFICATE [LANGUAGES.py]

This file stands alone. It uses the standard library and whole numbers, and builds its network from
the list. A certificate only suggests which sums to take; whatever it suggests, the sums are true
bounds. Anything that is not understood is refused. Rules other than Kaladont's need the file that
defines them. docs/proof.md gives the formats and the argument at length.

The parts, in the order in which to read them:

1. The kernel bounds an integer program by weak duality. It knows nothing of graphs.
2. The cuts are inequalities that every trail keeps, one function each.
3. The proof makes a network such a program, and follows a certificate's steps.
4. The claim, 5. the list and 6. the chain are read and checked.
7. The network turns the question into a trail from a source to a sink.
8. The tables serve one kind of step, for simple chains. `check`, at the end, runs it all.

>>> words = "ab\\nbc\\nxy\\n"
>>> certificate = f'''kaladont-certificate 2
... list "{hashlib.sha256(words.encode()).hexdigest()}"
... rules {json.dumps(PLAIN_RULES | {"overlap": 1})}
... question {{}}
... bound 2
... close 1 0:2'''
>>> check(words, "ab\\nbc", certificate).splitlines()[0]
'The chain is worth 2, and none is better.'
"""

from __future__ import annotations

import csv
import hashlib
import io
import json
import math
import re
import runpy
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial, partialmethod
from pathlib import Path
from typing import Any, NamedTuple

MAX_BYTES = 500_000_000  # of a list, a chain or a certificate
MAX_LINES = 30_000_000  # of each, and the most edges in a count table
MAX_DIGITS = 80  # of a number


class Rejected(Exception):
    """The chain is not valid, or the certificate does not prove what it claims."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Rejected(fault)


# 1. The kernel -----------------------------------------------------------------------------------

Terms = list[tuple[int, int]]  # variables, each with a factor

# A variable's weight, then the two equations that it is in, each followed by its factor there.
Column = tuple[int, int, int, int, int]


class Row(NamedTuple):
    """An inequality that every solution keeps: constant + sum of factor * x >= 0.

    The terms are worked out when they are needed, so a row takes no more memory than its text.
    """

    constant: int
    terms: Callable[[], Terms]


class Kernel:
    """Shows that no solution of an integer program weighs more than `bound`.

    A solution gives each variable a whole number x within its limits. It keeps each equation,
    whose right side is its `supply` or else 0, and each row in `cuts`.

    A *case* is a set of tighter limits. The invariant: a solution that weighs more than the bound
    lies in the current case or in a waiting one. So if no case is left, there is no such solution.
    """

    def __init__(
        self,
        columns: list[Column],
        lower: list[int],
        upper: list[int],
        supply: Mapping[int, int],
        bound: int,
    ) -> None:
        self.columns, self.supply, self.bound = columns, supply, bound
        self.cuts: list[Row] = []
        # There is one copy of the limits, and a log by which changes are undone. A waiting case is
        # a length of that log, and a function that makes its changes and says if it may hold any.
        self.lower, self.upper = lower.copy(), upper.copy()
        self.log: list[tuple[int, int, int]] = []
        self.waiting: list[tuple[int, Callable[[], bool]]] = []
        self.is_open = True

    def price(
        self, scale: int, potential: Sequence[int], multipliers: Mapping[int, int]
    ) -> tuple[int, dict[int, int]]:
        """Bound the case by weak duality. Return the slack over `bound + 1`, and the prices.

        Take `scale` times a solution's weight. Add each equation's potential times (right side -
        left side), which is 0, and each cut times its multiplier, which is not negative. The result
        is a constant plus a price times x for each variable, and is largest with each x at its
        better limit. With scale 0, a negative slack shows that the case has no solution at all.
        """
        require(min([scale, *multipliers.values()]) >= 0, "has a negative scale or multiplier")
        lower, upper = self.lower, self.upper
        total = sum(supply * potential[equation] for equation, supply in self.supply.items())
        prices = {
            x: scale * weight - factor * potential[one] - other_factor * potential[other]
            for x, (weight, one, factor, other, other_factor) in enumerate(self.columns)
            if upper[x] or lower[x]  # the others are 0
        }
        for number, multiplier in multipliers.items():
            cut = self.cuts[number]
            total += multiplier * cut.constant
            for x, factor in cut.terms():
                if x in prices:
                    prices[x] += multiplier * factor
        total += sum(price * (upper[x] if price > 0 else lower[x]) for x, price in prices.items())
        return total - scale * (self.bound + 1), prices

    def fix(self, slack: int, prices: Mapping[int, int]) -> None:
        """Reduced-cost fixing.

        Each unit by which a variable leaves its better limit takes its price off the total. A
        solution that reaches `bound + 1` can lose only the slack.
        """
        for x, price in prices.items():
            lower, upper = self.lower[x], self.upper[x]
            if price > 0:
                self.tighten(x, upper - slack // price, upper)
            elif price < 0:
                self.tighten(x, lower, lower + slack // -price)

    def tighten(self, x: int, lower: int, upper: int) -> bool:
        """Tighten a variable's limits. The case stays open, even if they cross."""
        if lower > self.lower[x] or upper < self.upper[x]:
            self.log.append((x, self.lower[x], self.upper[x]))
            self.lower[x] = max(self.lower[x], lower)
            self.upper[x] = min(self.upper[x], upper)
        return True

    def remove(self, variables: Iterable[int]) -> bool:
        """Fix some variables at 0. Return False if one of them cannot be 0."""
        for x in variables:
            if self.lower[x]:
                return False
            self.tighten(x, 0, 0)
        return True

    def split(self, first: Callable[[], bool], second: Callable[[], bool]) -> None:
        """Replace the current case by two that cover it."""
        self.waiting += [(len(self.log), second), (len(self.log), first)]
        self.next_case()

    def next_case(self) -> None:
        """Leave the current case, and enter the next waiting one that is not plainly empty."""
        self.is_open = False
        while self.waiting and not self.is_open:
            length, enter = self.waiting.pop()
            while len(self.log) > length:
                x, lower, upper = self.log.pop()
                self.lower[x], self.upper[x] = lower, upper
            self.is_open = enter()


# 2. The cuts -------------------------------------------------------------------------------------

SOURCE, SINK, FIRST_KEY = 0, 1, 2
VISITS = -1  # the tag of the arc that counts a node's visits, in an undirected network

# Tail, head, weight and tag. A plain tuple, because there may be millions. The tag is 0, or tells
# apart edges that differ in their groups or side constraints: see `tags`.
Arc = tuple[int, int, int, int]
Neighbours = Mapping[int, list[tuple[int, int]]]  # by node: arcs, each with its other end


class Network:
    """Arcs with limits, in which every chain has a trail from SOURCE to SINK of no less weight.

    So a bound on the trails is a bound on the chains. A trail takes each arc at least `lower` times
    (0 if not given) and at most `upper` times, takes at most one arc of any of the `groups`, and
    keeps the `side` constraints. In a `ring` it is closed, and the arc from SOURCE only *marks* one
    of its nodes. Part 7 builds the network. Parts 2 and 3 know an arc by its place in `arcs`.
    """

    def __init__(self, size: int, upper: dict[Arc, int], question: Question) -> None:
        self.size, self.upper, self.lower = size, upper, Counter[Arc]()
        self.groups: dict[Arc, set[Any]] = defaultdict(set)
        self.side: list[tuple[dict[Arc, int], int]] = []  # amounts by arc, and their largest sum
        self.undirected, self.simple = question.undirected, question.simple
        self.ring = question.is_ring()
        self.two_ends_at_source = self.undirected and question.has_free_ends() and not self.ring
        self.border = lru_cache(maxsize=8)(self.find_border)  # cuts in a row often share one

    @cached_property
    def arcs(self) -> list[Arc]:
        return list(self.upper)

    @cached_property
    def capacity(self) -> list[int]:
        return list(self.upper.values())

    @cached_property
    def required(self) -> list[int]:
        return [self.lower[arc] for arc in self.arcs] if self.lower else [0] * len(self.arcs)

    @cached_property
    def place(self) -> dict[tuple[int, ...], int]:
        return {arc: place for place, arc in enumerate(self.arcs)}

    @cached_property
    def supply(self) -> dict[int, int]:
        """What the balance of a trail comes to at the source and the sink. Elsewhere it is 0."""
        if not self.undirected:
            return {SOURCE: 1, SINK: -1}
        return {SOURCE: 2, SINK: 0} if self.two_ends_at_source else {SOURCE: 1, SINK: 1}

    @cached_property
    def entries(self) -> Neighbours:
        entries = defaultdict(list)
        for arc, (tail, head, _, _) in enumerate(self.arcs):
            entries[head].append((arc, tail))
            if self.undirected:
                entries[tail].append((arc, head))
        return entries

    @cached_property
    def exits(self) -> Neighbours:
        if self.undirected:
            return self.entries
        exits = defaultdict(list)
        for arc, (tail, head, _, _) in enumerate(self.arcs):
            exits[tail].append((arc, head))
        return exits

    def find_border(self, inside: frozenset[int]) -> list[int]:
        """Return the arcs by which a trail can enter a set of nodes."""
        return [arc for node in inside for arc, other in self.entries[node] if other not in inside]

    def touching(self, nodes: set[int]) -> list[int]:
        return [arc for arc, (t, h, _, _) in enumerate(self.arcs) if t in nodes or h in nodes]

    def is_mark(self, arc: int) -> bool:
        return self.ring and self.arcs[arc][0] == SOURCE

    def supply_of(self, nodes: Iterable[int]) -> int:
        return sum(self.supply.get(node, 0) for node in nodes)

    def share_a_group(self, arcs: Iterable[int]) -> bool:
        groups = [self.groups.get(self.arcs[arc], set()) for arc in arcs]
        return bool(groups and set.intersection(*groups))

    def arc(self, name: str) -> int:
        """Read a step's name for an arc: `TAIL,HEAD,WEIGHT` or `TAIL,HEAD,WEIGHT,TAG`."""
        numbers = tuple(map(int, name.split(",")))
        return self.place[(*numbers, 0) if len(numbers) == 3 else numbers]

    def nodes(self, names: Iterable[str]) -> frozenset[int]:
        """Read a step's names for some nodes, none of which may be the source."""
        nodes = frozenset(map(index, names))
        require(SOURCE < min(nodes) <= max(nodes) < self.size, "names a wrong node")
        return nodes


def index(text: str) -> int:
    require(text.isdecimal(), "is malformed")
    return int(text)


# Each function below takes the fields of one step, and returns a row that holds for every trail
# that weighs more than the bound. x(a) is how often the trail takes arc a.


def connectivity_cut(network: Network, fields: list[str], bound: int) -> Row:
    """`cut ARC:SHARE ... NODE ...`: to take an arc at these nodes, a trail must enter them.

    If it does, the sum of share times x is still at most `most`, its value at full capacity.
    An undirected trail then crosses the border twice, unless it is a ring marked inside.
    """
    inside = network.nodes(field for field in fields if ":" not in field)
    pairs = (field.split(":") for field in fields if ":" in field)
    shares = {network.arc(name): int(share) for name, share in pairs}
    for arc, share in shares.items():
        tail, head, _, _ = network.arcs[arc]
        is_inside = tail in inside or (network.undirected and head in inside)
        require(share >= 0 and is_inside, "is no cut")
    require(not (network.undirected and SINK in inside), "is no cut")
    most = sum(share * network.capacity[arc] for arc, share in shares.items())
    crossings = 2 if network.undirected else 1

    def terms() -> Terms:
        border = network.border(inside)
        entering = [(a, crossings * most if network.is_mark(a) else most) for a in border]
        return entering + [(arc, -crossings * share) for arc, share in shares.items()]

    return Row(0, terms)


def entering_cut(network: Network, fields: list[str], bound: int) -> Row:
    """`enter ARC NODE ...`: this arc at these nodes is required, so a trail does enter them."""
    arc, inside = network.arc(fields[0]), network.nodes(fields[1:])
    is_inside = not inside.isdisjoint(network.arcs[arc][:2])
    require(network.required[arc] and is_inside and SINK not in inside, "is no cut")
    crossings = 2 if network.undirected else 1

    def terms() -> Terms:
        return [(a, crossings if network.is_mark(a) else 1) for a in network.border(inside)]

    return Row(-crossings, terms)


def bypass_cut(network: Network, fields: list[str], bound: int) -> Row:
    """`bypass ARC GATE NODE ...`: a simple trail cannot come and go by one gate.

    So to take an arc of capacity 1 at these nodes, an undirected one crosses their border
    somewhere else too, unless it is a ring that is marked at the gate.
    """
    arc, inside = network.arc(fields[0]), network.nodes(fields[2:])
    (gate,) = network.nodes(fields[1:2])
    is_inside = network.arcs[arc][0] in inside and network.capacity[arc] == 1
    require(network.undirected and network.simple and is_inside, "is no cut")
    require(gate != SINK and not inside & {gate, SINK}, "is no cut")

    def terms() -> Terms:
        elsewhere = [a for a in network.border(inside) if gate not in network.arcs[a][:2]]
        marks = filter(network.is_mark, network.border(frozenset([gate])))
        return [(arc, -1), *((a, 1) for a in [*elsewhere, *marks])]

    return Row(0, terms)


def parity_cut(network: Network, fields: list[str], bound: int) -> Row:
    """`parity ARC ... NODE ...`: a trail crosses a border, in and out, an even number of times.

    (An odd number, if just one of its ends is inside.) Suppose that the listed border arcs were
    full, and the others at their lower limits. If that number has the wrong parity, a trail
    differs from it somewhere: the sum of (capacity - x) and of (x - lower) is at least 1. Arcs of
    one group may be listed together as `ARC+ARC`, and are then full when one of them is taken.
    """
    inside = frozenset(index(field) for field in fields if "," not in field)
    bundles = {frozenset(map(network.arc, field.split("+"))) for field in fields if "," in field}
    full = {arc for bundle in bundles for arc in bundle}
    require(len(full) == sum(map(len, bundles)), "lists an arc twice")
    require(all(len(arcs) == 1 or network.share_a_group(arcs) for arcs in bundles), "is no cut")

    def terms() -> Terms:
        crossing = network.border(inside)
        if not network.undirected:
            leaving = (a for node in inside for a, b in network.exits[node] if b not in inside)
            crossing = [*crossing, *leaving]
        return [(a, -1 if a in full else 1) for a in crossing if not network.is_mark(a)]

    border = {arc for arc, _ in terms()}
    at_capacity = sum(network.capacity[min(arcs)] if len(arcs) == 1 else 1 for arcs in bundles)
    at_lower = sum(network.required[arc] for arc in border - full)
    ends_inside = 0 if network.ring else network.supply_of(inside)
    require(full <= border and (at_capacity + at_lower + ends_inside) % 2 == 1, "is no cut")
    return Row(at_capacity - at_lower - 1, terms)


def colour_cut(network: Network, fields: list[str], bound: int) -> Row:
    """`colour LEAST NODE ...`: a trail's weight, plus x on the odd arcs, has a known parity.

    An arc is odd if its weight and the number of its ends among these nodes add up to an odd
    number. By the nodes' balances, that sum has the parity of their supply. So if LEAST has the
    other parity, the sum is at least LEAST + 1 for every trail that beats the bound.
    """
    least, coloured = int(fields[0]), frozenset(map(index, fields[1:]))
    require(least <= bound + 1 and (least + network.supply_of(coloured)) % 2, "is no cut")

    def terms() -> Terms:
        factors = []
        for arc, (tail, head, weight, _) in enumerate(network.arcs):
            ends = (tail in coloured) + ((SINK if network.is_mark(arc) else head) in coloured)
            factors.append((arc, weight + (weight + ends) % 2))
        return factors

    return Row(-least - 1, terms)


def group_cut(network: Network, fields: list[str], bound: int) -> Row:
    """`group ARC ...`: these arcs are in one group, so a trail takes at most one of them."""
    arcs = set(map(network.arc, fields))
    require(network.share_a_group(arcs), "names arcs that share no group")
    return Row(1, lambda: [(arc, -1) for arc in arcs])


def side_cut(network: Network, fields: list[str], bound: int) -> Row:
    """`side NUMBER`: one of the question's side constraints, counting from 0."""
    (number,) = fields
    amounts, most = network.side[index(number)]
    return Row(most, lambda: [(network.place[arc], -amount) for arc, amount in amounts.items()])


# 3. The proof ------------------------------------------------------------------------------------

# Each kind of step is a method of `Proof`. Here is the version of certificate that brought it.
STEPS = {
    **dict.fromkeys(["cut", "bypass", "parity", "colour", "group"], 1),
    **dict.fromkeys(["close", "narrow", "branch", "around", "through"], 1),
    **dict.fromkeys(["enter", "side", "table"], 3),
}


class Proof(Kernel):
    """Follows the steps of a proof that no trail of a network weighs more than `bound`.

    There is a variable for each arc, and an equation for each node: its balance is its supply. A
    directed balance is out-flow less in-flow, and an undirected one is degree less twice the
    visits. A ring's edges balance by themselves, so its mark counts as going to the sink.
    """

    def __init__(self, network: Network, bound: int) -> None:
        self.network, self.arcs = network, network.arcs
        ring, at_head = network.ring, 1 if network.undirected else -1
        columns = [
            (weight, tail, -1, head, -1)
            if tag == VISITS
            else (weight, tail, 1, SINK if ring and tail == SOURCE else head, at_head)
            for tail, head, weight, tag in self.arcs
        ]
        super().__init__(columns, network.required, network.capacity, network.supply, bound)
        self.may_turn = ring  # whether the case still lets a ring start anywhere

    def follow(self, steps: Iterable[str]) -> None:
        for number, step in enumerate(steps, 1):
            try:
                kind, *fields = step.split()
                require(self.is_open, "comes after the end of the proof")
                require(kind in STEPS, "is of no known kind")
                require(max(map(len, step.split())) <= 2 * MAX_DIGITS, "has too long a number")
                getattr(self, kind)(fields)
            except Rejected as fault:
                raise Rejected(f"step {number} {fault}") from None
            except (ValueError, LookupError):
                raise Rejected(f"step {number} is malformed, or names what is not there") from None
        require(not self.is_open, "the proof leaves a case open")

    def next_case(self) -> None:
        self.may_turn = False
        super().next_case()

    # Steps that define the next cut.

    def define(self, derive: Callable[[Network, list[str], int], Row], fields: list[str]) -> None:
        self.cuts.append(derive(self.network, fields, self.bound))

    cut = partialmethod(define, connectivity_cut)
    enter = partialmethod(define, entering_cut)
    bypass = partialmethod(define, bypass_cut)
    parity = partialmethod(define, parity_cut)
    colour = partialmethod(define, colour_cut)
    group = partialmethod(define, group_cut)
    side = partialmethod(define, side_cut)

    # Steps that bound the current case.

    def close(self, fields: list[str]) -> None:
        """`close SCALE TERM ...`: no trail in this case reaches `bound + 1`."""
        slack, _ = self.price(*self.dual(fields))
        require(slack < 0, "does not rule out a better chain")
        self.next_case()

    def narrow(self, fields: list[str]) -> None:
        """`narrow SCALE TERM ...`: a trail that reaches `bound + 1` keeps to tighter limits."""
        self.may_turn = False
        self.fix(*self.price(*self.dual(fields)))

    def table(self, fields: list[str]) -> None:
        """`table SCALE TERM ... NODE ...`: tables along this order find no better simple chain."""
        network = self.network
        require(network.simple, "does not apply")
        order = [index(field) for field in fields[1:] if ":" not in field]
        slack, prices = self.price(*self.dual([fields[0], *(f for f in fields[1:] if ":" in f)]))
        arcs = [(self.arcs[x], self.lower[x], self.upper[x], price) for x, price in prices.items()]
        tables = Tables(arcs, slack, self.bound, ring=network.ring, undirected=network.undirected)
        for _ in tables.fill(order):
            require(tables.fit(), "is over the limits of a table")
        is_better = tables.heaviest and tables.heaviest[0] > self.bound
        require(not is_better, "does not rule out a better chain")
        self.next_case()

    def dual(self, fields: list[str]) -> tuple[int, list[int], dict[int, int]]:
        """Read a scale, and terms that are a `NODE:POTENTIAL` or a `cCUT:MULTIPLIER`."""
        potential, multipliers = [0] * self.network.size, {}
        for name, value in (field.split(":") for field in fields[1:]):
            if name.startswith("c"):
                multipliers[index(name[1:])] = int(value)
            else:
                potential[index(name)] = int(value)
        return int(fields[0]), potential, multipliers

    # Steps that split the current case in two.

    def branch(self, fields: list[str]) -> None:
        """`branch ARC MOST`: a trail takes the arc at most so often, or more often."""
        name, number = fields
        arc, most = self.network.arc(name), int(number)
        at_most = partial(self.tighten, arc, 0, most)
        self.split(at_most, partial(self.tighten, arc, most + 1, self.network.capacity[arc]))

    def around(self, fields: list[str]) -> None:
        """`around NODE`: a trail keeps to what leads to or from the node, or avoids its component.

        One that touches the node's strong component comes from what leads there, and goes on to
        what can be reached from there.
        """
        network = self.network
        (node,) = network.nodes(fields)
        require(node != SINK, "does not apply")

        def related() -> bool:
            onward, back = self.reach(node, network.exits), self.reach(node, network.entries)
            arcs = enumerate(self.arcs)
            return self.remove(a for a, (t, h, _, _) in arcs if t not in onward and h not in back)

        def apart() -> bool:
            inside = self.reach(node, network.exits) & self.reach(node, network.entries)
            return self.remove(network.touching(inside))

        self.split(related, apart)

    def through(self, fields: list[str]) -> None:
        """`through NODE`: a ring that visits the node may as well start there, or it avoids it."""
        network = self.network
        (node,) = network.nodes(fields)
        mark = network.place[SOURCE, node, 0, 0]
        require(self.may_turn and node != SINK and self.upper[mark], "does not apply")

        def visits() -> bool:
            self.tighten(mark, 1, 1)
            return self.remove(arc for arc, _ in network.exits[SOURCE] if arc != mark)

        def avoids() -> bool:
            self.may_turn = self.remove(network.touching({node}))
            return self.may_turn

        self.split(visits, avoids)

    def reach(self, node: int, neighbours: Neighbours) -> set[int]:
        """Return the nodes that open arcs lead to from a node, avoiding source and sink."""
        found, seen, upper = [node], {node, SOURCE, SINK}, self.upper
        for here in found:  # which grows on the way
            for arc, other in neighbours[here]:
                if other not in seen and upper[arc]:
                    seen.add(other)
                    found.append(other)
        return set(found)


# 4. The claim ------------------------------------------------------------------------------------

VERSIONS = {f"kaladont-certificate {version}": version for version in (1, 2, 3)}
PLAIN_RULES = {
    "name": "kaladont",
    "overlap": 2,
    "keep_case": False,
    "keep_duplicates": False,
    "fold_marks": False,
    "settings": {},
}


def quoted(text: str) -> str:
    """Return text for a message, cut to a line's worth."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def check_size(text: str, what: str) -> None:
    require(len(text) <= MAX_BYTES, f"the {what} is over the limit of {MAX_BYTES:,} bytes")
    require(text.count("\n") <= MAX_LINES, f"the {what} is over the limit of {MAX_LINES:,} lines")


def is_text(value: object) -> bool:
    return type(value) is str and value != ""


def is_texts(value: object) -> bool:
    return type(value) is list and all(map(is_text, value))


def is_text_map(value: object) -> bool:
    return type(value) is dict and all(type(text) is str for text in value.values())


def is_decimals(value: object) -> bool:
    return type(value) is int and 0 <= value <= MAX_DIGITS


# Every field that a claim may have, with a test of its value.
Fields = Mapping[str, Callable[[Any], bool]]
RULES_1: Fields = {
    "name": is_text,
    "overlap": lambda value: value is None or (type(value) is int and value > 0),
    **dict.fromkeys(["keep_case", "keep_duplicates", "fold_marks"], lambda v: type(v) is bool),
    "settings": is_text_map,
}
RULES_2: Fields = {**RULES_1, "treat": is_text_map, "keys_from": is_texts}
QUESTION_1: Fields = {
    "objective": lambda value: value == "letters",
    "closed": lambda value: value is True,
    **dict.fromkeys(["start", "end", "first", "last"], is_text),
    **dict.fromkeys(["require", "exclude"], is_texts),
}
QUESTION_2: Fields = {
    **QUESTION_1,
    **dict.fromkeys(["undirected", "simple"], lambda value: value is True),
    **dict.fromkeys(["weight", "group"], is_text),
    "decimals": is_decimals,
}
QUESTION_3: Fields = {
    **QUESTION_2,
    **dict.fromkeys(["at_most", "at_least"], is_text_map),
    **dict.fromkeys(["via", "avoid"], is_texts),
    "columns": lambda value: type(value) is dict and all(map(is_decimals, value.values())),
    "per_group": lambda value: type(value) is int and value > 1,
    "negative": lambda value: value is True,
}


class Question(NamedTuple):
    """Which chains count. `start` and `end` are keys, and the next four name edges by label."""

    start: str | None = None
    end: str | None = None
    first: str | None = None
    last: str | None = None
    require: Sequence[str] = ()
    exclude: Sequence[str] = ()
    closed: bool = False
    undirected: bool = False
    simple: bool = False
    objective: str | None = None  # "letters", if they are the weights
    weight: str | None = None  # the column of weights, which are rounded to `decimals`
    decimals: int = 0
    group: str | None = None  # the column of groups
    per_group: int = 1
    at_most: Mapping[str, str] = {}  # limits on the sum of `words`, `edges`, `letters` or a column
    at_least: Mapping[str, str] = {}
    columns: Mapping[str, int] = {}  # the decimals of each such column
    via: Sequence[str] = ()  # keys
    avoid: Sequence[str] = ()
    negative: bool = False  # whether a weight may be

    def pinned(self) -> list[str]:
        """Return the first edge and the last, so far as they are given."""
        return [label for label in (self.first, self.last) if label is not None]

    def has_free_ends(self) -> bool:
        return self.start is None and self.end is None and not self.pinned()

    def is_ring(self) -> bool:
        """Say whether a chain is closed, and stays the same if it starts at another allowed key."""
        return self.closed and (self.has_free_ends() or self.simple)


class Claim(NamedTuple):
    """No chain of this list, under these rules, answers the question and weighs over `bound`."""

    version: int
    list: str  # its SHA-256
    rules: Any  # None for an edge list
    question: Any
    bound: int | None  # None says that there is no chain at all


def parse(certificate: str) -> tuple[Claim, list[str]]:
    """Split a certificate into its claim and the steps of its proof."""
    check_size(certificate, "certificate")
    lines = [line.strip() for line in certificate.split("\n") if line.strip()]
    version = VERSIONS.get(lines[0], 0) if lines else 0
    require(version, f"the certificate does not begin with {' or '.join(map(repr, VERSIONS))}")
    parts = [line.partition(" ") for line in lines[1:5]]
    require(tuple(name for name, _, _ in parts) == Claim._fields[1:], "the claim is incomplete")
    claim = Claim(
        version, *(json.loads(value, object_pairs_hook=no_repeats) for _, _, value in parts)
    )

    if version == 1 or claim.rules is not None:
        check_fields("rules", claim.rules, RULES_1 if version == 1 else RULES_2)
        require(claim.rules.keys() >= RULES_1.keys(), "the rules are incomplete")
    check_fields("question", claim.question, [QUESTION_1, QUESTION_2, QUESTION_3][version - 1])
    given = claim.question.keys()
    require(("weight" in given) == ("decimals" in given), "weights need their decimals")
    require(not given >= {"weight", "objective"}, "the question has two objectives")
    least = -(10**MAX_DIGITS) if "negative" in given else 0
    is_count = type(claim.bound) is int and least <= claim.bound < 10**MAX_DIGITS
    require(is_count or (version > 1 and claim.bound is None), "the bound is not a count")
    require(version == 3 or not needs_version_3(claim.question, lines[5:]), "a step is too new")
    return claim, lines[5:]


def needs_version_3(question: Mapping[str, Any], steps: Iterable[str]) -> bool:
    kinds = {step.split(maxsplit=1)[0] for step in steps}
    has_directed_parity = "parity" in kinds and "undirected" not in question
    has_new_step = has_directed_parity or any(STEPS.get(kind) == 3 for kind in kinds)
    return has_new_step or not question.keys() <= QUESTION_2.keys()


def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "the claim gives a field twice")
    return dict(pairs)


def check_fields(part: str, given: Any, known: Fields) -> None:
    require(type(given) is dict, f"the {part} must be a JSON object")
    for name, value in given.items():
        understood = name in known and known[name](value)
        require(understood, f"{quoted(json.dumps({name: value}))} in the {part} is not understood")


# 5. The list -------------------------------------------------------------------------------------


KEPT_DIGITS = 6  # of a column's largest number, at least, if any of its numbers is rounded
FINEST = 30  # decimals, to which any number may be rounded


class Edges(NamedTuple):
    """A multigraph. Each edge is known by its label: a word, or a row of CSV."""

    copies: Mapping[str, int]  # how often the list holds each label
    keys_of: Callable[[str], Sequence[str]]  # its two ends
    weight_of: Callable[[str], int]
    groups: Mapping[str, Sequence[str]]  # by label, for the edges that have any
    also_leads_to: Callable[[str], Sequence[str]]  # other keys to go on from, by a one-way link
    numbers: Mapping[str, Callable[[str], int]] = {}  # by name: `letters`, or a column
    rounded: Mapping[str, int] = {}  # by column: how far rounding can move a sum, in its last unit


class Kaladont:
    """The default rules: keys are the first and last letters, and a mark stays with its letter."""

    def __init__(self, rules: Mapping[str, Any], version: int) -> None:
        self.overlap, self.keep_case, self.version = rules["overlap"], rules["keep_case"], version

    def spell(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        if self.keep_case:
            return text
        text = text.lower()
        if self.version > 1:  # Python lowers İ to an i with a second dot
            text = re.sub("i\u0307+", "i", text)
        return unicodedata.normalize("NFC", text)

    def breaks(self, word: str) -> list[int]:
        return [i for i, c in enumerate(word) if i == 0 or unicodedata.category(c)[0] != "M"]

    def length(self, word: str) -> int:
        return len(self.breaks(word))

    def keys(self, word: str) -> Sequence[str] | None:
        at, k = [*self.breaks(word), len(word)], self.overlap
        return (word[: at[k]], word[at[-k - 1] :]) if len(at) > k else None

    def also_leads_to(self, suffix: str) -> Sequence[str]:
        return ()


def load_language(claim: Claim, path: str | None) -> Any:
    rules = claim.rules
    plain = rules["name"] == "kaladont" and not rules["settings"] and not rules["fold_marks"]
    if plain and "treat" not in rules:
        require(rules["overlap"], "the rules lack an overlap")
        return Kaladont(rules, claim.version)
    require(path, "these rules need a fourth argument: the file that defines them")
    return runpy.run_path(str(path))["language"](rules)


def csv_rows(text: str) -> list[list[str]]:
    """Split CSV, and take off the apostrophe that keeps a quoted cell from being a formula."""
    # Each quoted cell is matched whole, so that nothing inside one is taken for a cell's start.
    text = re.sub(r'''"(?:'(?='*\s*[=+@-]))?((?:[^"]|"")*+)"''', r'"\1"', text)
    rows = [row for row in csv.reader(io.StringIO(text), strict=True) if row]
    require(len(set(map(len, rows))) <= 1, "the rows of a table differ in length")
    return rows


def csv_line(cells: Sequence[str]) -> str:
    """Return the label of an edge list's row."""
    return ",".join(
        '"' + cell.replace('"', '""') + '"' if re.search('[,"\r\n]', cell) else cell
        for cell in cells
    )


def csv_cells(label: str) -> list[str]:
    return next(csv.reader([label], strict=True)) if '"' in label else label.split(",")


def scaled(text: str, decimals: int) -> Fraction:
    """Return a number in units of its last kept decimal.

    >>> str(scaled("26.1", 2)), str(scaled("-0.125", 2)), str(scaled("1e3", 0))
    ('2610', '-25/2', '1000')
    """
    plain = re.fullmatch(r"(?a)[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", text)
    require(plain, f"{quoted(text)} is not a plain number")
    return Fraction(text) * Fraction(10) ** decimals


def read_column(
    cells: Mapping[str, str], decimals: int, copies: Mapping[str, int]
) -> tuple[dict[str, int], int]:
    """Round each edge's number, a half to the even side. Return them, and the sum of the changes.

    The certificate chooses the decimals, so it may round away only what is far below the largest.
    """
    exact = {label: scaled(text, decimals) for label, text in cells.items()}
    whole = {label: round(number) for label, number in exact.items()}
    moved = math.ceil(sum(abs(exact[label] - n) * copies[label] for label, n in whole.items()))
    is_fine = not moved or decimals >= FINEST or max(map(abs, whole.values())) >= 10**KEPT_DIGITS
    require(is_fine, f"rounding to {decimals} decimals could hide a better chain")
    return whole, moved


def read_words(text: str, language: Any, keep_duplicates: bool) -> Edges:
    """Read one word a line. An entry that is too short to have keys cannot be played."""
    lines = map(str.strip, language.spell(text).split("\n"))
    words = [word for word in lines if word and language.keys(word)]
    copies = Counter(words if keep_duplicates else set(words))
    return Edges(copies, language.keys, lambda _: 1, {}, language.also_leads_to)


def read_counts(text: str, language: Any) -> Edges:
    """Read rows of prefix, suffix and count. An edge's label is its row without the count."""
    copies: Counter[str] = Counter()
    for line in filter(None, language.spell(text).split("\n")[1:]):
        pair, _, count = line.rpartition(",")
        rows = csv_rows(pair) if '"' in pair else [pair.split(",")]
        sound = len(rows[0]) == 2 and all(rows[0]) and re.fullmatch("[0-9]{1,9}", count)
        require(sound, f"{quoted(line)} is not a prefix, a suffix and a count")
        if rows[0] != csv_cells(pair):  # an apostrophe came off, and maybe the need for quotes
            pair = ",".join(map(count_table_cell, rows[0]))
        copies[pair] += int(count)
    require(copies.total() <= MAX_LINES, f"the table is over the limit of {MAX_LINES:,} edges")
    return Edges(+copies, csv_cells, lambda _: 1, {}, lambda _: ())


def count_table_cell(key: str) -> str:
    is_bare = key == key.strip() and not re.search('^#|[,"]', key)
    return key if is_bare else '"' + key.replace('"', '""') + '"'


def read_table(text: str, question: Question, language: Any, rules: Any) -> Edges:
    """Read an edge list, which begins with its two ends, or a table of words and their columns."""
    header, *rows = csv_rows(text)
    given_keys = rules is None or "keys_from" in rules
    if rules is not None:
        needed = ["word", "prefix", "suffix"] if given_keys else ["word"]
        require(header[: len(needed)] == needed, f"the table must begin with {','.join(needed)}")
    decimals = dict(question.columns)
    if question.weight:
        decimals[question.weight] = question.decimals
        agree = question.columns.get(question.weight, question.decimals) == question.decimals
        require(agree, "the claim rounds its weights in two ways")
    for name in filter(None, (*decimals, question.group)):
        require(header.count(name) == 1, f"the table has no single column {quoted(name)}")

    keys: dict[str, Sequence[str]] = {}
    cells: dict[str, dict[str, str]] = {name: {} for name in decimals}
    listed: Counter[tuple[str, str]] = Counter()  # rows, by label and group
    for row in rows:
        if rules is None:
            label, ends = csv_line(row), row[:2]
        else:
            label = language.spell(row[0].strip())
            ends = row[1:3] if given_keys else language.keys(label)
        if ends is None:
            continue
        require(len(ends) == 2 and all(ends), f"{quoted(label)} lacks a key")
        agrees = keys.setdefault(label, ends) == ends
        for name, column in cells.items():
            cell = row[header.index(name)]
            first = column.setdefault(label, cell)
            agrees &= first == cell or scaled(first, 0) == scaled(cell, 0)
        require(agrees, f"the rows of {quoted(label)} disagree")
        listed[label, row[header.index(question.group)] if question.group else ""] += 1

    copies, groups = Counter[str](), defaultdict(list)
    for (label, group), count in sorted(listed.items()):
        copies[label] = max(copies[label], count) if not rules or rules["keep_duplicates"] else 1
        if group:
            groups[label].append(group)
    numbers: dict[str, Callable[[str], int]] = {}
    rounded = {}
    for name, column in cells.items():
        whole, rounded[name] = read_column(column, decimals[name], copies)
        numbers[name] = whole.__getitem__
    weight_of = numbers[question.weight] if question.weight else lambda _: 1
    links = language.also_leads_to if rules else lambda _: ()
    return Edges(copies, keys.__getitem__, weight_of, dict(groups), links, numbers, rounded)


def read_list(text: str, claim: Claim, language: Any) -> Edges:
    """Read the list in the form that the claim implies, and check that it is the claim's."""
    rules, question = claim.rules, Question(**claim.question)
    has_letters = rules is not None
    has_columns = question.weight or question.group or question.columns
    has_guards = text.startswith("word\n") and "\n\"'" in text  # which only a table can have
    if rules is None or "keys_from" in rules or has_columns or has_guards:
        edges = read_table(text, question, language, rules)
    elif text.startswith("prefix,suffix,count\n"):
        require(rules | {"keep_case": False} == PLAIN_RULES, "a count table takes no rules")
        edges, has_letters = read_counts(text, language), False
    else:
        edges = read_words(text, language, rules["keep_duplicates"])
    require(edges.copies, "the list is empty")

    labels = sorted(edges.copies)
    content = "".join(label + "\n" for label in labels)
    if max(edges.copies.values()) > 1:
        content += "\n" + " ".join(str(edges.copies[label]) for label in labels)
    columns: dict[str, list[Any]] = {}
    if question.weight:
        columns["weight"] = list(map(edges.weight_of, labels))
        require(question.negative or min(columns["weight"]) >= 0, "a weight is negative")
    if question.group:
        columns["groups"] = [edges.groups.get(label, []) for label in labels]
    if rules and "keys_from" in rules:
        columns["keys"] = list(map(edges.keys_of, labels))
    if columns:
        content += "\n\n" + json.dumps(columns, sort_keys=True)
    same = hashlib.sha256(content.encode()).hexdigest() == claim.list
    require(same, "this is another list, or not a plain one such as `kaladont words` writes")

    if has_letters:
        edges = edges._replace(numbers={"letters": language.length, **edges.numbers})
    if question.objective == "letters":
        require(has_letters, "this list has no letters to count")
        edges = edges._replace(weight_of=language.length)
    return edges


class SideConstraint(NamedTuple):
    """The amounts of a chain's edges add up to at most `most`. If not, it has this `fault`."""

    amounts: dict[str, int]  # by label, where they are not 0
    most: int
    fault: str


def side_constraints(edges: Edges, question: Question) -> list[SideConstraint]:
    """Return the question's side constraints, in the order in which steps number them."""
    found, labels = [], edges.copies
    for sign, words, limits in (1, "more", question.at_most), (-1, "less", question.at_least):
        for name, limit in sorted(limits.items()):
            counts_edges = name in ("words", "edges") and name not in question.columns
            is_known = counts_edges or name in {"letters", *question.columns} & set(edges.numbers)
            require(is_known, f"the list has no {quoted(name)} to add up")
            values = {label: 1 if counts_edges else edges.numbers[name](label) for label in labels}
            amounts = {label: sign * value for label, value in values.items() if value}
            most = math.floor(sign * scaled(limit, question.columns.get(name, 0)))
            found.append(SideConstraint(amounts, most, f"has {words} than {limit} {name}"))
    for key in sorted(question.via):
        touching = {label: -1 for label in labels if key in edges.keys_of(label)}
        found.append(SideConstraint(touching, -1, f"does not pass {quoted(key)}"))
    if question.negative:  # or the trail of no edges, which weighs 0, could be the best
        found.append(SideConstraint(dict.fromkeys(labels, -1), -1, "is empty"))
    if question.per_group > 1:
        members = defaultdict(list)
        for label, groups in edges.groups.items():
            for group in groups:
                members[group].append(label)
        for group, its in sorted(members.items()):
            if sum(edges.copies[label] for label in its) > question.per_group:
                fault = f"uses the group {quoted(group)} more than {question.per_group} times"
                found.append(SideConstraint(dict.fromkeys(its, 1), question.per_group, fault))
    return found


# 6. The chain ------------------------------------------------------------------------------------


def read_chain(text: str, edges: Edges, language: Any, question: Question) -> list[str]:
    """Return the labels of a chain: a word a line, or an edge list's rows under their header."""
    if language is not None:
        return [word.strip() for word in language.spell(text).split("\n")]
    rows = ["", *map(csv_line, csv_rows(text)[1:])]  # an empty label keeps the header's place
    return as_listed(rows, edges.copies, question) if question.undirected else rows


def as_listed(rows: Sequence[str], copies: Mapping[str, int], question: Question) -> list[str]:
    """Turn the rows of an undirected chain the way that the list has them.

    If it has a row both ways, the question's wishes decide. Any choice is sound, since the chain
    is checked afterwards.
    """
    steps = [at for at, row in enumerate(rows) if row]
    ends = zip(steps[:1] + steps[-1:], (question.first, question.last), strict=False)
    pinned = {at: label for at, label in ends if label}
    labels, left = list(rows), Counter({**copies, **dict.fromkeys(question.exclude, 0)})
    missing = set(question.require)
    for at in sorted(steps, key=lambda at: at not in pinned):
        cells = csv_cells(rows[at])
        both = rows[at], csv_line([*reversed(cells[:2]), *cells[2:]])
        labels[at] = max(both, key=lambda r: (left[r] > 0, r == pinned.get(at), r in missing))
        left[labels[at]] -= 1
        missing.discard(labels[at])
    return labels


def check_chain(lines: Sequence[str], edges: Edges, question: Question) -> str:
    """Check that a chain answers the question, and return the key at which it starts.

    Empty lines are passed over.
    """
    chain = list(filter(None, lines))
    require(chain, "the chain has no words or edges")
    left = {**edges.copies, **dict.fromkeys(question.exclude, 0)}
    for line, label in enumerate(lines, 1):
        if copies := left.get(label):
            left[label] = copies - 1
        elif label:
            fault = "has already been played" if label in left else "is not in the list"
            fault = "is excluded" if label in question.exclude else fault
            raise Rejected(f"line {line}: {quoted(label)} {fault}")
    if edges.groups and question.per_group == 1:
        uses = Counter(group for label in chain for group in edges.groups.get(label, ()))
        for group, times in uses.items():
            require(times == 1, f"the group {quoted(group)} is used {times} times")
    for label in question.require:
        require(label in chain, f"the required {quoted(label)} is missing")
    for key in question.avoid:
        require(all(key not in edges.keys_of(e) for e in chain), f"the chain passes {quoted(key)}")
    side = side_constraints(edges, question)
    played = Counter(chain if side else ())
    for amounts, most, fault in side:
        total = sum(amount * played[label] for label, amount in amounts.items())
        require(total <= most, f"the chain {fault}")

    # An undirected chain may take its first edge either way, which settles all the others.
    faults = []
    for start in edges.keys_of(chain[0])[: 2 if question.undirected else 1]:
        walk = follow(chain, start, edges, question.undirected)
        try:
            if len(walk) <= len(chain):
                line = [at for at, label in enumerate(lines, 1) if label][len(walk) - 1]
                label, before = quoted(chain[len(walk) - 1]), quoted(chain[len(walk) - 2])
                fault = f"does not begin with {quoted(walk[-1])}, after {before}"
                raise Rejected(f"line {line}: {label} {fault}")
            check_ends(chain, walk, edges, question)
        except Rejected as rejection:
            faults.append((len(walk), str(rejection)))
        else:
            return start
    raise Rejected(max(faults)[1])


def follow(chain: Sequence[str], start: str, edges: Edges, undirected: bool) -> list[str]:
    """Return the keys that a chain passes from `start`, as far as its edges join."""
    walk, here = [start], start
    for tail, head in map(edges.keys_of, chain):
        if tail == here or tail in edges.also_leads_to(here):
            here = head
        elif undirected and head == here:
            here = tail
        else:
            break
        walk.append(here)
    return walk


def check_ends(chain: Sequence[str], walk: Sequence[str], edges: Edges, question: Question) -> None:
    found = {"start": walk[0], "end": walk[-1], "first": chain[0], "last": chain[-1]}
    for name, text in found.items():
        wanted = getattr(question, name) or text
        require(text == wanted, f"the chain's {name} is {quoted(text)}, not {quoted(wanted)}")
    if question.closed:
        require(walk[0] in (walk[-1], *edges.also_leads_to(walk[-1])), "the chain is not closed")
    if question.simple:
        for key, times in Counter(walk[1:] if question.closed else walk).items():
            require(times == 1, f"the chain visits {quoted(key)} {times} times")


# 7. The network ----------------------------------------------------------------------------------

Weights = dict[int, int]  # of an arc at each of some nodes


def build_network(
    edges: Edges, keys: Sequence[str], question: Question, counts: dict[Arc, int] | None = None
) -> Network:
    """Return a question's network. Each call below is one numbered rule of docs/proof.md.

    A caller that has the result of `count_arcs` already may give it as `counts`, to be used up.
    """
    side = side_constraints(edges, question)
    if question.per_group > 1:  # they are among the side constraints
        edges = edges._replace(groups={})
    nodes = Nodes(edges, keys, question, tags(edges, side))
    counts = counts or count_arcs(edges, keys, nodes.tag)
    network = Network(nodes.size, edge_arcs(counts, nodes), question)
    limit_edges(network, nodes, edges, question)
    is_possible = all(n <= network.upper.get(arc, 0) for arc, n in network.lower.items())
    loops = {} if question.simple else merge_loops(network)
    starts, ends = allowed_ends(edges, keys, question)
    opening: Weights = {}  # from the source
    closing: Weights = {}  # to the sink
    if is_possible and starts and ends:
        opening, closing = end_arcs(network, nodes, edges, question, starts, ends)
    if not question.undirected and not side:
        fold_fringes(network, opening, loops, closing)

    most = 2 if network.two_ends_at_source and not question.simple else 1
    network.upper.update({(SOURCE, node, weight, 0): most for node, weight in opening.items()})
    network.upper.update({(node, SINK, weight, 0): 1 for node, weight in closing.items()})
    network.upper.update({(node, node, weight, 0): 1 for node, weight in loops.items()})
    if question.undirected:
        add_visits(network)
    add_side_constraints(network, side, nodes.tag, question)
    return network


def sharing_a_group(edges: Edges) -> set[str]:
    size: Counter[str] = Counter()
    for label, groups in edges.groups.items():
        size.update(dict.fromkeys(groups, edges.copies[label]))
    return {label for label, groups in edges.groups.items() if any(size[g] > 1 for g in groups)}


def tags(edges: Edges, side: Sequence[SideConstraint]) -> dict[str, int]:
    """Tag the edges that their ends and weight do not describe, by places in the sorted list.

    One that shares a group has its own place, counting from 1. Any other that has amounts in side
    constraints has the first place of such an edge with the same amounts.
    """
    shared, amounts = sharing_a_group(edges), defaultdict(list)
    for number, constraint in enumerate(side):
        for label, amount in constraint.amounts.items():
            amounts[label].append((number, amount))

    tag, first_with = {}, dict[Any, int]()
    for place, label in enumerate(sorted(edges.copies) if shared or side else [], 1):
        if label in shared:
            tag[label] = place
        elif label in amounts:
            tag[label] = first_with.setdefault(tuple(amounts[label]), place)
    return tag


def count_arcs(edges: Edges, keys: Sequence[str], tag: Mapping[str, int]) -> dict[Arc, int]:
    """Count the edges by prefix, suffix, weight and tag. The keys are nodes 2, 3, ..."""
    node = {key: number for number, key in enumerate(keys, FIRST_KEY)}
    counts: Counter[Arc] = Counter()
    for label, copies in edges.copies.items():
        tail, head = edges.keys_of(label)
        counts[node[tail], node[head], edges.weight_of(label), tag.get(label, 0)] += copies
    return dict(counts)


class Nodes:
    """Each key has a node to depart from, and a twin to arrive at if passages must be counted.

    That is so for every key of a directed simple chain, and for keys with one-way links.
    """

    def __init__(
        self, edges: Edges, keys: Sequence[str], question: Question, tag: dict[str, int]
    ) -> None:
        self.edges, self.keys, self.question, self.tag = edges, keys, question, tag
        self.departure = self.arrival = {key: node for node, key in enumerate(keys, FIRST_KEY)}
        for key in filter(None, (question.start, question.end, *question.via, *question.avoid)):
            require(key in self.departure, f"the list has no key {quoted(key)}")
        self.links = [(a, b) for a in keys for b in edges.also_leads_to(a) if b in self.departure]
        is_plain = not (question.undirected or question.simple)
        require(is_plain or not self.links, "these rules link one way")
        self.twins = sorted({key for link in self.links for key in link})
        if question.simple and not question.undirected:
            self.twins = list(keys)
        self.size = FIRST_KEY + len(keys) + len(self.twins)
        if self.twins:
            numbers = range(FIRST_KEY + len(keys), self.size)
            self.arrival = self.departure | dict(zip(self.twins, numbers, strict=True))

    def arc_of(self, label: str) -> Arc:
        require(label in self.edges.copies, f"the list has no {quoted(label)}")
        prefix, suffix = self.edges.keys_of(label)
        tail, head = self.departure[prefix], self.arrival[suffix]
        if self.question.undirected:
            tail, head = min(tail, head), max(tail, head)
        return tail, head, self.edges.weight_of(label), self.tag.get(label, 0)

    def is_loop(self, arc: Arc) -> bool:
        return arc[0] == arc[1] or arc[1] - arc[0] == len(self.keys)  # the second has twins


def edge_arcs(counts: dict[Arc, int], nodes: Nodes) -> dict[Arc, int]:
    """Lead the edges to the twins, and add the passages. Or, if undirected, from the lower end."""
    if nodes.question.undirected:
        upper: dict[Arc, int] = {}
        for (tail, head, weight, tag), n in counts.items():
            arc = min(tail, head), max(tail, head), weight, tag
            upper[arc] = upper.get(arc, 0) + n
        return upper
    if not nodes.twins:
        return counts
    upper = {
        (tail, nodes.arrival[nodes.keys[head - FIRST_KEY]], weight, tag): n
        for (tail, head, weight, tag), n in counts.items()
    }
    passages = 1 if nodes.question.simple else sum(counts.values())
    for a, b in [*nodes.links, *zip(nodes.twins, nodes.twins, strict=True)]:
        upper[nodes.arrival[a], nodes.departure[b], 0, 0] = passages
    return upper


def limit_edges(network: Network, nodes: Nodes, edges: Edges, question: Question) -> None:
    """Say how often each edge's arc may and must be taken."""
    lower, upper, pinned = network.lower, network.upper, question.pinned()
    used_up = set[str]()  # groups
    for label in excluded(edges, question):
        upper[nodes.arc_of(label)] -= edges.copies[label]
    if question.simple:
        # Only one edge leaves the start of a simple chain: to require it is to put it first.
        lower.update(map(nodes.arc_of, {*question.require, *pinned}))
        if question.closed and len(set(pinned)) < len(pinned):
            arc = nodes.arc_of(pinned[0])
            lower[arc] += 0 if nodes.is_loop(arc) else 1  # there and back
        for arc, n in upper.items():
            if nodes.is_loop(arc):
                upper[arc] = min(n, 1 if question.closed else 0)
            else:
                upper[arc] = min(n, 2 if question.closed and question.undirected else 1)
    else:
        # The first and last edges move onto the arcs at the source and the sink.
        lower.update(map(nodes.arc_of, set(question.require) - set(pinned)))
        for label, times in Counter(pinned).items():
            upper[nodes.arc_of(label)] -= min(times, edges.copies[label])
            used_up.update(edges.groups.get(label, ()))
    for label in sharing_a_group(edges):
        arc = nodes.arc_of(label)
        network.groups[arc].update(edges.groups[label])
        upper[arc] = min(upper[arc], 1 if used_up.isdisjoint(edges.groups[label]) else 0)
    for arc in [arc for arc, n in upper.items() if n <= 0]:
        del upper[arc]


def excluded(edges: Edges, question: Question) -> set[str]:
    """Return the edges that the question excludes, by name or by a key to avoid."""
    avoid = set(question.avoid)
    at_avoided = (e for e in edges.copies if not avoid.isdisjoint(edges.keys_of(e)))
    return {*question.exclude, *(at_avoided if avoid else ())}


def merge_loops(network: Network) -> Weights:
    """Take out each node's untagged loops. One arc of their total weight will stand for them."""
    loops, required = Counter[int](), set[int]()
    for arc in [arc for arc in network.upper if arc[0] == arc[1] and arc[3] == 0]:
        loops[arc[0]] += arc[2] * network.upper.pop(arc)
        if network.lower.pop(arc, 0):
            required.add(arc[0])
    network.lower.update((node, node, loops[node], 0) for node in required)
    return loops


def ways(edges: Edges, label: str, undirected: bool) -> dict[str, str]:
    """Return, for each key from which an edge can be walked, the key at which it arrives."""
    prefix, suffix = edges.keys_of(label)
    return {prefix: suffix, suffix: prefix} if undirected else {prefix: suffix}


def allowed_ends(
    edges: Edges, keys: Sequence[str], question: Question
) -> tuple[list[str], list[str]]:
    """Return the keys at which a chain may start, and those at which it may end."""
    if excluded(edges, question) & {*question.require, *question.pinned()}:
        return [], []
    first, last, undirected = question.first, question.last, question.undirected
    starts = list(ways(edges, first, undirected) if first else keys)
    ends = list(ways(edges, last, undirected).values() if last else keys)
    if question.start:
        starts = [key for key in starts if key == question.start]
    if question.end:
        ends = [key for key in ends if key == question.end]
    if question.closed:
        allowed = set(starts)
        meet = [(e, s) for e in ends for s in (e, *edges.also_leads_to(e)) if s in allowed]
        starts, ends = [s for _, s in meet], [e for e, _ in meet]
    return starts, ends


def end_arcs(
    network: Network,
    nodes: Nodes,
    edges: Edges,
    question: Question,
    starts: list[str],
    ends: list[str],
) -> tuple[Weights, Weights]:
    """Return the arcs from the source and those to the sink, with any first and last edge."""
    departure, arrival = nodes.departure, nodes.arrival
    if network.ring or network.two_ends_at_source:
        return {departure[key]: 0 for key in starts}, {}
    if question.simple:  # its two ends are visits too
        return {arrival[key]: 0 for key in starts}, {departure[key]: 0 for key in ends}

    first, last, undirected = question.first, question.last, question.undirected
    alone = {}
    if first and first == last:  # the edge may be the whole chain
        for start, end in ways(edges, first, undirected).items():
            closes = start in (end, *edges.also_leads_to(end))
            if start in starts and end in ends and (closes or not question.closed):
                alone = {SINK: edges.weight_of(first)}
        if edges.copies[first] < 2:
            return alone, {}
    if first and last and set(edges.groups.get(first, ())) & set(edges.groups.get(last, ())):
        return alone, {}

    # For each start, the node to go on from, and for each end, the node to come to.
    after, before, first_weight, last_weight = departure, arrival, 0, 0
    if first:
        after = {a: arrival[b] for a, b in ways(edges, first, undirected).items()}
        first_weight = edges.weight_of(first)
    if last:
        before = {b: departure[a] for a, b in ways(edges, last, undirected).items()}
        last_weight = edges.weight_of(last)
    if question.closed and undirected:  # to start at one key is to end at no other
        for start, end in [(s, e) for s in starts for e in ends if s != e]:
            network.groups[SOURCE, after[start], first_weight, 0].add((start, end))
            network.groups[before[end], SINK, last_weight, 0].add((start, end))
    opening = {after[key]: first_weight for key in starts}
    return alone | opening, {before[key]: last_weight for key in ends}


def fold_fringes(network: Network, opening: Weights, loops: Weights, closing: Weights) -> None:
    """Replace the nodes that no arc enters, or that none leaves, by heavier end arcs.

    A node that no arc enters can only begin a chain, so only the best way through it matters.
    Removing it uncovers more such nodes. The ends of required and grouped arcs stay.
    """
    upper, ring = network.upper, network.ring
    fixed = [*network.lower, *(arc for arc in network.groups if arc in upper)]
    kept = {SOURCE, SINK, *(node for arc in fixed for node in arc[:2])}
    wholes = [opening.pop(SINK)] if SINK in opening else []  # chains within the folded nodes

    # First into the source, and then backwards into the sink.
    arcs, is_folded = list(upper), [False] * network.size
    for tail, head, near, far in (0, 1, opening, closing), (1, 0, closing, opening):
        leaving, entering = defaultdict(list), [0] * network.size
        for arc in arcs:
            leaving[arc[tail]].append(arc)
            entering[arc[head]] += 1
        ready = [v for v, n in enumerate(entering) if not (n or is_folded[v] or v in kept)]
        for node in ready:  # which grows on the way
            is_folded[node] = True
            before, loop, after = near.pop(node, None), loops.pop(node, 0), far.pop(node, None)
            if ring and 0 in (before, after):  # it could never return here, so it has only the loop
                wholes.append(loop)
            elif before is not None and after is not None:
                wholes.append(before + loop + after)
            for arc in leaving.pop(node, ()):
                other = arc[head]
                if before is not None and not ring and before + loop + arc[2] > near.get(other, -1):
                    near[other] = before + loop + arc[2]
                entering[other] -= 1
                if not entering[other] and other not in kept:
                    ready.append(other)
        arcs = [arc for arc in arcs if not is_folded[arc[tail]]]
    if len(arcs) < len(upper):
        network.upper = {arc: upper[arc] for arc in arcs}
    if wholes:
        opening[SINK] = max(wholes)


def add_visits(network: Network) -> None:
    """Give each node of an undirected network an arc that counts half its degree."""
    degree = [0] * network.size
    for (tail, head, _, _), n in network.upper.items():
        degree[tail] += n
        degree[SINK if network.ring and tail == SOURCE else head] += n
    for node in range(FIRST_KEY, network.size):
        network.upper[node, node, 0, VISITS] = 1 if network.simple else degree[node] // 2


def add_side_constraints(
    network: Network, side: Sequence[SideConstraint], tag: Mapping[str, int], question: Question
) -> None:
    """Give each arc the amounts of its edges, and pay first for the edges on the end arcs."""
    arcs_with = defaultdict(list)
    for arc in network.upper if side else ():
        arcs_with[arc[3]].append(arc)
    alone = [arc for arc in arcs_with[0] if arc[:2] == (SOURCE, SINK)]
    on_end_arcs = [] if question.simple else question.pinned()
    for amounts, most, _ in side:
        by_tag = {tag[label]: amount for label, amount in amounts.items()}
        by_arc = {arc: amount for t, amount in by_tag.items() for arc in arcs_with[t]}
        for arc in alone:  # its edge is paid for as the first and as the last, but taken once
            by_arc[arc] = -amounts.get(on_end_arcs[0], 0)
        network.side.append((by_arc, most - sum(amounts.get(label, 0) for label in on_end_arcs)))


# 8. The tables -----------------------------------------------------------------------------------

MAX_WIDTH = 32  # nodes on the boundary of a table
MAX_ENTRIES = 200_000  # in one table
MAX_WORK = 12_000_000  # of one step, in about the number of pairs of entries that it combines

NodeSet = frozenset[int]
NO_NODES: NodeSet = frozenset()

# Disjoint paths, each as its two ends. Where directions count, a path's first node is ~node.
Paths = tuple[tuple[int, int], ...]
CYCLE: Paths = ((SOURCE, SOURCE),)  # one finished cycle, and nothing else

# Of the choices in one state: the most weight, the least loss, and the heaviest one's links as
# nested pairs.
Entry = tuple[int, int, Any]
Entries = dict[Paths, Entry]


class Link(NamedTuple):
    """One use of an arc. A *loss* is what a choice takes off the total that `price` works out."""

    tail: int
    head: int
    weight: int
    loss_if_taken: int = 0
    loss_if_left: int = 0
    is_required: bool = False


class Table(NamedTuple):
    """The ways to choose among some links, by their *state*: all that matters to the other links.

    A state is the nodes at which paths end, the nodes that they pass through, and the paths.
    """

    boundary: dict[int, int]  # the nodes that other links touch too, with their links in here
    entries: dict[tuple[NodeSet, NodeSet], Entries]


class Tables:
    """Bounds the simple chains that weigh more than `bound`, by dynamic programming.

    A link from SINK to SOURCE makes every chain a cycle. Each link has a table, and tables are
    joined until one is left. An entry that loses more than the `slack` is dropped. Groups and side
    constraints are ignored, which can only raise the result.
    """

    def __init__(
        self,
        arcs: list[tuple[Arc, int, int, int]],  # the open ones, each with its limits and its price
        slack: int,
        bound: int,
        *,
        ring: bool,
        undirected: bool,
    ) -> None:
        self.work = self.most_entries = self.width = 0
        self.heaviest: Entry | None = None
        # A key's twins are one node here. Only the arc between them leads to a lower key.
        key = {tail: head for (tail, head, _, _), *_ in arcs if tail > head > SINK}
        links, self.loss_if_missed = [], Counter({SOURCE: 0 if ring else abs(slack) + 1})
        for (tail, head, weight, tag), lower, upper, price in arcs:
            if tag == VISITS or tail in key or (ring and tail == SOURCE):
                self.loss_if_missed[head] += abs(slack) + 1 if lower else max(price, 0)
            else:
                link = tail, key.get(head, head), weight
                links += [Link(*link, is_required=True)] * lower
                links += [Link(*link, max(-price, 0), max(price, 0))] * (upper - lower)
        if any(link.head == SINK for link in links):
            links.append(Link(SINK, SOURCE, 0, is_required=True))
        two_way = None if undirected else without_directions(links, bound if ring else math.inf)
        self.directed = not (undirected or two_way)
        self.links = [link for link in two_way or links if link.loss_if_taken <= slack]
        self.degree = Counter(node for link in self.links for node in link[:2])
        missed = (loss for node, loss in self.loss_if_missed.items() if self.degree[node] < 2)
        self.slack = slack - sum(missed)

    def fit(self, times: int = 1) -> bool:
        """Say whether the tables keep the limits, even with so many times the entries and work."""
        is_small = times * self.most_entries <= MAX_ENTRIES and times * self.work <= MAX_WORK
        return is_small and self.width <= MAX_WIDTH

    def fill(self, order: Sequence[int]) -> Iterator[None]:
        """Find the `heaviest` entry of a cycle, and pause often, so that a caller can give up.

        For each node in turn, the tables with that node on their boundary are joined. Then all are.
        """
        if self.slack < 0:
            return
        place, last = {node: at for at, node in enumerate(order)}, len(order)
        waiting: list[list[Table]] = [[] for _ in range(last + 1)]

        def put(table: Table) -> None:
            first = min([place.get(node, last) for node in table.boundary], default=last)
            waiting[first].append(table)

        for link in self.links:
            put(self.table_of(link))
        for tables in filter(None, waiting):
            table, *others = sorted(tables, key=lambda table: len(table.boundary))
            tables.clear()
            for other in others:
                table = yield from self.join(table, other)
                if not table.entries:
                    return
            put(table)
        for table in waiting[last]:
            self.heaviest = table.entries.get((NO_NODES, NO_NODES), {}).get(CYCLE)

    def is_settled(self, node: int, links: int) -> bool:
        """Say whether a table with so many of a node's links decides if the node is visited.

        One link outside cannot make a visit alone, so states need not record a passage any more.
        """
        return links >= 2 and links >= self.degree[node] - 1

    def table_of(self, link: Link) -> Table:
        tail, head, weight, taken, left, is_required = link
        counts = {tail: 1, head: 1} if tail != head else {tail: 2}
        table = Table({node: n for node, n in counts.items() if n < self.degree[node]}, {})
        if tail == head:
            passed = NO_NODES if self.is_settled(tail, 2) else frozenset(counts)
            left += 0 if passed else self.loss_if_missed[tail]
            table.entries[NO_NODES, passed] = {CYCLE: (weight, taken, link)}
        elif len(table.boundary) == 2:  # a cycle cannot go into a dead end
            path = (~tail, head) if self.directed else (min(counts), max(counts))
            table.entries[frozenset(counts), NO_NODES] = {(path,): (weight, taken, link)}
        if not is_required and left <= self.slack:
            table.entries.setdefault((NO_NODES, NO_NODES), {})[()] = 0, left, ()
        return table

    def join(self, one: Table, other: Table) -> Generator[None, None, Table]:
        """Return the table for the links of two others."""
        boundary, inner, losses = one.boundary | other.boundary, set(), {}
        for node in one.boundary.keys() & other.boundary.keys():
            counts = one.boundary[node], other.boundary[node]
            boundary[node] = sum(counts)
            if self.is_settled(node, sum(counts)) and not self.is_settled(node, max(counts)):
                losses[node] = self.loss_if_missed[node]
            if sum(counts) == self.degree[node]:
                inner.add(node)
                del boundary[node]
        unsettled = {node for node, n in boundary.items() if not self.is_settled(node, n)}
        self.width = max(self.width, len(boundary))

        # No path may end at an inner node, so the two sides must have the same ends there.
        partners = defaultdict(list)
        for (ends, passed), entries in other.entries.items():
            partners[ends & inner].append((ends, passed, ends | passed, entries))
        joined: dict[tuple[NodeSet, NodeSet], Entries] = {}
        count = 0
        for (ends, passed), entries in one.entries.items():
            touched, candidates = ends | passed, partners[ends & inner]
            at_risk = [node for node in losses if losses[node] and node not in touched]
            self.work += 1 + len(candidates) // 16
            for other_ends, other_passed, other_touched, other_entries in candidates:
                if passed.isdisjoint(other_touched) and other_passed.isdisjoint(ends):
                    loss = sum([losses[node] for node in at_risk if node not in other_touched])
                    if loss <= self.slack:
                        now_passed = (passed | other_passed | (ends & other_ends)) & unsettled
                        into = joined.setdefault((ends ^ other_ends, now_passed), {})
                        count += self.combine(entries, other_entries, loss, into)
            self.most_entries = max(self.most_entries, count)
            yield
        return Table(boundary, {state: entries for state, entries in joined.items() if entries})

    def combine(self, one: Entries, other: Entries, lost: int, into: Entries) -> int:
        """Enter each pair of entries whose paths fit together. Return how many states are new."""
        self.work += len(one) * len(other)
        before = len(into)
        for paths, (weight, loss, links) in one.items():
            for other_paths, (other_weight, other_loss, other_links) in other.items():
                total, least = weight + other_weight, lost + loss + other_loss
                if least > self.slack:
                    continue
                both = join_paths(paths, other_paths, self.directed)
                if both is None:
                    continue
                known = into.get(both)
                if known is None:
                    into[both] = total, least, (links, other_links)
                elif total > known[0]:
                    into[both] = total, min(least, known[1]), (links, other_links)
                elif least < known[1]:
                    into[both] = known[0], least, known[2]
        return len(into) - before


def join_paths(paths: Paths, others: Paths, directed: bool) -> Paths | None:
    """Join paths where their ends meet. Return None if that cannot be part of one cycle.

    >>> join_paths(((2, 3), (4, 5)), ((3, 4),), directed=False)
    ((2, 5),)
    """
    if not paths or not others:
        return paths or others
    if CYCLE in (paths, others):
        return None
    far_end = {}
    for a, b in paths:
        far_end[a], far_end[b] = b, a
    for a, b in others:
        if directed and (a in far_end or b in far_end):  # two paths begin at one node, or end there
            return None
        meets_a, meets_b = (~a, ~b) if directed else (a, b)
        if far_end.get(meets_a) == meets_b:
            return CYCLE if len(far_end) == 2 and (a, b) == others[-1] else None
        one, other = far_end.pop(meets_a, a), far_end.pop(meets_b, b)
        far_end[one], far_end[other] = other, one
    return tuple(sorted([(a, b) for a, b in far_end.items() if a < b]))


def without_directions(links: list[Link], bound: float) -> list[Link] | None:
    """Keep one of each two opposite links, if all between keys come in such pairs.

    That loses the cycles of just those two, so they must not weigh more than the bound.
    """
    inner = [link for link in links if min(link.tail, link.head) > SINK]
    ways = {(link.tail, link.head, link.weight) for link in inner}
    is_paired = all((head, tail, w) in ways and 2 * w <= bound for tail, head, w in ways)
    if not is_paired or any(link.is_required for link in inner):
        return None
    at_ends = [link for link in links if min(link.tail, link.head) <= SINK]
    return at_ends + [Link(*way) for way in sorted(ways) if way[0] <= way[1]]


# All together ------------------------------------------------------------------------------------

# What damaged text raises on its way through the readers.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError, csv.Error)


def check(list_text: str, chain_text: str, certificate: str, languages: str | None = None) -> str:
    """Check everything, and say what has been proved."""
    check_size(list_text, "list")
    check_size(chain_text, "chain")
    claim, steps = parse(certificate)
    question = Question(**claim.question)
    language = None if claim.rules is None else load_language(claim, languages)
    edges = read_list(list_text, claim, language)
    chain = read_chain(chain_text, edges, language, question)

    if any(chain):
        check_chain(chain, edges, question)
        value = sum(map(edges.weight_of, filter(None, chain)))
        require(value == claim.bound, f"the chain is worth {value}, but the bound is {claim.bound}")
        verdict = f"The chain is worth {decimal(value, question.decimals)}, and none is better"
        if hidden := edges.rounded.get(question.weight or ""):
            verdict += f" by more than {decimal(hidden, question.decimals)}, from rounded weights"
    else:  # where every edge weighs something, a bound of 0 leaves no chain
        if claim.bound is None:
            edges = edges._replace(weight_of=lambda _: 1)
        weighs = all(edges.weight_of(label) > 0 for label in edges.copies)
        require(not claim.bound and weighs, "the chain is empty")
        verdict = "No chain exists"

    keys = sorted({key for label in edges.copies for key in edges.keys_of(label)})
    Proof(build_network(edges, keys, question), claim.bound or 0).follow(steps)
    for name, decimals in question.columns.items():
        if moved := edges.rounded[name]:
            verdict += (
                f". Rounding moves a sum of {quoted(name)} by up to {decimal(moved, decimals)}"
            )
    return f"{verdict}.\nrules: {json.dumps(claim.rules)}\nquestion: {json.dumps(claim.question)}"


def decimal(number: int, decimals: int) -> str:
    """Write a number that counts units of its last decimal."""
    whole, part = divmod(abs(number), 10**decimals)
    sign = "-" if number < 0 else ""
    return f"{sign}{whole}.{part:0{decimals}}" if decimals else f"{sign}{whole}"


def read_file(name: str) -> str:
    with Path(name).open("rb") as file:
        fits = Path(name).stat().st_size <= MAX_BYTES
        data = file.read(MAX_BYTES + 1) if fits else b""
    require(fits and len(data) <= MAX_BYTES, f"{name} is over the limit of {MAX_BYTES:,} bytes")
    return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        print(__doc__.split("\n\nThe parts")[0], file=sys.stderr)
        sys.exit(2)
    try:
        list_text, chain_text, certificate = map(read_file, sys.argv[1:4])
        print(check(list_text, chain_text, certificate, *sys.argv[4:]))
    except (Rejected, OSError, *MALFORMED) as fault:
        sys.exit(f"Rejected: {str(fault)[:300]}.")
