"""Check that a chain is valid, and that no better one exists.

    python checker.py LIST CHAIN CERTIFICATE [LANGUAGES.py]

This file stands alone. It uses the standard library and whole numbers, and builds its network from
the list. A certificate only suggests which sums to take; whatever it suggests, the sums are true
bounds. Anything that is not understood is refused. Rules other than Kaladont's need the file that
defines them. docs/proof.md gives the formats and the argument at length.

There are five parts: the claim, the list, the chain, the network and the proof. `check`, at the
end, runs them in that order. Start there, and then read `Proof.price`, which is the heart of it.
A claim about a plain word list and no options needs about half of the file: it reads no table, its
network has no twins, tags or visits, and its proof is often just `cut` steps and one `close`.

>>> words = "ab\\nbc\\nxy\\n"
>>> certificate = f'''kaladont-certificate 2
... list "{hashlib.sha256(words.encode()).hexdigest()}"
... rules {json.dumps(PLAIN_RULES | {"overlap": 1})}
... question {{}}
... bound 2
... close 1 0:2'''
>>> check(words, "ab\\nbc", certificate).splitlines()[0]
'The chain is worth 2, and none is better.'
"""

import csv
import hashlib
import io
import json
import re
import runpy
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

MAX_BYTES = 500_000_000  # of a list, a chain or a certificate
MAX_LINES = 30_000_000  # of each, and the most edges in a count table
MAX_DIGITS = 80  # of a number


class Rejected(Exception):
    """The chain is not valid, or the certificate does not prove what it claims."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Rejected(fault)


def quoted(text: str) -> str:
    """Return text for a message, cut to a line's worth."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def check_size(text: str, what: str) -> None:
    require(len(text) <= MAX_BYTES, f"the {what} is over the limit of {MAX_BYTES:,} bytes")
    require(text.count("\n") <= MAX_LINES, f"the {what} is over the limit of {MAX_LINES:,} lines")


# 1. The claim ------------------------------------------------------------------------------------

VERSIONS = {"kaladont-certificate 1": 1, "kaladont-certificate 2": 2}
PLAIN_RULES = {
    "name": "kaladont",
    "overlap": 2,
    "keep_case": False,
    "keep_duplicates": False,
    "fold_marks": False,
    "settings": {},
}


def is_text(value: object) -> bool:
    return type(value) is str and value != ""


def is_texts(value: object) -> bool:
    return type(value) is list and all(map(is_text, value))


def is_text_map(value: object) -> bool:
    return type(value) is dict and all(type(text) is str for text in value.values())


# Every field that a claim may have, with a test of its value.
Fields = Mapping[str, Callable[[Any], bool]]
RULES_1: Fields = {
    "name": is_text,
    "overlap": lambda value: value is None or (type(value) is int and value > 0),
    **dict.fromkeys(["keep_case", "keep_duplicates", "fold_marks"], lambda v: type(v) is bool),
    "settings": is_text_map,
}
RULES_2: Fields = {**RULES_1, "treat": is_text_map, "keys_from": is_texts}
QUESTION_1: Fields = {
    "objective": lambda value: value == "letters",
    "closed": lambda value: value is True,
    **dict.fromkeys(["start", "end", "first", "last"], is_text),
    **dict.fromkeys(["require", "exclude"], is_texts),
}
QUESTION_2: Fields = {
    **QUESTION_1,
    **dict.fromkeys(["undirected", "simple"], lambda value: value is True),
    **dict.fromkeys(["weight", "group"], is_text),
    "decimals": lambda value: type(value) is int and 0 <= value <= MAX_DIGITS,
}


class Question(NamedTuple):
    """Which chains count. `start` and `end` are keys, and the next four name edges by label."""

    start: str | None = None
    end: str | None = None
    first: str | None = None
    last: str | None = None
    require: Sequence[str] = ()
    exclude: Sequence[str] = ()
    closed: bool = False
    undirected: bool = False
    simple: bool = False
    objective: str | None = None  # "letters", if they are the weights
    weight: str | None = None  # the column of weights, which are rounded to `decimals`
    decimals: int = 0
    group: str | None = None  # the column of groups

    def pinned(self) -> list[str]:
        """Return the first edge and the last, so far as they are given."""
        return [label for label in (self.first, self.last) if label is not None]

    def has_free_ends(self) -> bool:
        return self.start is None and self.end is None and not self.pinned()

    def is_ring(self) -> bool:
        """Say whether a chain is closed, and stays the same if it starts at another allowed key."""
        return self.closed and (self.has_free_ends() or self.simple)


class Claim(NamedTuple):
    """No chain of this list, under these rules, answers the question and weighs over `bound`."""

    version: int
    list: str  # its SHA-256
    rules: Any  # None for an edge list
    question: Any
    bound: int | None  # None says that there is no chain at all


def parse(certificate: str) -> tuple[Claim, list[str]]:
    """Split a certificate into its claim and the steps of its proof."""
    check_size(certificate, "certificate")
    lines = [line.strip() for line in certificate.split("\n") if line.strip()]
    version = VERSIONS.get(lines[0], 0) if lines else 0
    require(version, f"the certificate does not begin with {' or '.join(map(repr, VERSIONS))}")
    parts = [line.partition(" ") for line in lines[1:5]]
    require(tuple(name for name, _, _ in parts) == Claim._fields[1:], "the claim is incomplete")
    claim = Claim(
        version, *(json.loads(value, object_pairs_hook=no_repeats) for _, _, value in parts)
    )

    if version == 1 or claim.rules is not None:
        check_fields("rules", claim.rules, RULES_1 if version == 1 else RULES_2)
        require(claim.rules.keys() >= RULES_1.keys(), "the rules are incomplete")
    check_fields("question", claim.question, QUESTION_1 if version == 1 else QUESTION_2)
    given = claim.question.keys()
    require(("weight" in given) == ("decimals" in given), "weights need their decimals")
    require(not given >= {"weight", "objective"}, "the question has two objectives")
    is_count = type(claim.bound) is int and 0 <= claim.bound < 10**MAX_DIGITS
    require(is_count or (version == 2 and claim.bound is None), "the bound is not a count")
    return claim, lines[5:]


def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "the claim gives a field twice")
    return dict(pairs)


