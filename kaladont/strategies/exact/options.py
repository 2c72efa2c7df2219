"""The switches of `exact`."""

from dataclasses import dataclass, fields

from kaladont.errors import InputError


@dataclass(frozen=True)
class Switches:
    """Each turns off one part of the method, to measure its worth. All answers stay exact."""

    local_search: bool = True  # incumbents from the `local-search` strategy
    splicing: bool = True  # join a flow's subtours to its trail, instead of dropping them
    structure: bool = True  # bounds from components and cut nodes, before any linear program
    parity_cuts: bool = True  # for undirected graphs, and colour cuts for bipartite ones
    narrowing: bool = True  # reduced-cost fixing at the root
    strong_branching: bool = True  # try an arc before branching on it
    tables: bool = True  # for simple chains: dynamic programming along an elimination order
    sat: bool = True  # for simple chains: a SAT solver seeks one that meets the bound

    def __post_init__(self) -> None:
        for switch in fields(Switches):
            if not isinstance(value := getattr(self, switch.name), bool):
                raise InputError(f"The option {switch.name} must be true or false, not {value!r}.")
