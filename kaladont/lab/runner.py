"""Running a study, here or on a Dask cluster, and verifying later what its runs saved."""

import json
import logging
import os
import pickle
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from time import sleep
from typing import Any, Literal, NamedTuple

from kaladont.errors import InputError, check_choice
from kaladont.files import StrPath, read_unicode, write_file, write_files
from kaladont.lab.columns import FAILURES
from kaladont.lab.log import FORMAT, LOG, OUTLINE, Record, appending, read_log, read_outline
from kaladont.lab.plan import Run, plan
from kaladont.lab.plugins import Job, pickled
from kaladont.lab.programs import Program, chain_suffix
from kaladont.lab.schema import plain
from kaladont.lab.study import Settings, Spec, Study, read_study
from kaladont.lab.worker import Answer, execute
from kaladont.proof.checker import Rejected
from kaladont.proof.verification import verify
from kaladont.wording import counted, option

_Answers = Generator[tuple[Run, Answer], None, None]  # in the order that the runs finish

_PATIENCE = 10  # seconds to wait for a scheduler
_POLL = 0.2
_RESULTS = ("status", "length", "value", "bound", "certified", "balanced", "stranded", "chain")
_SAVED = ("certificate", "chain_file")  # the fields that name a file


class Tally(NamedTuple):
    """Where the log is, the runs in the study, those done just now, and those that stand failed."""

    folder: Path
    runs: int
    done: int
    failed: int


class Verification(NamedTuple):
    """How many chains and certificates hold, and a message for each that does not."""

    chains: int
    certificates: int
    faults: list[str]


def run_study(
    spec: Spec,
    output: StrPath | None = None,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    rerun: Literal["changed", "failed", "all"] | None = None,
    progress: Callable[[int, int, Record | None], None] = lambda done, total, record: None,
    on_wait: Callable[[], None] = lambda: None,
    on_changed: Callable[[str], None] | None = None,
    on_idle: Callable[[str], None] = warnings.warn,
) -> Tally:
    """Run a study, from a TOML file or a dict, into a folder: by default results/<file's name>.

    Runs that are already in the folder's log are not done again.

    Args:
        spec: The study file, or a dict with the same keys.
        output: The folder for the log.
        jobs: How many runs to do at a time.
        scheduler: The address of a Dask scheduler to run on. By default runs are local.
        rerun: Which logged runs to redo: those whose strategy has been edited since ("changed"),
            those that failed ("failed"), or "all".
        progress: Called with the runs done, their total and a record: at the start with None, and
            then with each record once it is safely in the log.
        on_wait: Called if another runner has the log, before waiting for it to finish.
        on_changed: Called with a message if runs of an edited strategy are left. By default that is
            a warning.
        on_idle: Called with a message if the Dask cluster has no workers, before waiting for one.

    >>> from tempfile import TemporaryDirectory
    >>> study = {"source": {"toy": ["kava", "vaza"]}, "strategy": "greedy"}
    >>> with TemporaryDirectory() as folder:
    ...     tally = run_study(study, folder)
    >>> tally.runs, tally.failed
    (1, 0)
    """
    if os.name != "posix":
        raise InputError("Running a study needs Linux or macOS. On Windows, use WSL.")
    if jobs < 1:
        raise InputError(f"{option('jobs')} must be 1 or more, not {jobs}.")
    if rerun is not None:
        check_choice("rerun", rerun, ("changed", "failed", "all"))
    study = read_study(spec)
    planned = plan(study)
    runs = {run.id: run for run in planned}
    folder, settings = _folder(study, output), study.settings
    if scheduler is None:  # a cluster may have a program that this machine lacks
        _check_programs(planned)

    def is_due(run: Run, record: Record | None) -> bool:
        if record is None or rerun == "all" or (rerun == "changed" and _edited(run, record)):
            return True
        files = _files(run, record, settings)
        if not all(field in record and (folder / name).is_file() for field, name in files.items()):
            return True
        return rerun == "failed" and record["status"] in FAILURES

    with appending(folder / LOG, on_wait) as append:
        _write_outline(folder, study, planned)
        logged = read_log(folder / LOG)
        due = [run for run in runs.values() if is_due(run, logged.get(run.id))]
        progress(len(runs) - len(due), len(runs), None)
        if scheduler is None or not due:
            answers = _on_this_machine(due, settings.grace, jobs)
        else:
            answers = _on_cluster(due, settings.grace, scheduler, on_idle)
        with closing(answers):
            for done, (run, answer) in enumerate(answers, len(runs) - len(due) + 1):
                texts = answer.pop("texts", {})
                record = {"format": FORMAT, "id": run.id, "parameters": run.parameters}
                record |= {**run.facts, **dict.fromkeys(_RESULTS), **answer}
                for field, name in _files(run, record, settings).items():
                    (folder / name).parent.mkdir(exist_ok=True)
                    write_file(folder / name, texts[field])
                    record[field] = name
                append(record)
                logged[run.id] = record
                progress(done, len(runs), record)

    if edits := [edited for run in runs.values() if (edited := _edited(run, logged[run.id]))]:
        message = (
            f"The code of {', '.join(sorted(set().union(*edits)))} has changed since "
            f"{counted(len(edits), 'logged run')}."
        )
        if on_changed:
            on_changed(message)
        else:
            warnings.warn(f"{message} rerun='changed' redoes only those.", stacklevel=2)
    return Tally(folder, len(runs), len(due), sum(logged[r]["status"] in FAILURES for r in runs))


