"""Every optimal chain by brute force, and random instances. It shares no code with the package."""

import random
from collections import Counter
from typing import NamedTuple

from kaladont import Question, Rules, load
from tests.oracle import random_question, random_words

LINKS = {("례", "예"), ("리", "이")}  # a chain that arrives at the first may go on from the second


class Edge(NamedTuple):
    label: str
    tail: str
    head: str
    weight: int = 1
    group: str = ""


class Instance(NamedTuple):
    edges: list[Edge]  # with repeats for copies
    question: Question
    source: object

    def optimal_chains(self):
        """Return the set of optimal chains, each a tuple of labels."""
        weight = {edge.label: edge.weight for edge in self.edges}
        chains = {tuple(e.label for e in chain) for chain in self._walks([]) if self._fits(chain)}
        best = max((sum(map(weight.get, chain)) for chain in chains), default=None)
        return {chain for chain in chains if sum(map(weight.get, chain)) == best}

    def verdicts(self, chains):
        times = Counter(label for chain in chains for label in set(chain))
        names = {len(chains): "always", 0: "never"}
        return {edge.label: names.get(times[edge.label], "sometimes") for edge in self.edges}

    def _walks(self, chain):
        for edge in Counter(self.edges) - Counter(chain):
            clashes = edge.group and any(edge.group == other.group for other in chain)
            if not clashes and (not chain or follows(chain[-1], edge)):
                yield [*chain, edge]
                yield from self._walks([*chain, edge])

    def _fits(self, chain):
        q, labels = self.question, {edge.label for edge in chain}
        nodes = [edge.tail for edge in chain] + ([] if q.closed else [chain[-1].head])
        return (
            q.start in (None, chain[0].tail)
            and q.end in (None, chain[-1].head)
            and q.first in (None, chain[0].label)
            and q.last in (None, chain[-1].label)
            and (not q.closed or follows(chain[-1], chain[0]))
            and (not q.simple or len(set(nodes)) == len(nodes))
            and labels.issuperset(q.require)
            and labels.isdisjoint(q.exclude)
            and {*nodes, chain[-1].head}.isdisjoint(q.avoid)
        )


def follows(before, after):
    return before.head == after.tail or (before.head, after.tail) in LINKS


def word_instance(seed):
    """Words in clusters, with copies, and a question."""
    words = random_words(seed, most=8, duplicates=True)
    question = random_question(seed, words)
    letters = question.objective == "letters"
    edges = [Edge(word, word[0], word[-1], len(word) if letters else 1) for word in words]
    return Instance(edges, question, load(words, Rules(overlap=1, keep_duplicates=True)))


def linked_instance(seed):
    """Korean words, with one-way links."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("례예리이가", k=2)) for _ in range(rng.randint(1, 7))]
    question = Question(**random_question(seed, words).options() | {"objective": "words"})
    edges = [Edge(word, *word) for word in words]
    return Instance(edges, question, load(words, Rules("kkeutmal", keep_duplicates=True)))


def graph_instance(seed, *, simple=False, groups=False):
    """An edge list whose weights may be zero, or huge."""
    rng = random.Random(seed)
    weights = rng.choice([(0,), (0, 1), (0, 0, 1, 2), (1, 2, 3), (0, 1, 10**12 - 1, 10**12)])
    edges = []
    for word in random_words(seed, most=11 if simple else 7, duplicates=True):
        cells = word[0], word[-1], rng.choice(weights), rng.choice("pqrstu") if groups else ""
        label = ",".join(map(str, cells[: 3 + groups]))
        edges += [Edge(label, *cells)] * (2 if rng.random() < 0.1 else 1)
    rows = [(e.tail, e.head, {"w": e.weight} | ({"x": e.group} if groups else {})) for e in edges]

    labels, nodes = [e.label for e in edges], [node for e in edges for node in (e.tail, e.head)]
    options = {
        "start": rng.choice(nodes),
        "end": rng.choice(nodes),
        "closed": True,
        "first": rng.choice(labels),
        "last": rng.choice(labels),
        "require": rng.choices(labels, k=rng.randint(1, 2)),
        "exclude": [rng.choice(labels)],
    }
    asked = {name: value for name, value in options.items() if rng.random() < 0.2}
    if seed % 4 == 0:
        asked["avoid"] = [rng.choice(nodes)]
    source = load(rows, weight="w", group="x" if groups else None)
    return Instance(edges, Question(**asked, simple=simple), source)