def check_fields(part: str, given: Any, known: Fields) -> None:
    require(type(given) is dict, f"the {part} must be a JSON object")
    for name, value in given.items():
        understood = name in known and known[name](value)
        require(understood, f"{quoted(json.dumps({name: value}))} in the {part} is not understood")


# 2. The list -------------------------------------------------------------------------------------


class Edges(NamedTuple):
    """A multigraph. Each edge is known by its label: a word, or a row of CSV."""

    copies: Mapping[str, int]  # how often the list holds each label
    keys_of: Callable[[str], Sequence[str]]  # its two ends
    weight_of: Callable[[str], int]
    groups: Mapping[str, Sequence[str]]  # by label, for the edges that have any
    also_leads_to: Callable[[str], Sequence[str]]  # other keys to go on from, by a one-way link


class Kaladont:
    """The default rules: keys are the first and last letters, and a mark stays with its letter."""

    def __init__(self, rules: Mapping[str, Any], version: int) -> None:
        self.overlap, self.keep_case, self.version = rules["overlap"], rules["keep_case"], version

    def spell(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        if self.keep_case:
            return text
        text = text.lower()
        if self.version > 1:  # Python lowers İ to an i with a second dot
            text = re.sub("i\u0307+", "i", text)
        return unicodedata.normalize("NFC", text)

    def breaks(self, word: str) -> list[int]:
        return [i for i, c in enumerate(word) if i == 0 or unicodedata.category(c)[0] != "M"]

    def length(self, word: str) -> int:
        return len(self.breaks(word))

    def keys(self, word: str) -> Sequence[str] | None:
        at, k = [*self.breaks(word), len(word)], self.overlap
        return (word[: at[k]], word[at[-k - 1] :]) if len(at) > k else None

    def also_leads_to(self, suffix: str) -> Sequence[str]:
        return ()


def load_language(claim: Claim, path: str | None) -> Any:
    rules = claim.rules
    plain = rules["name"] == "kaladont" and not rules["settings"] and not rules["fold_marks"]
    if plain and "treat" not in rules:
        require(rules["overlap"], "the rules lack an overlap")
        return Kaladont(rules, claim.version)
    require(path, "these rules need a fourth argument: the file that defines them")
    return runpy.run_path(str(path))["language"](rules)


def csv_rows(text: str) -> list[list[str]]:
    """Split CSV, and take off the apostrophe that keeps a quoted cell from being a formula."""
    # Each quoted cell is matched whole, so that nothing inside one is taken for a cell's start.
    text = re.sub(r'''"(?:'(?='*\s*[=+@-]))?((?:[^"]|"")*+)"''', r'"\1"', text)
    rows = [row for row in csv.reader(io.StringIO(text), strict=True) if row]
    require(len(set(map(len, rows))) <= 1, "the rows of a table differ in length")
    return rows


def csv_line(cells: Sequence[str]) -> str:
    """Return the label of an edge list's row."""
    return ",".join(
        '"' + cell.replace('"', '""') + '"' if re.search('[,"\r\n]', cell) else cell
        for cell in cells
    )


def csv_cells(label: str) -> list[str]:
    return next(csv.reader([label], strict=True)) if '"' in label else label.split(",")


def scaled(text: str, decimals: int) -> int:
    """Return a weight in units of its last kept decimal. A half rounds to the even side.

    >>> scaled("26.1", 2), scaled("0.125", 2), scaled("1e3", 0)
    (2610, 12, 1000)
    """
    from fractions import Fraction

    plain = re.fullmatch(r"(?a)\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", text)
    require(plain, f"the weight {quoted(text)} is not a plain number from 0 up")
    return round(Fraction(text) * Fraction(10) ** decimals)


def read_words(text: str, language: Any, keep_duplicates: bool) -> Edges:
    """Read one word a line. An entry that is too short to have keys cannot be played."""
    lines = map(str.strip, language.spell(text).split("\n"))
    words = [word for word in lines if word and language.keys(word)]
    copies = Counter(words if keep_duplicates else set(words))
    return Edges(copies, language.keys, lambda _: 1, {}, language.also_leads_to)


def read_counts(text: str, language: Any) -> Edges:
    """Read rows of prefix, suffix and count. An edge's label is its row without the count."""
    copies: Counter[str] = Counter()
    for line in filter(None, language.spell(text).split("\n")[1:]):
        pair, _, count = line.rpartition(",")
        rows = csv_rows(pair) if '"' in pair else [pair.split(",")]
        sound = len(rows[0]) == 2 and all(rows[0]) and re.fullmatch("[0-9]{1,9}", count)
        require(sound, f"{quoted(line)} is not a prefix, a suffix and a count")
        if rows[0] != csv_cells(pair):  # an apostrophe came off, and maybe the need for quotes
            pair = ",".join(map(count_table_cell, rows[0]))
        copies[pair] += int(count)
    require(copies.total() <= MAX_LINES, f"the table is over the limit of {MAX_LINES:,} edges")
    return Edges(+copies, csv_cells, lambda _: 1, {}, lambda _: ())


def count_table_cell(key: str) -> str:
    is_bare = key == key.strip() and not re.search('^#|[,"]', key)
    return key if is_bare else '"' + key.replace('"', '""') + '"'


def read_table(text: str, question: Question, language: Any, rules: Any) -> Edges:
    """Read an edge list, which begins with its two ends, or a table of words and their columns."""
    header, *rows = csv_rows(text)
    given_keys = rules is None or "keys_from" in rules
    if rules is not None:
        needed = ["word", "prefix", "suffix"] if given_keys else ["word"]
        require(header[: len(needed)] == needed, f"the table must begin with {','.join(needed)}")
    for name in filter(None, (question.weight, question.group)):
        require(header.count(name) == 1, f"the table has no single column {quoted(name)}")

    keys: dict[str, Sequence[str]] = {}
    weights: dict[str, int] = {}
    listed: Counter[tuple[str, str]] = Counter()  # rows, by label and group
    for row in rows:
        if rules is None:
            label, ends = csv_line(row), row[:2]
        else:
            label = language.spell(row[0].strip())
            ends = row[1:3] if given_keys else language.keys(label)
        if ends is None:
            continue
        require(len(ends) == 2 and all(ends), f"{quoted(label)} lacks a key")
        weight = 1
        if question.weight:
            weight = scaled(row[header.index(question.weight)], question.decimals)
        agrees = (keys.setdefault(label, ends), weights.setdefault(label, weight)) == (ends, weight)
        require(agrees, f"the rows of {quoted(label)} disagree")
        listed[label, row[header.index(question.group)] if question.group else ""] += 1

    copies, groups = Counter[str](), defaultdict(list)
    for (label, group), count in sorted(listed.items()):
        copies[label] = max(copies[label], count) if not rules or rules["keep_duplicates"] else 1
        if group:
            groups[label].append(group)
    links = language.also_leads_to if rules else lambda _: ()
    return Edges(copies, keys.__getitem__, weights.__getitem__, dict(groups), links)


def read_list(text: str, claim: Claim, language: Any) -> Edges:
    """Read the list in the form that the claim implies, and check that it is the claim's."""
    rules, question = claim.rules, Question(**claim.question)
    has_letters = rules is not None
    if rules is None or "keys_from" in rules or question.weight or question.group:
        edges = read_table(text, question, language, rules)
    elif text.startswith("prefix,suffix,count\n"):
        require(rules | {"keep_case": False} == PLAIN_RULES, "a count table takes no rules")
        edges, has_letters = read_counts(text, language), False
    else:
        edges = read_words(text, language, rules["keep_duplicates"])
    require(edges.copies, "the list is empty")

    labels = sorted(edges.copies)
    content = "".join(label + "\n" for label in labels)
    if max(edges.copies.values()) > 1:
        content += "\n" + " ".join(str(edges.copies[label]) for label in labels)
    columns: dict[str, list[Any]] = {}
    if question.weight:
        columns["weight"] = list(map(edges.weight_of, labels))
    if question.group:
        columns["groups"] = [edges.groups.get(label, []) for label in labels]
    if rules and "keys_from" in rules:
        columns["keys"] = list(map(edges.keys_of, labels))
    if columns:
        content += "\n\n" + json.dumps(columns, sort_keys=True)
    same = hashlib.sha256(content.encode()).hexdigest() == claim.list
    require(same, "this is another list, or not a plain one such as `kaladont words` writes")

    if question.objective == "letters":
        require(has_letters, "this list has no letters to count")
        edges = edges._replace(weight_of=language.length)
    return edges


# 3. The chain ------------------------------------------------------------------------------------


def read_chain(text: str, edges: Edges, language: Any, question: Question) -> list[str]:
    """Return the labels of a chain: a word a line, or an edge list's rows under their header."""
    if language is not None:
        return [word.strip() for word in language.spell(text).split("\n")]
    rows = ["", *map(csv_line, csv_rows(text)[1:])]  # an empty label keeps the header's place
    return as_listed(rows, edges.copies, question) if question.undirected else rows


def as_listed(rows: Sequence[str], copies: Mapping[str, int], question: Question) -> list[str]:
    """Turn the rows of an undirected chain the way that the list has them.

    If it has a row both ways, the question's wishes decide. Any choice is sound, since the chain
    is checked afterwards.
    """
    steps = [at for at, row in enumerate(rows) if row]
    ends = zip(steps[:1] + steps[-1:], (question.first, question.last), strict=False)
    pinned = {at: label for at, label in ends if label}
    labels, left = list(rows), Counter({**copies, **dict.fromkeys(question.exclude, 0)})
    missing = set(question.require)
    for at in sorted(steps, key=lambda at: at not in pinned):
        cells = csv_cells(rows[at])
        both = rows[at], csv_line([*reversed(cells[:2]), *cells[2:]])
        labels[at] = max(both, key=lambda r: (left[r] > 0, r == pinned.get(at), r in missing))
        left[labels[at]] -= 1
        missing.discard(labels[at])
    return labels


def check_chain(lines: Sequence[str], edges: Edges, question: Question) -> str:
    """Check that a chain answers the question, and return the key at which it starts.

    Empty lines are passed over.
    """
    chain = list(filter(None, lines))
    require(chain, "the chain has no words or edges")
    left = {**edges.copies, **dict.fromkeys(question.exclude, 0)}
    for line, label in enumerate(lines, 1):
        if copies := left.get(label):
            left[label] = copies - 1
        elif label:
            fault = "has already been played" if label in left else "is not in the list"
            fault = "is excluded" if label in question.exclude else fault
            raise Rejected(f"line {line}: {quoted(label)} {fault}")
    if edges.groups:
        uses = Counter(group for label in chain for group in edges.groups.get(label, ()))
        for group, times in uses.items():
            require(times == 1, f"the group {quoted(group)} is used {times} times")
    for label in question.require:
        require(label in chain, f"the required {quoted(label)} is missing")

    # An undirected chain may take its first edge either way, which settles all the others.
    faults = []
    for start in edges.keys_of(chain[0])[: 2 if question.undirected else 1]:
        walk = follow(chain, start, edges, question.undirected)
        try:
            if len(walk) <= len(chain):
                line = [at for at, label in enumerate(lines, 1) if label][len(walk) - 1]
                label, before = quoted(chain[len(walk) - 1]), quoted(chain[len(walk) - 2])
                fault = f"does not begin with {quoted(walk[-1])}, after {before}"
                raise Rejected(f"line {line}: {label} {fault}")
            check_ends(chain, walk, edges, question)
        except Rejected as rejection:
            faults.append((len(walk), str(rejection)))
        else:
            return start
    raise Rejected(max(faults)[1])


def follow(chain: Sequence[str], start: str, edges: Edges, undirected: bool) -> list[str]:
    """Return the keys that a chain passes from `start`, as far as its edges join."""
    walk, here = [start], start
    for tail, head in map(edges.keys_of, chain):
        if tail == here or tail in edges.also_leads_to(here):
            here = head
        elif undirected and head == here:
            here = tail
        else:
            break
        walk.append(here)
    return walk


def check_ends(chain: Sequence[str], walk: Sequence[str], edges: Edges, question: Question) -> None:
    found = {"start": walk[0], "end": walk[-1], "first": chain[0], "last": chain[-1]}
    for name, text in found.items():
        wanted = getattr(question, name) or text
        require(text == wanted, f"the chain's {name} is {quoted(text)}, not {quoted(wanted)}")
    if question.closed:
        require(walk[0] in (walk[-1], *edges.also_leads_to(walk[-1])), "the chain is not closed")
    if question.simple:
        for key, times in Counter(walk[1:] if question.closed else walk).items():
            require(times == 1, f"the chain visits {quoted(key)} {times} times")


# 4. The network ----------------------------------------------------------------------------------

SOURCE, SINK, FIRST_KEY = 0, 1, 2
VISITS = -1  # the tag of the arc that counts a node's visits, in an undirected network

# Tail, head, weight and tag. A plain tuple, because there may be millions. The tag is 0, or tells
# apart the edges that share a group: see `tags`.
Arc = tuple[int, int, int, int]
ByNode = list[int | None]


def present(weights: ByNode) -> list[tuple[int, int]]:
    return [(node, weight) for node, weight in enumerate(weights) if weight is not None]


def tags(edges: Edges) -> dict[str, int]:
    """Give each edge that shares a group its place in the sorted list, counting from 1."""
    size: Counter[str] = Counter()
    for label, groups in edges.groups.items():
        size.update(dict.fromkeys(groups, edges.copies[label]))
    shared = {label for label, groups in edges.groups.items() if any(size[g] > 1 for g in groups)}
    labels = sorted(edges.copies) if shared else []
    return {label: place for place, label in enumerate(labels, 1) if label in shared}


def count_arcs(edges: Edges, keys: Sequence[str]) -> dict[Arc, int]:
    """Count the edges by prefix, suffix, weight and tag. The keys are nodes 2, 3, ..."""
    node, tag = {key: number for number, key in enumerate(keys, FIRST_KEY)}, tags(edges)
    counts: Counter[Arc] = Counter()
    for label, copies in edges.copies.items():
        tail, head = edges.keys_of(label)
        counts[node[tail], node[head], edges.weight_of(label), tag.get(label, 0)] += copies
    return dict(counts)


class Network:
    """Arcs with limits, in which every chain has a trail from SOURCE to SINK of no less weight.

    So a bound on the trails is a bound on the chains. A trail takes each arc at least `lower` times
    (0 if not given) and at most `upper` times, and at most one arc of any of the `groups`. Each
    method below is one numbered rule of docs/proof.md.
    """

    def __init__(
        self, edges: Edges, keys: Sequence[str], counts: dict[Arc, int], question: Question
    ) -> None:
        self.edges, self.keys, self.question = edges, keys, question
        self.ring, self.undirected = question.is_ring(), question.undirected
        self.two_ends_at_source = self.undirected and question.has_free_ends() and not self.ring
        self.upper, self.lower = counts, Counter[Arc]()
        self.tag = tags(edges)
        self.groups: dict[Arc, set[Any]] = defaultdict(set)
        self.number_nodes()
        # These arcs are kept by node until the end: the weight of each, or None.
        self.opening: ByNode = [None] * self.size  # from the source
        self.closing: ByNode = [None] * self.size  # to the sink
        self.loops: ByNode = [None] * self.size

        self.limit_edges()
        starts, ends = self.allowed_ends()
        possible = all(n <= self.upper.get(arc, 0) for arc, n in self.lower.items())
        self.merge_loops()
        if possible and starts and ends:
            self.add_ends(starts, ends)
        if not self.undirected:
            self.fold_fringes()

        most = 2 if self.two_ends_at_source and not question.simple else 1
        self.upper.update({(SOURCE, node, w, 0): most for node, w in present(self.opening)})
        self.upper.update({(node, SINK, w, 0): 1 for node, w in present(self.closing)})
        self.upper.update({(node, node, w, 0): 1 for node, w in present(self.loops)})
        if self.undirected:
            self.add_visits()

    def number_nodes(self) -> None:
        """Give each key a node to depart from, and a twin to arrive at if passages must be counted.

        That is so for every key of a directed simple chain, and for keys with one-way links.
        """
        keys, question, counts = self.keys, self.question, self.upper
        self.departure = self.arrival = {key: node for node, key in enumerate(keys, FIRST_KEY)}
        for key in (question.start, question.end):
            require(
                key is None or key in self.departure, f"the list has no key {quoted(key or '')}"
            )
        links = [(a, b) for a in keys for b in self.edges.also_leads_to(a) if b in self.departure]
        require(not links or not (self.undirected or question.simple), "these rules link one way")
        twins = sorted({key for link in links for key in link})
        if question.simple and not self.undirected:
            twins = list(keys)
        self.size = FIRST_KEY + len(keys) + len(twins)

        if self.undirected:
            self.upper = {}
            for (tail, head, weight, tag), n in counts.items():
                arc = min(tail, head), max(tail, head), weight, tag
                self.upper[arc] = self.upper.get(arc, 0) + n
        elif twins:
            numbers = range(FIRST_KEY + len(keys), self.size)
            self.arrival = self.departure | dict(zip(twins, numbers, strict=True))
            self.upper = {
                (tail, self.arrival[keys[head - FIRST_KEY]], weight, tag): n
                for (tail, head, weight, tag), n in counts.items()
            }
            passages = 1 if question.simple else sum(counts.values())
            for a, b in [*links, *zip(twins, twins, strict=True)]:
                self.upper[self.arrival[a], self.departure[b], 0, 0] = passages

    def arc_of(self, label: str) -> Arc:
        require(label in self.edges.copies, f"the list has no {quoted(label)}")
        prefix, suffix = self.edges.keys_of(label)
        tail, head = self.departure[prefix], self.arrival[suffix]
        if self.undirected:
            tail, head = min(tail, head), max(tail, head)
        return tail, head, self.edges.weight_of(label), self.tag.get(label, 0)

    def is_loop(self, arc: Arc) -> bool:
        return arc[0] == arc[1] or arc[1] - arc[0] == len(self.keys)  # the second has twins

    def limit_edges(self) -> None:
        """Say how often each edge's arc may and must be taken."""
        question, edges, upper = self.question, self.edges, self.upper
        pinned, used_up = question.pinned(), set[str]()
        for label in set(question.exclude):
            upper[self.arc_of(label)] -= edges.copies[label]
        if question.simple:
            # Only one edge leaves the start of a simple chain: to require it is to put it first.
            self.lower.update(map(self.arc_of, {*question.require, *pinned}))
            if question.closed and len(set(pinned)) < len(pinned):
                arc = self.arc_of(pinned[0])
                self.lower[arc] += 0 if self.is_loop(arc) else 1  # there and back
            for arc, n in upper.items():
                if self.is_loop(arc):
                    upper[arc] = min(n, 1 if question.closed else 0)
                else:
                    upper[arc] = min(n, 2 if question.closed and self.undirected else 1)
        else:
            # The first and last edges move onto the arcs at the source and the sink.
            self.lower.update(map(self.arc_of, set(question.require) - set(pinned)))
            for label, times in Counter(pinned).items():
                upper[self.arc_of(label)] -= min(times, edges.copies[label])
                used_up.update(edges.groups.get(label, ()))
        for label in self.tag:
            arc = self.arc_of(label)
            self.groups[arc].update(edges.groups[label])
            upper[arc] = min(upper[arc], 1 if used_up.isdisjoint(edges.groups[label]) else 0)
        for arc in [arc for arc, n in upper.items() if n <= 0]:
            del upper[arc]

    def merge_loops(self) -> None:
        """Credit a trail with all of a node's untagged loops for taking one arc."""
        if self.question.simple:
            return
        weights, required = Counter[int](), set[int]()
        for arc in [arc for arc in self.upper if arc[0] == arc[1] and arc[3] == 0]:
            weights[arc[0]] += arc[2] * self.upper.pop(arc)
            if self.lower.pop(arc, 0):
                required.add(arc[0])
        for node, weight in weights.items():
            self.loops[node] = weight
            if node in required:
                self.lower[node, node, weight, 0] = 1

    def ways(self, label: str) -> dict[str, str]:
        """Return, for each key from which an edge can be walked, the key at which it arrives."""
        prefix, suffix = self.edges.keys_of(label)
        return {prefix: suffix, suffix: prefix} if self.undirected else {prefix: suffix}

    def allowed_ends(self) -> tuple[list[str], list[str]]:
        """Return the keys at which a chain may start, and those at which it may end."""
        question, edges = self.question, self.edges
        if set(question.exclude) & {*question.require, *question.pinned()}:
            return [], []
        starts = list(self.ways(question.first) if question.first else self.keys)
        ends = list(self.ways(question.last).values() if question.last else self.keys)
        if question.start:
            starts = [key for key in starts if key == question.start]
        if question.end:
            ends = [key for key in ends if key == question.end]
        if question.closed:
            allowed = set(starts)
            meet = [(e, s) for e in ends for s in (e, *edges.also_leads_to(e)) if s in allowed]
            starts, ends = [s for _, s in meet], [e for e, _ in meet]
        return starts, ends

    def add_ends(self, starts: list[str], ends: list[str]) -> None:
        """Join the source to where a chain may start, and the sink to where it may end."""
        if self.ring or self.two_ends_at_source:
            for key in starts:
                self.opening[self.departure[key]] = 0
        elif self.question.simple:  # its two ends are visits too
            for key in starts:
                self.opening[self.arrival[key]] = 0
            for key in ends:
                self.closing[self.departure[key]] = 0
        else:
            self.add_ends_with_edges(starts, ends)

    def add_ends_with_edges(self, starts: list[str], ends: list[str]) -> None:
        """Add the end arcs, each with the weight of the first or last edge if there is one."""
        edges, departure, arrival = self.edges, self.departure, self.arrival
        first, last, closed = self.question.first, self.question.last, self.question.closed
        if first and first == last:  # the edge may be the whole chain
            for start, end in self.ways(first).items():
                closes = start in (end, *edges.also_leads_to(end))
                if start in starts and end in ends and (closes or not closed):
                    self.opening[SINK] = edges.weight_of(first)
            if edges.copies[first] < 2:
                return
        if first and last and set(edges.groups.get(first, ())) & set(edges.groups.get(last, ())):
            return

        # For each start, the node to go on from, and for each end, the node to come to.
        after, before, first_weight, last_weight = departure, arrival, 0, 0
        if first:
            after = {a: arrival[b] for a, b in self.ways(first).items()}
            first_weight = edges.weight_of(first)
        if last:
            before = {b: departure[a] for a, b in self.ways(last).items()}
            last_weight = edges.weight_of(last)
        for key in starts:
            self.opening[after[key]] = first_weight
        for key in ends:
            self.closing[before[key]] = last_weight
        if closed and self.undirected:  # to start at one key is to end at no other
            for start, end in [(s, e) for s in starts for e in ends if s != e]:
                self.groups[SOURCE, after[start], first_weight, 0].add((start, end))
                self.groups[before[end], SINK, last_weight, 0].add((start, end))

    def add_visits(self) -> None:
        """Give each node of an undirected network an arc that counts half its degree."""
        degree = [0] * self.size
        for (tail, head, _, _), n in self.upper.items():
            degree[tail] += n
            degree[SINK if self.ring and tail == SOURCE else head] += n
        for node in range(FIRST_KEY, self.size):
            self.upper[node, node, 0, VISITS] = 1 if self.question.simple else degree[node] // 2

    def fold_fringes(self) -> None:
        """Replace the nodes that no arc enters, or that none leaves, by heavier end arcs.

        A node that no arc enters can only begin a chain, so only the best way through it matters.
        Removing it uncovers more such nodes. The ends of required and tagged arcs stay.
        """
        fixed = [*self.lower, *(arc for arc in self.groups if arc in self.upper)]
        kept = {SOURCE, SINK, *(node for arc in fixed for node in arc[:2])}
        self.fold(kept, forward=True)
        self.fold(kept, forward=False)

    def fold(self, kept: set[int], forward: bool) -> None:
        """Fold nodes into the source, or backwards into the sink."""
        tail, head = (0, 1) if forward else (1, 0)
        near, far = (self.opening, self.closing) if forward else (self.closing, self.opening)
        loops, ring = self.loops, self.ring
        leaving, entering = defaultdict(list), [0] * self.size
        for arc in self.upper:
            leaving[arc[tail]].append(arc)
            entering[arc[head]] += 1

        wholes = [self.opening[SINK]]  # the weights of chains that stay within the folded nodes
        ready = [node for node, n in enumerate(entering) if not n and node not in kept]
        for node in ready:  # which grows on the way
            before, loop, after = near[node], loops[node] or 0, far[node]
            near[node] = loops[node] = far[node] = None
            if ring and 0 in (before, after):  # it could never return here, so it has only the loop
                wholes.append(loop)
            elif before is not None and after is not None:
                wholes.append(before + loop + after)
            for arc in leaving.pop(node, ()):
                del self.upper[arc]
                other = arc[head]
                if before is not None and not ring:
                    weight, known = before + loop + arc[2], near[other]
                    if known is None or weight > known:
                        near[other] = weight
                entering[other] -= 1
                if not entering[other] and other not in kept:
                    ready.append(other)
        self.opening[SINK] = max((w for w in wholes if w is not None), default=None)


# 5. The proof ------------------------------------------------------------------------------------


Steps = Mapping[int, list[tuple[int, int]]]  # by node: arcs, each with its other end
Terms = list[tuple[int, int]]  # arcs, each with a factor


class Cut(NamedTuple):
    """A sum that no trail makes negative: a constant, plus each term's factor times x(arc).

    Here x(a) is how often the trail takes arc a. The terms are worked out when they are needed, so
    a cut takes no more memory than its text.
    """

    constant: int
    terms: Callable[[], Terms]


class Proof:
    """Follows the steps of a proof that no trail weighs more than `bound`.

    A *case* is a set of limits on the arcs. The invariant: a trail that weighs more than the bound
    lies in the current case or in a waiting one. So if none is left, there is no such trail.

    Arcs are known by number here. There is one copy of the limits, with a log of the changes, and a
    waiting case is a length to which the log is undone and a function that then makes its changes.
    """

    def __init__(self, network: Network, bound: int) -> None:
        self.network, self.bound = network, bound
        self.arcs = list(network.upper)
        self.capacity = list(network.upper.values())  # the limits of the whole network
        self.required = [0] * len(self.arcs)
        if network.lower:
            self.required = [network.lower[arc] for arc in self.arcs]
        self.lower, self.upper = self.required.copy(), self.capacity.copy()
        self.log: list[tuple[int, int, int]] = []  # an arc, and its limits before
        self.waiting: list[tuple[int, Callable[[], bool]]] = []
        self.cuts: list[Cut] = []
        self.border = lru_cache(maxsize=8)(self.find_border)  # cuts in a row often share one
        self.is_open = True
        self.may_turn = network.ring  # whether the case still lets a ring start anywhere

    def follow(self, steps: Iterable[str]) -> None:
        rules = {
            "cut": self.cut,
            "bypass": self.bypass,
            "parity": self.parity,
            "colour": self.colour,
            "group": self.group,
            "close": self.close,
            "narrow": self.narrow,
            "branch": self.branch,
            "around": self.around,
            "through": self.through,
        }
        for number, step in enumerate(steps, 1):
            try:
                kind, *fields = step.split()
                require(self.is_open, "comes after the end of the proof")
                require(kind in rules, "is of no known kind")
                require(max(map(len, step.split())) <= 2 * MAX_DIGITS, "has too long a number")
                rules[kind](fields)
            except Rejected as fault:
                raise Rejected(f"step {number} {fault}") from None
            except (ValueError, LookupError):
                raise Rejected(f"step {number} is malformed, or names what is not there") from None
        require(not self.is_open, "the proof leaves a case open")

    # Steps that define the next cut.

    def cut(self, fields: list[str]) -> None:
        """`cut ARC:SHARE ... NODE ...`: to take an arc at these nodes, a trail must enter them.

        If it does, the sum of share times x is still at most `most`, its value at full capacity.
        An undirected trail then crosses the border twice, unless it is a ring marked inside.
        """
        inside = self.nodes(field for field in fields if ":" not in field)
        pairs = (field.split(":") for field in fields if ":" in field)
        shares = {self.arc(name): int(share) for name, share in pairs}
        undirected = self.network.undirected
        for arc, share in shares.items():
            tail, head, _, _ = self.arcs[arc]
            require(share >= 0 and (tail in inside or (undirected and head in inside)), "is no cut")
        require(not (undirected and SINK in inside), "is no cut")
        most = sum(share * self.capacity[arc] for arc, share in shares.items())
        k = 2 if undirected else 1

        def terms() -> Terms:
            entering = [(a, k * most if self.is_mark(a) else most) for a in self.border(inside)]
            return entering + [(arc, -k * share) for arc, share in shares.items()]

        self.cuts.append(Cut(0, terms))

    def bypass(self, fields: list[str]) -> None:
        """`bypass ARC GATE NODE ...`: a simple trail cannot come and go by one gate.

        So to take an arc of capacity 1 at these nodes, an undirected one crosses their border
        somewhere else too, unless it is a ring that is marked at the gate.
        """
        arc, (gate,), inside = self.arc(fields[0]), self.nodes(fields[1:2]), self.nodes(fields[2:])
        applies = self.network.undirected and self.network.question.simple
        is_inside = self.arcs[arc][0] in inside and self.capacity[arc] == 1
        require(applies and is_inside and gate != SINK and not inside & {gate, SINK}, "is no cut")

        def terms() -> Terms:
            elsewhere = [a for a in self.border(inside) if gate not in self.arcs[a][:2]]
            marks = filter(self.is_mark, self.border(frozenset([gate])))
            return [(arc, -1), *((a, 1) for a in [*elsewhere, *marks])]

        self.cuts.append(Cut(0, terms))

    def parity(self, fields: list[str]) -> None:
        """`parity ARC ... NODE ...`: an undirected trail crosses a border an even number of times.

        (An odd number, if just one of its ends is inside.) Suppose that the listed border arcs were
        full, and the others at their lower limits. If that number has the wrong parity, a trail
        differs from it somewhere: the sum of (capacity - x) and of (x - lower) is at least 1.
        """
        inside = frozenset(index(field) for field in fields if "," not in field)
        full = {self.arc(field) for field in fields if "," in field}

        def terms() -> Terms:
            return [(a, -1 if a in full else 1) for a in self.border(inside) if not self.is_mark(a)]

        border = {arc for arc, _ in terms()}
        at_capacity = sum(self.capacity[arc] for arc in full)
        at_lower = sum(self.required[arc] for arc in border - full)
        ends_inside = 0 if self.network.ring else self.supply_of(inside)
        is_wrong = (at_capacity + at_lower + ends_inside) % 2 == 1
        require(self.network.undirected and full <= border and is_wrong, "is no cut")
        self.cuts.append(Cut(at_capacity - at_lower - 1, terms))

    def colour(self, fields: list[str]) -> None:
        """`colour LEAST NODE ...`: a trail's weight, plus x on the odd arcs, has a known parity.

        An arc is odd if its weight and the number of its ends among these nodes add up to an odd
        number. By the nodes' balances, that sum has the parity of their supply. So if LEAST has the
        other parity, the sum is at least LEAST + 1 for every trail that beats the bound.
        """
        least, coloured = int(fields[0]), frozenset(map(index, fields[1:]))
        require(least <= self.bound + 1 and (least + self.supply_of(coloured)) % 2, "is no cut")

        def terms() -> Terms:
            factors = []
            for arc, (tail, head, weight, _) in enumerate(self.arcs):
                ends = (tail in coloured) + ((SINK if self.is_mark(arc) else head) in coloured)
                factors.append((arc, weight + (weight + ends) % 2))
            return factors

        self.cuts.append(Cut(-least - 1, terms))

    def group(self, fields: list[str]) -> None:
        """`group ARC ...`: these arcs are in one group, so a trail takes at most one of them."""
        arcs = set(map(self.arc, fields))
        groups = [self.network.groups.get(self.arcs[arc], set()) for arc in arcs]
        require(groups and set.intersection(*groups), "names arcs that share no group")
        self.cuts.append(Cut(1, lambda: [(arc, -1) for arc in arcs]))

    # Steps that bound the current case.

    def close(self, fields: list[str]) -> None:
        """`close SCALE TERM ...`: no trail in this case reaches `bound + 1`."""
        slack, _ = self.price(fields)
        require(slack < 0, "does not rule out a better chain")
        self.next_case()

    def narrow(self, fields: list[str]) -> None:
        """`narrow SCALE TERM ...`: reduced-cost fixing.

        Each unit by which a trail leaves an arc's better limit takes that arc's price off the
        total. A trail that reaches `bound + 1` can lose only the slack.
        """
        slack, prices = self.price(fields)
        self.may_turn = False
        for arc, price in prices.items():
            lower, upper = self.lower[arc], self.upper[arc]
            if price > 0:
                self.limit(arc, upper - slack // price, upper)
            elif price < 0:
                self.limit(arc, lower, lower + slack // -price)

    def price(self, fields: list[str]) -> tuple[int, dict[int, int]]:
        """Bound the case by weak duality. Return the slack over `bound + 1`, and the arcs' prices.

        Take `scale` times a trail's weight. Add each node's potential times (supply - balance),
        which is 0, and each cut times its multiplier, which is not negative. The result is a
        constant plus a price times x for each arc, and is largest with each x at its better limit.
        With scale 0, a negative slack shows that the case has no trail at all.
        """
        scale, potential, multipliers = int(fields[0]), [0] * self.network.size, {}
        for name, value in (field.split(":") for field in fields[1:]):
            if name.startswith("c"):
                multipliers[index(name[1:])] = int(value)
            else:
                potential[index(name)] = int(value)
        require(min([scale, *multipliers.values()]) >= 0, "has a negative scale or multiplier")

        prices = self.balance_prices(scale, potential)
        total = sum(supply * potential[node] for node, supply in self.supply.items())
        for number, multiplier in multipliers.items():
            cut = self.cuts[number]
            total += multiplier * cut.constant
            for arc, factor in cut.terms():
                if arc in prices:
                    prices[arc] += multiplier * factor

        lower, upper = self.lower, self.upper
        total += sum(p * (upper[arc] if p > 0 else lower[arc]) for arc, p in prices.items())
        return total - scale * (self.bound + 1), prices

    def balance_prices(self, scale: int, potential: list[int]) -> dict[int, int]:
        """Return each open arc's scaled weight, less its share in the balances at its two ends.

        A directed balance is out-flow less in-flow, and an undirected one is degree less twice the
        visits. A ring's edges balance by themselves, so its mark counts as going to the sink.
        """
        ring, undirected = self.network.ring, self.network.undirected
        prices, lower, upper = {}, self.lower, self.upper
        for arc, (tail, head, weight, tag) in enumerate(self.arcs):
            if upper[arc] or lower[arc]:
                at_head = potential[SINK if ring and tail == SOURCE else head]
                if not undirected:
                    prices[arc] = scale * weight - potential[tail] + at_head
                elif tag == VISITS:
                    prices[arc] = 2 * at_head
                else:
                    prices[arc] = scale * weight - potential[tail] - at_head
        return prices

    # Steps that split the current case in two.

    def branch(self, fields: list[str]) -> None:
        """`branch ARC MOST`: a trail takes the arc at most so often, or more often."""
        name, number = fields
        arc, most = self.arc(name), int(number)
        at_most = partial(self.limit, arc, 0, most)
        self.split(at_most, partial(self.limit, arc, most + 1, self.capacity[arc]))

    def around(self, fields: list[str]) -> None:
        """`around NODE`: a trail keeps to what leads to or from the node, or avoids its component.

        One that touches the node's strong component comes from what leads there, and goes on to
        what can be reached from there.
        """
        (node,) = self.nodes(fields)
        require(node != SINK, "does not apply")

        def related() -> bool:
            onward, back = self.reach(node, self.exits), self.reach(node, self.entries)
            arcs = enumerate(self.arcs)
            return self.remove(a for a, (t, h, _, _) in arcs if t not in onward and h not in back)

        def apart() -> bool:
            inside = self.reach(node, self.exits) & self.reach(node, self.entries)
            return self.remove(self.touching(inside))

        self.split(related, apart)

    def through(self, fields: list[str]) -> None:
        """`through NODE`: a ring that visits the node may as well start there, or it avoids it."""
        (node,) = self.nodes(fields)
        mark = self.arc(f"{SOURCE},{node},0")
        require(self.may_turn and node != SINK and self.upper[mark], "does not apply")

        def visits() -> bool:
            self.limit(mark, 1, 1)
            return self.remove(arc for arc, _ in self.exits[SOURCE] if arc != mark)

        def avoids() -> bool:
            self.may_turn = True
            return self.remove(self.touching({node}))

        self.split(visits, avoids)

    # The cases.

    def split(self, first: Callable[[], bool], second: Callable[[], bool]) -> None:
        self.waiting += [(len(self.log), second), (len(self.log), first)]
        self.next_case()

    def next_case(self) -> None:
        """Leave the current case, and enter the next waiting one that is not plainly empty."""
        self.is_open = False
        while self.waiting and not self.is_open:
            length, enter = self.waiting.pop()
            while len(self.log) > length:
                arc, lower, upper = self.log.pop()
                self.lower[arc], self.upper[arc] = lower, upper
            self.may_turn = False
            self.is_open = enter()

    def limit(self, arc: int, lower: int, upper: int) -> bool:
        """Tighten an arc's limits. The case stays open, even if they cross."""
        if lower > self.lower[arc] or upper < self.upper[arc]:
            self.log.append((arc, self.lower[arc], self.upper[arc]))
            self.lower[arc] = max(self.lower[arc], lower)
            self.upper[arc] = min(self.upper[arc], upper)
        return True

    def remove(self, arcs: Iterable[int]) -> bool:
        """Close some arcs. Return False if one of them is required."""
        for arc in arcs:
            if self.lower[arc]:
                return False
            self.limit(arc, 0, 0)
        return True

    # Looking things up.

    def arc(self, name: str) -> int:
        """Return the number of the arc `TAIL,HEAD,WEIGHT` or `TAIL,HEAD,WEIGHT,TAG`."""
        numbers = tuple(map(int, name.split(",")))
        return self.number[(*numbers, 0) if len(numbers) == 3 else numbers]

    def nodes(self, names: Iterable[str]) -> frozenset[int]:
        nodes = frozenset(map(index, names))
        require(SOURCE < min(nodes) <= max(nodes) < self.network.size, "names a wrong node")
        return nodes

    def is_mark(self, arc: int) -> bool:
        return self.network.ring and self.arcs[arc][0] == SOURCE

    def supply_of(self, nodes: Iterable[int]) -> int:
        return sum(self.supply.get(node, 0) for node in nodes)

    def find_border(self, inside: frozenset[int]) -> list[int]:
        """Return the arcs by which a trail can enter a set of nodes."""
        return [arc for node in inside for arc, other in self.entries[node] if other not in inside]

    def touching(self, nodes: set[int]) -> list[int]:
        return [arc for arc, (t, h, _, _) in enumerate(self.arcs) if t in nodes or h in nodes]

    def reach(self, node: int, steps: Steps) -> set[int]:
        """Return the nodes that open arcs lead to from a node, avoiding source and sink."""
        found, seen, upper = [node], {node, SOURCE, SINK}, self.upper
        for here in found:  # which grows on the way
            for arc, other in steps[here]:
                if other not in seen and upper[arc]:
                    seen.add(other)
                    found.append(other)
        return set(found)

    @cached_property
    def number(self) -> dict[tuple[int, ...], int]:
        return {arc: number for number, arc in enumerate(self.arcs)}

    @cached_property
    def entries(self) -> Steps:
        entries = defaultdict(list)
        for arc, (tail, head, _, _) in enumerate(self.arcs):
            entries[head].append((arc, tail))
            if self.network.undirected:
                entries[tail].append((arc, head))
        return entries

    @cached_property
    def exits(self) -> Steps:
        exits = defaultdict(list)
        for head, entries in self.entries.items():
            for arc, tail in entries:
                exits[tail].append((arc, head))
        return exits

    @cached_property
    def supply(self) -> dict[int, int]:
        """What the balance of a trail comes to at the source and the sink. Elsewhere it is 0."""
        network = self.network
        if not network.undirected:
            return {SOURCE: 1, SINK: -1}
        if network.two_ends_at_source:
            return {SOURCE: 2, SINK: 0}
        return {SOURCE: 1, SINK: 1}


def index(text: str) -> int:
    require(text.isdecimal(), "is malformed")
    return int(text)


# All together ------------------------------------------------------------------------------------

# What damaged text raises on its way through the readers.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError, csv.Error)


def check(list_text: str, chain_text: str, certificate: str, languages: str | None = None) -> str:
    """Check everything, and say what has been proved."""
    check_size(list_text, "list")
    check_size(chain_text, "chain")
    claim, steps = parse(certificate)
    question = Question(**claim.question)
    language = None if claim.rules is None else load_language(claim, languages)
    edges = read_list(list_text, claim, language)
    chain = read_chain(chain_text, edges, language, question)

    if any(chain):
        check_chain(chain, edges, question)
        value = sum(map(edges.weight_of, filter(None, chain)))
        require(value == claim.bound, f"the chain is worth {value}, but the bound is {claim.bound}")
        whole, part = divmod(value, 10**question.decimals)
        worth = f"{whole}.{part:0{question.decimals}}" if question.decimals else whole
        verdict = f"The chain is worth {worth}, and none is better"
    else:  # where every edge weighs something, a bound of 0 leaves no chain
        if claim.bound is None:
            edges = edges._replace(weight_of=lambda _: 1)
        require(not claim.bound and all(map(edges.weight_of, edges.copies)), "the chain is empty")
        verdict = "No chain exists"

    keys = sorted({key for label in edges.copies for key in edges.keys_of(label)})
    Proof(Network(edges, keys, count_arcs(edges, keys), question), claim.bound or 0).follow(steps)
    return f"{verdict}.\nrules: {json.dumps(claim.rules)}\nquestion: {json.dumps(claim.question)}"


def read_file(name: str) -> str:
    with Path(name).open("rb") as file:
        fits = Path(name).stat().st_size <= MAX_BYTES
        data = file.read(MAX_BYTES + 1) if fits else b""
    require(fits and len(data) <= MAX_BYTES, f"{name} is over the limit of {MAX_BYTES:,} bytes")
    return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        print(__doc__.split("\n\nThere are")[0], file=sys.stderr)
        sys.exit(2)
    try:
        list_text, chain_text, certificate = map(read_file, sys.argv[1:4])
        print(check(list_text, chain_text, certificate, *sys.argv[4:]))
    except (Rejected, OSError, *MALFORMED) as fault:
        sys.exit(f"Rejected: {str(fault)[:300]}.")
