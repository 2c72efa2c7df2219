"""What a table says about each word beside its spelling: its keys, its numbers and its groups."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from kaladont.arrays import Ints
from kaladont.errors import InputError
from kaladont.graph.edges import Groups, named_groups
from kaladont.graph.weights import Weights, exact_weights
from kaladont.tables.cells import join_entries, read_decimals, typed_cells
from kaladont.tables.files import excerpt
from kaladont.tables.rows import Sheet
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.columns import typed, written_headings
from kaladont.words.languages import HouseRules, Keys, Language, Shiritori
from kaladont.words.notices import describe_odd_cells
from kaladont.words.reading import Request


class Listed(HouseRules):
    """A game whose keys are looked up, because they came from other columns than the words."""

    def __init__(self, game: Language, keys: Mapping[str, Keys]) -> None:
        super().__init__(game, {})
        self.why_unplayable, self._keys = "without keys", keys

    def keys(self, word: str) -> Keys:
        return self._keys.get(word)


class Annotations:
    """The columns beside a table's words, read when asked for. A word may have several rows."""

    def __init__(self, entries: Entries, game: Language, reading: Request) -> None:
        self._entries, self._game, self._reading = entries, game, reading
        self.notices = ""

    @cached_property
    def sheet(self) -> Sheet:
        assert self._entries.sheet
        return self._entries.sheet()

    def plain_list(self) -> tuple[Entries, Language]:
        """Return the words, each as often as any one group has it, and the game that keys them."""
        words, language, dropped = self._words, self._game, dict(self._entries.dropped)
        if self._reading.keys_from:
            keys: dict[str, Keys] = {}
            others = dropped["with other keys than on an earlier row"] = []
            for at, pair in enumerate(self._keys()):
                if keys.get(words[at]) is None:
                    keys[words[at]] = pair
                elif pair not in (None, keys[words[at]]):
                    others.append(words[at])
                    words[at] = ""
            language = Listed(self._game, keys)
        if self._reading.group:
            copies: Counter[str] = Counter()
            for (word, _), rows in Counter(zip(words, self._groups, strict=True)).items():
                copies[word] = max(copies[word], rows)
            words = list(copies.elements())
        return replace(self._entries, lines="\n".join(words).encode(), dropped=dropped), language

    def weights(self, words: Iterable[str], copies: Ints) -> Weights:
        return self.numbers(self._entries.beside["weight"], self._name("weight"), words, copies)

    def groups(self, words: Iterable[str]) -> Groups:
        groups = defaultdict(list)
        for word, group in zip(self._words, self._groups, strict=True):
            groups[word].append(group)
        return named_groups((groups[word] for word in words), self._name("group"))

    def numbers(self, column: int, name: str, words: Iterable[str], copies: Ints) -> Weights:
        """Return each word's number in a column, on which all its rows must agree."""
        sheet, first_row = self.sheet, self._first_row
        texts, notice = read_decimals(self._cells(column, "0"), sheet.place, sheet.delimiter)
        distinct = list(dict.fromkeys(texts))  # of which any that is no number is refused
        exact_weights(distinct, name, lambda at: sheet.place(texts.index(distinct[at])))
        for at, word in enumerate(self._words):
            if (first := first_row[word]) != at and Decimal(texts[first]) != Decimal(texts[at]):
                raise InputError(
                    f"{sheet.place(at)}: {excerpt(word)} has {texts[at][:30]}, but "
                    f"{texts[first][:30]} on {sheet.unit} {first + 1}. Give each word one number."
                )
        numbers = exact_weights([texts[first_row[word]] for word in words], name, str, copies)
        # Rounding can leave zeros at the end of all, which a written table would not bring back.
        while numbers.decimals and not (numbers.scaled % 10).any():
            numbers = replace(numbers, scaled=numbers.scaled // 10, decimals=numbers.decimals - 1)
        self.notices += notice
        return numbers

    def attributes(self, word: str) -> dict[str, Any]:
        """Return the other cells of a word's first row, by their headings."""
        cells = ((name, values[self._first_row[word]]) for name, values in self._values.items())
        return {name: value for name, value in cells if value is not None}

    def advise_readings(self, error: InputError) -> InputError:
        """If the rules cannot read the words but can read another column, advise that instead."""
        sheet = self.sheet
        for column in sorted(set(range(len(sheet.headings))) - sheet.figures):
            readings = [self._game.spell(cell) for cell in sheet.cells(column)[:200] if cell]
            keyed = []
            for reading in readings:
                with suppress(ValueError):
                    keyed += [excerpt(reading, 24)] if self._game.keys(reading) else []
            if 2 * len(keyed) > len(readings) and column != self._entries.column:
                return InputError(
                    f"{error.args[0].partition('. ')[0]}. "
                    f"With {option('keys_from', typed(sheet, column))} the words link by "
                    f"{', '.join(keyed[:3])}, and stay as they are in the chain."
                )
        return error

    @cached_property
    def _words(self) -> list[str]:
        return self._game.spell(self._entries.lines.decode()).split("\n")

    @cached_property
    def _first_row(self) -> dict[str, int]:
        return dict(zip(reversed(self._words), reversed(range(len(self._words))), strict=True))

    @cached_property
    def _values(self) -> dict[str, list[Any]]:
        return {
            heading or f"column {column + 1}": typed_cells(self.sheet.cells(column))
            for column, heading in enumerate(self.sheet.headings)
            if column != self._entries.column
        }

    @cached_property
    def _groups(self) -> list[str]:
        return self._spelt("group")

    def _name(self, use: str) -> str:
        """Call the weights or the groups by their heading, unless an option gave their number."""
        names = {use: self.sheet.headings[at] for use, at in self._entries.beside.items()}
        for other, wanted in self._reading.beside.items():
            if str(wanted).isdecimal() and not self._entries.is_verbatim:
                names[other] = f"column {self._entries.beside[other] + 1}"
        return written_headings(names)[use]

    def _cells(self, column: int, filler: str) -> list[str]:
        """Return a column, with a filler on the rows that have no word."""
        pairs = zip(self._words, self.sheet.cells(column), strict=True)
        return [cell if word else filler for word, cell in pairs]

    def _spelt(self, use: str) -> list[str]:
        """Return a column's cells, cleaned and spelt as words are."""
        sheet, column = self.sheet, self._entries.beside[use]
        cells = self._cells(column, "")
        if self._entries.is_verbatim and use != "group":  # a key may begin or end with a space
            return self._game.spell("\n".join(cells)).split("\n")
        lines = join_entries(cells, sheet.name, sheet.unit)
        self.notices += describe_odd_cells(lines, sheet.headings[column] or f"column {column + 1}")
        return self._game.spell(lines.decode()).split("\n")

    def _keys(self) -> Iterator[Keys]:
        """Yield the keys of each row."""
        game = self._game
        if "prefixes" in self._entries.beside:
            # In place of one column of readings, a word table has the finished keys.
            finish = game.as_key if len(self._reading.keys_from) == 2 else str
            prefixes, suffixes = self._spelt("prefixes"), self._spelt("suffixes")
            for pair in zip(map(finish, prefixes), map(finish, suffixes), strict=True):
                yield pair if all(pair) else None
            return
        for at, cell in enumerate(self._spelt("readings")):
            word = self._words[at]
            # Vocabulary lists leave the reading out where the word is in kana.
            reading = cell or (word if Shiritori().letters(word) else "")
            try:
                yield game.keys(reading) if reading else None
            except ValueError as error:
                raise InputError(f"{self.sheet.place(at)}: {error}") from error.__cause__
