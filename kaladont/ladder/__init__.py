"""Word ladders: change one letter at a time, through real words.

>>> graph = letter_graph(["cold", "cord", "card", "word", "ward", "warm"])
>>> answer = find_ladder(graph, "COLD", "WARM")
>>> answer.ladder, answer.count
(('cold', 'cord', 'card', 'ward', 'warm'), 2)
"""

from kaladont.ladder.game import Game, check_ladder, make_puzzle
from kaladont.ladder.index import load_index
from kaladont.ladder.neighbours import letter_graph, load_links
from kaladont.ladder.solving import Route, find_ladder
from kaladont.ladder.stats import graph_stats

__all__ = [
    "Game",
    "Route",
    "check_ladder",
    "find_ladder",
    "graph_stats",
    "letter_graph",
    "load_index",
    "load_links",
    "make_puzzle",
]
