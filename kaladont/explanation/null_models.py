"""Two random lists to hold a real one against: one keeps only its imbalance, and one loses it."""

import random
from collections.abc import Callable

import numpy as np

from kaladont.analysis.structure import counted_edges
from kaladont.analysis.subjects import NotApplicable, plain, spelled_words
from kaladont.arrays import Ints
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.graph.question import Question
from kaladont.graph.weights import Weights

# A shuffle keeps these. Any other feature names a key or a word, or rests on which word is which.
_KEPT = ("weight", "negative", "objective", "closed", "undirected", "simple")


def shuffled_suffixes(graph: Graph, seed: int) -> Graph:
    """Deal the suffixes out again, so that every key keeps its degrees and nothing else is kept."""
    plain(graph, "Shuffling", but=_KEPT)
    arc = np.repeat(np.arange(len(graph.count)), graph.count)
    # numpy promises that RandomState's stream never changes.
    suffix = np.random.RandomState(seed).permutation(graph.suffix[arc])
    return _rebuilt(graph, arc, graph.prefix[arc], suffix, graph.links)


def shuffled_letters(graph: Graph, seed: int) -> Graph:
    """Shuffle each word's letters, so that a key is as likely at its beginning as at its end.

    The rules then cut the new keys. Two words that come out alike both stay.
    """
    plain(graph, "Shuffling", but=_KEPT)
    if (words := spelled_words(graph)) is None:
        raise NotApplicable("A graph or a count table has no letters to shuffle.")
    if words.rules.key_columns:
        raise NotApplicable("These keys come from other columns, not from the words' letters.")
    language, shuffle = words.language, random.Random(seed).shuffle
    split, joint = (str.split, " ") if words.rules.name == "phrase" else (language.letters, "")

    arcs, ends = list[int](), list[str]()
    for word, arc in zip(words, np.repeat(graph.arc_of_edge, words.copies).tolist(), strict=True):
        shuffle(letters := list(split(word)))
        try:
            keys = language.keys(joint.join(letters))
        except ValueError as error:
            raise NotApplicable(f"The rules cannot read a shuffled word. {error}") from None
        if keys:
            arcs.append(arc)
            ends += keys
    if not arcs:
        raise NotApplicable("The rules leave out every shuffled word.")

    number = {key: at for at, key in enumerate(sorted(set(ends)))}
    nodes = np.array([number[key] for key in ends])
    links = [(number[a], number[b]) for a in number for b in words.also_leads_to(a) if b in number]
    return _rebuilt(graph, np.array(arcs), nodes[::2], nodes[1::2], np.array(links))


def _rebuilt(graph: Graph, arc: Ints, prefix: Ints, suffix: Ints, links: Ints) -> Graph:
    """Return the same question about words with new keys. Each keeps the weight of its old arc."""
    weights = None
    if graph.edges.weights or graph.question.objective == "letters":
        weights = Weights("weight", graph.weight[arc], graph.decimals)
    old = graph.question
    question = Question(closed=old.closed, undirected=old.undirected, simple=old.simple)
    return build_graph(counted_edges(prefix, suffix, np.ones_like(arc), links, weights), question)


NULL_MODELS: dict[str, Callable[[Graph, int], Graph]] = {
    "shuffled_suffixes": shuffled_suffixes,
    "shuffled_letters": shuffled_letters,
}
