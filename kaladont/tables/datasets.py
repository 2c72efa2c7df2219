"""Named data sets: what they are, where they are kept, and how to fetch them."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kaladont.errors import InputError
from kaladont.wording import did_you_mean

_SHIPPED = Path(__file__).with_name("data")
_GITHUB = "https://raw.githubusercontent.com"


class Dataset(NamedTuple):
    file: str
    about: str
    licence: str
    sha256: str = ""
    github: Sequence[str] = ()


@cache
def datasets() -> Mapping[str, Dataset]:
    """Return every data set by name. Those of a collection are named like `fhcp/graph1`."""
    import tomllib  # which would add 1% to the time of an easy solve

    catalogue = tomllib.loads((_SHIPPED / "datasets.toml").read_text(encoding="utf-8"))
    found = {}
    for name, fields in catalogue.items():
        if "files" not in fields:
            found[name] = Dataset(**fields)
        for file, sha256 in fields.get("files", {}).items():
            copies = [f"{folder}/{file}" for folder in fields["github"]]
            found[f"{name}/{Path(file).stem}"] = Dataset(
                f"{name}/{file}", fields["about"], fields["licence"], sha256, copies
            )
    return found


def members(name: str) -> list[str]:
    """Return the data sets of a collection, or else the name alone.

    >>> members("kalp")[:2], members("croatian")
    (['kalp/Grid8x8', 'kalp/maze_one'], ['croatian'])
    """
    return [member for member in datasets() if member.startswith(f"{name}/")] or [name]


def cache_folder() -> Path:
    """Return the user's cache for this package, which KALADONT_CACHE overrides."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("KALADONT_CACHE") or user_cache_path("kaladont"))


def find(name: str) -> Path | None:
    """Look for a data set in the KALADONT_DATA folder, in the package, then in the cache."""
    file = _dataset(name).file
    for folder in (os.environ.get("KALADONT_DATA"), _SHIPPED):
        if folder and Path(folder, file).is_file():
            return Path(folder, file)
    return cache_folder() / file if (cache_folder() / file).is_file() else None


def locate(name: str) -> Path:
    """Return a data set's file, or say how to get it."""
    if path := find(name):
        return path
    dataset = _dataset(name)
    mend = f"Run `kaladont data fetch {name}`, or put" if dataset.github else "Put"
    raise InputError(
        f"The data set {name!r} is not on this machine. "
        f"{mend} {dataset.file} in the folder that KALADONT_DATA names."
    )


def fetch(name: str, progress: object = False) -> Path:
    """Download a data set into the cache, unless a sound copy is already at hand.

    KALADONT_MIRROR, if set, replaces GitHub's address. `progress` is a pooch progress bar.
    """
    import pooch

    dataset = _dataset(name)
    if not dataset.github:
        return locate(name)
    if (found := find(name)) and pooch.file_hash(str(found)) == dataset.sha256:
        return found
    if found and found != cache_folder() / dataset.file:
        raise InputError(f"{found} is not the published file, and hides any download. Move it.")
    pooch.get_logger().setLevel("ERROR")
    host = (os.environ.get("KALADONT_MIRROR") or _GITHUB).rstrip("/")
    download = pooch.HTTPDownloader(progressbar=progress, timeout=30)
    path = cache_folder() / dataset.file
    for copy in dataset.github:
        try:
            pooch.retrieve(
                f"{host}/{copy}", dataset.sha256, path.name, path.parent, downloader=download
            )
        except ValueError:
            cause = "the download has the wrong SHA-256"
        except OSError as error:
            cause = f"the download from {host} failed ({type(error).__name__})"
        else:
            return path
    raise InputError(
        f"Cannot fetch {name!r}: {cause}. "
        f"Try again, or put {dataset.file} in the folder that KALADONT_DATA names."
    )


def near_names(name: str) -> str:
    """Return a sentence that helps with a name that is no data set's."""
    if members(name) != [name]:
        return f" It is a collection: name one of its files, such as {members(name)[0]}."
    known = dict.fromkeys([*(x.partition("/")[0] for x in datasets()), *datasets(), "english"])
    return did_you_mean(name, known) or " `kaladont data list` shows the data sets."


def _dataset(name: str) -> Dataset:
    if name not in datasets():
        raise InputError(f"There is no data set named {name!r}.{near_names(name)}")
    return datasets()[name]
