"""Word lists on which connectivity decides, for overlap 2."""

from random import Random

from kaladont import families

# The longest chain for each (seed, count), found by a separate solver.
OPTIMA = {(1, 20): 109, (2, 40): 218, (3, 80): 479}


def islands(seed, count, size=families.ISLAND_KEYS):
    """Return the words of the family `islands`, with `size` keys on each island."""
    return families.islands(count, Random(seed), size)
