"""Write a seeded graph or word list on which the longest chain is hard to find or to prove."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.options import add_output, add_seed
from kaladont.cli.output import notice, print_file
from kaladont.families import FAMILIES, NAMES, SPLIT, Instance, generate
from kaladont.wording import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("family", metavar="FAMILY", help="one of the families below")
    parser.add_argument("size", metavar="SIZE", type=int, help="its meaning depends on the family")
    add_seed(parser, 1)
    add_output(parser, "--output", "write here, not to standard output")
    lines = [f"  {name:10}{family.summary}" for name, family in FAMILIES.items()]
    splits = ", ".join(name for name in NAMES if name.endswith(SPLIT))
    lines += ["", "Simple-path families as plain directed graphs:", f"  {splits}"]
    parser.epilog = "\n".join(["families:", *lines])


def run(args: Namespace) -> int:
    instance = generate(args.family, args.size, args.seed)
    print_file(instance.text().encode(), args.output)
    if args.output is not None:
        notice(_summary(instance, args.output))
    return 0


def _summary(instance: Instance, path: str) -> str:
    """Say what was written, and which options ask the question that the family is meant for."""
    if instance.words:
        return f"Wrote {counted(len(instance.words), 'word')} to {path}."
    options = {
        "--weight weight": "weight" in instance.header,
        "--undirected": instance.undirected,
        "--simple": instance.simple,
        "--closed": instance.closed,
        f"--start {instance.start} --end {instance.end}": instance.start,
    }
    flags = " ".join(flag for flag, wanted in options.items() if wanted)
    advice = f" Solve it with {flags}." if flags else ""
    return f"Wrote {counted(len(instance.rows), 'edge')} to {path}.{advice}"
