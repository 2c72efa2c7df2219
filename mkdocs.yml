# `make docs` builds the site. Paths in `nav` are from the repository's root: see the hook.
site_name: kaladont
site_description: Longest trails in multigraphs, with proofs
use_directory_urls: false
hooks: [docs/theme/hooks.py]
watch: [README.md, CONTRIBUTING.md, kaladont, notebooks, results]
extra_css: [docs/theme/extra.css]

theme:
  name: material
  font: false # the default fonts come from another server
  icon:
    logo: material/link-variant
  features: [navigation.footer, navigation.sections, content.code.copy, search.highlight]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_section_style: list
            extensions: [docs/theme/doctests.py]
            filters: public
            heading_level: 2
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_source: false

markdown_extensions:
  - pymdownx.arithmatex:
      generic: true
      inline_syntax: [dollar]
      block_syntax: []
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true
      toc_depth: 3

validation:
  absolute_links: warn
  anchors: warn
  unrecognized_links: warn
  nav:
    omitted_files: ignore # source files and reports are reached by links

nav:
  - Home: README.md
  - Tutorials:
      - Reproduce the result: docs/tutorial-reproduce.md
      - See the imbalance: docs/tutorial-imbalance.md
      - Bring your own graph: docs/tutorial-graph.md
      - Ask a question of your own: docs/tutorial-question.md
      - Run a study: docs/tutorial-study.md
  - Reference:
      - docs/usage.md
      - docs/solving.md
      - docs/python.md
      - docs/input.md
      - docs/rules.md
      - docs/graphs.md
      - docs/analysis.md
      - docs/optima.md
      - docs/cover.md
      - docs/streets.md
      - docs/game.md
      - docs/ladders.md
      - docs/experiments.md
      - docs/api.md
      - docs/glossary.md
  - Methods and results:
      - docs/proof.md
      - docs/strategies.md
      - docs/hard-instances.md
      - docs/performance.md
      - results/README.md
  - Notebooks: [] # filled by the hook
  - The code:
      - docs/architecture.md
      - CONTRIBUTING.md
