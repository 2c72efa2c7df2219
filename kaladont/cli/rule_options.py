"""The options that set the rules of the game."""

from argparse import ArgumentParser, Namespace
from unicodedata import normalize

from kaladont.errors import InputError
from kaladont.words.languages import LANGUAGES
from kaladont.words.rules import Rules


def add_rules(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("rules").add_argument
    add(
        "--rules",
        default=Rules.name,
        metavar="NAME",
        help=f"the game: {', '.join(LANGUAGES)} (default: {Rules.name})",
    )
    add(
        "--overlap",
        type=int,
        metavar="K",
        help="letters that link two words (default: the game's own, 2 in kaladont)",
    )
    settings = (f"{', '.join(v.choices)} in {k}" for k, v in LANGUAGES.items() if v.choices)
    add(
        "--setting",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"a house rule (repeatable): {'; '.join(settings)}",
    )
    add(
        "--keys-from",
        default=(),
        metavar="COLUMN[,COLUMN]",
        help="link by a column of readings, or by two columns of first and last keys",
    )
    add(
        "--treat",
        action="append",
        default=[],
        metavar="FROM=TO",
        help="link FROM as if it were TO, as in ß=ss (repeatable)",
    )
    add("--fold-marks", action="store_true", help="link words without diacritics or voicing marks")
    add("--keep-case", action="store_true", help="tell capitals from small letters")
    add("--keep-duplicates", action="store_true", help="play a word as often as it is listed")


def rules_from(args: Namespace) -> Rules:
    return Rules(
        args.rules,
        args.overlap,
        keep_case=args.keep_case,
        keep_duplicates=args.keep_duplicates,
        fold_marks=args.fold_marks,
        settings=_settings(args.setting),
        keys_from=args.keys_from,
        treat=_equivalences(args.treat),
    )


def _settings(typed: list[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for setting in typed:
        name, equals, value = map(str.strip, normalize("NFC", setting).partition("="))
        if not equals:
            raise InputError(f"Write --setting as NAME=VALUE, not {setting!r}.")
        if settings.setdefault(name, value) != value:
            raise InputError(f"The setting {name!r} is given two values. Keep one.")
    return settings


def _equivalences(typed: list[str]) -> dict[str, str]:
    treat: dict[str, str] = {}
    for pair in typed:
        old, _, new = normalize("NFC", pair).rpartition("=")
        if old.strip():  # a lone space may be treated as something too
            old, new = old.strip(), new.strip() or new
        if not old or "=" in old[1:]:
            raise InputError(f"Write --treat as FROM=TO, once for each pair, not {pair!r}.")
        if treat.setdefault(old, new) != new:
            raise InputError(f"--treat gives {old!r} two values. Keep one.")
    return treat
