import pytest

from kaladont import Reading, load


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and load it with the given options of `Reading`."""

    def read(content, name="edges.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(tmp_path / name, reading=Reading(**options))

    return read
