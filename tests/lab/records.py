"""Made-up runs, for testing reports without solving anything."""

import json

from kaladont.lab import write_report

NO_FIGURE = [{"x": ["words"], "where": {"source": "none"}}]  # which saves drawing the usual ones


def record(length, source="a", strategy="main", more=(), **parameters):
    parameters = {"source": source, "strategy": strategy, **parameters}
    status = "crashed" if length is None else "feasible"
    run = {"format": 1, "id": repr(parameters), "parameters": parameters, "status": status}
    run |= {"list": source, "words": 100, "length": length, "value": length, "seconds": 0.5}
    return run | {"versions": {"kaladont": "1"}, "cpu": "x"} | dict(more)


def optimal(length, certified=True, **more):
    return {"status": "optimal", "bound": length, "certified": certified, **more}


def markdown(folder):
    write_report(folder)
    return (folder / "report.md").read_text()


def cells(folder, *rows, values, **more):
    """Return the rows of the table that a study gets if it asks for this one."""
    log = (folder / "runs.jsonl").read_text()
    runs = [{"id": json.loads(line)["id"]} for line in log.splitlines()]
    study = {"format": 1, "title": "T", "about": "", "runs": runs}
    table = {"rows": rows, "values": [values], "heading": "Asked", **more}
    (folder / "asked").mkdir(exist_ok=True)
    (folder / "asked" / "runs.jsonl").write_text(log)
    (folder / "asked" / "study.json").write_text(
        json.dumps(study | {"tables": [table], "figures": NO_FIGURE})
    )
    lines = markdown(folder / "asked").split("## Asked\n\n")[1].split("\n\n")[0].splitlines()
    return [line.strip("| ").replace("\\", "").split(" | ") for line in lines[2:]]
