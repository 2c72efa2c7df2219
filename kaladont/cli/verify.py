"""Check anyone's chain in a word list or a graph and, by a certificate, that none is better."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.options import add_json, add_question, question_from
from kaladont.cli.output import print_json
from kaladont.cli.source_options import add_source, words_from
from kaladont.errors import InputError
from kaladont.files import read_unicode
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.graph.weights import as_json
from kaladont.proof.checker import Rejected
from kaladont.proof.verification import Verdict, verify_labels
from kaladont.wording import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--chain", metavar="FILE", help="the chain: its words, or its edges as CSV")
    parser.add_argument("--certificate", metavar="FILE", help="a certificate from solve")
    add_json(parser)
    add_source(parser)
    add_question(parser)


def run(args: Namespace) -> int:
    if args.chain is None and args.certificate is None:
        raise InputError("There is nothing to verify. Give --chain, --certificate or both.")
    certificate = None if args.certificate is None else read_unicode(args.certificate)
    graph = build_graph(words_from(args), question_from(args))
    labels = None
    if args.chain is not None:
        labels = graph.edges.read_chain(
            args.chain, undirected=graph.question.undirected, question=graph.question
        )
    try:
        verdict = verify_labels(graph, labels, certificate)
    except Rejected as fault:
        answer, text = {"accepted": False, "reason": str(fault)}, f"Rejected: {fault}."
    else:
        answer = {"accepted": True} | {k: as_json(v) for k, v in verdict._asdict().items()}
        text = _in_words(verdict, graph)
    if args.json:
        print_json(answer)
    else:
        print(text)
    return 0 if answer["accepted"] else 1


def _in_words(verdict: Verdict, graph: Graph) -> str:
    edges = graph.edges
    unit = "letters" if graph.question.objective == "letters" else f"{edges.noun}s"
    if not verdict.length:
        limit = (
            f"weighs over {verdict.bound:,}"
            if edges.weights
            else f"has over {verdict.bound:,} {unit}"
        )
        return f"The certificate holds: no chain {limit}."
    text = f"The chain is valid: {counted(verdict.length, edges.noun)}"
    if edges.weights:
        text += f", weighing {verdict.value:,}"
    elif unit == "letters":
        text += f", {verdict.value:,} letters"
    if verdict.bound is None:
        return f"{text}."
    return f"{text}. The certificate holds, so it is optimal."
