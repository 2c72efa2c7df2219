"""Running the checker on a loaded word list, in any format and under any rules."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from kaladont.graph.multigraph import Graph, build_graph
from kaladont.graph.question import Question
from kaladont.proof import checker
from kaladont.proof.certificate import subject
from kaladont.proof.checker import Rejected
from kaladont.words.loading import as_word_list
from kaladont.words.sources import Source
from kaladont.words.wordlist import WordList


class Verdict(NamedTuple):
    """What was verified: the chain's length and value, and the certificate's bound."""

    length: int
    value: int
    bound: int | None


def verify(
    words: WordList | Source,
    chain: Iterable[str] | None,
    certificate: str | None = None,
    question: Question | None = None,
) -> Verdict:
    """Check a chain and, given a certificate's text, that no chain is better. Raises `Rejected`.

    The chain is its words, or a file's text. With None, only the certificate's bound is checked.

    >>> verify(["jabuka", "kalodont"], ["kalodont", "jabuka"])
    Traceback (most recent call last):
    kaladont.proof.checker.Rejected: line 2: 'jabuka' does not begin with 'nt', after 'kalodont'
    """
    words = as_word_list(words)
    graph = build_graph(words, question)
    length = value = 0
    if chain is not None:
        lines = words.spell_all(
            chain.split("\n") if isinstance(chain, str) else map(str.strip, chain)
        )
        options = graph.question.options()
        value = checker.check_chain(lines, words.copies_of(lines), words.language, options)
        length = len(lines) - lines.count("")
    if certificate is None:
        return Verdict(length, value, None)
    bound = _check_certificate(graph, certificate)
    if chain is not None and value != bound:
        raise Rejected(f"the chain is valid and worth {value:,}, but the bound proved is {bound:,}")
    return Verdict(length, value, bound)


def check_bound(graph: Graph, steps: Sequence[str], bound: int) -> None:
    """Check a proof's steps against the network that the checker builds from the word counts."""
    words, question = graph.words, graph.question
    count = np.add.reduceat(words.copies[graph.members], graph.first_member)  # with the excluded
    columns = graph.prefix + 2, graph.suffix + 2, graph.worth
    arcs = zip(*(column.tolist() for column in columns), strict=True)
    counts: dict[checker.Arc, int] = dict(zip(arcs, count.tolist(), strict=True))
    named = question.named_words() | set(question.exclude)
    copies = {word: int(words.copies[words.position(word)]) for word in named}
    network = checker.build_network(graph.keys, counts, copies, words.language, question.options())
    checker.check_proof(network, question.options(), steps, bound)


def _check_certificate(graph: Graph, certificate: str) -> int:
    try:
        claim, steps = checker.parse(certificate)
        given = subject(graph)
        for part in ("rules", "question"):
            if claim[part] != given[part]:
                differing = {k: v for k, v in claim[part].items() if given[part].get(k) != v}
                raise Rejected(
                    f"the certificate was made with {differing or 'fewer options'} in its {part}; "
                    "give verify the options that solve was given"
                )
        if claim["list"] != given["list"]:
            raise Rejected("the certificate is for another word list")
        check_bound(graph, steps, claim["bound"])
    except checker.MALFORMED as error:
        raise Rejected(f"the certificate is damaged ({error})") from error
    return int(claim["bound"])
