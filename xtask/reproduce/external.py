"""The paper's second and third experiments: S2 and PS2 against five older indices."""

from collections.abc import Iterable
from pathlib import Path

import clust

from reproduce import data
from reproduce.markdown import paragraph, table

OLDER = {"accuracy": "accuracy", "set_f": "F", "rand": "Rand", "jaccard": "Jaccard", "ari": "ARI"}
INDICES = {"s2": "S2", "ps2": "PS2", **OLDER}

Scores = dict[str, dict[str, float]]


def scored(sets: Iterable[data.Named]) -> Scores:
    given = {name: (X, y) for name, X, y in sets}
    results = clust.compare(["kmedoids algorithm=park-jun"], given, indices=list(INDICES), seeds=1)
    return {cell["data"]: {index: cell[index] for index in INDICES} for cell in results.cells}


def claims(scores: Scores) -> list[str]:
    """On how many sets each of the paper's three observations holds."""
    holds = [
        [own["s2"] > max(own[index] for index in OLDER) for own in scores.values()],
        [own["ps2"] <= own["accuracy"] for own in scores.values()],
        [own["ari"] <= sorted(own.values())[1] for own in scores.values()],
    ]
    return [f"{sum(flags)} of {len(flags)}" for flags in holds]


def section(figures: Path) -> str:
    groups = {
        "Synthetic": scored(data.synthetic(0.0)),
        "Synthetic, with 5% noise": scored(data.synthetic(0.05)),
        "Real": scored(data.real()),
    }
    X, _ = clust.datasets.skewed([200] + [40] * 5)
    clust.report(clust.KMedoids(6, method="park-jun").fit(X), X).save(
        figures / "skewed-six.svg", "clusters"
    )
    summary = [
        ["The paper, synthetic", "all but the skewed six", "", "all"],
        ["The paper, UCI", "10 of 12", "all", "all"],
        *([name, *claims(scores)] for name, scores in groups.items()),
    ]
    parts = [
        "## S2 and PS2 on skewed and real data\n",
        paragraph("""
            Each set is clustered by Park and Jun's k-medoids at the true k. The synthetic sets
            are 2 to 6 blobs on a circle, of 100 rows each or of 200 and then 40; noise rows are
            clustered but not scored. The real sets are scaled from 0 to 1. They are UCI tables
            as scikit-learn and R's mlbench ship them, and the crabs of Campbell and Mahon
            (1974) from MASS. The paper's own list includes Segmentation and Bupa, which these
            packages lack.
        """),
        table(
            [
                "Sets",
                "S2 is above the five older indices",
                "PS2 is at most the accuracy",
                "ARI is in the lowest two",
            ],
            summary,
        ),
        paragraph(f"""
            **Where this differs from the paper:** S2 is the highest on
            {claims(groups["Synthetic"])[0]} synthetic and {claims(groups["Real"])[0]} real
            sets, where the paper has it so on nearly all, and PS2 is at most the accuracy on
            {claims(groups["Real"])[1]} real sets. A higher value of one index than of another
            says nothing of which judges better: they are on different scales.
        """),
        "![Park and Jun's clusters of the skewed set of six](figures/skewed-six.svg)\n",
    ]
    for name, scores in groups.items():
        parts += [
            f"### {name}\n",
            table(
                ["Set", *INDICES.values()], ([key, *own.values()] for key, own in scores.items())
            ),
        ]
    return "\n".join(parts)
