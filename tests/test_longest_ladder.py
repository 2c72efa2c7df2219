import random
from itertools import combinations, pairwise

import networkx as nx
import pytest

from kaladont import InputError, longest_ladder, solve
from kaladont.graph.question import Question
from kaladont.ladder import letter_graph

WORDS = ["cold", "cord", "card", "word", "ward", "warm", "quiz"]


def test_the_longest_ladder_equals_brute_force():
    for seed in range(60):
        rng = random.Random(seed)
        words = sorted({"".join(rng.choices("abc", k=3)) for _ in range(rng.randint(1, 9))})
        graph = nx.Graph()
        graph.add_nodes_from(words)
        graph.add_edges_from(p for p in combinations(words, 2) if sum(map(str.__ne__, *p)) == 1)
        start, end = (rng.choice([None, rng.choice(words)]) for _ in range(2))
        pairs = [(a, b) for a in words for b in words if start in (None, a) and end in (None, b)]
        steps = [len(path) - 1 for a, b in pairs for path in nx.all_simple_paths(graph, a, b)]

        found = longest_ladder(letter_graph(words), start, end)
        assert found.steps == max(steps, default=None), seed
        assert found.status == ("optimal" if steps else "infeasible"), seed
        if found.ladder:
            assert len(set(found.ladder)) == len(found.ladder)
            assert all(graph.has_edge(*step) for step in pairwise(found.ladder))
            assert (found.ladder[0], found.ladder[-1]) in pairs


def test_the_command_gives_a_ladder_and_its_bound(cli, word_file):
    longest = "ladder", "longest", "--words", word_file(WORDS)
    answer = cli(*longest, "--length", 4, "--json").json
    assert (answer["steps"], answer["bound"], answer["status"]) == (4, 4, "optimal")
    assert len(answer["ladder"]) == 5
    assert cli(*longest, "CORD", "card").out.startswith("cord -> word -> ward -> card\n3 steps")
    assert cli(*longest, "cold", "quiz")[:2] == (1, "No ladder exists from 'cold' to 'quiz'.\n")
    assert "--length" in cli(*longest).err


def test_a_ladder_graph_is_a_source(word_file):
    assert solve(f"ladders:4:{word_file(WORDS)}", question=Question(simple=True)).length == 4
    with pytest.raises(InputError, match="ladders:LENGTH:SOURCE"):
        solve("ladders:words.txt")
