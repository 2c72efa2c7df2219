# FORWARD
from kaladont.graph.edges import *  # noqa: F403
