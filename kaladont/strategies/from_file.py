# FORWARD
from kaladont.strategies import ADDED_FOLDERS as ADDED_FOLDERS, module_from as module_from
