"""Where a named data set is. The catalogue is `kaladont.tables.datasets`."""

from kaladont.tables.datasets import datasets, find, locate, members

__all__ = ["datasets", "find", "locate", "members"]