def verify_study(spec: Spec, output: StrPath | None = None) -> Verification:
    """Check each saved chain and certificate of a study again, and that it shows what was logged.

    No strategy is run. The study is needed for its instances, which the log does not hold.

    Args:
        spec: The study file, or a dict with the same keys.
        output: The folder of the log, as `run_study` was given it.

    >>> from tempfile import TemporaryDirectory
    >>> study = {"source": {"toy": ["kava", "vaza"]}, "strategy": "greedy", "chains": True}
    >>> with TemporaryDirectory() as folder:
    ...     verify_study(study, run_study(study, folder).folder)
    Verification(chains=1, certificates=0, faults=[])
    """
    study = read_study(spec)
    folder = _folder(study, output)
    logged = read_log(folder / LOG)
    passed: Counter[str] = Counter()
    faults = []
    for run in {run.id: run for run in plan(study)}.values():
        name = "{source}, {strategy}".format(**run.parameters)
        if run.id not in logged:
            faults.append(f"{name}: it is not in the log. It was not run, or its list was edited.")
            continue
        record = logged[run.id]
        named = {field: record[field] for field in _SAVED if record.get(field)}
        for field, file in (_files(run, record, study.settings) | named).items():
            try:
                _verify_file(run, record, field, read_unicode(folder / file))
                passed[field] += 1
            except (InputError, Rejected) as fault:
                faults.append(f"{name}, {file}: {str(fault).rstrip('.')}.")
    if not passed and not faults:
        raise InputError(
            f"{folder} has no chain or certificate. Add chains = true to the study, and run it."
        )
    return Verification(passed["chain_file"], passed["certificate"], faults)


def _verify_file(run: Run, record: Record, field: str, text: str) -> None:
    edges, question = run.job.edges, run.job.question
    if field == "chain_file":
        verdict = verify(edges, text, None, question)
        shown: Record = {"length": verdict.length, "value": verdict.value}
    else:
        shown = {"bound": verify(edges, None, text, question).bound}
    for name, number in plain(shown).items():
        if number != record[name]:
            raise Rejected(f"its {name} is {number}, but the log says {record[name]}")


def _folder(study: Study, output: StrPath | None) -> Path:
    return Path("results", study.path.stem) if output is None else Path(output)


def _files(run: Run, record: Record, settings: Settings) -> dict[str, str]:
    """Return the files that a study keeps for a run, by the field of the log that names each."""
    files = {}
    if settings.certificates and record.get("certified"):
        files["certificate"] = f"certificates/{run.id}.txt"
    if settings.chains and record.get("chain"):
        files["chain_file"] = f"chains/{run.id}{chain_suffix(run.job.edges)}"
    return files


def _check_programs(runs: Sequence[Run]) -> None:
    for name, program in {run.plugin.name: run.plugin for run in runs}.items():
        if isinstance(program, Program) and not program.executable:
            raise InputError(
                f"commands: Cannot run {program.command[0]!r} for {name}. Name an executable file, "
                'as in "./rival" beside the study, or a program on the PATH.'
            )


def _edited(run: Run, record: Record) -> set[str]:
    """Return the parts of a user's strategy that are not as they were when a run was logged."""
    then = record.get("versions", {})
    return {name for name, now in run.plugin.versions.items() if then.get(name, now) != now}


