"""Find the longest chain in a word list or a graph, and prove that none is longer."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from time import monotonic

from kaladont.cli.options import (
    add_figure,
    add_json,
    add_option,
    add_output,
    add_question,
    add_strategy_options,
    question_from,
    strategy_options_from,
)
from kaladont.cli.output import check_walk_files, print_json, ticking, walk_files
from kaladont.cli.source_options import add_source, words_from
from kaladont.errors import InputError
from kaladont.files import write_files
from kaladont.solving import solve
from kaladont.strategies import STRATEGIES, make_strategy

_SLOW_READING = 1  # seconds, from which the summary reports it beside the time of the solve


def configure(parser: ArgumentParser) -> None:
    about = f"{', '.join(STRATEGIES)}, or your own as ./file.py:Name (default: exact)"
    add_option(parser, "--strategy NAME", about, default="exact")
    add_output(parser, "--chain", "write the chain: words, CSV, .gpx or .geojson")
    add_figure(parser, "the chain")
    add_output(parser, "--certificate", "write the proof of the bound")
    add_option(parser, "--warm-start CHAIN", "a file with a chain to improve on")
    add_json(parser)
    add_source(parser)
    add_question(parser)
    add_strategy_options(parser)


def run(args: Namespace) -> int:
    strategy = make_strategy(args.strategy, **strategy_options_from(args))
    began = monotonic()
    question, words = question_from(args), words_from(args)
    reading = monotonic() - began
    check_walk_files(words, args.chain, args.figure)
    with ticking() as progress:
        result = solve(
            words,
            strategy,
            question,
            warm_start=None if args.warm_start is None else Path(args.warm_start),
            time_limit=args.time_limit,
            progress=progress,
        )
    if reading > _SLOW_READING:
        result = replace(result, phases={"reading": reading, **result.phases})

    files = walk_files(result, result.chain_text, args.chain, args.figure)
    if args.certificate is not None:
        if result.certificate is None:
            basis = "proves no bound" if result.bound is None else "takes a solver's word for it"
            raise InputError(
                f"There is no certificate to write: {result.strategy} {basis}. "
                "Use --strategy exact, or leave out --certificate."
            )
        files[args.certificate] = result.certificate
    write_files(files)

    if args.json:
        print_json(result.to_dict())
    else:
        print(result)
    return 0 if result.length else 1
