"""What to tell the reader about a source."""

import re
from dataclasses import dataclass, fields
from typing import Any

from kaladont.errors import InputError
from kaladont.tables.rows import SEPARATORS
from kaladont.wording import option
from kaladont.words.rules import Rules

WORD_FORMATS = ("lines", "numbered", "annotated", "csv", "json", "hunspell")
GRAPH_FORMATS = (
    *("edges", "adjlist", "edgelist", "dot", "graphml", "gexf", "gml", "pajek"),
    *("dimacs", "metis", "hcp", "mtx", "graph6", "urpp"),
)
FORMATS = (*WORD_FORMATS, *GRAPH_FORMATS)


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
            value = getattr(self, name)
            if not isinstance(value, kind) or value == "":
                raise InputError(f"{option(name)} cannot be {value!r}.")
            if type(value) is int and value < 1:
                raise InputError(f"{option(name)} must be a whole number from 1 up, not {value}.")
        if self.format not in (None, *FORMATS):
            raise InputError(f"There is no format {self.format!r}. Use {', '.join(FORMATS)}.")
        if self.format in ("lines", "numbered", "hunspell") and (self.separator or self.column):
            raise InputError(
                f"{option('format', self.format)} has no columns. "
                f"Leave out {option('separator')} and {option('column')}."
            )
        if self.delimiter and (
            '"' in self.delimiter or not self.delimiter.replace("\t", "").isprintable()
        ):
            raise InputError(f"{self.separator!r} cannot separate words. Name another.")
        try:
            re.compile(self.pattern or "")
        except (re.error, OverflowError) as error:
            raise InputError(f"The pattern is not a regular expression: {error}.") from None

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
    """A `Reading`, with what the reader must know of the rules."""

    keys_from: tuple[str, ...] = ()
    phrases: bool = False  # whether an entry is expected to be several words

    @classmethod
    def of(cls, reading: Reading, rules: Rules) -> "Request":
        options = {field.name: getattr(reading, field.name) for field in fields(Reading)}
        return cls(**options, keys_from=rules.key_columns, phrases=rules.name == "phrase")

    @property
    def beside(self) -> dict[str, str | int]:
        """The columns that are asked for beside the words, by their use."""
        uses = ["prefixes", "suffixes"] if len(self.keys_from) == 2 else ["readings"]
        keys = dict(zip(uses, self.keys_from, strict=False))
        asked = {**keys, "weight": self.weight, "group": self.group}
        return {use: column for use, column in asked.items() if column is not None}


def option_for(use: str) -> str:
    """Return the option that asks for a column of `Request.beside`."""
    return option(use if use in ("weight", "group") else "keys_from")


class Ambiguous(InputError):
    """A refusal, with the values for fields of `Reading` that might each settle it."""

    def __init__(self, fault: InputError, *options: dict[str, Any]) -> None:
        super().__init__(*fault.args)
        self.options = list(options)
