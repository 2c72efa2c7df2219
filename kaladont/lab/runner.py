"""Running a study: do the runs that its log lacks, and log each one as it ends."""

import json
import os
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from threading import Event
from typing import Literal, NamedTuple

from kaladont.errors import InputError, check_choice
from kaladont.files import StrPath, write_file
from kaladont.lab.cluster import on_cluster
from kaladont.lab.columns import FAILURES
from kaladont.lab.log import FORMAT, LOG, OUTLINE, Record, appending, read_log, read_outline
from kaladont.lab.parameters import plain
from kaladont.lab.plan import Run, plan
from kaladont.lab.study import Spec, Study, read_study
from kaladont.lab.supervisor import Answer, execute
from kaladont.wording import counted

_RESULTS = ("status", "length", "value", "bound", "certified", "balanced", "stranded", "chain")


class Tally(NamedTuple):
    """Where the log is, the runs in the study, those done just now, and those that stand failed."""

    folder: Path
    runs: int
    done: int
    failed: int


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

    >>> from tempfile import TemporaryDirectory
    >>> study = {"source": {"toy": ["kava", "vaza"]}}
    >>> with TemporaryDirectory() as folder:
    ...     tally = run_study(study, folder)
    >>> tally.runs, tally.failed
    (1, 0)
    """
    if os.name != "posix":
        raise InputError("Running a study needs Linux or macOS. On Windows, use WSL.")
    if jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {jobs}.")
    if rerun is not None:
        check_choice("rerun", rerun, ("changed", "failed", "all"))
    study = read_study(spec)
    planned = plan(study)
    runs = {run.id: run for run in planned}
    folder = Path("results", study.path.stem) if output is None else Path(output)

    with appending(folder / LOG, on_wait) as append:
        read_outline(folder)  # refuses to replace somebody else's file of that name
        write_file(folder / OUTLINE, _outline(study, planned))
        logged = read_log(folder / LOG)
        due = [
            run for run in runs.values() if _is_due(run, logged.get(run.id), rerun, study, folder)
        ]
        progress(len(runs) - len(due), len(runs), None)
        if scheduler is None or not due:
            answers = _on_this_machine(due, study.grace, jobs)
        else:
            answers = on_cluster(due, study.grace, scheduler)
        with closing(answers):
            for done, (run, answer) in enumerate(answers, len(runs) - len(due) + 1):
                proof = answer.pop("proof", None)
                record = {"format": FORMAT, "id": run.id, "parameters": run.parameters}
                record |= {**run.facts, **dict.fromkeys(_RESULTS), **answer}
                if proof and study.certificates:
                    record["certificate"] = f"certificates/{run.id}.txt"
                    (folder / "certificates").mkdir(exist_ok=True)
                    write_file(folder / str(record["certificate"]), proof)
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


def _edited(run: Run, record: Record) -> set[str]:
    """Return the parts of a user's strategy that are not as they were when a run was logged."""
    then = record.get("versions", {})
    return {name for name, now in run.plugin.versions.items() if then.get(name, now) != now}


def _is_due(run: Run, record: Record | None, rerun: str | None, study: Study, folder: Path) -> bool:
    if record is None or rerun == "all" or (rerun == "changed" and _edited(run, record)):
        return True
    if study.certificates and record.get("certified"):
        return not (folder / record.get("certificate", "")).is_file()
    return rerun == "failed" and record["status"] in FAILURES


def _on_this_machine(
    runs: Sequence[Run], grace: float, jobs: int
) -> Generator[tuple[Run, Answer], None, None]:
    """Yield each run with its answer, as they finish. Each thread minds one process at a time."""
    stop, pool = Event(), ThreadPoolExecutor(jobs)
    try:
        tasks = {pool.submit(execute, run, grace, stop.is_set): run for run in runs}
        for task in as_completed(tasks):
            yield tasks.pop(task), task.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _outline(study: Study, runs: Sequence[Run]) -> str:
    """Return what a report needs and a rerun should not: editing it changes no run's id."""
    entries = ({"id": run.id, "source": run.parameters["source"], **run.notes} for run in runs)
    outline = {
        "format": FORMAT,
        "title": study.title,
        "about": study.about,
        "baseline": study.baseline,
        "compare": study.compare,
        "tables": list(map(asdict, study.tables)),
        "figures": list(map(asdict, study.figures)),
        "tests": list(map(asdict, study.tests)),
        "labels": study.labels,
        "code": {run.parameters["strategy"]: run.plugin.versions for run in runs},
        "runs": list({repr(entry): entry for entry in entries}.values()),
    }
    return json.dumps(plain(outline), indent=1, ensure_ascii=False) + "\n"
