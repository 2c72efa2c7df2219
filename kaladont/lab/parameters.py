"""The parameters of a run. They are the fields of the dataclasses that `solve` is given."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from kaladont.errors import InputError
from kaladont.graph.edges import Edges
from kaladont.graph.question import Question
from kaladont.lab.schema import blaming, field_types, spell
from kaladont.strategies import option_defaults
from kaladont.words.reading import Reading
from kaladont.words.rules import Rules


@dataclass(frozen=True)
class Trial:
    """The parameters that only a study has. `seed` draws the sample."""

    source: str = ""
    sample: int | None = None
    strategy: str = "exact"
    seed: int = 0
    repeat: int = 1
    time_limit: float = 60.0

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise InputError("A seed is a whole number from 0 to 4294967295.")
        if not 0 <= self.time_limit < math.inf:
            raise InputError("The time limit must be a finite number of seconds.")

    def draw(self, words: Edges) -> Edges:
        return words if self.sample is None else words.sample(self.sample, self.seed)


PARTS = (Trial, Reading, Rules, Question)
SEEDS = ("seed", "sample_seed", "strategy_seed")

# In Python a question may name any object. A study names nodes and edges as text.
_NAMED: dict[str, Any] = dict.fromkeys(("start", "end", "first", "last"), str | int | None)
_NAMED |= dict.fromkeys(("require", "exclude"), Sequence[str])
_NAMED["keys_from"] = str | int | Sequence[str | int]


def key_of(kind: type, field: str) -> str:
    """Return a field's name in study files and logs, which is its name on the command line."""
    return "rules" if (kind, field) == (Rules, "name") else field


def parameter_types() -> dict[str, Any]:
    """Return the type of every parameter that is not a strategy's option."""
    types = {key_of(kind, name): t for kind in PARTS for name, t in field_types(kind).items()}
    return types | _NAMED | dict.fromkeys(SEEDS, int)


def defaults_of(kind: Any) -> dict[str, Any]:
    """Return the default of each field of a dataclass, by key."""
    defaults = option_defaults(kind)
    return {key_of(kind, name): defaults[name] for name in field_types(kind)}


def changed(part: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that differ from their defaults, by key.

    >>> changed(Rules(overlap=3, keep_case=False))
    {'overlap': 3}
    """
    kind = type(part)
    values = {key_of(kind, name): getattr(part, name) for name in field_types(kind)}
    defaults = defaults_of(kind)
    return {key: v for key, v in values.items() if plain(v) != plain(defaults[key])}


def build(kind: Any, point: Mapping[str, Any]) -> Any:
    """Make one of the dataclasses from its keys in a point of the grid."""
    names = {key_of(kind, name): name for name in field_types(kind)}
    given = {key: point[key] for key in names if key in point}
    with blaming(spell(given)):
        return kind(**{names[key]: value for key, value in given.items()})


def plain(value: Any) -> Any:
    """Return a value as JSON carries it, with one spelling for equal numbers.

    >>> plain({"limit": 10.0, "words": ("a",), "gap": math.nan})
    {'limit': 10, 'words': ['a'], 'gap': 'nan'}
    """
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Decimal):
        value = float(value)
    if isinstance(value, float):
        return int(value) if value.is_integer() else value if math.isfinite(value) else str(value)
    return value if isinstance(value, str | int | None) else str(value)
