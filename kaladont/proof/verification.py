"""The checker's side of the workbench: writing certificates, and checking them on loaded edges.

docs/proof.md specifies the format. The edges may come from any file, and under any rules.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from kaladont.arrays import Ints
from kaladont.graph.edges import Column
from kaladont.graph.multigraph import Graph, Walk, build_graph
from kaladont.graph.question import Question
from kaladont.graph.side import has_negative_weights, summed_columns
from kaladont.graph.weights import Amount
from kaladont.inputs import load
from kaladont.proof import checker
from kaladont.proof.checker import Rejected
from kaladont.wording import option


class Verdict(NamedTuple):
    """What was verified: the chain's length and value, and the certificate's bound."""

    length: int
    value: Amount
    bound: Amount | None


def verify(
    words: Any,
    chain: Iterable[Any] | None,
    certificate: str | None = None,
    question: Question | None = None,
    *,
    weight: Column | None = None,
    group: Column | None = None,
) -> Verdict:
    """Check a chain and, given a certificate's text, that no chain is better. Raises `Rejected`.

    Args:
        words: The word list or the graph, as `solve` was given it.
        chain: A `Result.chain`, or a file's text. With None, only the certificate's bound is
            checked.
        certificate: A `Result.certificate`, or a file's text. With None, only the chain is checked.
        question: As `solve` was given it.
        weight: As `solve` was given it.
        group: As `solve` was given it.

    >>> verify(["jabuka", "kalodont"], ["kalodont", "jabuka"])
    Traceback (most recent call last):
    kaladont.proof.checker.Rejected: line 2: 'jabuka' does not begin with 'nt', after 'kalodont'
    """
    graph = build_graph(load(words, weight=weight, group=group), question)
    if isinstance(chain, str):
        checker.check_size(chain, "chain")
    if chain is not None:
        chain = graph.edges.chain_labels(
            chain, undirected=graph.question.undirected, question=graph.question
        )
    return verify_labels(graph, chain, certificate)


def verify_labels(graph: Graph, labels: Sequence[str] | None, certificate: str | None) -> Verdict:
    """Do as `verify` does, for a chain that has been read. An empty label is a blank line."""
    length = value = 0
    if labels is not None:
        labels, _ = _checked(graph, labels)
        length = value = len(labels) - labels.count("")
        if (graph.weight != 1).any():
            value = int(graph.weight[_arcs(graph, labels)].sum())
    if certificate is None:
        return Verdict(length, graph.amount(value), None)
    bound = _check_certificate(graph, certificate)
    if labels is not None and value != bound:
        raise Rejected(
            f"the chain is valid and worth {graph.amount(value):,}, "
            f"but the bound proved is {graph.amount(bound):,}"
        )
    return Verdict(length, graph.amount(value), graph.amount(bound))


def as_walk(graph: Graph, labels: Sequence[str]) -> Walk:
    """Check a chain that has been read, and return it as the graph's arcs."""
    labels, start = _checked(graph, labels)
    return Walk(_arcs(graph, labels), start)


def _checked(graph: Graph, labels: Sequence[str]) -> tuple[Sequence[str], int]:
    """Check a user's chain. Return its labels as the list has them, and its first node."""
    edges = graph.edges
    if graph.question.undirected and edges.claimed_rules() is None:
        copies = dict(zip(edges.labels(slice(None)), edges.copies.tolist(), strict=True))
        labels = checker.as_listed(labels, copies, checker.Question(**question_of(graph)))
    return labels, check_labels(graph, labels, edges.copies_of(labels))


def check_labels(graph: Graph, labels: Sequence[str], copies: Mapping[str, int]) -> int:
    """Check a chain, given the copies of its edges, and return the node at which it starts."""
    question = checker.Question(**question_of(graph))
    return graph.node(checker.check_chain(labels, _edges(graph, copies), question))


def check_bound(graph: Graph, steps: Sequence[str], bound: int) -> None:
    """Check the steps of a proof that no chain has a greater sum of `Graph.weight`."""
    checker.Proof(checker_network(graph), bound).follow(steps)


def checker_network(graph: Graph) -> checker.Network:
    """Have the checker build its own network, from the counts of the graph's arcs."""
    edges, question = graph.edges, graph.question
    count = np.add.reduceat(edges.copies[graph.members], graph.first_member)  # with the excluded
    first = checker.FIRST_KEY
    columns = graph.prefix + first, graph.suffix + first, graph.weight, graph.tag
    arcs = zip(*(column.tolist() for column in columns), strict=True)
    counts: dict[checker.Arc, int] = dict(zip(arcs, count.tolist(), strict=True))
    named = question.named_words() | set(question.exclude)
    copies = {label: int(edges.copies[edges.position(label)]) for label in named}
    claimed = checker.Question(**question_of(graph))
    return checker.build_network(_edges(graph, copies, whole=True), graph.keys, claimed, counts)


