import pytest

from kaladont import Reading, load_words
from kaladont.wording import on_command_line


@pytest.fixture(autouse=True)
def flags_in_messages():
    """Let messages name flags, as they are written in the source."""
    with on_command_line():
        yield


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and load it with the given options of `Reading`."""

    def load(content, name="list.txt", rules=None, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_words(tmp_path / name, rules, Reading(**options))

    return load
