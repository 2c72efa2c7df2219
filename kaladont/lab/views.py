"""The tables, figures and tests that a study asks its report to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from kaladont.errors import InputError
from kaladont.lab.columns import DETAILS, JUDGED, NEED_BASELINE, TEXTS
from kaladont.lab.schema import blaming, check_key, checked, field_types, fits

Statistic = Literal["mean", "median", "shifted-geomean", "min", "max", "std"]
_Statistics = Statistic | Sequence[Statistic]
Kind = Literal["line", "dots", "scatter", "box", "trace", "profile", "solved"]

_TIMES = ("time_to_first", "seconds", "cpu_seconds")
# The kinds that have an x axis of their own, and what each can take as y, the default first.
OVER_TIME = {
    "trace": ("value",),
    "solved": ("time_to_proof", "time_to_target", *_TIMES),
    "profile": ("time_to_target", "time_to_proof", *_TIMES, "primal_integral", "peak_mb", "value"),
}


@dataclass(frozen=True)
class Table:
    """One line for each combination of `rows`. `columns` spreads the values sideways."""

    rows: Sequence[str] = ()
    values: Sequence[str] = ("length", "bound", "status", "seconds")
    columns: Sequence[str] = ()
    where: Mapping[str, Any] = field(default_factory=dict)
    heading: str = ""
    statistic: _Statistics | Mapping[str, _Statistics] = "mean"  # for all values, or for each
    shift: float = 1.0  # of the shifted geometric mean
    interval: bool | float = False  # true for a 95% confidence interval, or another level
    beside: Sequence[str] = ()  # shown once in each row, before the values
    bold: bool = True  # whether the best in a row stands out, if the columns are strategies

    def __post_init__(self) -> None:
        _require(self, "rows", "values")
        if not isinstance(self.interval, bool) and not 0 < self.interval < 1:
            raise InputError("interval: expected true, or a level between 0 and 1 such as 0.9.")
        if not 0 < self.shift < float("inf"):
            raise InputError("shift: expected a number above 0.")
        for name in self.statistic if isinstance(self.statistic, Mapping) else ():
            check_key(name, self.values, "value in this table named")

    def statistics_of(self, column: str) -> Sequence[Statistic]:
        given = self.statistic
        own = (given.get(column) if isinstance(given, Mapping) else given) or "mean"
        return [own] if isinstance(own, str) else own

    @property
    def level(self) -> float:
        """The confidence level of the intervals, or 0 for none."""
        return 0.95 if self.interval is True else float(self.interval)


@dataclass(frozen=True)
class Figure:
    """`y` against `x`, by default as lines if `x` is a number, and otherwise as rows of dots."""

    x: Sequence[str] = ()
    y: str = ""  # by default the chain's length, or the kind's own
    series: Sequence[str] = ()
    kind: Kind | None = None
    log: Sequence[Literal["x", "y"]] = ()
    names: Sequence[str] = ()  # written beside the points of a scatter
    where: Mapping[str, Any] = field(default_factory=dict)
    heading: str = ""
    title: str = ""  # in place of the finding that is computed from the points
    interval: bool = False  # whether bands and bars are 95% intervals, and not the whole range
    width: float = 3.4  # of the PDF, in inches: one column of a journal

    def __post_init__(self) -> None:
        if self.kind not in OVER_TIME:
            _require(self, "x")
        elif self.x:
            raise InputError(f"x: A figure of the kind {self.kind!r} has its own. Leave it out.")
        allowed = OVER_TIME.get(self.kind or "", ())
        if not self.y:
            object.__setattr__(self, "y", allowed[0] if allowed else "length")
        if allowed and self.y not in allowed:
            raise InputError(f"y: For the kind {self.kind!r}, choose from {', '.join(allowed)}.")
        _require_numbers("y", self.y)
        if not 2 <= self.width <= 20:
            raise InputError("width: expected from 2 to 20 inches.")


@dataclass(frozen=True)
class PairedTest:
    """The first of `strategies` against each of the others, instance by instance."""

    strategies: Sequence[str] = ()  # if only one is named, the others are all the rest
    value: str = "shortfall_percent"
    where: Mapping[str, Any] = field(default_factory=dict)
    heading: str = ""

    def __post_init__(self) -> None:
        if not self.strategies:
            raise InputError("The key 'strategies' must name a strategy, or two.")
        _require_numbers("value", self.value)


View = TypeVar("View", Table, Figure, PairedTest)
_COLUMN_KEYS = (
    "rows",
    "values",
    "columns",
    "beside",
    "x",
    "y",
    "series",
    "names",
    "value",
    "where",
)


def parse_view(kind: type[View], block: Mapping[str, Any], columns: Sequence[str]) -> View:
    """Check a [[table]], [[figure]] or [[test]] against the columns that the study will have."""
    types, given = field_types(kind), {}
    for key, value in block.items():
        check_key(key, list(types))
        one_for_many = not fits(value, types[key]) and fits([value], types[key])
        given[key] = checked(key, [value] if one_for_many else value, types[key])
        if key in _COLUMN_KEYS:
            with blaming(key):
                for name in [value] if isinstance(value, str) else value:
                    check_column(name, columns)
    return kind(**given)


def check_column(name: str, columns: Sequence[str]) -> None:
    if name in NEED_BASELINE and name not in columns:
        raise InputError(f"The column {name!r} needs the study to have a `baseline`.")
    if not name.startswith(DETAILS):
        check_key(name, columns, "column")


def columns_of(view: Table | Figure | PairedTest) -> list[str]:
    """Return the columns that a view names."""
    named = (vars(view).get(key, ()) for key in _COLUMN_KEYS)
    return [name for names in named for name in ([names] if isinstance(names, str) else names)]


def _require(view: Table | Figure, *keys: str) -> None:
    for key in keys:
        if not getattr(view, key):
            raise InputError(f"The key {key!r} must name a column.")


def _require_numbers(key: str, column: str) -> None:
    if column in (*TEXTS, *JUDGED, "source", "strategy") and column != "best_known":
        raise InputError(f"{key}: The column {column!r} holds no numbers. Try 'length'.")
