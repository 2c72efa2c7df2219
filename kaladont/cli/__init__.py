"""The command line. Each command is a module with `configure(parser)` and `run(args) -> status`.

A command with actions, such as `ladder`, gives each its own `run` instead.

Only the command that is asked for is imported. The parser is argparse because importing typer or
cyclopts would add about a quarter to the time of solving the Croatian dictionary.
"""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from kaladont import __version__
from kaladont.cli.streams import prepare_streams
from kaladont.errors import InputError
from kaladont.wording import on_command_line

# The commands by purpose, as `--help` lists them.
GROUPS = {
    "find and prove": {
        "solve": "find the longest chain in a word list or a graph, and prove it",
        "verify": "check a chain, and a certificate that none is longer",
        "optima": "count and list all the longest chains",
        "cover": "find the cheapest walk that takes every edge",
    },
    "see the imbalance": {
        "stats": "show a list's imbalance, and where its words go",
        "plot": "draw a figure of a word list or a graph",
        "explore": "write a page on which to explore the imbalance",
    },
    "run experiments": {
        "reproduce": "recompute the published Croatian figures",
        "compare": "run every strategy on one word list or graph",
        "experiment": "run a study, or report on its log",
        "generate": "write a hard graph of a known family",
    },
    "play": {
        "game": "solve the two-player game, or play it",
        "ladder": "solve, make and play word ladders",
    },
    "prepare data": {
        "words": "show how a source is read, or write it out clean",
        "data": "list and download the named word lists and graphs",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _overview() -> str:
    """List the commands under their purposes, which argparse cannot do by itself."""
    lines = ["The provably longest chain in any word list or graph."]
    for purpose, commands in GROUPS.items():
        lines += ["", f"{purpose}:"]
        lines += [f"  {name:<12}{summary}" for name, summary in commands.items()]
    return "\n".join(lines)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Read a command line, without running it. Bad usage raises `InputError`."""
    parser = _Parser(
        prog="kaladont",
        description=_overview(),
        epilog="Every command has --help. Try: kaladont solve wordfreq:en",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"kaladont {__version__}")
    commands = parser.add_subparsers(
        metavar="COMMAND", required=True, help="one of the commands above"
    )
    for name in COMMANDS:
        command = commands.add_parser(name, allow_abbrev=False)
        if name in argv[:1]:
            module = import_module(f"kaladont.cli.{name}")
            command.description = module.__doc__
            command.set_defaults(run=getattr(module, "run", None), parser=command)
            module.configure(command)
    args, unknown = parser.parse_known_args(argv or ["--help"])
    if unknown:
        args.parser.error(f"unrecognised arguments: {' '.join(unknown)}")
    return args


@on_command_line()
def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 0 answered, 1 the answer is no, 2 bad input."""
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        return int(args.run(args))
    except InputError as error:
        print(f"kaladont: {error}", file=sys.stderr)
        return 2


def run() -> NoReturn:
    """The entry point: `main`, with the manners of a process in a pipe or a terminal."""
    prepare_streams()
    # No linear algebra is done here, and starting its threads slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Millions of small tuples hold no cycles worth looking for every 700 allocations.
    gc.set_threshold(1_000_000)
    try:
        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("kaladont: Interrupted.", file=sys.stderr)
        status = 130
    except OSError as error:
        # What could not be printed must not be tried again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141 if isinstance(error, BrokenPipeError) else 2
        if status == 2:
            print(f"kaladont: Input or output failed: {error}.", file=sys.stderr)
    gc.freeze()  # the process is ending: do not search its objects for cycles
    sys.exit(status)
