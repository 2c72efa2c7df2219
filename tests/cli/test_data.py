import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kaladont.tables import datasets

TOY = b"jabuka\nkalodont\n"


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serve the files in the returned dict on loopback, as the home of a data set named toy."""
    files = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = files.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    toy = datasets.Dataset("toy.txt", "a toy", "CC0", hashlib.sha256(TOY).hexdigest(), ["a", "b"])
    monkeypatch.setitem(datasets.datasets(), "toy", toy)
    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("KALADONT_MIRROR", f"http://127.0.0.1:{httpd.server_port}")
        monkeypatch.setenv("KALADONT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("KALADONT_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield files
        httpd.shutdown()


def test_only_fetch_downloads_and_then_the_name_works(server, cli):
    server["/a"] = TOY
    missing = cli("solve", "toy")
    assert missing.status == 2
    assert "kaladont data fetch toy" in missing.err
    assert cli("data", "fetch", "toy").status == 0
    server.clear()
    assert cli("data", "fetch", "toy").status == 0
    assert cli("solve", "toy", "--json").json["length"] == 2


@pytest.mark.parametrize("first", [b"", b"other words\n"])
def test_the_mirror_is_tried_when_the_first_copy_is_gone_or_changed(first, server, cli):
    server.update({"/a": first, "/b": TOY})
    assert cli("data", "fetch", "toy").status == 0
    assert datasets.locate("toy").read_bytes() == TOY


def test_a_download_with_the_wrong_hash_is_not_kept(server, cli, tmp_path):
    server.update({"/a": b"wrong", "/b": b"wrong"})
    run = cli("data", "fetch", "toy")
    assert (run.status, list((tmp_path / "cache").iterdir())) == (2, [])
    assert "SHA-256" in run.err


def test_the_data_folder_comes_before_the_cache(server, cli, word_file):
    server["/a"] = TOY
    cli("data", "fetch", "toy")
    assert word_file(["orah"], "toy.txt") == datasets.locate("toy")


def test_the_list_starts_with_croatian_and_says_what_is_here(server, cli):
    rows = {row.split()[0]: row for row in cli("data", "list").out.splitlines()[2:]}
    assert next(iter(rows)) == "croatian"
    assert "to fetch" in rows["toy"]
    assert "here" in rows["croatian-counts"]


@pytest.mark.parametrize(("name", "message"), [("tyo", "'toy'"), ("pokemon70", "KALADONT_DATA")])
def test_a_name_that_cannot_be_fetched_gets_the_mend(name, message, server, cli):
    run = cli("data", "fetch", name)
    assert run.status == 2
    assert message in run.err


def test_a_collection_is_fetched_whole_and_its_members_are_sources(server, cli, monkeypatch):
    toy = datasets.datasets()["toy"]
    for name in ("toys/one", "toys/two"):
        monkeypatch.setitem(datasets.datasets(), name, toy._replace(file=f"{name}.txt"))
    server["/a"] = TOY
    assert len(cli("data", "fetch", "toys").out.splitlines()) == 2
    assert cli("solve", "toys/two", "--json").json["length"] == 2
