"""What to tell the reader about a source, and what it hands back."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from kaladont.errors import InputError
from kaladont.words.rules import Rules

FORMATS = ("lines", "numbered", "annotated", "csv", "json", "hunspell", "edges")
SEPARATORS = {"tab": "\t", "space": " ", "comma": ",", "semicolon": ";"}
# What a column beside the words can be used for, and the option that asks for it.
OPTION_OF = {
    **dict.fromkeys(["readings", "prefixes", "suffixes"], "--keys-from"),
    "weights": "--weight",
    "groups": "--group",
}
TRIAL_ROWS = 2_000  # of a file, on which an option is tried before it is advised


@dataclass(frozen=True)
class Reading:
    """How to read a file where the file itself does not say, and which of its words to keep.

    Each field is the command-line option of the same name (docs/input.md).
    """

    encoding: str | None = None
    format: str | None = None  # one of FORMATS
    separator: str | None = None  # the text itself, or a name in SEPARATORS
    column: str | int | None = None  # a heading, a number from 1, or "all"
    header: bool | None = None
    part: str | int | None = None  # a file in a zip, a sheet, a key in JSON, or a graph's number
    min_length: int | None = None
    letters_only: bool = False
    pattern: str | None = None
    exclude_file: str | None = None
    commonest: int | None = None
    weight: str | int | None = None  # a heading, or a number from 1
    group: str | int | None = None

    def __post_init__(self) -> None:
        for name, kind in Reading.__annotations__.items():
            value, option = getattr(self, name), "--" + name.replace("_", "-")
            if not isinstance(value, kind) or value == "":
                raise InputError(f"{option} cannot be {value!r}. See `kaladont words --help`.")
            if type(value) is int and value < 1:
                raise InputError(f"{option} must be a whole number from 1 up, not {value}.")
        if self.format not in (None, *FORMATS):
            raise InputError(f"There is no format {self.format!r}. Use {', '.join(FORMATS)}.")
        if self.format in ("lines", "numbered", "hunspell") and (self.separator or self.column):
            raise InputError(
                f"--format {self.format} has no columns. Leave out --separator and --column."
            )
        if self.delimiter and (
            '"' in self.delimiter or not self.delimiter.replace("\t", "").isprintable()
        ):
            raise InputError(f"{self.separator!r} cannot separate words. Name another --separator.")
        try:
            re.compile(self.pattern or "")
        except (re.error, OverflowError) as error:
            raise InputError(f"--pattern is not a regular expression: {error}.") from None

    @property
    def delimiter(self) -> str | None:
        """The text that `separator` stands for."""
        return self.separator and SEPARATORS.get(
            self.separator, self.separator.replace(r"\t", "\t")
        )

    @property
    def has_filters(self) -> bool:
        filters = self.min_length, self.letters_only, self.pattern, self.exclude_file
        return any(filters) or bool(self.commonest)


@dataclass(frozen=True, eq=False, repr=False)
class Request(Reading):
    """A `Reading`, with what the formats must know of the rules and of why the file is read."""

    keys_from: tuple[str, ...] = ()
    phrases: bool = False  # whether an entry is expected to be several words
    trial: bool = False  # whether the first `TRIAL_ROWS` will do

    @classmethod
    def of(cls, reading: Reading, rules: Rules | None = None) -> "Request":
        if rules is None and isinstance(reading, Request):
            return reading
        options = {option.name: getattr(reading, option.name) for option in fields(Reading)}
        if rules is None:
            return cls(**options)
        return cls(**options, keys_from=rules.key_columns, phrases=rules.name == "phrase")

    @property
    def beside(self) -> dict[str, str | int]:
        """The columns that are asked for beside the words, by their use."""
        uses = ["prefixes", "suffixes"] if len(self.keys_from) == 2 else ["readings"]
        keys = dict(zip(uses, self.keys_from, strict=False))
        asked = {**keys, "weights": self.weight, "groups": self.group}
        return {use: column for use, column in asked.items() if column is not None}


class Cells(NamedTuple):
    """A column of a source, other than its words."""

    name: str
    cells: Sequence[str]  # one for each line of the entries


@dataclass(frozen=True, eq=False, repr=False)
class Entries:
    """What a source holds, before the rules of a game are applied."""

    name: str
    how: str
    lines: bytes = b""  # UTF-8, one clean entry a line, no control characters; lines may be empty
    table: Mapping[tuple[str, str], int] | None = None  # instead of lines, for a count table
    dropped: Mapping[str, list[str]] = field(default_factory=dict)
    frequency: Sequence[float] | None = None  # for each line, if the commonest were asked for
    columns: Mapping[str, Cells] = field(default_factory=dict)  # those of `Request.beside`
    spare: Sequence[Cells] = ()  # the first cells of the columns of text that nothing asked for
    unit: str = "line"  # what messages call the place of an entry
    point_is_decimal: bool = False  # whether the format suggests how to read 1.250
    is_verbatim: bool = False  # whether the file vouches that its entries are meant as they stand
    literal_format: str = "lines"  # the --format that takes these entries as they stand
    present: Set[str] | None = None  # `characters` of the lines, or more, where they are known
    respell: Callable[[str], str] | None = None  # as `WordList.respell`


def refusal(name: str, line: int, text: str, cause: str) -> InputError:
    """Return the error that shows a line of a source, and says what to do about it."""
    return InputError(f"{name}, line {line}: {excerpt(text)} {cause}")


def excerpt(text: str, most: int = 60) -> str:
    return repr(text if len(text) <= most else text[: most - 3] + "...")


def listing(names: Sequence[str]) -> str:
    return ", ".join(map(excerpt, names[:10])) + (" and more" if names[10:] else "")


def separated(delimiter: str) -> str:
    """Name a format by its delimiter, as in `comma-separated`."""
    name = next((name for name, mark in SEPARATORS.items() if mark == delimiter), repr(delimiter))
    return f"{name}-separated"


def line_at(text: bytes, offset: int) -> tuple[int, str]:
    """Return the number and the text of the line that holds an offset."""
    start, end = text.rfind(b"\n", 0, offset) + 1, text.find(b"\n", offset)
    line = text[start : len(text) if end < 0 else end]
    return text.count(b"\n", 0, start) + 1, line.decode(errors="replace")
