"""What is asked of a chain, besides being long."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Literal

import numpy as np

from kaladont.errors import InputError, check_choice, check_number
from kaladont.graph.edges import Edges
from kaladont.graph.weights import MAX_DECIMALS, MAX_TOTAL, Amount, exact_number
from kaladont.wording import option

_FINEST = Decimal(10) ** -MAX_DECIMALS


@dataclass(frozen=True)
class Question:
    """Which chains count, and what makes one better. The default asks for the most edges.

    `start` and `end` name nodes; `first`, `last`, `require` and `exclude` name edges or words.
    In a `closed` chain the first edge may follow the last. Excluding an edge excludes all its
    copies. If `undirected`, each edge may be walked either way, but still only once. A `simple`
    chain visits no node twice, except that a closed one returns to its start.

    `at_most` and `at_least` limit sums over the chain, as in `{"km": 10}`. A name is a column of
    numbers, or `words`, `edges` or `letters`. The chain takes at most `per_group` edges of each
    group, passes every node in `via`, and none in `avoid`.

    The last three are for streets. `one_way` is a column that marks the edges that keep their
    direction; the others may be walked either way, once. `largest_component` leaves out all but
    the largest strongly connected component. `start_near` is a latitude and a longitude.
    """

    objective: Literal["words", "letters"] = "words"
    start: Any = None
    end: Any = None
    closed: bool = False
    first: Any = None
    last: Any = None
    require: Sequence[Any] = ()
    exclude: Sequence[Any] = ()
    undirected: bool = False
    simple: bool = False
    at_most: Mapping[str, Any] = field(default_factory=dict, hash=False)
    at_least: Mapping[str, Any] = field(default_factory=dict, hash=False)
    per_group: int = 1
    via: Sequence[Any] = ()
    avoid: Sequence[Any] = ()
    one_way: Any = None
    largest_component: bool = False
    start_near: Any = None

    def __post_init__(self) -> None:
        check_choice("objective", self.objective, ("words", "letters"))
        check_number(option("per_group"), self.per_group, 1)
        object.__setattr__(self, "per_group", int(self.per_group))
        for name in ("require", "exclude", "via", "avoid"):
            given = getattr(self, name)
            is_one = isinstance(given, str | int)
            object.__setattr__(self, name, (given,) if is_one else tuple(given))
        for name in ("closed", "undirected", "simple", "largest_component"):
            object.__setattr__(self, name, bool(getattr(self, name)))
        for name in ("at_most", "at_least"):
            object.__setattr__(self, name, _limits(name, getattr(self, name)))

    def options(self) -> dict[str, Any]:
        """Return the options that differ from the default, as certificates record them.

        >>> Question(end="nt", require=["jabuka"], at_most={"km": 2.5}).options()
        {'end': 'nt', 'require': ['jabuka'], 'at_most': {'km': '2.5'}}
        """
        default = vars(Question())
        asked = {name: value for name, value in vars(self).items() if value != default[name]}
        for name in asked.keys() & {"at_most", "at_least"}:
            asked[name] = {what: f"{Decimal(limit):f}" for what, limit in asked[name].items()}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in asked.items()}

    def named_words(self) -> set[str]:
        """Return the edges that the chain must contain."""
        return {edge for edge in (self.first, self.last, *self.require) if edge is not None}

    def spelled_for(self, words: Edges) -> "Question":
        """Name the question's edges by their labels and its nodes by their keys, or refuse them."""
        if self.objective == "letters" and words.weights:
            both = f"{option('objective')} or {option('weight')}"
            raise InputError(f"Letters are a weight too. Leave out {both}.")
        if self.per_group > 1 and not words.groups:
            groups = option("group", placeholder="COLUMN")
            raise InputError(f"{option('per_group')} needs groups. Give {groups}.")

        def label(typed: Any) -> str:
            return words.labels(np.array([words.position(typed)]))[0]

        return replace(
            self,
            start=None if self.start is None else words.key(self.start),
            end=None if self.end is None else words.key(self.end, as_suffix=True),
            first=None if self.first is None else label(self.first),
            last=None if self.last is None else label(self.last),
            require=sorted(set(map(label, self.require))),
            exclude=sorted(set(map(label, self.exclude))),
            undirected=self.undirected or words.undirected,
            via=sorted(set(map(words.key, self.via))),
            avoid=sorted(set(map(words.key, self.avoid))),
        )


def _limits(name: str, given: object) -> dict[str, Amount]:
    """Return limits as exact numbers in their shortest form, so that equal questions look alike."""
    if not isinstance(given, Mapping) or not all(isinstance(what, str) for what in given):
        raise InputError(f"{option(name)} takes names with numbers, such as {{'words': 20}}.")
    limits: dict[str, Amount] = {}
    for what, value in sorted(given.items()):
        limit = exact_number(value)
        if limit is None or (limit and not _FINEST <= abs(Decimal(limit)) <= MAX_TOTAL):
            raise InputError(
                f"{option(name)} needs a number up to ±10^18 for {what!r}, not {value!r}."
            )
        limits[what] = int(limit) if limit == int(limit) else Decimal(f"{limit:f}".rstrip("0"))
    return limits
