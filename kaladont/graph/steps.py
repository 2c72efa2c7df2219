# FORWARD
from kaladont.graph.multigraph import *  # noqa: F403
