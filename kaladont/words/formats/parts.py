"""Choosing among the files of a zip, the sheets of a workbook or the lists of a JSON object."""

import re
from collections.abc import Sequence

from kaladont.errors import InputError
from kaladont.words.reading import listing

_COMPANION = r"(?:^|/)(?:read.?me|licen[cs]e|copying|notes?$|about$|info$)|\.aff$"


def choose_part(name: str, kind: str, parts: Sequence[str], wanted: str | None) -> str:
    """Return the part that was asked for, or the only one that is not about the others."""
    if wanted is not None and wanted in parts:
        return wanted
    if not parts:
        raise InputError(f"There are no words in {name}. Give a list with one word a line.")
    lists = [part for part in parts if not re.search(_COMPANION, part.lower())] or parts
    if wanted is None and len(lists) == 1:
        return lists[0]
    cause = f"holds {len(parts):,} {kind}" if wanted is None else f"has no part {wanted!r}"
    raise InputError(f"{name} {cause}. Choose with --part: {listing(parts)}.")
