"""Regenerates docs/reproduction.md and its plots: python -m tests.benchmarks.reproduce CORPUS"""

import argparse
from pathlib import Path

from tests.benchmarks import first_paper, second_paper

DOCS = Path(__file__).parents[2] / "docs"
OPENING = """# The papers' results, reproduced

This command writes this page and its plots, and works out each verdict from the numbers:

    python -m tests.benchmarks.reproduce CORPUS

`CORPUS` is a folder with `noizeus/` (Hu and Loizou, 2007) and `noisex/` (Varga and Steeneken, 1993)."""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    sections = [paper.section(corpus, DOCS / "images").strip() for paper in (first_paper, second_paper)]
    (DOCS / "reproduction.md").write_text("\n\n".join([OPENING, *sections]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
