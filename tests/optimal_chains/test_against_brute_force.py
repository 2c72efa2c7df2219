from functools import cache, partial

import pytest

from kaladont import optima, solve
from kaladont.optimal_chains import membership
from tests.optimal_chains.enumerator import graph_instance, linked_instance, word_instance

KINDS = {
    "words": word_instance,
    "links": linked_instance,
    "weights": graph_instance,
    "simple": partial(graph_instance, simple=True),
    "groups": partial(graph_instance, groups=True),
    "simple groups": partial(graph_instance, simple=True, groups=True),
}
SEEDS = [*range(25), 123, 139]  # the last two have chains of nothing but loops in groups

pytestmark = pytest.mark.parametrize("kind", KINDS)


@cache
def solved(kind, seed):
    instance = KINDS[kind](seed)
    result = solve(instance.source, question=instance.question)
    return instance, instance.optimal_chains(), result


def verdicts(table):
    frame = table.to_frame()
    return dict(zip(frame.iloc[:, 0], frame.verdict, strict=True))


def labelled(source, walks):
    return [tuple(source.labels(steps.edge)) for steps in walks]


def test_the_count_the_list_and_the_table_equal_brute_force(kind):
    for seed in SEEDS:
        instance, chains, result = solved(kind, seed)
        best = optima(result)
        assert best.count == len(chains), seed
        assert sorted(labelled(instance.source, best.steps())) == sorted(chains), seed
        assert set(labelled(instance.source, best.sample_steps(4, seed))) <= chains, seed
        assert verdicts(best.membership) == instance.verdicts(chains), seed


def test_the_table_alone_equals_brute_force(kind):
    for seed in SEEDS:
        instance, chains, result = solved(kind, seed)
        assert verdicts(membership(result)) == instance.verdicts(chains), seed


def test_without_time_nothing_false_is_said(kind):
    for seed in SEEDS:
        instance, chains, result = solved(kind, seed)
        best = optima(result, time_limit=0)
        truth = instance.verdicts(chains)
        assert all(v in ("undecided", truth[e]) for e, v in verdicts(best.membership).items()), seed
        assert best.count in (None, len(chains)), seed
        assert bool(chains) <= best.at_least <= len(chains), seed
        assert sorted(labelled(instance.source, best.steps())) == sorted(chains), seed
        assert set(labelled(instance.source, best.sample_steps(4, seed))) <= chains, seed
