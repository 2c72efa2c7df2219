"""All the optimal chains of a directed question, not just one. docs/optima.md has the method.

The package is not called `optima`, because importing it would then replace `kaladont.optima`.
"""

from kaladont.optimal_chains.summary import Optima, optima
from kaladont.optimal_chains.verdicts import VERDICTS, Membership, membership

__all__ = ["VERDICTS", "Membership", "Optima", "membership", "optima"]
