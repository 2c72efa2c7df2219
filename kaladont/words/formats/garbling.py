"""Text that an earlier program took for a legacy encoding, although it was UTF-8, and saved so."""

from collections.abc import Sequence

# With the number of lines that rule out chance: many pairs of bytes are UTF-8 by accident.
_MISTAKES = {
    **dict.fromkeys(["cp1252", "latin-1", "mac-roman", "cp437", "cp850"], 1),
    **dict.fromkeys(["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"], 2),
    **dict.fromkeys(["cp874", "cp866", "koi8-r", "iso-8859-2"], 2),
    **dict.fromkeys(["cp932", "gbk", "cp950", "cp949"], 4),
}


def is_garbled(lines: Sequence[str]) -> bool:
    """Say whether nearly all of some lines beyond ASCII are UTF-8 in one and the same disguise.

    >>> is_garbled(["Å¡uma"]), is_garbled(["šuma"]), is_garbled(["РјРёСЂ", "РґРѕРј"])
    (True, False, True)
    """
    lines = [line for line in lines if not line.isascii()]
    for encoding, enough in _MISTAKES.items():
        if len(lines) >= enough:
            faults = (not _is_disguised(line, encoding) for line in lines)
            allowed = len(lines) // 5
            if all((allowed := allowed - fault) >= 0 for fault in faults):
                return True
    return False


def _is_disguised(line: str, encoding: str) -> bool:
    try:
        meant = line.encode(encoding).decode()
    except UnicodeError:
        return False
    return meant != line and meant.isprintable()
