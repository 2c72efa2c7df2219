"""Write results/README.md from the studies' logs: python -m experiments.findings [FOLDER]

Each study NAME.toml has a Jinja template NAME.md.jinja beside it. The template gets the study's
`runs`, as `load_runs` gives them, so no number in a finding is typed. A study that is a script,
NAME.py, gets the table NAME.csv that it wrote.
"""

import sys
import tomllib
from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kaladont.files import write_file
from kaladont.lab import load_runs
from kaladont.lab.results import exact_text, text

STUDIES = Path(__file__).parent
RESULTS = STUDIES.parent / "results"


def readme(results: Path = RESULTS) -> str:
    """Return the page, with a section for each study that has been run. The example comes first."""
    names = sorted(path.name.partition(".")[0] for path in STUDIES.glob("*.md.jinja"))
    names.sort(key=lambda name: name != "quick")
    sections = [section(name, results) for name in names if (results / name).is_dir()]
    return "\n".join([(STUDIES / "results-opening.md").read_text(encoding="utf-8"), *sections])


def section(name: str, results: Path = RESULTS) -> str:
    """Return a study's question, its finding, and the command that runs it."""
    if (spec := STUDIES / f"{name}.toml").is_file():
        title = tomllib.loads(spec.read_text(encoding="utf-8"))["title"]
        runs = load_runs(results / name)
        command = f"kaladont experiment run experiments/{name}.toml"
    else:
        report = (results / name / "report.md").read_text(encoding="utf-8")
        title = report.splitlines()[0].removeprefix("# ")
        runs = pd.read_csv(results / name / f"{name}.csv")
        command = f"python -m experiments.{name} results/{name}"

    templates = Environment(
        loader=FileSystemLoader(STUDIES), undefined=StrictUndefined, finalize=_written
    )
    templates.filters |= {"listed": _listed, "exact": lambda number: exact_text(float(number))}
    finding = templates.get_template(f"{name}.md.jinja").render(runs=runs, only=only)
    paragraph = " ".join(f"{finding} [Report]({name}/report.md)".split())
    lines = fill(paragraph, 100, break_on_hyphens=False, break_long_words=False)
    return f"## {title}\n\n{lines}\n\n    {command}\n"


def only(runs: pd.DataFrame, **values: Any) -> dict[str, Any]:
    """Return the one run that has these values."""
    is_match = (runs[list(values)] == list(values.values())).all(axis="columns")
    (run,) = runs[is_match].to_dict("records")
    return dict(run)


def _written(value: Any) -> str:
    if pd.isna(value):
        raise ValueError("A finding names a number that its log does not have.")
    return text(value)


def _listed(items: Any) -> str:
    *others, last = list(map(text, items)) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else RESULTS
    write_file(folder / "README.md", readme(folder))
