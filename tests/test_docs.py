"""The manual's examples, run page by page in an empty folder. CONTRIBUTING.md has the conventions.

Python blocks with prompts are doctests, which pytest collects from the pages themselves.
"""

import doctest
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from kaladont.cli import parse
from kaladont.cli.help import COMMANDS
from kaladont.tables import datasets

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TESTED_ELSEWHERE = {"tutorial-study.md"}  # in tests/lab/test_tutorial.py

BLOCK = re.compile(r"^```(sh|console|python)\n(.*?)^```$", re.DOTALL | re.MULTILINE)

# Files that the pages name without showing them.
SMALL_LIST = "jabuka\nkalodont\nakcija\nkasa\nsaka\nprvak\nkapr\nzebra\nraze\nthe\n"
FILES = {
    "small.txt": SMALL_LIST,
    "words.txt": SMALL_LIST,
    "messy.txt": "1. Jabuka\n2. kalodont\n3. R2D2\n",
    "roads.csv": "source,target,km\nSplit,Zadar,158\nZadar,Rijeka,223\n",
    "scores.csv": "word,points\njabuka,3\nkalodont,5\n",
    "glossary.csv": "hr,en\njabuka,apple\nkava,coffee\n",
    "lemmas.csv": "lemma,form\nruka,ruka\nruka,ruke\nkava,kava\n",
    "cities.txt": "Казань\nНовгород\n",
    "kana.txt": "ルビー\nいか\n",
    "nouns.csv": "word,reading\n猫,ねこ\nコアラ,\n駱駝,らくだ\n",
    "idioms.csv": "word,first,last\n一心一意,yi,yi\n意气风发,yi,fa\n",
    "spanish.txt": "café\nelefante\n",
    "german.txt": "Fuß\nSalat\n",
}
LARGE_LIST = re.compile(r"croatian(-counts)?|english|wordfreq:\w+")
# These go online, wait for a player or start processes, so only their options are checked.
ONLY_PARSED = {("data", "fetch"), ("game", "play"), ("ladder", "play"), ("ladder", "longest")}
ONLY_PARSED |= {("experiment", "run"), ("experiment", "report"), ("experiment", "verify")}
TOO_SLOW = {
    "length=10000",
    "ladders:5:sgb-words",
    "overlaps:movies",
    "holes.csv",
    "family:grid:40:1",
}


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def can_run(argv):
    """Tell whether a command is quick, and needs only the data sets that are at hand."""
    names = {part for argument in argv for part in argument.split(":")} & set(datasets.datasets())
    if tuple(argv[:2]) in ONLY_PARSED or TOO_SLOW & set(argv):
        return False
    return all(map(datasets.find, names))


def run_shell(block, cli):
    for line in block.splitlines():
        program, *argv = shlex.split(line, comments=True) or [""]
        if program != "kaladont":
            continue
        parse(argv)
        argv = ["small.txt" if LARGE_LIST.fullmatch(argument) else argument for argument in argv]
        if can_run(argv):
            ran = cli(*argv)
            assert ran.status == 0, f"{line}\n{ran.out}{ran.err}"


def run_console(block, cli, created):
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        line, _, shown = step.partition("\n")
        program, *argv = shlex.split(line, comments=True)
        stdin = ""
        if program == "printf":
            text, redirection, target, *argv = argv
            stdin = text.replace("\\n", "\n")
            if redirection == ">":
                Path(target).write_text(stdin, encoding="utf-8")
                continue
            program = target
        if program == "cat":
            file = Path(argv[0])
            if not file.exists() or (file.name in FILES and file not in created):
                file.write_text(shown, encoding="utf-8")
                created.add(file)
            printed = file.read_text(encoding="utf-8")
        else:
            assert program == "kaladont", line
            parse(argv)
            if not can_run(argv):
                continue
            ran = cli(*argv, stdin=stdin.encode())
            # The pages show standard error only for a refusal, and for the summary of `words`.
            printed = ran.err + ran.out if ran.status == 2 or argv[0] == "words" else ran.out
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed, flags), f"{line}\n{printed}"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """One cache for all the pages, so that the ladders' index is built once."""
    return tmp_path_factory.mktemp("cache")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name not in TESTED_ELSEWHERE], ids=lambda p: p.name
)
def test_a_pages_examples_do_what_it_says(page, cli, cache, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KALADONT_CACHE", str(cache))
    monkeypatch.setenv("COLUMNS", "100")
    shutil.copytree(ROOT / "experiments", "experiments", ignore=shutil.ignore_patterns("bench*"))
    shutil.copytree(ROOT / "results" / "quick", "results/quick")
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    names, created = {}, set()
    for language, block in blocks(page):
        if language == "sh":
            run_shell(block, cli)
        elif language == "console":
            run_console(block, cli, created)
        elif "run_study(" in block:
            compile(block, page.name, "exec")  # its processes are slow, and tests/lab runs them
        elif ">>>" not in block:
            exec(re.sub(f'"({LARGE_LIST.pattern})"', '"small.txt"', block), names)


def test_pytest_collects_exactly_the_pages_that_have_doctests():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    paths = settings["tool"]["pytest"]["ini_options"]["testpaths"]
    with_doctests = {page for page in PAGES if any(">>>" in block for _, block in blocks(page))}
    assert {ROOT / path for path in paths if path.endswith(".md")} == with_doctests


def test_help_and_the_manual_list_every_command(cli, capsys):
    with pytest.raises(SystemExit):
        cli("--help")
    assert re.findall(r"^  ([a-z]+)  ", capsys.readouterr().out, re.MULTILINE) == list(COMMANDS)
    usage = (ROOT / "docs" / "usage.md").read_text(encoding="utf-8")
    assert re.findall(r"\| \[`(\w+)`\]", usage) == list(COMMANDS)
