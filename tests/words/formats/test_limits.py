import gzip
import io
import itertools
import lzma

import pytest

from kaladont import InputError, load_words
from kaladont.tables import files
from tests.words.formats.forms import as_json, workbook, zipped


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 50_000)
    monkeypatch.setattr(files, "MAX_ENTRIES", 100)


@pytest.mark.usefixtures("low_limits")
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress, lambda x: zipped({"a": x})])
def test_the_limits_hold_after_decompression(pack, read):
    assert len(read(pack(b"abc\n" * 100))) == 1
    with pytest.raises(InputError, match="over 100 entries"):
        read(pack(b"abc\n" * 101))
    with pytest.raises(InputError, match="MB, which is the limit"):
        read(pack(b"a" * 50_001))


@pytest.mark.usefixtures("low_limits")
def test_entries_are_counted_in_every_format(read):
    many = ["abc"] * 150
    for content in ",".join(many), "\r".join(many), as_json(many), workbook({"a": [many]}):
        with pytest.raises(InputError, match="over 100 entries"):
            read(content)
    with pytest.raises(InputError, match="over 100 entries"):
        load_words(itertools.repeat("abc"))


@pytest.mark.usefixtures("low_limits")
def test_a_stream_beyond_the_limits_is_not_read_to_its_end():
    stream = io.BytesIO(bytes(10_000_000))
    with pytest.raises(InputError):
        files.read_within_limits(stream, "a pipe")
    assert stream.tell() < 2_000_000


@pytest.mark.parametrize("letter", "ač語")
@pytest.mark.parametrize("above", [0, 1, 124, 125, 333])
def test_length_is_limited_in_characters_wherever_the_entry_lies(letter, above, read):
    assert letter * 1000 in read("abc\n" * above + letter * 1000)
    with pytest.raises(InputError, match=f"line {above + 1}: .* longer than 1,000 characters"):
        read("abc\n" * above + letter * 1001)


def test_archives_within_archives_end_somewhere(read):
    data = b"abc"
    for _ in range(5):
        data = gzip.compress(data)
    with pytest.raises(InputError, match="archives within archives"):
        read(data)
