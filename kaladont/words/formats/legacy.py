"""Text that is not Unicode: which older encodings make words of it. None is ever chosen unasked."""

import codecs
import re
import unicodedata
from contextlib import suppress

from kaladont.words.reading import excerpt

# The commonest for each script. The multi-byte ones come first, as they seldom fit by chance.
_ENCODINGS = (
    "cp932 cp949 gbk cp950 euc-jp cp1250 cp1252 iso-8859-2 cp1251 koi8-r cp1253 cp1254 cp1255 "
    "cp1256 cp1257 cp874 cp852 cp866 mac-roman"
)
# These make Chinese characters of almost any bytes, but only their own text has such letters.
_TELLTALE = {"cp949": "[가-힣]", "euc-jp": "[ぁ-ヿ]"}
_MOST_SHOWN = 6


def readings(data: bytes) -> str:
    r"""Show the first words beyond ASCII in the encodings that make the most plausible ones.

    >>> readings(b"la\xf0a\n\x9auma\n").partition(";")[0]
    "--encoding cp1250 gives 'lađa', 'šuma'"
    """
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())
    faults: dict[str, tuple[float, str]] = {}
    for encoding in _ENCODINGS.split():
        with suppress(UnicodeError):
            text = codecs.getincrementaldecoder(encoding)().decode(sample)  # it may be cut short
            pieces = re.split(r'[ \t\n,;"/]+', text)
            words = [word for word in pieces if not word.isascii()]
            shown = ", ".join(excerpt(word, 20) for word in words[:3])
            share = sum(not _is_plausible(word) for word in words) / max(len(words), 1)
            if 2 * sum(bool(re.search(_TELLTALE.get(encoding, ""), x)) for x in words) > len(words):
                faults.setdefault(shown, (round(share, 1), encoding))
    ranked = sorted(faults, key=lambda shown: faults[shown][0])
    best = [shown for shown in ranked if faults[shown][0] <= faults[ranked[0]][0] + 0.2]
    return "; ".join(f"--encoding {faults[shown][1]} gives {shown}" for shown in best[:_MOST_SHOWN])


def _is_plausible(word: str) -> bool:
    """A word is letters of one kind of script, in one case, and not accents from end to end."""
    beyond = [char for char in word if not char.isascii()]
    if not all(unicodedata.category(char)[0] in "LM" for char in beyond):
        return False
    names = [unicodedata.name(char, "") for char in beyond]
    if any(name.startswith(("HALFWIDTH", "MODIFIER")) for name in names):
        return False
    is_latin, has_ascii = names[0].startswith("LATIN"), bool(re.search("[A-Za-z]", word))
    return is_latin == has_ascii and (word[1:] == word[1:].lower() or word.isupper())
