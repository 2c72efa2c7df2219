"""Run a study from a TOML file, report on its log, or verify its chains."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from shlex import quote

from kaladont.cli.options import actions_of
from kaladont.cli.output import live_progress, notice
from kaladont.errors import InputError
from kaladont.lab.columns import outcome_of
from kaladont.lab.log import LOG, Record
from kaladont.lab.runner import run_study, verify_study
from kaladont.wording import counted

_RERUNS = {
    "--force": ("all", "do every run again"),
    "--changed": ("changed", "redo the runs of a strategy of yours that you have edited since"),
    "--retry": ("failed", "redo failed runs"),
}


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)
    running = add_action("run", "Do the runs that the log lacks.", _run)
    add = running.add_argument
    add("spec", metavar="SPEC", help="a study file, such as experiments/quick.toml")
    add("--output", metavar="FOLDER", help="where the log goes (default: results/<study>)")
    add = running.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, default=1, metavar="N", help="runs at a time (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")
    add = running.add_mutually_exclusive_group().add_argument
    for flag, (rerun, about) in _RERUNS.items():
        add(flag, dest="rerun", action="store_const", const=rerun, help=about)
    reporting = add_action("report", "Write a log's pages, LaTeX tables and PDF figures.", _report)
    reporting.add_argument("folder", metavar="FOLDER", help="a study's folder, or a folder of them")
    verifying = add_action("verify", "Check all saved chains and certificates again.", _verify)
    add = verifying.add_argument
    add("spec", metavar="SPEC", help="the study file, which names the instances")
    add("--output", metavar="FOLDER", help="where the log is (default: results/<study>)")


def _run(args: Namespace) -> int:
    from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn

    if args.output == "":
        raise InputError("--output is empty. Name a folder.")
    changes: list[str] = []
    with live_progress(BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()) as bar:
        task = bar.add_task("", total=None)

        def show(done: int, total: int, record: Record | None) -> None:
            bar.update(task, completed=done, total=total)
            if record and ("error" in record or bar.disable):
                notice(f"{done}/{total} {_describe(record)}")

        tally = run_study(
            args.spec,
            args.output,
            jobs=args.jobs,
            scheduler=args.scheduler,
            rerun=args.rerun,
            progress=show,
            on_wait=lambda: notice("Another runner has this log. Waiting for it to finish."),
            on_changed=changes.append,
            on_idle=notice,
        )
    print(f"{tally.folder / LOG}: {tally.done:,} run, {tally.runs - tally.done:,} already logged")
    for change in changes:
        print(f"{change} --changed redoes only those.")
    if tally.failed:
        print(f"{tally.failed:,} crashed or overran; --retry runs them again")
    notice(f"Next: kaladont experiment report {quote(str(tally.folder))}")
    return 0


def _describe(record: Record) -> str:
    run = "{source}, {strategy}".format(**record["parameters"])
    if "error" in record:
        return f"{run}: {record['status']}, {record['error']}"
    outcome = outcome_of(record["status"], certified=record["certified"], timed_out=False)
    size = "length" if record["value"] == record["length"] else "value"
    return f"{run}: {outcome}, {size} {record[size]:,} in {record['seconds']:.2f} s"


def _verify(args: Namespace) -> int:
    if Path(args.spec).is_dir():
        raise InputError(
            "A log holds no instances, so name the study's file: "
            f"kaladont experiment verify STUDY.toml --output {quote(args.spec)}"
        )
    chains, certificates, faults = verify_study(args.spec, args.output)
    for fault in faults:
        print(f"Rejected: {fault}")
    print(f"Verified {counted(chains, 'chain')} and {counted(certificates, 'certificate')}.")
    return 1 if faults else 0


def _report(args: Namespace) -> int:
    from kaladont.lab.report import write_report  # imports pandas and matplotlib

    folder = Path(args.folder)
    inside = [] if (folder / LOG).exists() else sorted(folder.glob(f"*/{LOG}"))
    for study in inside or [folder]:
        report = write_report(study)
        for warning in report.warnings:
            notice(warning)
        print(*report.files, sep="\n")
    return 0
