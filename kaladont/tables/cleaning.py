# FORWARD
from kaladont.tables.cells import clean as clean, visible as visible
