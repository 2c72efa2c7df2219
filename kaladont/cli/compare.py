"""Run every strategy on a word list or a graph, and show how far each falls short of the bound."""

from argparse import ArgumentParser, Namespace
from decimal import Decimal

from kaladont.cli.options import (
    add_figure,
    add_json,
    add_question,
    add_strategy_options,
    question_from,
    strategy_options_from,
)
from kaladont.cli.output import Ticker, notice, print_json, print_table
from kaladont.cli.source_options import add_source, words_from
from kaladont.graph.weights import Amount
from kaladont.lab.comparison import Comparison, Watcher, compare
from kaladont.strategies import STRATEGIES
from kaladont.wording import exact


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--strategy",
        action="append",
        metavar="NAME",
        help=f"run only NAME (repeatable): {', '.join(STRATEGIES)}, or yours as ./file.py:Name",
    )
    add_figure(parser, "each gap and time")
    add_json(parser)
    add_source(parser)
    add_question(parser)
    add_strategy_options(parser)


def run(args: Namespace) -> int:
    options, words = strategy_options_from(args), words_from(args)
    comparison = compare(
        words,
        args.strategy or STRATEGIES,
        question_from(args),
        options=options,
        time_limit=args.time_limit,
        watch=watcher(),
    )
    for name, reason in comparison.skipped.items():
        notice(f"Skipped {name}: {reason}.")

    if args.json:
        print_json(comparison.to_dict())
    else:
        print(words.describe(), end="\n\n")
        print_runs(comparison)
    if args.figure is not None:
        from kaladont.figures import save_figure  # imports matplotlib

        save_figure(comparison.to_frame().figure(), args.figure)
    return 0 if any(result.chain for result in comparison.runs) else 1


def print_runs(comparison: Comparison) -> None:
    graph = comparison.runs[0].graph
    objective = "value" if graph.edges.weights else graph.question.objective
    rows = [
        {
            "strategy": result.strategy,
            "length": result.length,
            objective: result.value if result.length and objective != "words" else None,
            "gap": comparison.gap(result),
            "by itself": comparison.own_value(result),
            "balanced": result.details.get("balanced"),
            "stranded": result.details.get("stranded"),
            "start": result.start,
            "end": result.end,
            "seconds": result.seconds,
            "status": comparison.outcome(result),
        }
        for result in comparison.runs
    ]
    header = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    print_table(header, [[_cell(row[name]) for name in header] for row in rows])
    if comparison.best and comparison.bound is not None:
        proved = any(r.proof is not None and r.bound == comparison.bound for r in comparison.runs)
        basis = "proof checked" if proved else "on the solver's word"
        print(f"\nGaps are to the bound of {exact(comparison.bound)} ({basis}).")
    for result in comparison.runs:
        if (own := comparison.own_value(result)) is not None:
            loss = exact(result.value - own)
            print(f"By itself {result.strategy} is {loss} behind the plain sweep, its fallback.")


def _cell(value: object) -> object:
    return exact(value) if isinstance(value, Decimal) else value


def watcher() -> Watcher:
    """Return a function that tells which strategy is running, and now and then how far it is."""
    ticker = Ticker(patience=0)

    def watch(name: str, value: Amount, bound: Amount | None) -> None:
        state = f", best {value:,}" if value else ""
        if bound is not None:
            state += f", bound {bound:,}"
        ticker.show(f"Running {name}", state)

    return watch
