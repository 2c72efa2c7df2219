import socket

import pytest

from kaladont.lab.log import anonymous


@pytest.mark.parametrize(
    "path",
    ["/home/ana/x.lp", "/home/Ana Anić/My Files/x", "~/x", "../ana/x", "/ana"],
)
@pytest.mark.parametrize("frame", ["cannot read {} today", "open('{}') failed", "cache={}"])
def test_no_part_of_a_path_survives(path, frame):
    assert anonymous(frame.format(path)) == frame.format("<path>")


def test_the_host_is_not_named(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "anas-laptop")
    assert anonymous("no licence\nfor anas-laptop") == "no licence for <host>"


def test_other_slashes_stay():
    assert anonymous(r"3/4 of \w+ and/or a / b") == r"3/4 of \w+ and/or a / b"
