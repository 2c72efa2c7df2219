"""The tables, figures and tests of a report: those that a study asks for, and the default ones."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from kaladont.errors import InputError
from kaladont.lab.columns import DETAILS, JUDGED, LISTED, NEED_BASELINE, TEXTS
from kaladont.lab.schema import blaming, check_key, parsed

if TYPE_CHECKING:
    from pandas import DataFrame

Statistic = Literal["mean", "median", "shifted-geomean", "min", "max", "std"]
_Statistics = Statistic | Sequence[Statistic]
Kind = Literal["line", "dots", "scatter", "box", "trace", "profile", "solved"]

_MANY = 6  # instances: the fewest on which a paired test can reach p < 0.05
PARTING = ("rows", "columns", "x", "series")  # the keys whose columns set runs apart
_COLUMN_KEYS = (*PARTING, "values", "beside", "y", "names", "value", "where")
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


View = Table | Figure | PairedTest
VIEWS = {"table": Table, "figure": Figure, "test": PairedTest}  # by their keys in a study


def parse_view(kind: Any, block: Mapping[str, Any], columns: Collection[str]) -> Any:
    """Check a [[table]], [[figure]] or [[test]] against the columns that the study will have."""
    view = parsed(kind, block)
    for key in _COLUMN_KEYS:
        with blaming(key):
            for name in columns_of(view, [key]):
                check_column(name, columns)
    return view


def check_column(name: str, columns: Collection[str]) -> None:
    if name in NEED_BASELINE and name not in columns:
        raise InputError(f"The column {name!r} needs the study to have a `baseline`.")
    if not name.startswith(DETAILS):
        check_key(name, columns, "column")


def columns_of(view: View, keys: Sequence[str] = _COLUMN_KEYS) -> list[str]:
    """Return the columns that a view names, under any of these keys."""
    named = (getattr(view, key, ()) for key in keys)
    return [name for names in named for name in ([names] if isinstance(names, str) else names)]


def _require(view: View, *keys: str) -> None:
    for key in keys:
        if not getattr(view, key):
            raise InputError(f"The key {key!r} must name a column.")


def _require_numbers(key: str, column: str) -> None:
    if column in (*TEXTS, *JUDGED, "source", "strategy") and column != "best_known":
        raise InputError(f"{key}: The column {column!r} holds no numbers. Try 'length'.")


def default_figures(runs: "DataFrame", factors: list[str]) -> list[Figure]:
    """Put a swept number on the x axis if there is one, and otherwise compare strategies.

    Where strategies meet on an instance, their lengths look alike, so the shortfall is shown.
    """
    is_contest, is_large = _is_contest(runs), runs["_instance"].nunique() >= _MANY
    y = "shortfall_percent" if is_contest else _size(runs)
    swept = [name for name in runs[factors].select_dtypes("number") if runs[name].nunique() > 2]
    if is_contest and not (swept and runs["strategy"].nunique() == 1):
        series = ["instance"] if runs["_instance"].nunique() > 1 and not is_large else []
        kind: Kind | None = "box" if is_large else None
        figures = [Figure(["strategy"], v, series, kind, ["y"]) for v in (y, "seconds")]
    else:
        x = swept[:1] or factors
        series = [name for name in factors if name not in x]
        if swept[:1] == ["sample"]:
            x = ["words"]  # which the whole list has too
        figures = [Figure(x, y, series), Figure(x, "seconds", series, log=["y"])]
    if runs["_trace"].map(len).any():
        figures.append(Figure(kind="trace"))
    if is_contest and is_large:
        is_reached = runs["time_to_target"].notna().any()
        figures.append(Figure(kind="profile", y="time_to_target" if is_reached else "value"))
        if runs["time_to_proof"].notna().any():
            figures.append(Figure(kind="solved"))
    return figures


def default_tables(runs: "DataFrame", factors: list[str]) -> list[Table]:
    """Begin, if there is anything to compare, with the table that papers print."""
    size = _size(runs)
    if not _is_contest(runs):
        return [Table(factors, [size, "bound", "status", "seconds"])]
    tables = [
        Table(["instance"], [size], ["strategy"], beside=["best_known"]),
        Table(factors, [size, "shortfall", "bound", "status", "seconds"]),
    ]
    if runs["_instance"].nunique() > 1:
        values = ["shortfall_percent", "seconds", "status"]
        overall = Table(["strategy"], values, statistic={"seconds": "shifted-geomean"})
        tables.insert(1, replace(overall, heading="Over all instances", interval=True))
    return tables


def default_tests(runs: "DataFrame") -> list[PairedTest]:
    """Test the study's first strategy against the rest."""
    is_worthwhile = _has_rivals(runs) and runs["_instance"].nunique() >= _MANY
    return [PairedTest([runs["_variant"].iloc[0]])] if is_worthwhile else []


def _has_rivals(runs: "DataFrame") -> bool:
    return bool(runs.groupby("_instance")["_variant"].nunique().max() > 1)


def _is_contest(runs: "DataFrame") -> bool:
    """Say whether a strategy is set against another, or against a table of best known values."""
    return f"{LISTED}value" in runs or _has_rivals(runs)


def _size(runs: "DataFrame") -> str:
    """Return the column that the strategies maximise."""
    return "value" if (runs["value"] - runs["length"]).abs().max() > 0 else "length"
