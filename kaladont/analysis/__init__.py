"""Why a chain is as short as it is, as DataFrames. docs/analysis.md defines every column.

Every function takes a source, a graph or a result, and solves first if it needs a chain.

>>> key_table(["kava", "kakva", "kasa", "vaza"]).imbalance.to_dict()
{'ka': 3, 'sa': -1, 'va': -1, 'za': -1}
"""

from kaladont.analysis.export import to_graphml, to_networkx
from kaladont.analysis.keys import (
    dead_endings,
    game_ending_words,
    joint_table,
    key_table,
    letter_table,
)
from kaladont.analysis.pairs import best_endpoints, endpoint_bounds, missing_words
from kaladont.analysis.structure import bridges, components, summary
from kaladont.analysis.usage import chain_table, fates, key_story, key_usage, word_fates

__all__ = [
    "best_endpoints",
    "bridges",
    "chain_table",
    "components",
    "dead_endings",
    "endpoint_bounds",
    "fates",
    "game_ending_words",
    "joint_table",
    "key_story",
    "key_table",
    "key_usage",
    "letter_table",
    "missing_words",
    "summary",
    "to_graphml",
    "to_networkx",
    "word_fates",
]
