"""What is asked of a chain, besides being long."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from kaladont.errors import InputError, check_choice
from kaladont.graph.edges import Edges


@dataclass(frozen=True)
class Question:
    """Which chains count, and what makes one better. The default asks for the most edges.

    `start` and `end` name nodes; `first`, `last`, `require` and `exclude` name edges or words.
    In a `closed` chain the first edge may follow the last. Excluding an edge excludes all its
    copies. If `undirected`, each edge may be walked either way, but still only once. A `simple`
    chain visits no node twice, except that a closed one returns to its start.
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

    def __post_init__(self) -> None:
        check_choice("objective", self.objective, ("words", "letters"))
        for name in ("require", "exclude"):
            edges = getattr(self, name)
            object.__setattr__(self, name, (edges,) if isinstance(edges, str) else tuple(edges))
        for name in ("closed", "undirected", "simple"):
            object.__setattr__(self, name, bool(getattr(self, name)))

    def options(self) -> dict[str, Any]:
        """Return the options that differ from the default, as certificates record them.

        >>> Question(end="nt", require=["jabuka"]).options()
        {'end': 'nt', 'require': ['jabuka']}
        """
        default = vars(Question())
        asked = {name: value for name, value in vars(self).items() if value != default[name]}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in asked.items()}

    def named_words(self) -> set[str]:
        """Return the edges that the chain must contain."""
        return {edge for edge in (self.first, self.last, *self.require) if edge is not None}

    def spelled_for(self, words: Edges) -> "Question":
        """Name the question's edges by their labels and its nodes by their keys, or refuse them."""
        if self.objective == "letters" and words.weights:
            raise InputError("Letters are a weight too. Leave out --objective or --weight.")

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
        )
