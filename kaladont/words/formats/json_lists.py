"""JSON and JSON Lines: a list of words or of records, or an object of words and their counts."""

import ast
import json
import re
import warnings
from dataclasses import replace
from typing import Any

from kaladont.errors import InputError
from kaladont.words.cleaning import join_entries
from kaladont.words.formats.cells import read_cells
from kaladont.words.formats.parts import choose_part
from kaladont.words.formats.rows import shown
from kaladont.words.formats.text import DECLARATION
from kaladont.words.limits import check_count
from kaladont.words.reading import TRIAL_ROWS, Entries, Request, refusal

_MAX_LITERAL = 2_000_000  # characters; Python's parser needs hundreds of bytes for each


def read_json(text: str, name: str, reading: Request) -> Entries:
    check_count(text.count(","), name)
    if "//" in text or "#" in text:
        text = re.sub(r"(?m)^ *(?://|#).*", "", text)
    literal = _without_declaration(text)
    value = _parse(literal, name)
    how = "JSON" if literal == text else "a list in a program"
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


def _without_declaration(text: str) -> str:
    """Return the list of `const WORDS = [...];` and its kin in other languages, as JSON has it."""
    opening = re.match(DECLARATION, text)
    if not opening:
        return text
    inside = text[opening.end() :].rstrip(" \t\n;").removesuffix("as const").rstrip()
    for _ in re.findall(r"[\[({]", re.sub(r"\[\]|\(\)|\[[^\[\]]*\]", "", opening["code"])):
        inside = inside[:-1].rstrip()  # what closes `new Set(`
    is_object = opening["bracket"] == "{" and re.match(r"""\s*(["']).*?\1\s*:""", inside)
    left, right = "{}" if is_object else "[]"
    if inside[-1:] not in ("]", ")", "}"):
        return text
    return "\n" * opening[0].count("\n") + left + inside[:-1] + right


def _parts(value: dict[Any, Any]) -> list[str]:
    """Return the keys of the lists in an object, or else of the objects in it."""
    lists = [k for k, item in value.items() if isinstance(item, list) and isinstance(k, str)]
    return lists or [
        k for k, item in value.items() if isinstance(item, dict) and isinstance(k, str)
    ]


def _parse(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = text[max(text.rfind("\n", 0, error.pos) + 1, error.pos - 30) :].partition("\n")[0]
        cause = f"is not JSON ({error.msg.lower()}). Mend it, or give --format lines."
        fault = refusal(name, error.lineno, line, cause)
    except (RecursionError, ValueError):
        raise InputError(f"{name} is JSON, but no word list. Give a list of strings.") from None
    try:
        return [json.loads(line) for line in text.split("\n") if line.strip()]
    except (RecursionError, ValueError):
        if len(text) > _MAX_LITERAL:
            raise fault from None
    # Single quotes and a last comma, as in a list copied from a program. Python would join two
    # strings that lack the comma between them, so those stay an error.
    try:
        if re.search(r'"\s*"', re.sub(r"""(["'])(?:\\.|[^\\])*?\1""", '"', text)):
            raise fault
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise fault from None
