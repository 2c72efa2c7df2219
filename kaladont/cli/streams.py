"""Standard output and standard error, in whatever state the process was given them."""

import io
import os
import sys
from typing import Any


class _Expendable(io.FileIO):
    """A file whose failures are ignored: no answer should be lost for want of a progress line."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data) or len(data)
        except OSError:
            return len(data)


def prepare_streams() -> None:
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
