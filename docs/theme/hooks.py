"""MkDocs hooks that lay the site out as the repository is, so that one link serves both.

The site holds the pages of `nav` and whatever they link to. A notebook, a source file or a folder
gets a page made for it. Formulas become MathML, which browsers draw without any script.
"""

import html
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from nbconvert import MarkdownExporter

ROOT = Path(__file__).parents[2]
AS_THEY_ARE = {".md", ".css", ".html", ".png", ".svg", ".pdf", ".csv", ".jsonl", ".tex", ".txt"}
LINK = re.compile(r'(?:(?<=\]\()|(?<=<img src="))(?![a-z]+:)[^\s()"#]+')
FRAME = re.compile(r"<iframe\s.*?</iframe>", re.DOTALL)  # its page is not stored in the notebook
INLINE_FORMULA = re.compile(r'<span class="arithmatex">\\\((.*?)\\\)</span>', re.DOTALL)


def on_config(config: MkDocsConfig) -> None:
    for section in config.nav:
        if "Notebooks" in section:
            notebooks = sorted(ROOT.glob("notebooks/*.ipynb"))
            section["Notebooks"] = [_address(f"notebooks/{path.name}") for path in notebooks]
    fence = {"name": "math", "class": "formula", "format": _displayed_formula}
    config.mdx_configs.setdefault("pymdownx.superfences", {})["custom_fences"] = [fence]


def on_files(files: Files, config: MkDocsConfig) -> Files:
    site = Files(file for file in files if file.src_dir != config.docs_dir)  # the theme's own
    waiting = ["docs/theme/extra.css", *_pages_of(config.nav)]
    while waiting:
        name = waiting.pop()
        address = _address(name)
        if site.get_file_from_path(address):
            continue
        if not address.endswith(".md"):
            site.append(File.generated(config, address, abs_src_path=str(ROOT / name)))
            continue
        text, images = _as_markdown(ROOT / name)
        for image, content in images.items():
            beside = posixpath.join(posixpath.dirname(address), image)
            site.append(File.generated(config, beside, content=content))
        if (ROOT / name).is_dir() or name.endswith((".md", ".ipynb")):
            text, linked = _relinked(text, address, images)
            waiting += linked
        site.append(File.generated(config, address, content=text))

    reached = {file.src_uri for file in site}
    for page in ROOT.glob("docs/*.md"):
        if f"docs/{page.name}" not in reached:
            raise PluginError(f"docs/{page.name} is not in the site. Add it to nav in mkdocs.yml.")
    return site


def on_page_content(content: str, **_: Any) -> str:
    return INLINE_FORMULA.sub(lambda found: convert(html.unescape(found[1])), content)


def _displayed_formula(latex: str, *_: Any, **__: Any) -> str:
    return f'<div class="formula">{convert(latex, display="block")}</div>'


def _pages_of(nav: Any) -> Iterator[str]:
    """Yield the repository's file behind each entry of the navigation."""
    if isinstance(nav, str):
        yield nav.replace(".ipynb.md", ".ipynb")
        return
    for entry in nav.values() if isinstance(nav, dict) else nav:
        yield from _pages_of(entry)


def _address(name: str) -> str:
    """Return where on the site a file or a folder of the repository is."""
    if (ROOT / name).is_dir():
        return f"{name}/contents.md"
    if Path(name).suffix in AS_THEY_ARE:
        return name
    return f"{name}.md"


def _as_markdown(path: Path) -> tuple[str, dict[str, bytes]]:
    """Return the page for a file or a folder, and the images that were stored in it."""
    title = path.relative_to(ROOT).as_posix()
    if path.is_dir():
        names = sorted(entry.name for entry in path.iterdir() if entry.name[0] not in "._")
        return f"# {title}\n\n" + "".join(f"- [`{name}`]({name})\n" for name in names), {}
    if path.suffix == ".ipynb":
        resources = {"unique_key": path.stem}
        text, resources = MarkdownExporter().from_filename(str(path), resources)
        text = FRAME.sub("*Run the notebook to see the interactive page here.*", text)
        return re.sub(r"\n{4,}", "\n\n", text), resources["outputs"]
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return text, {}
    unsearched = "---\nsearch:\n  exclude: true\n---\n"
    return f"{unsearched}# {title}\n\n`````{path.suffix[1:]}\n{text}\n`````\n", {}


def _relinked(text: str, page: str, images: dict[str, bytes]) -> tuple[str, list[str]]:
    """Point a page's links at the site's addresses, and list the files that they name.

    A link to nothing is left as it is, for MkDocs to report.
    """
    folder, linked = posixpath.dirname(page), []

    def relink(link: re.Match[str]) -> str:
        name = posixpath.normpath(posixpath.join(folder, link[0]))
        if link[0] in images or name.startswith("..") or not (ROOT / name).exists():
            return link[0]
        linked.append(name)
        return posixpath.relpath(_address(name), folder or ".")

    return LINK.sub(relink, text), linked
