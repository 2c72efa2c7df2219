"""What a table says about each word beside its spelling: its keys, its numbers and its groups."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from kaladont.arrays import Ints
from kaladont.errors import InputError
from kaladont.graph.groups import Groups, named_groups
from kaladont.graph.weights import Weights, exact_weights
from kaladont.tables.cells import read_decimals, typed_cells
from kaladont.tables.cleaning import join_entries
from kaladont.tables.files import excerpt
from kaladont.tables.rows import Sheet
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.columns import typed, written_headings
from kaladont.words.languages import Keys, Language, Shiritori, Variant
from kaladont.words.notices import describe_odd_cells
from kaladont.words.reading import Request, option_for
from kaladont.words.rules import Rules


class Listed(Variant):
    """A game whose keys are looked up, because they came from other columns than the words."""

    def __init__(self, game: Language, keys: Mapping[str, Keys]) -> None:
        super().__init__(game)
        self.why_unplayable, self._keys = "without keys", keys

    def keys(self, word: str) -> Keys:
        return self._keys.get(word)


class Annotations:
    """The columns beside a table's words, read when asked for. A word may have several rows."""

    def __init__(self, entries: Entries, rules: Rules, reading: Request) -> None:
        self._entries, self._reading, self._game = entries, reading, rules.language()
        self.notices = ""

    @cached_property
    def sheet(self) -> Sheet:
        assert self._entries.sheet
        return self._entries.sheet()

    @cached_property
    def in_use(self) -> dict[str, int]:
        """The columns that options ask for, by their use. In a word table, their order tells."""
        asked = self._reading.beside
        if self._entries.is_verbatim:
            keys = ["prefixes", "suffixes"] if self._reading.keys_from else []
            uses = [*keys, *(use for use in ("weight", "group") if use in asked)]
            return {use: column for column, use in enumerate(uses, 1)}
        return {use: self.sheet.find(wanted, option_for(use)) for use, wanted in asked.items()}

    def plain_list(self) -> tuple[Entries, Language]:
        """Return the words, each as often as any one group has it, and the game that keys them."""
        words, language, dropped = self._words, self._game, dict(self._entries.dropped)
        if self._reading.keys_from:
            keys: dict[str, Keys] = {}
            others = dropped["with other keys than on an earlier row"] = []
            for at, pair in self._keys():
                if keys.get(words[at]) is None:
                    keys[words[at]] = pair
                elif pair not in (None, keys[words[at]]):
                    others.append(words[at])
                    words[at] = ""
            language = Listed(self._game, keys)
        if "group" in self.in_use:
            copies: Counter[str] = Counter()
            for (word, _), rows in Counter(zip(words, self._groups, strict=True)).items():
                copies[word] = max(copies[word], rows)
            words = list(copies.elements())
        return replace(self._entries, lines="\n".join(words).encode(), dropped=dropped), language

    def weights(self, words: Iterable[str], copies: Ints) -> Weights | None:
        if "weight" not in self.in_use:
            return None
        return self.numbers(self.in_use["weight"], self._names["weight"], words, copies)

    def groups(self, words: Iterable[str]) -> Groups | None:
        if "group" not in self.in_use:
            return None
        groups: dict[str, list[str]] = {}
        for word, group in zip(self._words, self._groups, strict=True):
            groups.setdefault(word, []).append(group)
        return named_groups((groups[word] for word in words), self._names["group"])

    def numbers(self, column: int, name: str, words: Iterable[str], copies: Ints) -> Weights:
        """Return each word's number in a column, on which all its rows must agree."""
        rows, cells = [at for at, word in enumerate(self._words) if word], self.sheet.cells(column)

        def place(n: int) -> str:
            return self.sheet.place(rows[n])

        texts, notice = read_decimals([cells[at] for at in rows], place, self.sheet.delimiter)
        exact_weights(texts, name, place)  # refuses any that is no number
        first: dict[str, int] = {}
        for n, at in enumerate(rows):
            earlier = first.setdefault(self._words[at], n)
            if earlier != n and Decimal(texts[earlier]) != Decimal(texts[n]):
                raise InputError(
                    f"{place(n)}: {excerpt(self._words[at])} has {texts[n][:30]}, but "
                    f"{texts[earlier][:30]} on {self.sheet.unit} {rows[earlier] + 1}. "
                    "Give each word one number."
                )
        kept = [first[word] for word in words]
        numbers = exact_weights([texts[n] for n in kept], name, lambda n: place(kept[n]), copies)
        # Rounding can leave zeros at the end of all, which a written table would not bring back.
        while numbers.decimals and not (numbers.scaled % 10).any():
            numbers = replace(numbers, scaled=numbers.scaled // 10, decimals=numbers.decimals - 1)
        self.notices += notice
        return numbers

    def attributes(self, word: str) -> dict[str, Any]:
        """Return the other cells of a word's first row, by their headings."""
        cells = ((name, values[self._row_of[word]]) for name, values in self._values.items())
        return {name: value for name, value in cells if value is not None}

    def advise_readings(self, error: InputError) -> InputError:
        """If the rules cannot read the words but can read another column, advise that instead."""
        for column in sorted(set(range(len(self.sheet.headings))) - {self._entries.column}):
            readings = [self._game.spell(cell) for cell in self.sheet.cells(column)[:200] if cell]
            keyed = []
            for reading in readings:
                with suppress(ValueError):
                    keyed += [reading] if self._game.keys(reading) else []
            if 2 * len(keyed) > len(readings) and column not in self.sheet.figures:
                first = ", ".join(excerpt(reading, 24) for reading in keyed[:3])
                return InputError(
                    f"{error.args[0].partition('. ')[0]}. "
                    f"With {option('keys_from', typed(self.sheet, column))} the words link by "
                    f"{first}, and stay as they are in the chain."
                )
        return error

    @cached_property
    def _words(self) -> list[str]:
        return self._game.spell(self._entries.lines.decode()).split("\n")

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {word: at for at, word in reversed(list(enumerate(self._words)))}

    @cached_property
    def _values(self) -> dict[str, list[Any]]:
        return {
            heading or f"column {column + 1}": typed_cells(self.sheet.cells(column))
            for column, heading in enumerate(self.sheet.headings)
            if column != self._entries.column
        }

    @cached_property
    def _names(self) -> dict[str, str]:
        """What the weights and the groups are called: by their heading, if that was asked for."""
        names = {}
        for use, column in self.in_use.items():
            by_number = (
                str(self._reading.beside.get(use)).isdecimal() and not self._entries.is_verbatim
            )
            names[use] = f"column {column + 1}" if by_number else self.sheet.headings[column]
        return written_headings(names)

    @cached_property
    def _groups(self) -> list[str]:
        return self._spelt("group")

    def _spelt(self, use: str) -> list[str]:
        """Return a column's cells, cleaned and spelt as words are."""
        sheet, column = self.sheet, self.in_use[use]
        cells = sheet.cells(column)
        if self._entries.is_verbatim and use != "group":  # a key may begin or end with a space
            return self._game.spell("\n".join(cells)).split("\n")
        cells = [cell if word else "" for cell, word in zip(cells, self._words, strict=True)]
        lines = join_entries(cells, sheet.name, sheet.unit)
        self.notices += describe_odd_cells(lines, sheet.headings[column] or f"column {column + 1}")
        return self._game.spell(lines.decode()).split("\n")

    def _keys(self) -> Iterator[tuple[int, Keys]]:
        """Yield the keys of each row that has a word."""
        rows, game = [at for at, word in enumerate(self._words) if word], self._game
        if "prefixes" in self.in_use:
            prefixes, suffixes = self._spelt("prefixes"), self._spelt("suffixes")
            # In place of one column of readings, a word table has the finished keys.
            finish = game.as_key if len(self._reading.keys_from) == 2 else str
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
                raise InputError(f"{self.sheet.place(at)}: {error}") from error.__cause__
