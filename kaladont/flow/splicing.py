# FORWARD
from kaladont.flow.subtours import *  # noqa: F403
