"""Reruns the reference experiments: ``python -m reproduce DOCS_FOLDER``."""

import sys
from pathlib import Path

import clust

from reproduce import external, internal, textbook

INTRODUCTION = """# Published experiments

`cargo xtask reproduce` reruns these and writes this page; it needs R with mlbench and MASS.
"The paper" is Xie et al. (2017), which proposes the indices STDI, S2 and PS2. We did not have its
equations or its data. The indices and the SD start of k-medoids are reconstructed from prose, and
the data sets are substitutes, so a difference may be ours and not the paper's.
"""


def draw_for_readme(figures: Path) -> None:
    X, _ = clust.datasets.rings(1500, 3, spread=0.06, noise=0.06)
    clust.report(clust.HDBSCAN(15).fit(X), X).save(figures / "rings.svg", "clusters")


def main(docs: Path) -> None:
    figures = docs / "figures"
    figures.mkdir(exist_ok=True)
    draw_for_readme(figures)
    sections = [textbook.section(figures), internal.section(figures), external.section(figures)]
    (docs / "experiments.md").write_text("\n".join([INTRODUCTION, *sections]), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
