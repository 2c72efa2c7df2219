"""Plain minimax over whole words, with no reduction, and the random games that it is tried on."""

import random
from functools import cache

from kaladont import Rules, load

SYLLABLES = "가나라여려녀이리"  # 라 leads to 나, 려 and 녀 to 여, and 리 to 이
RULES = Rules("kkeutmal", keep_duplicates=True)
LINKS = {"라": "나", "려": "여", "녀": "여", "리": "이"}


def random_words(seed, most=13):
    """Return a short list with loops, repeated words, opposite words and one-way links."""
    chance = random.Random(seed)
    keys = chance.sample(SYLLABLES, chance.randint(2, len(SYLLABLES)))
    if seed % 2:
        keys = [*keys[:2], "여", "려", "녀"]
    # A cycle through the keys leaves few dead endings, which would settle everything.
    ends = list(zip(keys, keys[1:] + keys[:1], strict=True)) if seed % 3 else []
    for _ in range(chance.randint(2, most - len(ends))):
        ends.append((chance.choice(keys), chance.choice(keys)))
    return [prefix + chance.choice("고노") + suffix for prefix, suffix in ends]


def loaded(words):
    return load(words, RULES)


def answers(key, left):
    """Return the distinct words that answer a key, or with None all of them."""
    return sorted({word for word in left if key is None or word[0] in (key, LINKS.get(key))})


def without(left, *words):
    left = sorted(left)
    for word in words:
        left.remove(word)
    return tuple(left)


@cache
def wins(key, left):
    return any(word_wins(word, left) for word in answers(key, left))


def word_wins(word, left):
    return not wins(word[-1], without(left, word))
