# FORWARD
from kaladont.game.analysis import Progress as Progress
