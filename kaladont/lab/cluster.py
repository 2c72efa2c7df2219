"""Doing runs on a Dask cluster. Lists travel out with the runs, and output files travel back."""

import logging
import pickle
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep
from typing import Any

from kaladont.errors import InputError
from kaladont.files import write_files
from kaladont.lab.plan import Run
from kaladont.lab.plugins import pickled
from kaladont.lab.supervisor import Answer, execute

_PATIENCE = 10  # seconds to wait for a scheduler
_POLL = 0.2
_SHARED = ("words", "plugin", "file")  # the parts of a run that may be large


def on_cluster(
    runs: Sequence[Run], grace: float, address: str, on_idle: Callable[[str], None]
) -> Generator[tuple[Run, Answer], None, None]:
    """Yield each run with its answer, as they finish, having written the files that it made."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask. Run: pip install 'kaladont[dask]'") from None
    with _quiet():
        try:
            client = Client(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address}: {error}. Check the address."
            ) from None
        try:
            for run, answer, files in _answers(client, runs, grace, address, on_idle):
                write_files({run.options[name]: files[name] for name in _outputs(run) & set(files)})
                yield run, answer
        finally:
            with suppress(OSError):  # a lost scheduler cannot be told
                client.close()


def _answers(
    client: Any, runs: Sequence[Run], grace: float, address: str, on_idle: Callable[[str], None]
) -> Iterator[tuple[Run, Answer, dict[str, bytes]]]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        # A shared part is sent once, as a task: scattered data would be lost with its worker.
        # Arguments are pickled here because Dask would take dataclasses apart in search of futures.
        sent, tasks = {}, {}
        for run in runs:
            own = dict(vars(run))
            parts = [own.pop(name) for name in _SHARED]
            for part in parts:
                if id(part) not in sent:
                    sent[id(part)] = client.submit(bytes, pickled(part), pure=False)
            job = pickled(own), [sent[id(part)] for part in parts], grace, sorted(_outputs(run))
            tasks[client.submit(_execute, *job, pure=False)] = run
        idle = f"The Dask scheduler at {address} has no workers. Waiting for one to join."
        for task in _finishing(client, list(tasks), lambda: on_idle(idle)):
            try:
                answer, files = task.result()
            except KilledWorker:
                error = "every Dask worker that took the run died"
                answer, files = {"status": "crashed", "error": error}, {}
            yield tasks.pop(task), answer, files
    except (CancelledError, ClosedClientError, ConnectionError, RuntimeError):
        raise InputError(
            f"Lost the Dask scheduler at {address}. Finished runs are in the log: "
            "run the study again to do the rest."
        ) from None
    except (ImportError, OSError) as error:
        raise InputError(
            f"The cluster at {address} failed ({type(error).__name__}: {error}). Check "
            "that it is up, with this kaladont installed. Finished runs are in the log."
        ) from None


def _finishing(client: Any, tasks: list[Any], on_idle: Callable[[], None]) -> Iterator[Any]:
    """Yield tasks as they finish, and tell each time that the cluster is found without workers."""
    from distributed import as_completed

    finishing, was_idle = as_completed(tasks, loop=client.loop), False
    while not finishing.is_empty():
        if finishing.has_ready():
            yield next(finishing)
            continue
        is_idle = client.status == "running" and not client.scheduler_info().get("workers")
        if is_idle and not was_idle:
            on_idle()
        was_idle = is_idle
        sleep(_POLL)


def _outputs(run: Run) -> set[str]:
    """Return the options of a run that name a file to write."""
    named = (
        ("model",)
        if run.plugin.name.split()[0] == "ilp"
        else getattr(run.plugin.load(), "outputs", ())
    )
    return {option for option in named if run.options.get(option)}


def _execute(
    own: bytes, shared: Sequence[bytes], grace: float, outputs: Sequence[str]
) -> tuple[Answer, dict[str, bytes]]:
    from distributed import get_worker

    worker: Any = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    run = Run(**pickle.loads(own), **dict(zip(_SHARED, map(pickle.loads, shared), strict=True)))
    with TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}-{Path(run.options[name]).name}") for name in outputs}
        here = replace(run, options={**run.options, **{k: str(v) for k, v in paths.items()}})
        # Dask cannot stop a thread, but it marks the task when the runner that wanted it is gone.
        answer = execute(here, grace, lambda: task.state == "cancelled")
        return answer, {name: path.read_bytes() for name, path in paths.items() if path.is_file()}


@contextmanager
def _quiet() -> Iterator[None]:
    """Keep Dask from logging a traceback for each thing that a lost connection breaks."""
    loggers = [logging.getLogger(name) for name in ("distributed.client", "distributed.batched")]
    for logger in loggers:
        logger.addFilter(_drop)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(_drop)


def _drop(_: logging.LogRecord) -> bool:
    return False
