"""What every way in delivers: labelled edges between named nodes."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.graph.weights import Weights
from kaladont.wording import counted, option

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

# Where weights or groups come from: a column's name, or a mapping or function of the edges.
Column = str | int | Mapping[Any, Any] | Callable[..., Any]

STREET_OPTIONS = ("one_way", "largest_component", "start_near")  # which no strategy sees


@dataclass(frozen=True)
class Origin:
    """Where edges came from, how they were read, and the entries left out, by reason."""

    name: str
    how: str
    dropped: Mapping[str, Collection[str]] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """Return the fields of `--json` that say how a source was read."""
        return {"read_as": self.how, "dropped": {why: len(x) for why, x in self.dropped.items()}}

    def without(self, notice: str) -> "Origin":
        """Take out the notice that begins so, which a question has made needless."""
        kept = (part for part in self.how.split("; ") if not part.startswith(notice))
        return replace(self, how="; ".join(kept))


@dataclass(frozen=True, eq=False)
class Groups:
    """Groups of edges, of which a chain takes at most one each, such as the forms of a lemma.

    Each edge has the names of its groups in code-point order. Make one with `named_groups`.
    """

    name: str  # of the column, or "group" for a mapping or a function
    of_edge: tuple[tuple[str, ...], ...]

    def take(self, which: Ints | Mask) -> "Groups":
        kept = np.arange(len(self.of_edge))[which].tolist()
        return Groups(self.name, tuple(self.of_edge[at] for at in kept))

    def describe(self) -> str:
        """Say what the groups are, for a summary."""
        return f"groups from {self.name!r}"


def named_groups(groups: Iterable[Iterable[str]], name: str) -> Groups:
    """Take the groups of each edge. An empty name is no group.

    >>> named_groups([["go"], ["wend", "go"], [""]], "lemma").of_edge
    (('go',), ('go', 'wend'), ())
    """
    return Groups(name, tuple(tuple(sorted(set(names) - {""})) for names in groups))


class Steps(NamedTuple):
    """A walk: the edge of each step, and whether it is walked from its suffix to its prefix."""

    edge: Ints
    turned: Mask


class Edges(ABC):
    """A multigraph as its source gave it. `WordList` and `EdgeList` are the two kinds.

    Edge e leads from node `prefix[e]` to node `suffix[e]`, and the source holds `copies[e]` edges
    that cannot be told from it. Its *label* is the text that stands for it in a certificate: a
    word, or a row of CSV. Edges are in the code-point order of their labels, and nodes in that of
    their `keys`, so no result depends on the order of the source.
    """

    noun: ClassVar[str]  # what messages call an edge
    node_noun: ClassVar[str]  # and a node

    keys: tuple[str, ...]  # each node's name as text
    prefix: Ints
    suffix: Ints
    copies: Ints
    origin: Origin
    weights: Weights | None
    groups: Groups | None

    def __len__(self) -> int:
        return int(self.copies.sum())

    @property
    def undirected(self) -> bool:
        """Whether the source itself says that its edges have no direction."""
        return False

    def describe(self) -> str:
        """Say in one line what was read, how, and what was dropped."""
        origin = self.origin
        how = [origin.how, *(part.describe() for part in (self.weights, self.groups) if part)]
        dropped = ", ".join(f"{len(lost):,} {why}" for why, lost in origin.dropped.items())
        read = f"{counted(len(self), self.noun)} from {origin.name}"
        return f"{read} ({'; '.join(how)}); dropped {dropped or 'none'}"

    @cached_property
    def digest(self) -> str:
        """The SHA-256 that names these edges in certificates and run logs (docs/proof.md)."""
        digest = hashlib.sha256()
        for block in self.label_text():
            digest.update(block)
        if (self.copies > 1).any():
            digest.update(("\n" + " ".join(map(str, self.copies.tolist()))).encode())
        if columns := self.columns_beside_labels():
            digest.update(("\n\n" + json.dumps(columns, sort_keys=True)).encode())
        return digest.hexdigest()

    def columns_beside_labels(self) -> dict[str, Sequence[object]]:
        """Return what else defines the problem, edge by edge: `weight`, `groups` and `keys`."""
        columns: dict[str, Sequence[object]] = {}
        if self.weights:
            columns["weight"] = self.weights.scaled.tolist()
        if self.groups:
            columns["groups"] = self.groups.of_edge
        return columns

    def sample(self, size: int, seed: int = 0) -> Self:
        """Draw edges without replacement. For one seed, a larger sample contains a smaller one."""
        if not 1 <= size <= len(self):
            raise InputError(
                f"Cannot sample {size:,} {self.noun}s from the {len(self):,} of {self.origin.name}."
            )
        # numpy promises that RandomState's stream never changes, which logged studies rely on.
        order = np.random.RandomState(seed).permutation(len(self))
        drawn = np.repeat(np.arange(len(self.copies)), self.copies)[order[:size]]
        return self.with_copies(np.bincount(drawn, minlength=len(self.copies)))

    def also_leads_to(self, key: str) -> Sequence[str]:
        """Return the other keys from which a chain may go on, having arrived at this one."""
        return ()

    def lengths(self) -> Ints:
        """Return the number of letters in each edge."""
        name, advice = self.origin.name, option("weight")
        raise InputError(f"The edges of {name} have no letters to count. Use {advice}.")

    def arranged_for(self, question: Any) -> tuple["Edges", Any]:
        """Apply the options that change the graph itself. Return it, and the other options."""
        for name in STREET_OPTIONS:
            if name in question.options():
                raise InputError(f"{option(name)} needs a graph, and {self.origin.name} is words.")
        return self.with_numbers(self.limited_columns(question)), question

    def limited_columns(self, question: Any) -> list[str]:
        """Return the columns whose sums a question limits, other than the weights."""
        own = {"words", "edges", self.weights and self.weights.name}
        own |= {"letters"} if self.claimed_rules() is not None else set()
        return sorted({*question.at_most, *question.at_least} - own)

    def stops(self, steps: Steps) -> tuple[Ints, Ints]:
        """Return the node that each step leaves, and the one that it reaches."""
        prefix, suffix = self.prefix[steps.edge], self.suffix[steps.edge]
        return np.where(steps.turned, suffix, prefix), np.where(steps.turned, prefix, suffix)

    def node_object(self, node: int) -> Hashable:
        """Return a node as the source gave it, with its type."""
        return self.keys[node]

    @abstractmethod
    def numbers(self, name: str) -> Weights:
        """Return each edge's exact number in a column, or say which name or cell is at fault."""

    @abstractmethod
    def attributes(self, edge: int) -> dict[str, Any]:
        """Return an edge's other cells, by their headings."""

    # Labels, as the checker sees them.

    @abstractmethod
    def labels(self, which: Ints | Mask | slice) -> list[str]:
        """Return the labels of some edges."""

    @abstractmethod
    def label_text(self) -> Iterable[bytes]:
        """Yield all labels in order, in UTF-8, each followed by a line feed."""

    @abstractmethod
    def find(self, label: str) -> int | None:
        """Return the edge that has exactly this label, if one has."""

    @abstractmethod
    def copies_of(self, labels: Sequence[str]) -> dict[str, int]:
        """Return the copies of some edges by label, with all of the given ones that exist."""

    @abstractmethod
    def keys_of(self, label: str) -> Sequence[str]:
        """Return an edge's two keys, worked out from its label and not from the arrays."""

    @abstractmethod
    def claimed_rules(self) -> dict[str, Any] | None:
        """Return the rules that cut keys from labels, for a certificate; None for an edge list."""

    # What users type and are given.

    @abstractmethod
    def position(self, typed: Any) -> int:
        """Return the edge that a user names, or raise an `InputError`. A label always serves."""

    @abstractmethod
    def key(self, typed: Any, *, as_suffix: bool = False) -> str:
        """Return the member of `keys` that a user names, or raise an `InputError`."""

    @abstractmethod
    def chain(self, steps: Steps) -> tuple[Any, ...]:
        """Return a walk as `Result.chain` shows it: words, or edges turned as they are walked."""

    @abstractmethod
    def to_frame(self, steps: Steps) -> "pd.DataFrame":
        """Return a walk as a table, one row a step."""

    @abstractmethod
    def to_networkx(self, steps: Steps) -> "nx.MultiDiGraph":
        """Return a walk as a graph, whose edges have their attributes and their `step`."""

    @abstractmethod
    def format_chain(self, steps: Steps) -> str:
        """Return a walk as the text of a `--chain` file."""

    @abstractmethod
    def chain_labels(
        self, chain: Iterable[Any], *, undirected: bool = False, question: Any = None
    ) -> list[str]:
        """Return a label for each step of a user's chain: a `Result.chain`, or a file's text.

        A step that is no edge keeps some text of its own, for the checker to name. An empty label
        stands for a line that holds no step. Where a chain is given as its nodes, it takes the
        parallel edges that suit the `question` best.
        """

    @abstractmethod
    def read_chain(
        self, path: StrPath, *, undirected: bool = False, question: Any = None
    ) -> list[str]:
        """Return `chain_labels` for a file, or raise an `InputError` if it cannot be read."""

    # Changed copies.

    @abstractmethod
    def with_copies(self, copies: Ints) -> Self:
        """Return the edges with other numbers of copies; an edge with none is left out."""

    @abstractmethod
    def with_numbers(self, names: Sequence[str]) -> Self:
        """Return the edges so that their plain table has some columns as plain decimals."""

    @abstractmethod
    def with_weights(self, weight: Column) -> Self:
        """Return the edges with weights."""

    @abstractmethod
    def with_groups(self, group: Column) -> Self:
        """Return the edges with groups."""
