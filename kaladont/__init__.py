"""The provably longest word chain for any word list, and the longest trail in any graph.

>>> import kaladont
>>> result = kaladont.solve(["jabuka", "kalodont", "akcija", "orah"])
>>> result.chain, result.status
(('akcija', 'jabuka', 'kalodont'), 'optimal')
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from kaladont.budget import Budget
    from kaladont.covering import cover
    from kaladont.errors import InputError
    from kaladont.explanation import explain
    from kaladont.explorer import explore
    from kaladont.families import generate
    from kaladont.graph.multigraph import Graph, build_graph
    from kaladont.graph.question import Question
    from kaladont.inputs import load, load_words
    from kaladont.lab import compare
    from kaladont.longest import longest_ladder
    from kaladont.optimal_chains import optima
    from kaladont.proof.checker import Rejected
    from kaladont.proof.verification import verify
    from kaladont.result import Result
    from kaladont.solving import solve
    from kaladont.strategies.interface import Outcome
    from kaladont.words.reading import Reading
    from kaladont.words.rules import Rules
    from kaladont.words.wordlist import WordList

# Each name is imported on first use, so that `kaladont --help` does not wait for numpy.
_HOMES = {
    "Budget": "budget",
    "Graph": "graph.multigraph",
    "InputError": "errors",
    "Outcome": "strategies.interface",
    "Question": "graph.question",
    "Reading": "words.reading",
    "Rejected": "proof.checker",
    "Result": "result",
    "Rules": "words.rules",
    "WordList": "words.wordlist",
    "build_graph": "graph.multigraph",
    "compare": "lab",
    "cover": "covering",
    "explain": "explanation",
    "explore": "explorer",
    "generate": "families",
    "load": "inputs",
    "load_words": "inputs",
    "longest_ladder": "longest",
    "optima": "optimal_chains",
    "solve": "solving",
    "verify": "proof.verification",
}

__all__ = [
    "Budget",
    "Graph",
    "InputError",
    "Outcome",
    "Question",
    "Reading",
    "Rejected",
    "Result",
    "Rules",
    "WordList",
    "build_graph",
    "compare",
    "cover",
    "explain",
    "explore",
    "generate",
    "load",
    "load_words",
    "longest_ladder",
    "optima",
    "solve",
    "verify",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kaladont' has no attribute {name!r}")
    return getattr(import_module(f"kaladont.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
