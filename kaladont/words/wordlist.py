"""A word list, ready to be played: distinct words in order, each with its two keys."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, pairwise, repeat
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.graph.edges import Column, Edges, Groups, Origin, Steps, named_groups
from kaladont.graph.weights import Weights, exact_weights
from kaladont.tables.cells import clean
from kaladont.tables.files import File, open_file
from kaladont.wording import did_you_mean
from kaladont.words.annotations import Annotations
from kaladont.words.languages import Language
from kaladont.words.layout import chain_readings, entries_of
from kaladont.words.packed import Packed
from kaladont.words.reading import Request
from kaladont.words.rules import Rules

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

_LONG = 1000  # steps, of which a plain chain is judged by its two ends
_FIRST_STEPS = 20  # whose links are looked at; the rest is the checker's work


@dataclass(frozen=True, eq=False, repr=False)
class WordList(Edges):
    """The playable words of a source. Make one with `load_words`.

    The arrays run parallel to `spellings`, which is distinct and in code-point order, so nothing
    downstream depends on the order of the source's lines. In a count table each row's "word" is
    the text `prefix,suffix`, and its copies are the row's count.
    """

    spellings: Packed
    copies: Ints
    keys: tuple[str, ...]
    prefix: Ints
    suffix: Ints
    rules: Rules
    language: Language
    origin: Origin
    is_table: bool = False
    weights: Weights | None = None
    groups: Groups | None = None
    # What the source itself has done to its words, and so must be done to those that are typed.
    respell: Callable[[str], str] | None = None
    annotations: Annotations | None = None  # the other columns of its table, if it had one
    carried: tuple[str, ...] = ()  # those of them that are written with the words

    noun: ClassVar = "word"
    node_noun: ClassVar = "key"

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(repeat, self.spellings, self.copies.tolist()))

    def __contains__(self, word: str) -> bool:
        return self.spellings.find(word) is not None

    def __repr__(self) -> str:
        return f"<WordList {self.origin.name}: {len(self):,} words on {len(self.keys):,} keys>"

    def labels(self, which: Ints | Mask | slice) -> list[str]:
        return list(self.spellings.take(which))

    def label_text(self) -> Iterator[bytes]:
        return self.spellings.blocks()

    def find(self, label: str) -> int | None:
        return self.spellings.find(label)

    def keys_of(self, label: str) -> Sequence[str]:
        language = self.language
        if type(language) is Language and label.isalpha():  # spares three calls for each word
            return label[: language.overlap], label[-language.overlap :]
        return language.keys(label) or ()

    def also_leads_to(self, key: str) -> Sequence[str]:
        return self.language.also_leads_to(key)

    def claimed_rules(self) -> dict[str, Any]:
        return self.rules.to_dict()

    def columns_beside_labels(self) -> dict[str, Sequence[object]]:
        columns = super().columns_beside_labels()
        if self.rules.key_columns:
            pairs = zip(self.prefix.tolist(), self.suffix.tolist(), strict=True)
            columns["keys"] = [[self.keys[prefix], self.keys[suffix]] for prefix, suffix in pairs]
        return columns

    def lengths(self) -> Ints:
        """Return the number of letters in each distinct word."""
        if self.is_table:
            raise InputError("A count table has no letters to count. Use the word list itself.")
        return np.fromiter(map(self.language.length, self.spellings), np.int64)

    def spell_all(self, typed: Iterable[str]) -> list[str]:
        """Normalise words as the list's own entries were."""
        text = "\n".join(map(str.strip, typed)) if self.is_table else clean("\n".join(typed))
        spelt = self.language.spell(text).split("\n")
        if self.respell is None:
            return spelt
        known = self.copies_of(spelt)
        return [x if x in known else self.language.spell(self.respell(x)) for x in spelt]

    def position(self, typed: str) -> int:
        """Return the position in `spellings` of a word as a user typed it."""
        word = "\n".join(self.spell_all([typed]))
        at = self.spellings.find(word)
        if at is None:
            hint = did_you_mean(word, self.spellings)
            raise InputError(f"{word!r} is not a playable word of {self.origin.name}.{hint}")
        return at

    def key(self, typed: str, *, as_suffix: bool = False) -> str:
        """Return the member of `keys` that a user typed."""
        key = self.language.spell(typed)
        side = self.suffix if as_suffix else self.prefix
        if not self.is_table and not (key in self.keys and self.keys.index(key) in side):
            key = key if key in self.keys else key.strip()
            game = self.rules.language()
            if len(self.rules.key_columns) == 2 or self.rules.name == "phrase":
                key = game.as_key(key)
            elif game.length(key) == game.overlap:
                with suppress(ValueError):  # a kanji, where keys come from readings
                    key = (game.keys(key) or (key, key))[as_suffix]
        if key not in self.keys and self.respell:
            key = self.language.spell(self.respell(key))
        if key not in self.keys:
            hint = did_you_mean(key, self.keys)
            raise InputError(f"No word of {self.origin.name} begins or ends with {key!r}.{hint}")
        return key

    def copies_of(self, words: Sequence[str]) -> dict[str, int]:
        """Return the number of copies of some of the list's words, the given ones among them."""
        some = self.spellings.sift(words)
        return dict(zip(self.spellings.take(some), self.copies[some].tolist(), strict=True))

    def with_copies(self, copies: Ints) -> "WordList":
        """Return the list with other numbers of copies; a word with none is left out."""
        kept = copies > 0
        used, ends = np.unique([self.prefix[kept], self.suffix[kept]], return_inverse=True)
        prefix, suffix = ends.reshape(2, -1)
        return replace(
            self,
            spellings=self.spellings.take(kept),
            copies=copies[kept],
            keys=tuple(self.keys[at] for at in used),
            prefix=prefix,
            suffix=suffix,
            weights=self.weights and self.weights.take(kept),
            groups=self.groups and self.groups.take(kept),
        )

    def numbers(self, name: str) -> Weights:
        if self.weights and name == self.weights.name:
            return self.weights
        if self.annotations is None:
            raise InputError(
                f"{self.origin.name} has no column {name!r}, nor any beside its words."
            )
        column = self.annotations.sheet.find(name, "it")
        return self.annotations.numbers(column, name, self.spellings, self.copies)

    def attributes(self, edge: int) -> dict[str, Any]:
        return self.annotations.attributes(self.spellings[edge]) if self.annotations else {}

    def with_numbers(self, names: Sequence[str]) -> "WordList":
        carried = tuple(dict.fromkeys([*self.carried, *names]))
        origin = self.origin.without("the numbers in")
        return replace(self, carried=carried, origin=origin) if names else self

    def with_weights(self, weight: Column) -> "WordList":
        if isinstance(weight, str) and self.annotations:
            return replace(self, weights=self.numbers(weight))
        values = self._values(weight, "weight")
        weights = exact_weights(values, "weight", lambda at: repr(self.spellings[at]), self.copies)
        return replace(self, weights=weights)

    def with_groups(self, group: Column) -> "WordList":
        values = self._values(group, "group")
        clash = self.weights and self.weights.name.lower() == "group"
        several = (v if isinstance(v, list | set | frozenset) else [v] for v in values)
        names = ([str(name) for name in names if name is not None] for names in several)
        return replace(self, groups=named_groups(names, "groups" if clash else "group"))

    def _values(self, column: Column, option: str) -> list[Any]:
        """Return what a mapping or a function gives for each word."""
        if isinstance(column, Mapping):
            spelt = dict(zip(self.spell_all(map(str, column)), column.values(), strict=False))
            if spelt.keys().isdisjoint(self.spellings):
                raise InputError(f"The mapping for the {option} has no word of the list as a key.")
            return list(map(spelt.get, self.spellings))
        if callable(column):
            return list(map(column, self.spellings))
        raise InputError(f"A loaded list has no columns. Give Reading({option}={column!r}).")

    def chain(self, steps: Steps) -> tuple[str, ...]:
        return tuple(self.spellings.take(steps.edge))

    def to_frame(self, steps: Steps) -> "pd.DataFrame":
        import pandas as pd

        keys = np.array(self.keys, dtype=object)
        leaves, arrives = self.stops(steps)
        columns: dict[str, Any] = {
            "word": self.labels(steps.edge),
            "prefix": keys[leaves],
            "suffix": keys[arrives],
        }
        if weights := self.weights:
            scaled = weights.scaled[steps.edge]
            columns["weight"] = scaled / 10**weights.decimals if weights.decimals else scaled
        return pd.DataFrame(columns, pd.RangeIndex(1, len(leaves) + 1, name="step"))

    def to_networkx(self, steps: Steps) -> "nx.MultiDiGraph":
        import networkx as nx

        table = self.to_frame(steps).reset_index()
        return nx.from_pandas_edgelist(table, "prefix", "suffix", True, nx.MultiDiGraph)

    def format_chain(self, steps: Steps) -> str:
        return b"".join(self.spellings.take(steps.edge).blocks()).decode()

    def chain_labels(
        self, chain: Iterable[Any], *, undirected: bool = False, question: Any = None
    ) -> list[str]:
        if not isinstance(chain, str):
            return self.spell_all(map(str.strip, chain))
        return self._chain_in(File("the chain", chain.encode(errors="backslashreplace")))

    def read_chain(
        self, path: StrPath, *, undirected: bool = False, question: Any = None
    ) -> list[str]:
        return self._chain_in(open_file(path))

    def _chain_in(self, file: File) -> list[str]:
        """Return the spelling of each step, and an empty one for each line that holds none.

        A chain takes no options, because the list can tell how it was meant: of the ways to read
        the file, the first is right that gives linked words of the list. If none does, the one that
        comes nearest is taken, so that the checker names the step at fault.
        """
        if self.is_table:
            return self.spell_all(file.text.split("\n"))
        best: list[str] = []
        best_fit = -1.0, 0.0
        for entries in chain_readings(file):
            labels = self.spell_all(entries)
            if (fit := self._fit(list(filter(None, labels)))) > best_fit:
                best, best_fit = labels, fit
            if fit == (1, 1):
                break
        if best_fit[0] <= 0:
            try:
                entries_of(file, Request())
            except InputError as error:  # any option that it advises would apply to the list
                cause = error.args[0].partition(". ")[0].removesuffix(".")
                mend = "Save the chain as UTF-8 text, with one word a line."
                raise InputError(f"{cause}. {mend}") from None
        return best

    def _fit(self, steps: list[str]) -> tuple[float, float]:
        """Return the share of steps that are words of the list, and of first steps that link."""
        if not steps:
            return 0, 0
        if len(steps) > _LONG and "".join(steps).isalpha():  # so only a title could be in the way
            steps = steps[:_FIRST_STEPS] + steps[-_FIRST_STEPS:]
            known = {step: 1 for step in steps if step in self}
        else:
            known = self.copies_of(steps)
        keys = [self.keys_of(step) if step in known else () for step in steps[:_FIRST_STEPS]]
        links = [
            bool(one) and not {*one, *self.also_leads_to(one[1])}.isdisjoint(other)
            for one, other in pairwise(keys)
        ]
        share = sum(map(known.__contains__, steps)) / len(steps)
        return share, sum(links) / len(links) if links else 1
