"""Running a user's Python file as a module, for a strategy named `./file.py:Name`."""

import sys
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

ADDED_FOLDERS: set[str] = set()  # to sys.path, for the sake of such files


@cache
def module_from(path: Path, source: bytes) -> ModuleType:
    """Return the module that this text of the file defines. An edited file is run again.

    The file may import its neighbours, as a script may. Its module has a name of its own, so a
    file called `random.py` hides nothing.
    """
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
        ADDED_FOLDERS.add(str(path.parent))
    module = ModuleType(f"_strategy_{sha256(bytes(path)).hexdigest()[:10]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(source, path, "exec"), vars(module))
    return module
