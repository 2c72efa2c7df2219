"""How each language's game reads a word's prefix and suffix. docs/rules.md has the examples.

This file imports only the standard library, so that it can be handed to the stand-alone checker,
which calls `language` with the rules that a certificate names.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, ClassVar
from unicodedata import category, combining, lookup, name, normalize

Keys = tuple[str, str] | None  # a word's prefix and suffix, or None if it cannot be played
Choices = Mapping[str, tuple[str, ...]]  # the values of each setting, the default first

CUSTOM = "custom"  # what certificates call a user's own rule

# Millions of words share some thousands of keys, so each key is respelled only once.
_once_a_key = lru_cache(maxsize=1 << 16)


class Language:
    """The Kaladont rule: keys are the first and last `overlap` characters, with their marks.

    >>> Language().keys("kalodont")
    ('ka', 'nt')
    """

    overlap = 2
    choices: ClassVar[Choices] = {}
    why_unplayable = "too short"

    def __init__(
        self, overlap: int | None = None, keep_case: bool = False, **settings: str
    ) -> None:
        self.overlap = overlap or self.overlap
        self.keep_case = keep_case
        self.settings = {setting: values[0] for setting, values in self.choices.items()} | settings

    def spell(self, text: str) -> str:
        """Return a word, or many lines of words, as they stand in a chain."""
        text = normalize("NFC", text)
        if self.keep_case:
            return text
        small = self.lower(text)
        return text if small == text else normalize("NFC", small)

    def lower(self, text: str) -> str:
        small = text.lower()
        # Python lowers İ to an i with a second dot. One character is much faster to look for.
        return re.sub("i\u0307+", "i", small) if "\u0307" in small else small

    def letters(self, word: str) -> Sequence[str]:
        """Split a word into the letters that this game counts: a string, if one character each."""
        if word.isascii() or word.isalpha():  # neither is true of a word with a combining mark
            return word
        letters: list[str] = []
        for char in word:
            if letters and category(char)[0] == "M":
                letters[-1] += char
            else:
                letters.append(char)
        return letters

    def length(self, word: str) -> int:
        return len(self.letters(word))

    def keys(self, word: str) -> Keys:
        """Return the word's prefix and suffix, or None if it cannot be played."""
        return self.ends(self.letters(word))

    def ends(self, letters: Sequence[str]) -> Keys:
        k = self.overlap
        if len(letters) < k:
            return None
        if isinstance(letters, str):
            return letters[:k], letters[-k:]
        return "".join(letters[:k]), "".join(letters[-k:])

    def as_key(self, text: str) -> str:
        """Return text that is a whole key already, in the form that this game's keys have."""
        return text

    def also_leads_to(self, suffix: str) -> tuple[str, ...]:
        """Return the prefixes, besides itself, that may follow a suffix. Must be transitive."""
        return ()


class Fazan(Language):
    """Romanian: ş and ţ with a cedilla are ș and ț with a comma."""

    def letters(self, word: str) -> Sequence[str]:
        for cedilla, comma in ("şș", "ţț", "ŞȘ", "ŢȚ"):
            word = word.replace(cedilla, comma)
        return super().letters(word)


_LIGATURE = dict(
    zip(["lj", "Lj", "LJ", "nj", "Nj", "NJ", "dž", "Dž", "DŽ"], "ǉǈǇǌǋǊǆǅǄ", strict=True)
)
_DIGRAPH = re.compile("|".join(_LIGATURE))
_SPELLED_OUT = {ord(ligature): digraph for digraph, ligature in _LIGATURE.items()}

# Stems in which a prefix meets a root at the hyphen, so that the two letters are no digraph.
_SEAMS = r"""
    in-jekc in-jekt in-jici in-junk kon-jug kon-junk kon-jekt van-jezi tan-jug \ban-jon
    nad-živ nad-žnj nad-žanj nad-žet nad-žup od-živ od-žali od-žvak
    pod-žanr pod-žup pred-živ pred-žetv pred-želu
"""


class Croatian(Language):
    """Croatian: lj, nj and dž are one letter each.

    >>> Croatian().keys("kralj"), Croatian().keys("injekcija")
    (('kr', 'alj'), ('in', 'ja'))
    """

    choices: ClassVar[Choices] = {"exceptions": ("split", "ignore")}

    @cached_property
    def _seam(self) -> re.Pattern[str]:
        stems = [stem.split("-") for stem in _SEAMS.split()]
        return re.compile("|".join(f"(?<={a}){b}" for a, b in stems), re.IGNORECASE)

    def letters(self, word: str) -> Sequence[str]:
        return super().letters(_DIGRAPH.sub(self._ligature, word))

    def _ligature(self, pair: re.Match[str]) -> str:
        at_seam = self._seam.match(pair.string, pair.start() + 1)
        return pair[0] if at_seam and self.settings["exceptions"] == "split" else _LIGATURE[pair[0]]

    def keys(self, word: str) -> Keys:
        keys = super().keys(word)
        return keys and (self.written(keys[0]), self.written(keys[1]))

    def as_key(self, text: str) -> str:
        return self.written(text)

    @staticmethod
    @_once_a_key
    def written(key: str) -> str:
        return key.translate(_SPELLED_OUT)


