"""The verdicts on the Croatian count table. They take seconds, so the tests share them."""

from functools import cache

from kaladont import solve
from kaladont.optimal_chains import membership


@cache
def count_table_verdicts():
    return membership(solve("croatian-counts"))
