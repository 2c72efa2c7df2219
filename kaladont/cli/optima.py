"""Count the longest chains, list or sample them, and say which words are in all, some or none."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from typing import Any

from kaladont.cli.options import (
    add_figure,
    add_json,
    add_output,
    add_question,
    add_time_limit,
    positive,
    question_from,
)
from kaladont.cli.output import notice, print_json
from kaladont.cli.source_options import add_source, words_from
from kaladont.errors import InputError, check_number
from kaladont.files import StrPath, write_files
from kaladont.graph.edges import Edges, Steps
from kaladont.inputs.edge_list import EdgeList
from kaladont.optimal_chains import Optima, optima
from kaladont.spreadsheet import to_csv
from kaladont.wording import counted


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--list", type=positive, metavar="N", help="print up to N different optimal chains")
    add("--sample", type=positive, metavar="N", help="print N optimal chains drawn at random")
    add("--seed", type=int, metavar="N", help="fix the random choices of --sample (default: 0)")
    add_output(parser, "--csv", "write each word's verdict: always, sometimes or never")
    add_figure(parser, "the verdicts")
    add_json(parser)
    add_time_limit(parser, "time for the solve, the verdicts and the count")
    add_source(parser)
    add_question(parser)


def run(args: Namespace) -> int:
    _check(args)
    best = optima(words_from(args), question_from(args), time_limit=args.time_limit)
    _write(best, args)

    listed: Iterable[Steps] = ()
    drawn: Iterable[Steps] = ()
    proved, edges = best.result.status == "optimal", best.result.graph.edges
    if proved:
        listed = _listed(best, args.list, args.time_limit) if args.list else ()
        drawn = best.sample_steps(args.sample or 0, args.seed or 0)
    elif (args.list or args.sample) and best.count is None:
        notice("No chain is proved optimal, so none is printed. Raise --time-limit.")

    if args.json:
        answer = best.to_dict()
        if args.list:
            answer["chains"] = [_as_json(edges, steps) for steps in listed]
        if args.sample:
            answer["samples"] = [_as_json(edges, steps) for steps in drawn]
            answer["uniform"], answer["distribution"] = best.uniform, best.distribution
        print_json(answer)
    else:
        print(best)
        if args.list and proved:
            _print("Optimal chains, each once:", edges, listed)
        if args.sample and proved:
            _print(f"Sample with seed {args.seed or 0} ({best.distribution}):", edges, drawn)
    return 0 if best.result.chain else 1


def _check(args: Namespace) -> None:
    if args.seed is not None:
        check_number("--seed", args.seed, 0)
        if args.sample is None:
            raise InputError("--seed is for drawing chains at random. Give --sample N with it.")


def _write(best: Optima, args: Namespace) -> None:
    files: dict[StrPath, str | bytes] = {}
    if args.csv is not None:
        files[args.csv] = to_csv(best.to_frame())
    if args.figure is not None:
        from kaladont.figures import figure_format, render_figure
        from kaladont.plots.optima import draw_optima

        files[args.figure] = render_figure(draw_optima(best), figure_format(args.figure))
    write_files(files)


def _listed(best: Optima, wanted: int, time_limit: float) -> Iterator[Steps]:
    try:
        for number, steps in enumerate(best.steps(time_limit), 1):
            yield steps
            if number == wanted:
                return
    except TimeoutError:
        notice(f"The time ran out after {counted(number, 'chain')}. There may be more.")


def _print(heading: str, edges: Edges, chains: Iterable[Steps]) -> None:
    print(f"\n{heading}")
    for steps in chains:
        print(" → ".join(edges.labels(steps.edge)))


def _as_json(edges: Edges, steps: Steps) -> list[Any]:
    """Return a chain's words, or the cells of each of its edges."""
    if isinstance(edges, EdgeList):
        return list(edges.step_cells(steps))
    return edges.labels(steps.edge)
