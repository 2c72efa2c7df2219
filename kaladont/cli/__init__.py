"""The command line. Each command is a module with `configure(parser)` and `run(args) -> status`.

A command with actions, such as `ladder`, gives each its own `run` instead.

Only the command that is asked for is imported. The parser is argparse because importing typer or
cyclopts would add about a quarter to the time of solving the Croatian dictionary.
"""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from kaladont import __version__
from kaladont.cli.help import COMMANDS, Parser, overview
from kaladont.cli.output import check_outputs, discard, notice
from kaladont.errors import InputError
from kaladont.proof.checker import Rejected
from kaladont.wording import did_you_mean, on_command_line


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Read a command line, without running it. Bad usage raises `InputError`."""
    name, *arguments = argv or ["--help"]
    if name in ("-h", "--help", "--help-all", "--version"):
        print(f"kaladont {__version__}" if name == "--version" else overview())
        raise SystemExit
    if name not in COMMANDS:
        hint = did_you_mean(name, COMMANDS) or " See `kaladont --help`."
        raise InputError(f"There is no command named {name!r}.{hint}")

    command = import_module(f"kaladont.cli.{name}")
    parser = Parser(prog=f"kaladont {name}", description=command.__doc__)
    parser.set_defaults(run=getattr(command, "run", None))
    command.configure(parser)
    args, unknown = parser.parse_known_args(arguments)
    if unknown:
        from difflib import get_close_matches  # not worth importing for a sound command

        near = get_close_matches(unknown[0], args.parser.flags(), n=1, cutoff=0.8)
        hint = f" Did you mean {near[0]}?" if near else f" See `{args.parser.prog} --help-all`."
        raise InputError(f"Unrecognised arguments: {' '.join(unknown)}.{hint}")
    return args


@on_command_line()
def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 0 answered, 1 the answer is no, 2 bad input."""
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        check_outputs(args)
        return int(args.run(args))
    except InputError as error:
        notice(f"kaladont: {error}")
    except Rejected as fault:
        notice(f"kaladont: No result, because {fault}.")
    return 2


def run() -> NoReturn:
    """The entry point: `main`, with the manners of a process in a pipe or a terminal."""
    _prepare_streams()
    # No linear algebra is done here, and starting its threads slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if os.name == "posix":  # OR-Tools loads in half the time if only the calls in use are linked
        sys.setdlopenflags(os.RTLD_LAZY)
    # Millions of small tuples hold no cycles worth looking for every 700 allocations.
    gc.set_threshold(1_000_000)
    try:
        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        notice("kaladont: Interrupted.")
        status = 130
    except OSError as error:
        discard(sys.stdout.fileno())  # what could not be printed must not be tried again at exit
        status = 141 if isinstance(error, BrokenPipeError) else 2
        if status == 2:
            notice(f"kaladont: Input or output failed: {error}.")
    gc.freeze()  # the process is ending: do not search its objects for cycles
    sys.exit(status)


def _prepare_streams() -> None:
    """Make both streams exist, and write UTF-8 to all but a terminal."""
    # A closed descriptor would go to the next file that is opened.
    if sys.stdout is None:
        discard(1, os.O_RDONLY)  # writing fails: an answer that cannot be printed is an error
        sys.stdout = os.fdopen(1, "w")
    if sys.stderr is None:
        discard(2)
        sys.stderr = os.fdopen(2, "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
