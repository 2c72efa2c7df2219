"""What a Hunspell .aff file says about the stems of its dictionary: which of them are words."""

import re
from collections import defaultdict
from contextlib import suppress


def settings(affixes: str, name: str) -> list[str]:
    """Return the first value of each line of a setting."""
    return re.findall(rf"(?m)^[ \t]*(?:{name})[ \t]+([^ \t\n]+)", affixes)


class Affixes:
    r"""The flags that keep a stem from being a word by itself.

    A stem that needs an affix is still a word if one of its affixes changes nothing. French
    dictionaries mark the singular so.

    >>> affixes = Affixes("NEEDAFFIX !\nSFX S Y 2\nSFX S 0 0 [^s]\nSFX S 0 s [^s]\n")
    >>> affixes.is_word("chat", "S!"), affixes.is_word("chat", "!"), affixes.is_word("os", "S!")
    (True, False, False)
    """

    def __init__(self, text: str) -> None:
        kind = next(iter(settings(text, "FLAG")), "")
        self._one_flag = re.compile({"long": "..", "num": r"\d+"}.get(kind, "."))
        self._aliases = {str(n): flags for n, flags in enumerate(settings(text, "AF")) if n}
        self._never = set(settings(text, "FORBIDDENWORD|ONLYINCOMPOUND"))
        self._needy = set(settings(text, "NEEDAFFIX|PSEUDOROOT"))
        unfinished = self._never | self._needy | set(settings(text, "CIRCUMFIX"))

        # For each flag, the stems that one of its affixes leaves as they are.
        self._unchanged: dict[str, list[re.Pattern[str]]] = defaultdict(list)
        for line in text.split("\n") if self._needy else ():
            fields = line.split()
            if len(fields) >= 4 and fields[0] in ("PFX", "SFX"):
                side, flag, removed, added, condition = [*fields, "."][:5]
                added, _, further = added.partition("/")
                if removed == added and unfinished.isdisjoint(self._flags(further)):
                    with suppress(re.error):
                        self._unchanged[flag].append(_stems(side, removed, condition))

    def is_word(self, stem: str, flags: str) -> bool:
        each = self._flags(flags)
        if not self._never.isdisjoint(each):
            return False
        if self._needy.isdisjoint(each):
            return True
        return any(stems.match(stem) for flag in each for stems in self._unchanged.get(flag, ()))

    def _flags(self, flags: str) -> list[str]:
        return self._one_flag.findall(self._aliases.get(flags, flags))


def _stems(side: str, removed: str, condition: str) -> re.Pattern[str]:
    """Return a pattern for the stems that an affix applies to. Conditions know `.` and `[]`."""
    fits = "".join(char if char in ".[^]" else re.escape(char) for char in condition)
    has = "" if removed == "0" else re.escape(removed)
    return re.compile(f"(?={has}){fits}" if side == "PFX" else f"(?=.*{has}$).*{fits}$")
