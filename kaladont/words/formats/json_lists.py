"""JSON and JSON Lines: a list of words or of records, or an object of words and their counts."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kaladont.errors import InputError
from kaladont.words.cleaning import join_entries
from kaladont.words.formats.advice import Ambiguous
from kaladont.words.formats.cells import read_cells
from kaladont.words.formats.parts import choose_part
from kaladont.words.formats.programs import as_json, find_list
from kaladont.words.formats.rows import shown
from kaladont.words.limits import check_count
from kaladont.words.reading import TRIAL_ROWS, Entries, Request


def read_json(text: str, name: str, reading: Request) -> Entries:
    check_count(text.count(","), name)
    value, how = _parse(text, name)
    while isinstance(value, dict) and (parts := _parts(value)):
        if reading.column in (1, "1") and len(parts) == len(value) > 1 and not reading.part:
            break  # the keys are the words
        key = choose_part(name, "lists", parts, reading.part if len(parts) > 1 else None)
        value, how = value[key], f"{how}, under {key!r}"

    header: tuple[object, ...] = ()
    if isinstance(value, dict):
        rows: list[Any] = list(value.items())
        column = reading.column or (None if any(type(v) is str for v in value.values()) else 1)
        reading = replace(reading, header=False, column=column)
    elif not isinstance(value, list):
        raise InputError(f'{name} holds no list. Give JSON such as ["jabuka", "kalodont"].')
    elif value and all(isinstance(item, dict) for item in value):
        header = tuple(dict.fromkeys(key for item in value for key in item))
        check_count(len(header) * len(value), name)
        rows = [map(item.get, header) for item in value]
    elif value and all(isinstance(item, list | tuple) for item in value):
        rows = value
    else:
        if any(isinstance(item, list | dict) for item in value):
            raise InputError(f"{name} mixes words with lists or objects. Give a list of one kind.")
        lines = join_entries((item if isinstance(item, str) else "" for item in value), name)
        others = [shown([repr(item)]) for item in value if not isinstance(item, str)]
        return Entries(name, how, lines, dropped={"not text": others}, literal_format="json")
    entries = read_cells(rows[:TRIAL_ROWS] if reading.trial else rows, name, reading, header)
    return replace(entries, how=f"{how}, {entries.how}", unit="entry", literal_format="json")


def _parts(value: dict[Any, Any]) -> list[str]:
    """Return the keys of the lists in an object, or else of the objects in it."""
    lists = [k for k, item in value.items() if isinstance(item, list) and isinstance(k, str)]
    return lists or [
        k for k, item in value.items() if isinstance(item, dict) and isinstance(k, str)
    ]


def _parse(text: str, name: str) -> tuple[Any, str]:
    """Return the value, and what kind of text it was."""
    if (start := find_list(text)) is not None:
        return _loads(as_json(text, start, name), name), "a list in a program"
    text = re.sub(r"(?m)^ *//.*", "", text) if "//" in text else text
    try:
        return _loads(text, name), "JSON"
    except InputError:
        with suppress(RecursionError, ValueError):
            return [json.loads(line) for line in text.split("\n") if line.strip()], "JSON"
        # Single quotes and a last comma, as in a list copied from a program.
        if opening := re.match(r"\s*(?=[\[{])", text):
            with suppress(InputError):
                return _loads(as_json(text, opening.end(), name, to_end=True), name), "JSON"
        raise


def _loads(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = text[max(text.rfind("\n", 0, error.pos) + 1, error.pos - 30) :].partition("\n")[0]
        cause = f"is not JSON ({error.msg.lower()})."
        raise Ambiguous(name, error.lineno, line, cause, {"format": "lines"}) from None
    except (RecursionError, ValueError):
        raise InputError(f"{name} is JSON, but no word list. Give a list of strings.") from None
