# FORWARD
from kaladont.ladder.index import load_index as load_index