_CYRILLIC, _LATIN = "абвгдђежзијклљмнњопрстћуфхцчџш", "abvgdđežzijklǉmnǌoprstćufhcčǆš"
_TO_LATIN = str.maketrans(_CYRILLIC + _CYRILLIC.upper(), _LATIN + "".join(map(str.title, _LATIN)))


class Serbian(Croatian):
    """Serbian, in either script. Keys are cut first and put into Latin after, so нј is not њ."""

    @staticmethod
    @_once_a_key
    def written(key: str) -> str:
        return Croatian.written(normalize("NFC", normalize("NFD", key).translate(_TO_LATIN)))


# Greek and Hebrew letters that take another shape at the end of a word.
_FINAL_FORMS = str.maketrans("ςךםןףץ", "σכמנפצ")


class LastLetter(Language):
    """The last letter links, and only letters count.

    >>> LastLetter().keys("'s-hertogenbosch (n.b.)")
    ('s', 'b')
    """

    overlap = 1

    def letters(self, word: str) -> Sequence[str]:
        if not word.isascii():
            word = word.translate(_FINAL_FORMS)
        if word.isalpha():
            return word
        return [letter for letter in super().letters(word) if letter[0].isalpha()]


class Turkish(LastLetter):
    """Turkish: I is the capital of ı, and İ of i."""

    def lower(self, text: str) -> str:
        return super().lower(text.replace("I", "ı"))


class Goroda(LastLetter):
    """Russian: the suffix steps back past letters that begin no city's name, and ё is е."""

    choices: ClassVar[Choices] = {"skip": ("ьъы", "ьъ", "ьъый"), "yo": ("merge", "keep")}

    def letters(self, word: str) -> Sequence[str]:
        word = word.replace("\u0301", "")  # dictionaries mark the stress; it is not spelling
        if self.settings["yo"] == "merge":
            word = word.replace("ё", "е").replace("Ё", "Е")
        return super().letters(word)

    def keys(self, word: str) -> Keys:
        letters = self.letters(word)
        end = len(letters)
        while end and letters[end - 1].lower() in self.settings["skip"]:
            end -= 1
        return self.ends(letters[:end])


_HIRAGANA = {
    katakana: katakana - 0x60 for katakana in [*range(ord("ァ"), ord("ヷ")), *map(ord, "ヽヾ")]
}
_SPACING_MARKS = str.maketrans("゛゜", "\u3099\u309a")
_ENLARGED = str.maketrans("ぁぃぅぇぉっゃゅょゎゕゖ", "あいうえおつやゆよわかけ")
_VOWEL = dict(zip("AIUEON", "あいうえおん", strict=True))  # by the end of a kana's Unicode name


class Shiritori(LastLetter):
    """Japanese: the last kana links, and nothing follows ん.

    >>> Shiritori().keys("ルビー"), Shiritori().keys("きしゃ")
    (('る', 'び'), ('き', 'や'))
    """

    choices: ClassVar[Choices] = {
        "small-kana": ("enlarge", "join"),
        "long-vowel": ("drop", "vowel"),
        "kanji": ("refuse", "drop"),
    }
    why_unplayable = "too short or not in kana"

    def letters(self, word: str) -> Sequence[str]:
        """Return the word's kana as hiragana, or nothing if it needs a reading."""
        word = normalize("NFKD", word.translate(_SPACING_MARKS)).translate(_HIRAGANA)
        if self._needs_reading(word):
            return ""
        while (repeated := re.sub("([ぁ-ゖ])([\u3099\u309a]?)ゝ", r"\1\2\1", word)) != word:
            word = repeated
        word = normalize("NFC", word)
        if self.settings["small-kana"] == "enlarge":
            return super().letters(word.translate(_ENLARGED))
        joined = re.findall("([ぁ-ゖー][\u3099\u309a]?)([ぁぃぅぇぉゃゅょゎ]*)", word)
        return [kana.translate(_ENLARGED) + small for kana, small in joined]

    def keys(self, word: str) -> Keys:
        letters = self.letters(word)
        if not letters and self.settings["kanji"] == "refuse" and self._needs_reading(word):
            raise ValueError(
                f"{word!r} is not all kana, so shiritori needs its reading. Write each entry in "
                "hiragana or katakana, or leave such entries out with the setting kanji=drop."
            )
        keys = self.ends(self._sounds(letters) if "ー" in letters else letters)
        if keys and keys[0].endswith("ん"):
            return keys[0] + "-", keys[1]  # a prefix that no suffix equals
        return keys

    def as_key(self, text: str) -> str:
        return normalize("NFKC", text).translate(_HIRAGANA)

    def _sounds(self, letters: Sequence[str]) -> list[str]:
        """Drop each ー, or write out the vowel that it lengthens."""
        sounds: list[str] = []
        for letter in letters:
            if letter != "ー":
                sounds.append(letter)
            elif sounds and self.settings["long-vowel"] == "vowel":
                kana = [char for char in sounds[-1] if char.isalpha()][-1]
                sounds.append(_VOWEL.get(name(kana)[-1], kana))
        return sounds

    @staticmethod
    def _needs_reading(word: str) -> bool:
        return bool(re.search(r"[^\W_ぁ-ゖァ-ヺゝゞヽヾー]", normalize("NFKC", word)))


