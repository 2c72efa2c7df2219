"""List the named lists and graphs, or download one. Nothing else in kaladont uses the network."""

from argparse import ArgumentParser, Namespace

from rich.progress import BarColumn, DownloadColumn, Progress

from kaladont.cli.options import actions_of
from kaladont.cli.output import live_progress, print_table
from kaladont.tables.datasets import datasets, fetch, find, members


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)
    add_action("list", "Show the data sets, and which are on this machine.", _list)
    fetching = add_action("fetch", "Download a data set or a collection into the cache.", _fetch)
    fetching.add_argument("name", metavar="NAME", help="a name from `kaladont data list`")


def _fetch(args: Namespace) -> int:
    for name in members(args.name):
        with live_progress(BarColumn(), DownloadColumn()) as progress:
            path = fetch(name, _Bar(progress))
        print(path)
    return 0


def _list(_: Namespace) -> int:
    rows = []
    for name in dict.fromkeys(name.partition("/")[0] for name in datasets()):
        names = members(name)
        dataset = datasets()[names[0]]
        state = "here" if all(map(find, names)) else "to fetch" if dataset.github else "no download"
        about = dataset.about
        if len(names) > 1:
            about += f": {len(names)} files, from {names[0]} to {names[-1]}"
        rows.append((name, state, about, dataset.licence))
    print_table(("name", "state", "what", "licence"), rows)
    return 0


class _Bar:
    """A rich progress bar behind the interface that pooch expects."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._task = progress, progress.add_task("", total=None)
        self.total = 0

    def update(self, size: int) -> None:
        self._progress.update(self._task, advance=size, total=self.total or None)

    def reset(self) -> None:
        self._progress.reset(self._task)

    def close(self) -> None:
        self._progress.refresh()