def _write_outline(folder: Path, study: Study, runs: Sequence[Run]) -> None:
    """Note what a report needs and a rerun should not: editing it changes no run's id."""
    read_outline(folder)  # refuses to replace somebody else's file of that name
    entries = ({"id": run.id, "source": run.parameters["source"], **run.notes} for run in runs)
    outline = {"format": FORMAT, **study.outline}
    outline["code"] = {run.parameters["strategy"]: run.plugin.versions for run in runs}
    outline["runs"] = list({repr(entry): entry for entry in entries}.values())
    write_file(folder / OUTLINE, json.dumps(plain(outline), indent=1, ensure_ascii=False) + "\n")


def _on_this_machine(runs: Sequence[Run], grace: float, jobs: int) -> _Answers:
    """Do runs in threads, each of which minds one process at a time."""
    stop, pool = Event(), ThreadPoolExecutor(jobs)
    try:
        tasks = {pool.submit(execute, run.plugin, run.job, grace, stop.is_set): run for run in runs}
        for task in as_completed(tasks):
            yield tasks.pop(task), task.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _on_cluster(
    runs: Sequence[Run], grace: float, address: str, on_idle: Callable[[str], None]
) -> _Answers:
    """Do runs on Dask workers. Lists travel out with the runs, and output files travel back."""
    try:
        import distributed
    except ImportError:
        raise InputError("A scheduler needs Dask. Run: pip install 'kaladont[dask]'") from None
    with ExitStack() as tidying:
        # Or else Dask logs a traceback for each thing that a lost connection breaks.
        for log in map(logging.getLogger, ("distributed.client", "distributed.batched")):
            tidying.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        try:
            client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}.") from None
        lost = CancelledError, ConnectionError, RuntimeError, distributed.client.ClosedClientError
        try:
            idle = f"The Dask scheduler at {address} has no workers. Waiting for one to join."
            yield from _gather(client, _submit(client, runs, grace), lambda: on_idle(idle))
        except lost:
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
    # Each large part is sent once, as a task: scattered data would be lost with its worker.
    # It is pickled here because Dask would take dataclasses apart in search of futures.
    sent, tasks = {}, {}
    for run in runs:
        parts = run.plugin, run.job.edges, run.job.file
        for part in parts:
            if id(part) not in sent:
                sent[id(part)] = client.submit(bytes, pickled(part), pure=False)
        outputs = [name for name in run.plugin.outputs() if run.job.options.get(name)]
        rest = pickled((run.job.question, run.job.time_limit, run.job.options, outputs))
        shared = [sent[id(part)] for part in parts]
        tasks[client.submit(_on_dask_worker, shared, rest, grace, pure=False)] = run
    return tasks


def _gather(client: Any, tasks: dict[Any, Run], on_idle: Callable[[], None]) -> _Answers:
    """Wait for the tasks, and tell each time that the cluster is found without workers."""
    import distributed

    finishing, was_idle = distributed.as_completed(list(tasks), loop=client.loop), False
    while tasks:
        sleep(_POLL)
        is_idle = client.status == "running" and not client.scheduler_info().get("workers")
        if is_idle and not was_idle:
            on_idle()
        was_idle = is_idle
        for task in finishing.next_batch(block=False):
            try:
                answer, files = task.result()
                write_files(files)
            except distributed.KilledWorker:
                answer = {"status": "crashed", "error": "every Dask worker that took the run died"}
            yield tasks.pop(task), answer


def _on_dask_worker(shared: list[bytes], rest: bytes, grace: float) -> tuple[Answer, Any]:
    """Do a run. Return its answer, and the files that it wrote by the names they should have."""
    from distributed import get_worker

    worker: Any = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    plugin, edges, file = map(pickle.loads, shared)
    question, time_limit, options, outputs = pickle.loads(rest)
    with TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}-{Path(options[name]).name}") for name in outputs}
        redirected = options | {name: str(path) for name, path in paths.items()}
        job = Job(edges, question, time_limit, redirected, file)
        # Dask cannot stop a thread, but it marks the task when the runner that wanted it is gone.
        answer = execute(plugin, job, grace, lambda: task.state == "cancelled")
        return answer, {options[k]: v.read_bytes() for k, v in paths.items() if v.is_file()}