# Unicode orders Hangul syllables by initial, then by vowel, then by one of 28 finals.
_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_SOUND_CHANGES = [  # this initial, before these vowels, may become that one
    ("ㄹ", "ㅑㅕㅛㅠㅣㅖ", "ㅇ"),
    ("ㄹ", "ㅏㅐㅗㅜㅡㅚ", "ㄴ"),
    ("ㄴ", "ㅕㅛㅠㅣ", "ㅇ"),
]


class Kkeutmal(LastLetter):
    """Korean: the last syllable links, as it is or as it would sound at the start of a word.

    >>> Kkeutmal().also_leads_to("례"), Kkeutmal().also_leads_to("예")
    (('예',), ())
    """

    choices: ClassVar[Choices] = {"initial-sound": ("one-way", "none")}

    def also_leads_to(self, suffix: str) -> tuple[str, ...]:
        if self.settings["initial-sound"] == "none" or not "가" <= suffix[:1] <= "힣":
            return ()
        initial, vowel = divmod((ord(suffix[0]) - ord("가")) // 28, len(_VOWELS))
        return tuple(
            chr(ord(suffix[0]) + (_INITIALS.index(new) - initial) * len(_VOWELS) * 28) + suffix[1:]
            for old, vowels, new in _SOUND_CHANGES
            if _INITIALS[initial] == old and _VOWELS[vowel] in vowels
        )


class Phrase(Language):
    """An entry's last word is the next one's first, as in Vietnamese nối từ.

    >>> Phrase().keys("alien: the director's cut"), Phrase(2).keys("a b - c")
    (('alien', 'cut'), ('a b', 'b c'))
    """

    overlap = 1
    why_unplayable = "with too few words"

    def letters(self, word: str) -> Sequence[str]:
        return [letter for part in _words_of(word) for letter in Language.letters(self, part)]

    def keys(self, word: str) -> Keys:
        words, k = _words_of(word), self.overlap
        return (" ".join(words[:k]), " ".join(words[-k:])) if len(words) >= k else None


def _words_of(phrase: str) -> list[str]:
    punctuation = "".join(char for char in phrase if category(char)[0] == "P")
    return list(filter(None, (word.strip(punctuation) for word in phrase.split())))


class Custom(Language):
    """A user's own rule: a function from a word to its keys, whose every answer is checked."""

    overlap = 0  # its keys may be of any length
    why_unplayable = "left out by the rule"

    def __init__(self, function: Callable[[str], Keys], keep_case: bool) -> None:
        super().__init__(keep_case=keep_case)
        self._function = function

    def keys(self, word: str) -> Keys:
        try:
            keys: object = self._function(word) if word else None
        except Exception as error:
            raise ValueError(f"Your rule raised {error!r} on {word!r}.") from error
        match keys:
            case None:
                return None
            case (str(prefix), str(suffix)) if prefix and suffix:
                return prefix, suffix
        raise ValueError(
            f"Your rule returned {keys!r} for {word!r}. Return a prefix and a suffix, "
            "as two strings that are not empty, or None to leave the word out."
        )


class HouseRules(Language):
    """Any game, with text replaced before a word's keys are cut, and marks taken off after.

    Under `any_script` the keys come from other columns, so a word need not be in the game's script.

    >>> HouseRules(LastLetter(), {"ß": "ss"}).keys("fuß")
    ('f', 's')
    >>> HouseRules(Shiritori(), {"ぢ": "じ"}).keys("チヂ")
    ('ち', 'じ')
    >>> HouseRules(Language(), {}, fold_marks=True).as_key("čđłøıば")
    'cdloiは'
    """

    def __init__(
        self,
        game: Language,
        treat: Mapping[str, str],
        fold_marks: bool = False,
        any_script: bool = False,
    ) -> None:
        super().__init__(keep_case=game.keep_case)
        self.overlap, self.why_unplayable, self._game = game.overlap, game.why_unplayable, game
        self._fold_marks, self._any_script = fold_marks, any_script
        self._treat = {game.spell(old): game.spell(new) for old, new in treat.items()}
        longest_first = sorted(self._treat, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)))
        # Follow a=b, b=c to its end. What still changes after that many rounds always will.
        for _ in range(len(self._treat).bit_length()):
            self._treat = {old: self._treated(new) for old, new in self._treat.items()}
        for old, new in self._treat.items():
            if self._pattern.search(new):
                raise ValueError(f"The pairs lead from {old!r} in a circle. Let them lead one way.")

    def lower(self, text: str) -> str:
        return self._game.lower(text)

    def letters(self, word: str) -> Sequence[str]:
        letters = self._game.letters(word) or self._game.letters(self._treated(word))
        return LastLetter().letters(word) if self._any_script and not letters else letters

    def keys(self, word: str) -> Keys:
        keys = self._game.keys(self._treated(word) if self._treat else word)
        return keys and (self._finished(keys[0]), self._finished(keys[1]))

    def as_key(self, text: str) -> str:
        return self._finished(self._game.as_key(self._treated(text)))

    def also_leads_to(self, suffix: str) -> tuple[str, ...]:
        return self._game.also_leads_to(suffix)

    def _treated(self, text: str) -> str:
        if not self._treat:
            return text
        return normalize("NFC", self._pattern.sub(lambda found: self._treat[found[0]], text))

    @_once_a_key
    def _finished(self, key: str) -> str:
        # A game may know a letter in two scripts, which meet only in its keys.
        for pair in self._treat.items():
            old, new = map(self._game.as_key, pair)
            if 0 < self._game.length(old) == self._game.length(new):
                key = key.replace(old, new)
        if self._fold_marks:
            return normalize("NFC", "".join(map(_bare, normalize("NFD", key)))) or key
        return key


