"""The park's figures were published by postman_problems; the rural ones by Corberán and others."""

from decimal import Decimal

import pandas as pd
import pytest

from kaladont import Rules, load
from kaladont.covering import cover


def test_the_parks_required_trails_alone_and_with_the_optional_ones(dataset):
    park = pd.read_csv(dataset("sleeping-giant"))
    alone = cover(park[park.required == 1], weight="distance", undirected=True)
    helped = cover(park, weight="distance", undirected=True, required="required")
    assert (alone.value, alone.status) == (Decimal("33.25"), "optimal")
    assert (helped.value, helped.status) == (Decimal("32.12"), "optimal")


def test_piedmont(dataset):
    """Its 948 arcs are 46 one-way streets and 451 two-way ones."""
    town = load(dataset("piedmont"), weight="length")
    walked = cover(town, undirected=True)
    driven = cover(town, one_way="oneway", largest_component=True)
    assert (len(walked.edges), walked.value, walked.status) == (497, Decimal("73927.71"), "optimal")
    assert (len(driven.edges), driven.value, driven.bound) == (493, *[Decimal("73869.141")] * 2)


def test_a_published_rural_postman_instance(dataset):
    found = cover(dataset("urpp/UR537"), weight="cost", required="required")
    assert (found.value, found.status, found.certified) == (30098, "optimal", True)


@pytest.mark.parametrize(("size", "optimum"), [(20, 42142), (40, 172601)])
def test_streets(size, optimum):
    found = cover(f"family:streets:{size}:1", weight="weight")
    assert (found.value, found.status) == (optimum, "optimal")


@pytest.mark.parametrize(
    ("name", "reset", "optimum"),
    [("mosquitto", None, 216), ("openssl-server", 1, 138), ("tcp-server", 1, 1325)],
)
def test_state_machines(name, reset, optimum, dataset):
    found = cover(dataset(name), reset=reset)
    assert (found.value, found.status, found.certified) == (optimum, "optimal", True)
    assert found.length + found.resets == optimum


@pytest.mark.parametrize(
    ("name", "overlap", "fewest"), [("croatian", 2, 112958), ("pokemon70", 1, 42)]
)
def test_games_to_play_every_word(name, overlap, fewest, dataset):
    words = load(dataset(name), Rules(overlap=overlap))
    found = cover(words, chains=True)
    assert (len(found.chains), found.status, found.length) == (fewest, "optimal", len(words))
