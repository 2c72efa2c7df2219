"""What a table says about each word beside its spelling: its keys, its weight and its groups."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from kaladont.errors import InputError
from kaladont.graph.groups import named_groups
from kaladont.graph.weights import Weights, exact_weights
from kaladont.words.cleaning import join_entries
from kaladont.words.formats.numbers import read_decimals
from kaladont.words.formats.oddities import describe_odd_cells
from kaladont.words.formats.word_table import column_names
from kaladont.words.languages import Keys, Language, Shiritori, Variant
from kaladont.words.reading import Entries, excerpt
from kaladont.words.rules import Rules
from kaladont.words.wordlist import WordList


class Listed(Variant):
    """A game whose keys are looked up, because they came from other columns than the words."""

    def __init__(self, game: Language, keys: Mapping[str, Keys]) -> None:
        super().__init__(game)
        self.why_unplayable, self._keys = "without keys", keys

    def keys(self, word: str) -> Keys:
        return self._keys.get(word)


class Annotations:
    """The columns beside a table's words. A word may stand on several rows."""

    def __init__(self, entries: Entries, rules: Rules) -> None:
        self._entries, self._rules, self._game = entries, rules, rules.language()
        self._notices = ""
        self._words = self._game.spell(entries.lines.decode()).split("\n")

    def plain_list(self) -> tuple[Entries, Language]:
        """Return the words, each as often as any one group has it, and the game that keys them."""
        words, language, dropped = self._words, self._game, dict(self._entries.dropped)
        if self._entries.columns.keys() & {"readings", "prefixes"}:
            keys: dict[str, Keys] = {}
            others = dropped["with other keys than on an earlier row"] = []
            for at, pair in self._keys():
                if keys.get(words[at]) is None:
                    keys[words[at]] = pair
                elif pair not in (None, keys[words[at]]):
                    others.append(words[at])
                    words[at] = ""
            language = Listed(self._game, keys)
        if "groups" in self._entries.columns:
            copies: Counter[str] = Counter()
            for (word, _), rows in Counter(zip(words, self._groups, strict=True)).items():
                copies[word] = max(copies[word], rows)
            words = list(copies.elements())
        return replace(self._entries, lines="\n".join(words).encode(), dropped=dropped), language

    def added_to(self, words: WordList) -> WordList:
        """Give the words that remain their weights and groups."""
        names = column_names({use: column.name for use, column in self._entries.columns.items()})
        if "weights" in names:
            words = replace(words, weights=self._weights(words, names["weights"]))
        if "groups" in names:
            groups: dict[str, list[str]] = {}
            for word, group in zip(self._words, self._groups, strict=True):
                groups.setdefault(word, []).append(group)
            of_words = (groups[word] for word in words.spellings)
            words = replace(words, groups=named_groups(of_words, names["groups"]))
        return replace(words, origin=replace(words.origin, how=words.origin.how + self._notices))

    @cached_property
    def _groups(self) -> list[str]:
        return self._spelt("groups")

    def _spelt(self, use: str) -> list[str]:
        """Return a column's cells, cleaned and spelt as words are."""
        entries, cells = self._entries, self._entries.columns[use].cells
        if entries.is_verbatim and use != "groups":  # a key may begin or end with a space
            return self._game.spell("\n".join(cells)).split("\n")
        cells = [cell if word else "" for cell, word in zip(cells, self._words, strict=True)]
        lines = join_entries(cells, entries.name, entries.unit)
        self._notices += describe_odd_cells(lines, entries.columns[use].name)
        return self._game.spell(lines.decode()).split("\n")

    def _keys(self) -> Iterator[tuple[int, Keys]]:
        """Yield the keys of each row that has a word."""
        rows, game = [at for at, word in enumerate(self._words) if word], self._game
        if "prefixes" in self._entries.columns:
            prefixes, suffixes = self._spelt("prefixes"), self._spelt("suffixes")
            # In place of one column of readings, a word table has the finished keys.
            finish = game.as_key if len(self._rules.key_columns) == 2 else str
            for at in rows:
                pair = finish(prefixes[at]), finish(suffixes[at])
                yield at, pair if all(pair) else None
            return
        readings = self._spelt("readings")
        for at in rows:
            word = self._words[at]
            # Vocabulary lists leave the reading out where the word is in kana.
            reading = readings[at] or (word if Shiritori().letters(word) else "")
            try:
                yield at, game.keys(reading) if reading else None
            except ValueError as error:
                raise InputError(f"{self._place(at)}: {error}") from error.__cause__

    def _weights(self, words: WordList, name: str) -> Weights:
        rows = [at for at, word in enumerate(self._words) if word]
        cells = self._entries.columns["weights"].cells
        texts, notice = read_decimals(
            [cells[at] for at in rows],
            lambda n: self._place(rows[n]),
            point_is_decimal=self._entries.point_is_decimal,
        )
        exact_weights(texts, name, lambda n: self._place(rows[n]))  # refuses any that is no weight
        first: dict[str, int] = {}
        for n, at in enumerate(rows):
            earlier = first.setdefault(self._words[at], n)
            if earlier != n and Decimal(texts[earlier]) != Decimal(texts[n]):
                raise InputError(
                    f"{self._place(at)}: {excerpt(self._words[at])} weighs {texts[n][:30]}, but "
                    f"{texts[earlier][:30]} on {self._entries.unit} {rows[earlier] + 1}. "
                    "Give each word one weight."
                )
        kept = [first[word] for word in words.spellings]
        values = [texts[n] for n in kept]
        weights = exact_weights(values, name, lambda n: self._place(rows[kept[n]]), words.copies)
        # Rounding can leave zeros at the end of all, which a written table would not bring back.
        while weights.decimals and not (weights.scaled % 10).any():
            weights = replace(weights, scaled=weights.scaled // 10, decimals=weights.decimals - 1)
        self._notices += notice
        return weights

    def _place(self, row: int) -> str:
        return f"{self._entries.name}, {self._entries.unit} {row + 1}"
