"""Made-up runs, for testing reports without solving anything."""

from kaladont.lab.report import write_report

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
