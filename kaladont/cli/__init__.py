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
from typing import Any, NoReturn

from kaladont import __version__
from kaladont.cli.help import COMMANDS, Parser
from kaladont.cli.output import check_outputs
from kaladont.errors import InputError
from kaladont.proof.checker import Rejected
from kaladont.wording import did_you_mean, on_command_line


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Read a command line, without running it. Bad usage raises `InputError`."""
    parser = Parser(prog="kaladont")
    parser.add_argument("--version", action="version", version=f"kaladont {__version__}")
    commands = parser.add_subparsers(prog="kaladont", metavar="COMMAND", required=True)
    if argv and argv[0] in COMMANDS:
        module = import_module(f"kaladont.cli.{argv[0]}")
        command = commands.add_parser(argv[0], description=module.__doc__)
        command.set_defaults(run=getattr(module, "run", None), parser=command)
        module.configure(command)
    elif argv and argv[0] not in parser.flags():
        hint = did_you_mean(argv[0], COMMANDS) or " See `kaladont --help`."
        raise InputError(f"There is no command named {argv[0]!r}.{hint}")

    args, unknown = parser.parse_known_args(argv or ["--help"])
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
        print(f"kaladont: {error}", file=sys.stderr)
    except Rejected as fault:
        print(f"kaladont: No result, because {fault}.", file=sys.stderr)
    return 2


def run() -> NoReturn:
    """The entry point: `main`, with the manners of a process in a pipe or a terminal."""
    _prepare_streams()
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


class _Expendable(io.FileIO):
    """A file whose failures are ignored: no answer should be lost for want of a progress line."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data) or len(data)
        except OSError:
            return len(data)


def _prepare_streams() -> None:
    """Make both streams exist, write UTF-8 to all but a terminal, and let messages fail quietly."""
    if sys.stdout is None:
        # An answer that cannot be printed is an error, so this stand-in refuses to be written.
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(_stand_in(1, os.O_RDONLY)), "utf-8")
    if sys.stderr is None:
        sys.stderr = io.TextIOWrapper(_stand_in(2, os.O_WRONLY), "utf-8")
    elif not sys.stderr.isatty() and sys.stderr is sys.__stderr__:
        messages = io.BufferedWriter(_Expendable(2, "w", closefd=False))
        sys.stderr = io.TextIOWrapper(messages, "utf-8", line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _stand_in(descriptor: int, mode: int) -> io.FileIO:
    """Take a closed descriptor, which would otherwise go to the next file that is opened."""
    null = os.open(os.devnull, mode)
    if null != descriptor:
        os.dup2(null, descriptor)
        os.close(null)
    os.set_inheritable(descriptor, True)
    return io.FileIO(descriptor, "w", closefd=False)
