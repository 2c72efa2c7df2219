"""Where a named data set is. The catalogue is `kaladont.tables.datasets`."""

from kaladont.tables.datasets import find, locate

__all__ = ["find", "locate"]
