"""`kaladont solve` on the FHCP Challenge Set, beside the CP-SAT model in peer.py."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from experiments.benchmark.hard import CYCLE, PEER, is_fetched, is_proved, solve_command
from experiments.benchmark.timing import KALADONT, Command, Row, race
from kaladont.tables.datasets import members


def rows(scratch: Path) -> Iterator[Row]:
    """Count the Hamiltonian cycles that are found within 10 s, by the whole process."""
    if not is_fetched(*members("fhcp")):
        return
    missed, by_peer, edges = [], 0, scratch / "fhcp.csv"
    for name in members("fhcp"):
        export = [*KALADONT, "words", name, "--output", edges]
        subprocess.run(export, check=True, stderr=subprocess.DEVNULL)
        rival: Command = [
            *PEER,
            edges,
            "--simple",
            "--closed",
            "--hamiltonian",
            "--time-limit",
            "10",
        ]
        ours, peer = race(solve_command(name, CYCLE, scratch, 10), rival, rounds=1)
        by_peer += json.loads(peer.output)["status"] == "optimal"
        if not is_proved(ours) or ours.median > 10:
            missed.append(name.removeprefix("fhcp/graph"))
    solved = len(members("fhcp")) - len(missed)
    result = f"{solved}, all but {', '.join(missed) or 'none'}; CP-SAT {by_peer}"
    met = solved >= 46 and solved > by_peer
    yield "54 graphs of the FHCP set, 10 s each", result, "≥ 46, and more than CP-SAT", met