def _bare(char: str) -> str:
    # Combining classes 9 and 84 to 132 spell the vowels and clusters of Indic scripts and Thai.
    if combining(char) not in (0, 9, *range(84, 133)):
        return ""
    # Unicode does not take a stroke or a hook off its letter, but names it: "D WITH STROKE".
    if char.isalpha():
        with suppress(KeyError):
            return lookup(name(char, "").replace("DOTLESS I", "I").partition(" WITH ")[0])
    return char


LANGUAGES: Mapping[str, type[Language]] = {
    "kaladont": Language,
    "croatian": Croatian,
    "serbian": Serbian,
    "fazan": Fazan,
    "last-letter": LastLetter,
    "goroda": Goroda,
    "turkish": Turkish,
    "shiritori": Shiritori,
    "kkeutmal": Kkeutmal,
    "phrase": Phrase,
}


def language(rules: Mapping[str, Any], keys: Callable[[str], Keys] | None = None) -> Language:
    """Return the language that the rules of a certificate name. A custom one needs its `keys`."""
    game: Language
    if rules["name"] == CUSTOM:
        if keys is None:
            raise ValueError("Custom rules need their function; see docs/rules.md.")
        game = Custom(keys, rules["keep_case"])
    elif rules["name"] in LANGUAGES:
        kind = LANGUAGES[rules["name"]]
        _check_settings(rules["name"], rules["settings"], kind.choices)
        game = kind(rules["overlap"], rules["keep_case"], **rules["settings"])
    else:
        known = ", ".join(LANGUAGES)
        raise ValueError(f"There are no rules named {rules['name']!r}. Choose from {known}.")
    treat, any_script = rules.get("treat") or {}, bool(rules.get("keys_from"))
    if treat or any_script or rules["fold_marks"]:
        return HouseRules(game, treat, rules["fold_marks"], any_script)
    return game


def _check_settings(game: str, settings: Mapping[str, str], choices: Choices) -> None:
    for setting, value in settings.items():
        if setting not in choices:
            mend = f"Choose from {', '.join(choices)}" if choices else "They have none"
            raise ValueError(f"The {game} rules have no setting {setting!r}. {mend}.")
        if value not in choices[setting]:
            values = " or ".join(choices[setting])
            raise ValueError(f"The setting {setting} is {values}, not {value!r}.")
