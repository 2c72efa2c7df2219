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
from kaladont.wording import counted, exact


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--chain", metavar="FILE", help="the chain's words, edges or nodes")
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
    by_letters = graph.question.objective == "letters"
    if verdict.length:
        text = f"The chain is valid: {counted(verdict.length, edges.noun)}"
        if edges.weights:
            text += f", weighing {exact(verdict.value)}"
        elif by_letters:
            text += f", {exact(verdict.value)} letters"
        proved = "" if verdict.bound is None else " The certificate holds, so it is optimal."
        return f"{text}.{proved}"

    assert verdict.bound is not None
    # A bound of 0 leaves room for a chain whose edges weigh nothing.
    if verdict.bound <= graph.amount(graph.floor) and (graph.floor < 0 or not edges.weights):
        return "The certificate holds: there is no such chain."
    if edges.weights:
        return f"The certificate holds: no chain weighs over {exact(verdict.bound)}."
    unit = "letters" if by_letters else f"{edges.noun}s"
    return f"The certificate holds: no chain has over {exact(verdict.bound)} {unit}."
