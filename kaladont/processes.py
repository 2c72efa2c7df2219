"""Child processes that cannot outlive their block, or this process, even if it gets SIGKILL.

A killed process cannot tidy up. So each block starts a *guard*, a bare Python that waits on a pipe
which closes when this process dies. It then runs this file, to do what the block would have done.
The guard leads a process group, which the child joins, so whatever the child starts is found too.
Ctrl-C reaches neither of them: it is for the parent to act on.

Windows has no such groups. There, only `scratch_folder` holds after this process is killed.
"""

import ctypes
import os
import pickle
import shutil
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TYPE_CHECKING, Any, TypeVar

import psutil

if TYPE_CHECKING:  # a guard runs this file alone
    from kaladont.budget import Budget

T = TypeVar("T")

_HAS_GROUPS = os.name == "posix"
_PR_SET_CHILD_SUBREAPER = 36
_WAIT = "import os, sys; sys.stdin.read(); os.execv(sys.argv[1], sys.argv[1:])"
_CALL = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)"


@contextmanager
def child(command: Sequence[str], **options: Any) -> Iterator[Popen[bytes]]:
    """Start a program, with the options of `Popen`. The block's end kills all that it started."""
    options.setdefault("stdin", DEVNULL)
    with _guard() as group, Popen(command, process_group=group, **options) as process:
        try:
            yield process
        finally:
            _kill_group(group)
            process.kill()


def wait_for(process: Popen[bytes], budget: "Budget") -> None:
    """Wait until a process ends, or the budget does."""
    while process.returncode is None and not budget.expired:
        with suppress(TimeoutExpired):
            process.wait(0.02)


def call_in_child(call: Callable[[], T], budget: "Budget") -> T | None:
    """Make a call that cannot be interrupted, in a process that ends with the budget.

    The call and its result are pickled, and the call must print nothing. The result is None if
    the budget ends first, or if the call fails.
    """
    command = [sys.executable, "-P", "-c", _CALL]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with TemporaryFile() as question, TemporaryFile() as answer:
        pickle.dump(call, question)
        question.seek(0)
        with child(command, stdin=question, stdout=answer, stderr=DEVNULL, env=env) as process:
            wait_for(process, budget)
        answer.seek(0)
        result: T | None = pickle.load(answer) if process.returncode == 0 else None
        return result


@contextmanager
def worker(function: Callable[[Connection], object]) -> Iterator[Connection]:
    """Call a function in a new process, with one end of a pipe, and yield the other end."""
    context = get_context("spawn")  # a fork could inherit a lock that another thread holds
    ours, theirs = context.Pipe()
    with _guard() as group, ours:
        process = context.Process(target=_work, args=(function, theirs, group), daemon=True)
        with theirs:
            process.start()
        try:
            yield ours
        finally:
            _kill_group(group)
            process.kill()
            process.join()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a temporary folder, which is removed however this process ends.

    If this process dies, so does any program that has a file in there among its arguments. That
    covers a program which a library starts, as PuLP does, without telling its process id.
    """
    with TemporaryDirectory(prefix="kaladont-") as folder, _guard(folder):
        yield Path(folder)


@contextmanager
def adopting_orphans() -> Iterator[None]:
    """Kill all descendants of this process at the block's end. For a `child` that runs others.

    A daemon leaves both its group and its parent. On Linux it then becomes a child of this process.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        _kill_descendants(psutil.Process())


@contextmanager
def _guard(*folders: str) -> Iterator[int]:
    """Start a guard, and yield the id of its process group."""
    command = [sys.executable, "-I", "-S", "-c", _WAIT, sys.executable, "-P", __file__, *folders]
    with Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0) as guard:
        try:
            yield guard.pid
        finally:
            guard.kill()


def _work(function: Callable[[Connection], object], pipe: Connection, group: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if _HAS_GROUPS:
        os.setpgid(0, group)
    with suppress(EOFError, ConnectionError):  # the parent has gone
        function(pipe)


def _kill_group(group: int) -> None:
    """Kill a guard's group, and first the descendants of its members, which may have left it."""
    if not _HAS_GROUPS:
        return
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid != group and os.getpgid(pid) == group:
                _kill_descendants(psutil.Process(pid))
    with suppress(OSError):
        os.killpg(group, signal.SIGKILL)


def _kill_descendants(parent: psutil.Process) -> None:
    for process in parent.children(recursive=True):
        with suppress(psutil.Error):
            if __file__ not in process.cmdline():  # a descendant's own guard has work to do
                process.kill()


def _clear(folder: Path) -> None:
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if any(Path(argument).parent == folder for argument in process.cmdline()):
                process.kill()
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        _clear(Path(name))
    _kill_group(os.getpid())
