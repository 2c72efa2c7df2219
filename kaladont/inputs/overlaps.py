"""The graph of phrases that overlap, as in the puzzle Sling Blade Runner."""

from collections import defaultdict
from collections.abc import Sequence

from kaladont.inputs.table import Table
from kaladont.words.limits import check_count


def overlap_table(phrases: Sequence[str], name: str) -> Table:
    """Join two phrases wherever the last words of one are the first words of the other.

    The shared words may be a whole phrase, and their case does not matter. Two phrases have one
    edge at most in each direction, whose `overlap` is the longest run that they share.

    >>> table = overlap_table(["Sling Blade", "Blade Runner", "Blade"], "films")
    >>> [table.edge(row) for row in range(len(table))]  # doctest: +NORMALIZE_WHITESPACE
    [('Sling Blade', 'Blade Runner', 'Blade'), ('Sling Blade', 'Blade', 'Blade'),
     ('Blade', 'Blade Runner', 'Blade')]
    """
    words = {phrase: tuple(phrase.casefold().split()) for phrase in phrases}
    beginning_with = defaultdict(list)
    for phrase, its in words.items():
        for length in range(1, len(its) + 1):
            beginning_with[its[:length]].append(phrase)
    endings = [(phrase, cut) for phrase, its in words.items() for cut in range(len(its))]
    check_count(sum(len(beginning_with[words[p][cut:]]) for p, cut in endings), name)

    shared: dict[tuple[str, str], str] = {}
    for phrase, cut in endings:  # each phrase's longest ending comes first
        for follower in beginning_with[words[phrase][cut:]]:
            if follower != phrase:
                shared.setdefault((phrase, follower), " ".join(phrase.split()[cut:]))
    return Table(
        name,
        f"overlaps of {len(words):,} phrases",
        [phrase for phrase, _ in shared],
        [follower for _, follower in shared],
        {"overlap": list(shared.values())},
        nodes={phrase: {} for phrase in words},
        in_tuple=("overlap",),
    )
