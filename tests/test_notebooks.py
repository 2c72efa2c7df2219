"""The notebooks as committed. `make check-notebooks` executes them."""

import json
import re
from pathlib import Path

import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
PUBLISHED = {2015, 154.6, 33.25, 32.12}  # by WNYC and by postman_problems

pytestmark = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells(path, kind):
    notebook = json.loads(path.read_text(encoding="utf-8"))
    return [cell for cell in notebook["cells"] if cell["cell_type"] == kind]


def printed(path):
    outputs = [output for cell in cells(path, "code") for output in cell["outputs"]]
    return "\n".join("".join(out.get("text") or out["data"]["text/plain"]) for out in outputs)


def numbers(text):
    return {float(n.replace(",", "")) for n in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)}


def test_a_notebook_was_run_from_top_to_bottom(path):
    counts = [cell["execution_count"] for cell in cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1))


def test_the_prose_types_no_result(path):
    """A result is printed by code. Small numbers describe a toy, and must be in an output too."""
    prose = "\n".join("".join(cell["source"]) for cell in cells(path, "markdown"))
    typed = numbers(re.sub(r"\]\(.*?\)", "", prose)) - PUBLISHED
    assert max(typed, default=0) <= 21
    assert typed - numbers(printed(path)) == set()


def test_no_output_shows_a_path(path):
    assert not re.findall(r"(?<!\w)/\w+/\S*", printed(path))
