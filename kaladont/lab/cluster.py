"""Doing runs on a Dask cluster. Lists travel out with the runs, and output files travel back."""

import logging
import pickle
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep
from typing import Any

from kaladont.errors import InputError
from kaladont.files import write_files
from kaladont.lab.plan import Run
from kaladont.lab.plugins import Job, pickled
from kaladont.lab.supervisor import Answer, execute

_PATIENCE = 10  # seconds to wait for a scheduler
_POLL = 0.2
_LOGS = [logging.getLogger(name) for name in ("distributed.client", "distributed.batched")]


def on_cluster(
    runs: Sequence[Run], grace: float, address: str, on_idle: Callable[[str], None]
) -> Generator[tuple[Run, Answer], None, None]:
    """Yield each run with its answer, as they finish, having written the files that it made."""
    try:
        from distributed import Client
        from distributed.client import ClosedClientError
    except ImportError:
        raise InputError("A scheduler needs Dask. Run: pip install 'kaladont[dask]'") from None
    with ExitStack() as tidying:
        for log in _LOGS:  # or Dask logs a traceback for each thing that a lost connection breaks
            tidying.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        try:
            client = Client(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}.") from None
        try:
            tasks = _submit(client, runs, grace)
            idle = f"The Dask scheduler at {address} has no workers. Waiting for one to join."
            for task in _finishing(client, list(tasks), lambda: on_idle(idle)):
                yield tasks.pop(task), _answer(task)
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
        finally:
            with suppress(OSError):  # a lost scheduler cannot be told
                client.close()


def _submit(client: Any, runs: Sequence[Run], grace: float) -> dict[Any, Run]:
    # Each part is sent once, as a task: scattered data would be lost with its worker.
    # It is pickled here because Dask would take dataclasses apart in search of futures.
    sent, tasks = {}, {}
    for run in runs:
        edges, question, time_limit, options = run.job
        parts = run.plugin, edges, options.get("source")
        for part in parts:
            if id(part) not in sent:
                sent[id(part)] = client.submit(bytes, pickled(part), pure=False)
        outputs = [name for name in run.plugin.outputs() if options.get(name)]
        own = question, time_limit, {k: v for k, v in options.items() if k != "source"}, outputs
        shared = [sent[id(part)] for part in parts]
        tasks[client.submit(_execute, shared, pickled(own), grace, pure=False)] = run
    return tasks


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


def _answer(task: Any) -> Answer:
    from distributed import KilledWorker

    try:
        answer, files = task.result()
    except KilledWorker:
        return {"status": "crashed", "error": "every Dask worker that took the run died"}
    write_files(files)
    return dict(answer)


def _execute(shared: Sequence[bytes], own: bytes, grace: float) -> tuple[Answer, dict[str, bytes]]:
    """Do a run on a Dask worker. Return its answer, and its files by the names they should have."""
    from distributed import get_worker

    worker: Any = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    plugin, edges, source = map(pickle.loads, shared)
    question, time_limit, options, outputs = pickle.loads(own)
    if source is not None:
        options["source"] = source
    with TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}-{Path(options[name]).name}") for name in outputs}
        job = Job(edges, question, time_limit, options | {k: str(v) for k, v in paths.items()})
        # Dask cannot stop a thread, but it marks the task when the runner that wanted it is gone.
        answer = execute(plugin, job, grace, lambda: task.state == "cancelled")
        return answer, {options[k]: v.read_bytes() for k, v in paths.items() if v.is_file()}
