"""Brute force and random instances, sharing no code with the strategies."""

import random
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from kaladont import Question, Rules, load


def brute_force(words, question=None, overlap=1, follows=None):
    """Return the value of the best chain, or 0 if there is none, by trying every one.

    `follows(a, b)` says whether word b may follow word a, if not by plain overlap.
    """
    q = question or Question()
    follows = follows or (lambda a, b: a[-overlap:] == b[:overlap])
    words = [word for word in words if word not in q.exclude]
    onward = [[j for j, b in enumerate(words) if follows(a, b)] for a in words]

    @cache
    def best(first, last, used):
        played = [word for at, word in enumerate(words) if used >> at & 1]
        fits = (
            q.end in (None, words[last][-overlap:])
            and q.last in (None, words[last])
            and (not q.closed or first in onward[last])
            and set(q.require) <= set(played)
        )
        here = fits * (sum(map(len, played)) if q.objective == "letters" else len(played))
        return max([here, *(best(first, j, used | 1 << j) for j in onward[last] if ~used >> j & 1)])

    openers = [
        at
        for at, word in enumerate(words)
        if q.start in (None, word[:overlap]) and q.first in (None, word)
    ]
    return max((best(at if q.closed else 0, at, 1 << at) for at in openers), default=0)


def random_words(seed, most=12, duplicates=False):
    """Return a short list for overlap 1, in clusters, so that connectivity often decides."""
    rng = random.Random(seed)
    letters = "abcdefgh"[: rng.randint(2, 8)]
    words = []
    for _ in range(rng.randint(1, most)):
        at = rng.randrange(len(letters))
        near = letters[at - at % 2 :][:2] if rng.random() < 0.7 else letters
        words.append(letters[at] + rng.choice(["", "x", "y", "xyz"]) + rng.choice(near))
    return words if duplicates else sorted(set(words))


def random_question(seed, words, overlap=1):
    """Return a random combination of options about these words."""
    rng = random.Random(f"question {seed}")
    keys = sorted({key for word in words for key in (word[:overlap], word[-overlap:])})
    options = {
        "objective": "letters",
        "start": rng.choice(keys),
        "end": rng.choice(keys),
        "closed": True,
        "first": rng.choice(words),
        "last": rng.choice(words),
        "require": rng.choices(words, k=rng.randint(1, 2)),
        "exclude": rng.choices(words, k=rng.randint(1, 2)),
    }
    return Question(**{name: value for name, value in options.items() if rng.random() < 0.22})


def best_value(words, question, weight=None, group=None, columns=None):
    """Return the weight of the best chain at overlap 1 under every option, or None without one.

    `weight` and `group` map each word to its weight and to a list of its groups, and `columns`
    each name of a column to its numbers by word.
    """
    q = question
    words = [w for w in words if w not in q.exclude and not {w[0], w[-1]} & set(q.avoid)]
    groups = [set(group[word]) if group else set() for word in words]
    worth = [weight[w] if weight else len(w) if q.objective == "letters" else 1 for w in words]

    def ways(word):
        return {(word[0], word[-1]), (word[-1], word[0])} if q.undirected else {(word[0], word[-1])}

    def total(name, played):
        if name in ("words", "letters"):
            return sum(len(words[at]) if name == "letters" else 1 for at in played)
        return sum({"weight": weight, **(columns or {})}[name][words[at]] for at in played)

    def keeps_side_constraints(played):
        keys = {key for at in played for key in (words[at][0], words[at][-1])}
        return (
            all(total(name, played) <= most for name, most in q.at_most.items())
            and all(total(name, played) >= least for name, least in q.at_least.items())
            and set(q.via) <= keys
        )

    def is_used_up(at, played):
        return any(sum(name in groups[e] for e in played) >= q.per_group for name in groups[at])

    @cache
    def best(start, here, last, used, visited):
        played = [at for at in range(len(words)) if used >> at & 1]
        returned = q.simple and here == start
        fits = (
            q.end in (None, here)
            and q.last in (None, words[last])
            and (here == start if q.closed else not returned)
            and set(q.require) <= {words[at] for at in played}
            and keeps_side_constraints(played)
        )
        values = [sum(worth[at] for at in played)] if fits else []
        for at, word in enumerate(words):
            if returned or at in played or is_used_up(at, played):
                continue
            for a, b in ways(word):
                if a == here and b not in visited:
                    onward = visited | {b} if q.simple else visited
                    values.append(best(start, b, at, used | 1 << at, onward))
        return max((value for value in values if value is not None), default=None)

    values = [
        best(a, b, at, 1 << at, frozenset({b} if q.simple else ()))
        for at, word in enumerate(words)
        for a, b in ways(word)
        if q.start in (None, a) and q.first in (None, word)
    ]
    return max((value for value in values if value is not None), default=None)


