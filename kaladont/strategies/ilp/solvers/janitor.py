"""A folder for the files of a solver that is a program, cleared however this process ends.

A killed process cannot stop its children. So a second process, the janitor, waits on a pipe that
closes when this one dies, and then stops the solver. It runs this file, without the package.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def solver_folder() -> Iterator[Path]:
    """Yield a private folder. If this process dies, so does any program given a file in there."""
    with (
        TemporaryDirectory(prefix="kaladont-") as folder,
        subprocess.Popen(
            [sys.executable, "-P", __file__, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of reach of a signal to the whole job
        ) as janitor,
    ):
        try:
            yield Path(folder)
        finally:
            janitor.kill()


def _clear(folder: Path) -> None:
    """Stop the solver, and remove its files. PuLP keeps its process id, so the files name it."""
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if any(Path(argument).parent == folder for argument in process.cmdline()):
                process.kill()
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()
    _clear(Path(sys.argv[1]))
