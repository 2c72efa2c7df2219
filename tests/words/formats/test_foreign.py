import random

import networkx as nx
import pandas as pd
import pytest

from kaladont import InputError, Rules, load, load_words

GENOME = "".join(random.Random(0).choices("ACGT", k=1000))
WRAPPED = "".join(f"{GENOME[at : at + 70]}\n" for at in range(0, len(GENOME), 70))


@pytest.mark.parametrize("loader", [load, load_words])
@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("genome.txt", f">phage\n{WRAPPED}", "FASTA"),
        *((f"genome.{ending}", WRAPPED, "FASTA") for ending in ("fa", "fasta", "FNA")),
    ],
    ids=lambda value: value[:12],
)
def test_sequences_are_not_read_as_words(loader, name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        loader(tmp_path / name)


def test_a_sequence_without_a_header_gets_a_notice(word_file):
    assert "one DNA sequence" in load(word_file([WRAPPED])).describe()


@pytest.mark.parametrize("k", [17, 63])
def test_k_mers_are_words(k, read):
    k_mers = "\n".join(GENOME[at : at + k] for at in range(100))
    words = read(k_mers, rules=Rules(overlap=k - 1))
    assert len(words) == 100
    assert len(read(k_mers, "k.fa", format="lines")) == 100


def test_a_list_named_for_persian_is_no_fasta(read):
    assert len(read("کتاب\nباران\n", "words.fa")) == 2


@pytest.mark.parametrize(
    "source", [nx.DiGraph([("kava", "vaza")]), pd.DataFrame({"u": [1], "v": [2]})]
)
def test_a_graph_is_no_list_of_words(source):
    with pytest.raises(InputError, match="no list of words"):
        load_words(source)