def _edges(graph: Graph, copies: Mapping[str, int], *, whole: bool = False) -> checker.Edges:
    """Return the checker's view of the edges in `copies`.

    A `whole` network with groups, side constraints or avoided keys needs every edge instead.
    """
    edges, position = graph.edges, dict[str, int]()
    if edges.groups or graph.side or graph.question.avoid:
        position = {label: at for at, label in enumerate(edges.labels(slice(None)))}
        if whole:
            copies = dict(zip(position, edges.copies.tolist(), strict=True))

    def by_label(values: Ints) -> Callable[[str], int]:
        return lambda label: int(values[position[label]])

    def weight_of(label: str) -> int:
        at = position[label] if position else edges.position(label)
        return int(graph.weight[graph.arc_of_edge[at]])

    groups = {}
    if edges.groups:
        groups = {e: edges.groups.of_edge[at] for e, at in position.items() if e in copies}
    columns = summed_columns(edges, graph.question)
    numbers = {name: by_label(column.scaled) for name, column in columns.items()}
    if "letters" in {*graph.question.at_most, *graph.question.at_least} - set(columns):
        numbers["letters"] = by_label(edges.lengths())
    return checker.Edges(copies, edges.keys_of, weight_of, groups, edges.also_leads_to, numbers)


def _arcs(graph: Graph, labels: Sequence[str]) -> Ints:
    arc_of = dict(zip(graph.edges.labels(slice(None)), graph.arc_of_edge.tolist(), strict=True))
    return np.array([arc_of[label] for label in labels if label], dtype=np.int64)


def _check_certificate(graph: Graph, certificate: str) -> int:
    try:
        claim, steps = checker.parse(certificate)
        given = subject(graph)
        for part, claimed in ("rules", claim.rules or {}), ("question", claim.question):
            if claimed != (given[part] or {}):
                raise Rejected(
                    f"the certificate was made with {_differences(claimed, given[part] or {})} in "
                    f"its {part}; give verify the options that solve was given"
                )
        if claim.list != given["list"]:
            raise Rejected(f"the certificate is for another {graph.edges.noun} list")
        check_bound(graph.unweighted() if claim.bound is None else graph, steps, claim.bound or 0)
    except checker.MALFORMED as error:
        raise Rejected(f"the certificate is damaged ({str(error)[:200]})") from error
    return claim.bound or 0


def _differences(claimed: Mapping[str, Any], given: Mapping[str, Any]) -> str:
    """Name the options of a claim that were not given so."""
    named = []
    for name, value in claimed.items():
        if value != given.get(name) and name not in ("decimals", "columns", "negative"):
            if isinstance(value, dict):
                value = [f"{key}={text}" for key, text in value.items()]
            named += [option(name, one) for one in (value if isinstance(value, list) else [value])]
    fewer = given.keys() - claimed.keys()
    return ", ".join(named)[:200] or ("fewer options" if fewer else "other numbers")


def subject(graph: Graph) -> dict[str, Any]:
    """Return what a certificate for this graph is about."""
    edges = graph.edges
    return {"list": edges.digest, "rules": edges.claimed_rules(), "question": question_of(graph)}


def question_of(graph: Graph) -> dict[str, Any]:
    """Return the question as a certificate states it, with the columns that it depends on."""
    edges, question = graph.edges, graph.question.options()
    if edges.weights:
        question |= {"weight": edges.weights.name, "decimals": edges.weights.decimals}
    if edges.groups:
        question["group"] = edges.groups.name
    if columns := summed_columns(edges, graph.question):
        question["columns"] = {name: column.decimals for name, column in columns.items()}
    if has_negative_weights(edges):
        question["negative"] = True
    return question


def format_certificate(graph: Graph, bound: int | None, steps: Sequence[str]) -> str:
    """Return a certificate for a bound on sums of `Graph.weight`; None says there is no chain.

    It is of the oldest version that will do, so that as many checkers as possible can read it.
    """
    claim = subject(graph) | {"bound": bound}
    lines = [f"{name} {json.dumps(value, sort_keys=True)}" for name, value in claim.items()]
    version = 3 if checker.needs_version_3(question_of(graph), steps) else 2
    return "\n".join([f"kaladont-certificate {version}", *lines, *steps, ""])
