import pytest

from kaladont.errors import on_command_line


@pytest.fixture(autouse=True)
def flags_in_messages():
    """Let messages name flags, as they are written in the source."""
    with on_command_line():
        yield
