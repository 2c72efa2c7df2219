"""Every public function documents its arguments and has an example, which runs as a doctest."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
API_PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
MODULES = list(map(import_module, re.findall(r"^::: ([a-z_.]+)$", API_PAGE, re.MULTILINE)))
PUBLIC = {getattr(module, name): name for module in MODULES for name in module.__all__}
FUNCTIONS = [thing for thing in PUBLIC if inspect.isfunction(thing)]


@pytest.mark.parametrize("function", FUNCTIONS, ids=PUBLIC.get)
def test_a_public_function_documents_each_argument(function):
    section = inspect.getdoc(function).partition("\nArgs:\n")[2].partition("\n\n")[0]
    documented = re.findall(r"^    (\w+): \S", section, re.MULTILINE)
    assert documented == list(inspect.signature(function).parameters)


@pytest.mark.parametrize("function", FUNCTIONS, ids=PUBLIC.get)
def test_a_public_function_has_an_example_that_calls_it(function):
    examples = doctest.DocTestParser().get_examples(inspect.getdoc(function))
    run = [example for example in examples if not example.options.get(doctest.SKIP)]
    assert any(f"{function.__name__}(" in example.source for example in run)
    assert any(example.want for example in run)


def test_the_api_page_has_every_package_that_exports_names():
    packages = ROOT.glob("kaladont/*/__init__.py")
    exporting = {path.parent.name for path in packages if "__all__" in path.read_text("utf-8")}
    assert {f"kaladont.{name}" for name in exporting} <= {module.__name__ for module in MODULES}