WEIGHTS = {
    "small": lambda rng: rng.randint(1, 9),
    "zero": lambda rng: rng.choice([0, 0, 0, 1, 5]),
    "decimal": lambda rng: Decimal(rng.randint(0, 9999)) / 1000,
    "huge": lambda rng: 10**12 - rng.randint(0, 9),
    "mixed": lambda rng: rng.choice([10**12, 10**12 - 1, 10**6, 1, 0, Decimal("0.001")]),
}


class Problem(NamedTuple):
    """A random problem with any options. Give `edges` and `question` to `solve`."""

    words: list
    edges: object
    question: Question
    optimum: object  # None if there is no chain


def random_problem(seed, most=9, weights=None):
    """Return a problem over all options; `weights` names one of `WEIGHTS`, or is left to chance."""
    rng = random.Random(f"problem {seed}")
    words = random_words(seed, most, duplicates=seed % 3 == 0)
    question = random_question(seed, words)
    question = replace(question, undirected=rng.random() < 0.5, simple=rng.random() < 0.4)
    weight = group = None
    if weights := weights or rng.choice([None, None, None, *WEIGHTS]):
        weight = {word: WEIGHTS[weights](rng) for word in sorted(set(words))}
        question = replace(question, objective="words")
    if rng.random() < 0.3:
        group = {
            word: rng.sample("pqrstu", rng.choice([0, 1, 1, 2])) for word in sorted(set(words))
        }
    edges = load(words, Rules(overlap=1, keep_duplicates=True), weight=weight, group=group)
    return Problem(words, edges, question, best_value(words, question, weight, group))


def random_side_problem(seed, most=8, weights=None):
    """Return a problem that mixes budgets, negative weights, groups and keys with all the rest."""
    rng = random.Random(f"side {seed}")
    words = random_words(seed, most, duplicates=seed % 3 == 0)
    distinct, keys = sorted(set(words)), sorted({key for w in words for key in (w[0], w[-1])})
    question = random_question(seed, words) if rng.random() < 0.6 else Question()
    options = {"undirected": rng.random() < 0.5, "simple": rng.random() < 0.3}
    weight = group = None
    if weights := weights or rng.choice([None, "small", "small", "small", "zero", "decimal"]):
        negative = rng.choice([0, 0.4, 1])
        signs = {word: -1 if rng.random() < negative else 1 for word in distinct}
        weight = {word: signs[word] * WEIGHTS[weights](rng) for word in distinct}
        options["objective"] = "words"
    if rng.random() < 0.35:
        group = {word: rng.sample("pqr", rng.choice([0, 1, 1, 2])) for word in distinct}
        options["per_group"] = rng.randint(1, 3)

    def limits(chance):
        some = rng.sample(words, rng.randint(1, len(words)) // 2 + (len(words) < 2))
        sums = {"words": len(some), "letters": sum(map(len, some)) + rng.choice([0, 0.5])}
        if weight:
            sums["weight"] = sum(map(weight.get, some))
        return {name: value for name, value in sums.items() if rng.random() < chance}

    options |= {"at_most": limits(0.35), "at_least": limits(0.12)}
    options["via"] = rng.choices(keys, k=rng.choice([0, 0, 0, 1, 2]))
    options["avoid"] = rng.choices(keys, k=rng.random() < 0.15)
    question = replace(question, **options)
    edges = load(words, Rules(overlap=1, keep_duplicates=True), weight=weight, group=group)
    return Problem(words, edges, question, best_value(words, question, weight, group))
