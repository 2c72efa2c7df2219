import gc
import io
import json
import os
import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from kaladont.cli import main
from kaladont.tables import datasets

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """Keep the garbage collector from walking all the imported libraries again and again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(100_000)


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process: cli("solve", path, "--json", stdin=b"...")."""

    def run(*argv, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        capsys.readouterr()
        return Run(main([str(arg) for arg in argv]), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def dataset():
    """Find an outside list by name, and skip the test if it is not on this machine."""

    def find(name):
        if path := datasets.find(name):
            return path
        stop = pytest.fail if os.environ.get("KALADONT_REQUIRE_DATA") else pytest.skip
        return stop(f"needs the {name} list")

    return find


@pytest.fixture
def word_file(tmp_path):
    """Write words to a file, one a line, and return its path."""

    def write(words, name="words.txt"):
        (tmp_path / name).write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
        return tmp_path / name

    return write
