"""The rules of the game: which entries are the same word, and which words may follow which."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

from kaladont.errors import InputError
from kaladont.wording import option
from kaladont.words.languages import CUSTOM, LANGUAGES, Keys, Language, language

_SWITCHES = ("keep_case", "keep_duplicates", "fold_marks")


@dataclass(frozen=True)
class Rules:
    """The rules of a game. docs/rules.md lists the names and their settings.

    `overlap` is the number of letters that link; None is the game's own. In place of a name, `keys`
    takes a function that returns a word's prefix and suffix, or None to leave the word out.
    `keys_from` names a column of readings, or two columns of keys. `treat` maps text to the text
    that it links as.

    >>> Rules("shiritori", settings={"long-vowel": "vowel"}).language().keys("ルビー")
    ('る', 'い')
    >>> Rules(keys=lambda word: (word[0], word[-2:])).name
    'custom'
    >>> Rules("last-letter", treat={"á": "a"}).language().keys("sofá")
    ('s', 'a')
    """

    name: str = "kaladont"
    overlap: int | None = None
    keep_case: bool = False
    keep_duplicates: bool = False
    fold_marks: bool = False
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)
    keys: Callable[[str], Keys] | None = None
    keys_from: Sequence[str | int] | int = ()  # kept as a tuple of strings
    treat: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        self._check_types()
        object.__setattr__(self, "keys_from", self.key_columns)
        treat = {normalize("NFC", old): normalize("NFC", new) for old, new in self.treat.items()}
        object.__setattr__(self, "treat", dict(sorted(treat.items())))
        if len(self.key_columns) == 2 and (self.overlap or self.keys):
            raise InputError(f"Two columns of keys are whole keys. Leave out {option('overlap')}.")
        if self.keys is not None:
            if self.name not in (Rules.name, CUSTOM) or self.overlap or self.settings:
                raise InputError(
                    "Your function cuts the keys itself. Leave out the name, overlap and settings."
                )
            object.__setattr__(self, "name", CUSTOM)
        self.language()  # refuses an unknown name or setting

        # Defaults are not recorded, so a setting added later leaves old certificates as they are.
        settings = sorted(self.settings.items())
        changed = {k: v for k, v in settings if v != LANGUAGES[self.name].choices[k][0]}
        object.__setattr__(self, "settings", changed)

    def _check_types(self) -> None:
        if not isinstance(self.name, str):
            raise InputError(f"Rules have a name, not {self.name!r}. Give a function as keys=.")
        if self.overlap is not None and (type(self.overlap) is not int or self.overlap < 1):
            raise InputError(f"The overlap must be a whole number from 1 up, not {self.overlap!r}.")
        for switch in _SWITCHES:
            if not isinstance(value := getattr(self, switch), bool):
                raise InputError(f"{switch} must be true or false, not {value!r}.")
        if not isinstance(self.settings, Mapping):
            raise InputError(f"The settings must map names to values, not be {self.settings!r}.")
        if self.keys is not None and not callable(self.keys):
            raise InputError(f"keys must be a function of a word, not {self.keys!r}.")
        if not isinstance(self.treat, Mapping) or not all(
            isinstance(old, str) and old and isinstance(new, str) for old, new in self.treat.items()
        ):
            raise InputError(
                f"{option('treat')} must map some text to other text, not be {self.treat!r}."
            )

    @property
    def key_columns(self) -> tuple[str, ...]:
        """The columns of `keys_from`, however they were given."""
        given = self.keys_from
        if isinstance(given, str | int):
            given = str(given).split(",")
        if isinstance(given, Sequence) and all(type(column) in (str, int) for column in given):
            columns = tuple(str(column).strip() for column in given)
            if len(columns) <= 2 and all(columns):
                return columns
        raise InputError(
            f"{option('keys_from')} names one column of readings or two of keys, not {given!r}."
        )

    def language(self) -> Language:
        """Return the functions that apply these rules to a word."""
        try:
            return language(vars(self), self.keys)
        except ValueError as error:
            raise InputError(str(error)) from None

    def to_dict(self) -> dict[str, Any]:
        """Return the rules as certificates and run logs record them."""
        recorded: dict[str, Any] = {
            "name": self.name,
            "overlap": self.language().overlap or None,
            **{switch: getattr(self, switch) for switch in _SWITCHES},
            "settings": dict(self.settings),
        }
        if self.key_columns:
            recorded["keys_from"] = list(self.key_columns)
        if self.treat:
            recorded["treat"] = dict(self.treat)
        return recorded
